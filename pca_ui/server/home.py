"""The folder in which work is saved: its owner's studies, or those of a host's visitors."""

import hashlib
import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

import pca_core as pc
from pca_core.exporting.files import write_durably
from pca_ui.state.storage import MARK, StudyStorage, new_id

_VISITOR = re.compile("[0-9a-f]{32}")
_SECRET = re.compile("[0-9a-f]{64}")
DAY = 24 * 3600


@dataclass(frozen=True)
class Home:
    """`most_days` is how long a visitor's work outlasts their last visit. The owner's stays."""

    folder: Path
    most_bytes: float
    most_days: float

    @property
    def owners_storage(self) -> StudyStorage:
        return StudyStorage(self.folder / "studies", self._require_room)

    def visitors_storage(self, token: str) -> StudyStorage:
        """Its folder's name does not give the token away."""
        name = hashlib.sha256(token.encode()).hexdigest()[:32]
        return StudyStorage(self.folder / name, self._require_room)

    def secret(self) -> str:
        """Read the secret that lets the owner in, or make it. Raises DataError if it cannot."""
        path = self.folder / "secret"
        with self.owners_storage.locked():
            if not (path.exists() and _SECRET.fullmatch(path.read_text("latin-1"))):
                write_durably(path, secrets.token_hex(32).encode())
            return path.read_text("ascii")

    def take_in_earlier_studies(self) -> None:
        """Give the owner what the first release saved here, in a folder for each browser."""
        own = self.owners_storage
        with own.locked():
            for folder in self._visitors():
                # What cannot be moved now stays for the next start.
                with suppress(OSError, pc.DataError):
                    if not (folder / MARK).stat().st_size:
                        earlier = StudyStorage(folder, self._require_room)
                        earlier.move_files(own)
                        for study_id in earlier.stamps():
                            earlier.move(study_id, own, new_id())
                        earlier.clear()

    def expire(self) -> None:
        """Delete the work of visitors who have stayed away too long."""
        with suppress(OSError):
            for folder in self._visitors():
                if time.time() - folder.stat().st_mtime > self.most_days * DAY:
                    shutil.rmtree(folder, ignore_errors=True)

    def _require_room(self, more: int) -> None:
        folders = (*self._visitors(), self.owners_storage.folder)
        used = sum(_size(path) for folder in folders for path in folder.glob("*"))
        if used + more > self.most_bytes:
            raise pc.DataError(
                f"Saved work would pass its limit of {self.most_bytes / 1024**3:g} GB."
            )

    def _visitors(self) -> list[Path]:
        # The folder may hold other things, which are not ours to count or delete.
        folders = self.folder.iterdir() if self.folder.is_dir() else ()
        return [f for f in folders if _VISITOR.fullmatch(f.name) and (f / MARK).exists()]


def users_home() -> Home:
    """Return the named folder, or else the one in the user's own data folder."""
    return named_home() or _home_in(user_data_path("pca-workbench", appauthor=False))


def named_home() -> Home | None:
    named = os.environ.get("PCA_WORKBENCH_HOME")
    return _home_in(Path(named).expanduser().absolute()) if named else None


def _home_in(folder: Path) -> Home:
    return Home(
        folder,
        most_bytes=float(os.environ.get("PCA_WORKBENCH_DISK_GB", "20")) * 1024**3,
        most_days=float(os.environ.get("PCA_WORKBENCH_DAYS", "90")),
    )


def _size(path: Path) -> int:
    """Another visitor's draft may be gone by now."""
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0
