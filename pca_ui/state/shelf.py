"""One visitor's studies on disk: a small file of settings for each, and each uploaded file once."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pca_core as pc
from pca_ui.state.dataset import Files
from pca_ui.state.setup import Record

_RECORD, _FILE, _DAMAGED, _DRAFT = ".json", ".data", ".damaged", ".draft"
_VISITOR = re.compile("[0-9a-f]{32}")
_DIGEST = re.compile(rb"[0-9a-f]{64}")
_DAY = 24 * 3600
# An empty file by which a folder is known to be ours.
_MARK = "pca-workbench"


@dataclass(frozen=True)
class Home:
    """The folder that holds every visitor's Shelf, with its limits."""

    folder: Path
    most_bytes: float
    most_days: float

    def shelf(self, token: str) -> "Shelf":
        """Its folder's name does not give the token away."""
        return Shelf(self, self.folder / hashlib.sha256(token.encode()).hexdigest()[:32])

    def size(self) -> int:
        return sum(_size(path) for folder in self._shelves() for path in folder.iterdir())

    def expire(self) -> None:
        """Delete the work of visitors who have stayed away too long."""
        with suppress(OSError):
            for folder in self._shelves():
                if time.time() - folder.stat().st_mtime > self.most_days * _DAY:
                    shutil.rmtree(folder, ignore_errors=True)

    def _shelves(self) -> list[Path]:
        # The folder may hold other things, which are not ours to count or delete.
        folders = self.folder.iterdir() if self.folder.is_dir() else ()
        return [f for f in folders if _VISITOR.fullmatch(f.name) and (f / _MARK).exists()]


@dataclass(frozen=True)
class Shelf:
    """What cannot be done raises DataError, with the cause."""

    home: Home
    folder: Path

    def records(self) -> Iterator[tuple[str, Record | None, float]]:
        """Each study's id, its record (None if it is damaged), and when it was last used."""
        self.touch()
        for path in sorted(self.folder.glob(f"*{_RECORD}")):
            try:
                yield path.stem, Record.from_json(path.read_bytes()), path.stat().st_mtime
            except (OSError, pc.DataError):
                yield path.stem, None, 0

    def files(self, digests: set[str]) -> dict[str, bytes]:
        """Each is checked, since a file that was cut short could still be a table."""
        try:
            files = {digest: self._path(digest, _FILE).read_bytes() for digest in digests}
        except OSError as error:
            raise pc.DataError(f"Its saved file cannot be read: {error.strerror}.") from error
        for digest, data in files.items():
            if hashlib.sha256(data).hexdigest() != digest:
                # Or an upload of the same file would be taken as saved already.
                with suppress(OSError):
                    self._path(digest, _FILE).unlink()
                raise pc.DataError("Its saved file is damaged.")
        return files

    def save(self, study_id: str, record: Record, files: Files) -> None:
        """The files that are new first, so that a record never names one that is not there."""
        try:
            self._make_folder()
            new = [d for d in record.digests if not self._path(d, _FILE).exists()]
            if new and self.home.size() + sum(len(files[d]) for d in new) > self.home.most_bytes:
                limit = f"{self.home.most_bytes / 1024**3:g} GB"
                raise pc.DataError(f"Saved work would pass its limit of {limit}.")
            for digest in new:
                self._write(self._path(digest, _FILE), files[digest])
            self._write(self._path(study_id, _RECORD), record.model_dump_json().encode())
            if new:
                self._delete_unused()
        except OSError as error:
            with suppress(OSError):
                self._delete_unused()
            raise pc.DataError(f"{error.strerror}.") from error

    def touch(self, study_id: str | None = None) -> None:
        """Note that the visitor came, and which study they opened."""
        for path in (self.folder, *([self._path(study_id, _RECORD)] if study_id else [])):
            with suppress(OSError):
                os.utime(path)

    def set_aside(self, study_id: str) -> None:
        """A damaged study leaves the list, but nothing of it is deleted."""
        with suppress(OSError):
            self._path(study_id, _RECORD).replace(self._path(study_id, _DAMAGED))

    def delete(self, study_id: str) -> None:
        try:
            self._path(study_id, _RECORD).unlink(missing_ok=True)
            self._delete_unused()
        except OSError as error:
            raise pc.DataError(f"The saved study cannot be deleted: {error.strerror}.") from error

    def clear(self) -> None:
        try:
            with suppress(FileNotFoundError):
                shutil.rmtree(self.folder)
        except OSError as error:
            raise pc.DataError(f"Your saved work cannot be deleted: {error.strerror}.") from error

    def _path(self, name: str, suffix: str) -> Path:
        return self.folder / f"{name}{suffix}"

    def _make_folder(self) -> None:
        self.home.folder.mkdir(0o700, parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        (self.folder / _MARK).touch(0o600)

    def _write(self, path: Path, data: bytes) -> None:
        """Whole or not at all, even if the power fails. mkstemp makes it the owner's alone."""
        handle, draft = tempfile.mkstemp(_DRAFT, dir=self.folder)
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)

    def _delete_unused(self) -> None:
        paths = list(self.folder.glob("*"))
        records = (path.read_bytes() for path in paths if path.suffix in (_RECORD, _DAMAGED))
        used = {digest.decode() for text in records for digest in _DIGEST.findall(text)}
        for path in paths:
            if path.suffix == _DRAFT or (path.suffix == _FILE and path.stem not in used):
                path.unlink(missing_ok=True)


def _size(path: Path) -> int:
    """Another visitor's draft may be gone by now."""
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0
