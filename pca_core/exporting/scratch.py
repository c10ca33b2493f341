"""Folders for unfinished files, which do not outlast a killed process for good.

A run holds a lock in its folder. The system releases that however the run ends, so the next run
can tell a dead run's folder from a live one's.
"""

import shutil
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_LOCK, _DRAFTS = "lock", "drafts"
_UNCLAIMED_SECONDS = 3600


@contextmanager
def scratch_folder(parent: Path, prefix: str, names: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty, private folder under `parent`, after clearing those of dead runs.

    Args:
        parent: Where to make it.
        prefix: How the names of such folders start.
        names: The files that it will hold. A folder with no lock is ours only if it has no others.
    """
    # tempfile adds eight characters.
    for earlier in parent.glob(prefix + "?" * 8):
        with suppress(OSError):
            if _is_abandoned(earlier, names):
                shutil.rmtree(earlier)
    with (
        tempfile.TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True) as own,
        ExitStack() as held,
    ):
        # On a file system without locks no later run can take this one either, so we are safe.
        with suppress(OSError):
            held.enter_context(FileLock(Path(own, _LOCK), blocking=False))
        # Only now, so that a folder with drafts and a free lock is always a dead run's.
        (drafts := Path(own, _DRAFTS)).mkdir()
        yield drafts


def _is_abandoned(folder: Path, names: Collection[str]) -> bool:
    """Raises OSError while a run holds its lock."""
    inside = {path.name for path in folder.iterdir()}
    if inside == {_LOCK, _DRAFTS}:
        with FileLock(folder / _LOCK, blocking=False):
            return True
    is_old = time.time() - folder.stat().st_mtime > _UNCLAIMED_SECONDS
    return is_old and inside <= {_LOCK, *names}
