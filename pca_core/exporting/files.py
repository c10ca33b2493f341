"""Write files whole or not at all."""

import tempfile
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted

# Each file's name, and how to make its bytes. None stands for a file that must not be left there.
Files = Mapping[str, Callable[[], bytes] | None]


def write_files(folder: str | PathLike[str], files: Files) -> None:
    """Nothing in `folder` changes until every file has been made."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        if taken := [name for name in files if Path(folder, name).is_dir()]:
            raise DataError(f"{quoted(Path(folder, taken[0]), 200)} is a folder. Move it away.")
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as drafts:
            for name, build in files.items():
                if build:
                    Path(drafts, name).write_bytes(build())
            for name, build in files.items():
                if build:
                    Path(drafts, name).replace(Path(folder, name))
                else:
                    Path(folder, name).unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"Cannot write in {quoted(folder, 200)}: {error.strerror}.") from error
