"""Write files whole or not at all, and never over an input."""

import errno
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.exporting.scratch import scratch_folder

# Each file's name, and how to make its bytes. None stands for a file that must not be left there.
Files = Mapping[str, Callable[[], bytes] | None]
Inputs = Collection[str | PathLike[str]]


@contextmanager
def replacing(folder: Path, names: Collection[str]) -> Iterator[Path]:
    """Yield a private place for drafts. If all goes well, they replace `names` in `folder`.

    A draft is a file or a folder. A name that gets no draft is removed.
    """
    with scratch_folder(folder, ".writing-", names) as scratch:
        (drafts := scratch / "new").mkdir()
        yield drafts
        made = {name for name in names if (drafts / name).exists()}

        def move() -> None:
            for number, name in enumerate(names):
                draft, target = drafts / name, folder / name
                if name not in made:
                    target.unlink(missing_ok=True)
                elif draft.exists():
                    if draft.is_dir() and target.exists():
                        target.replace(scratch / f"old{number}")
                    draft.replace(target)

        try:
            move()
        except KeyboardInterrupt:
            # To stop here would leave new files among old ones.
            move()
            raise


def write_files(folder: str | PathLike[str], files: Files, inputs: Inputs = ()) -> None:
    """Write `files` in `folder`, where nothing changes until every one has been made.

    Raises:
        DataError: One of the files is among the `inputs`, under any name, or cannot be written.
    """
    with writing_in(folder) as place:
        for name in files:
            _check_target(place / name, Path(folder, name), inputs)
        Path(folder).mkdir(parents=True, exist_ok=True)
        with replacing(place, files) as drafts:
            for name, build in files.items():
                if build:
                    (drafts / name).write_bytes(build())


def write_durably(path: Path, data: bytes) -> None:
    """Write one file whole or not at all, even if the power fails, for its owner alone."""
    with replacing(path.parent, [path.name]) as drafts:
        (draft := drafts / path.name).touch(0o600)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def writing_in(folder: str | PathLike[str]) -> Iterator[Path]:
    """Yield the real path of `folder`, and turn a failure to write there into a DataError."""
    try:
        # Resolved, because `new/..` leads nowhere until `new` has been made.
        yield Path(os.path.realpath(folder))
    except OSError as error:
        raise DataError(f"Cannot write in {quoted(folder, 200)}: {explained(error)}") from error


def explained(error: OSError) -> str:
    """Why writing failed, and the remedy."""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    remedy = "Free some space, or choose another place." if full else "Choose another place."
    return f"{error.strerror or error}. {remedy}"


def _check_target(target: Path, as_given: Path, inputs: Inputs) -> None:
    if target.is_dir():
        raise DataError(f"{quoted(as_given, 200)} is a folder. Move it away.")
    for source in inputs:
        if target.exists() and Path(source).exists() and target.samefile(source):
            raise DataError(
                f"Writing {quoted(as_given, 200)} would replace the input {quoted(source, 200)}, "
                "so nothing was written. Write somewhere else, or rename the input."
            )
