"""One person's studies on disk: a small record for each study, and each uploaded file once.

Several servers may share the folder, and a sync client may be at work in it. So nothing that
cannot be read is ever renamed or deleted, and nothing is written without the lock.
"""

import hashlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

import pca_core as pc
from pca_core.exporting.files import write_durably

# The server needs its folder before it opens the browser, and pandas only afterwards.
if TYPE_CHECKING:
    from pca_ui.state.record import Record
    from pca_ui.state.sources import Files

_RECORD, _FILE = ".json", ".data"
# The first release gave this suffix to any record that it once failed to read.
_SET_ASIDE = ".damaged"
# A file by which a folder is known to be ours. The first release left it empty.
MARK, _MARKED = "pca-workbench", b"2\n"
_LOCK_SECONDS = 60
# A record's inode, size and time of change, which differ after any save.
Stamp = tuple[int, int, int]


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class StudyStorage:
    """What cannot be done raises DataError, with the cause.

    Attributes:
        folder: It is made on the first save.
        require_room: Raises DataError unless so many more bytes may be stored.
    """

    folder: Path
    require_room: Callable[[int], None]

    def stamps(self) -> dict[str, Stamp]:
        """List the saved studies by id."""
        with _explained(), suppress(FileNotFoundError):
            paths = (x for x in sorted(self.folder.iterdir()) if x.suffix in (_RECORD, _SET_ASIDE))
            ids = (path.name.removesuffix(_RECORD) for path in paths)
            return {study_id: stamp for study_id in ids if (stamp := self.stamp(study_id))}
        return {}

    def stamp(self, study_id: str) -> Stamp | None:
        with _explained(), suppress(FileNotFoundError):
            found = self._record_path(study_id).lstat()
            return found.st_ino, found.st_size, found.st_mtime_ns
        return None

    def record(self, study_id: str) -> "Record":
        from pca_ui.state.record import Record

        with _explained("Its saved settings cannot be read: "):
            text = self._record_path(study_id).read_bytes()
        try:
            return Record.from_json(text)
        except pc.DataError:
            raise pc.DataError("Its saved settings are damaged.") from None

    def files(self, digests: set[str]) -> dict[str, bytes]:
        """Read and check the files, since one that was cut short could still be a table."""
        with _explained("Its saved file cannot be read: "):
            files = {digest: self._path(digest, _FILE).read_bytes() for digest in digests}
        if any(hashlib.sha256(data).hexdigest() != digest for digest, data in files.items()):
            raise pc.DataError("Its saved file is damaged.")
        return files

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other servers from writing. Hold it from looking at the studies to changing them."""
        with _explained():
            for folder in (self.folder.parent, self.folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "lock", _LOCK_SECONDS, mode=0o600):
                yield

    def save(self, study_id: str, record: "Record", files: "Files", trusted: set[str]) -> None:
        """Write the files first, so that a record never names one that is not there.

        Files on the disk are compared with the new ones, unless their digests are `trusted`.
        """
        new = [
            d for d in record.digests if not _holds(self._path(d, _FILE), files[d], d in trusted)
        ]
        absent = [d for d in new if not self._path(d, _FILE).exists()]
        if absent:
            self.require_room(sum(len(files[d]) for d in absent))
        try:
            if not _holds(self.folder / MARK, _MARKED):
                write_durably(self.folder / MARK, _MARKED)
            for digest in new:
                write_durably(self._path(digest, _FILE), files[digest])
            write_durably(self._record_path(study_id), record.model_dump_json().encode())
        except OSError:
            self.discard_files(absent)
            raise

    def move(self, study_id: str, other: "StudyStorage", new_id: str) -> None:
        """Move a study's record, but not its files."""
        self._record_path(study_id).replace(other._path(new_id, _RECORD))

    def move_files(self, other: "StudyStorage") -> None:
        for path in self.folder.glob(f"*{_FILE}"):
            try:
                other.files({path.stem})
            except pc.DataError:
                path.replace(other.folder / path.name)

    def touch(self, study_id: str | None = None) -> None:
        """Note that the visitor came, and which study they opened."""
        for path in (self.folder, *([self._record_path(study_id)] if study_id else [])):
            with suppress(OSError):
                os.utime(path)

    def delete(self, study_id: str) -> None:
        self._record_path(study_id).unlink(missing_ok=True)

    def digests(self) -> set[str]:
        return {path.stem for path in self.folder.glob(f"*{_FILE}")}

    def discard_files(self, digests: Iterable[str]) -> None:
        for digest in digests:
            with suppress(OSError):
                self._path(digest, _FILE).unlink()

    def clear(self) -> None:
        with _explained("Your saved work cannot be deleted: "), suppress(FileNotFoundError):
            shutil.rmtree(self.folder)

    def _path(self, name: str, suffix: str) -> Path:
        return self.folder / f"{name}{suffix}"

    def _record_path(self, study_id: str) -> Path:
        return self._path(study_id, "" if study_id.endswith(_SET_ASIDE) else _RECORD)


def _holds(path: Path, data: bytes, trusted: bool = False) -> bool:
    with suppress(OSError):
        return path.stat().st_size == len(data) and (trusted or path.read_bytes() == data)
    return False


@contextmanager
def _explained(start: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # A lock that times out has no text of the system's.
        raise pc.DataError(f"{start}{error.strerror or 'The folder is in use'}.") from error
