"""Write files whole or not at all, and never over an input."""

import errno
import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from os import PathLike
from pathlib import Path

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.exporting.scratch import scratch_folder

# Each file's name, and how to make its bytes. None stands for a file that must not be left there.
Files = Mapping[str, Callable[[], bytes] | None]
Inputs = Collection[str | PathLike[str]]


def write_files(folder: str | PathLike[str], files: Files, inputs: Inputs = ()) -> None:
    """Nothing in `folder` changes until every file has been made.

    Raises:
        DataError: One of the files is among the `inputs`, under any name, or cannot be written.
    """
    try:
        # Resolved, because `new/..` leads nowhere until `new` has been made.
        place = Path(os.path.realpath(folder))
        for name in files:
            _check_target(place / name, Path(folder, name), inputs)
        Path(folder).mkdir(parents=True, exist_ok=True)
        with scratch_folder(place, ".writing-", files) as drafts:
            for name, build in files.items():
                if build:
                    (drafts / name).write_bytes(build())
            try:
                _move(files, drafts, place)
            except KeyboardInterrupt:
                # To stop here would leave new files among old ones.
                _move(files, drafts, place)
                raise
    except OSError as error:
        raise DataError(f"Cannot write in {quoted(folder, 200)}: {explained(error)}") from error


def write_durably(path: Path, data: bytes) -> None:
    """Write one file whole or not at all, even if the power fails, for its owner alone.

    Only one writer may be at work on it, so a draft that a killed one left is written over.
    """
    draft = path.with_name(f"{path.name}.draft")
    try:
        with open(draft, "wb", opener=partial(os.open, mode=0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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


def _move(files: Files, drafts: Path, folder: Path) -> None:
    for name, build in files.items():
        if not build:
            (folder / name).unlink(missing_ok=True)
        elif (drafts / name).exists():
            (drafts / name).replace(folder / name)
