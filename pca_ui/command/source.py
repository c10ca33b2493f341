"""The data files that a command is given, and whether they are read in parts."""

import argparse
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet

import pca_core as pc
from pca_core.base.limits import MAX_BYTES
from pca_core.base.notes import quoted
from pca_core.reading.formats.archives import is_packed
from pca_core.reading.formats.parquet import PARQUET_ERRORS, unpacked_size
from pca_core.reading.several.bundle import is_one_file
from pca_core.reading.several.folder_contents import find_files

_COMPRESSION = 10


def add_source(command: argparse.ArgumentParser) -> None:
    command.set_defaults(scheduler=None, in_parts=False)
    command.add_argument("file", type=Path, help="a data file, a folder or a glob pattern")
    command.add_argument("more", type=Path, nargs="*", default=[], help="more files like it")
    command.add_argument(
        "--in-parts",
        action="store_true",
        help="read the files in parts, even if they fit in memory",
    )
    command.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: local threads)"
    )


def data_paths(given: argparse.Namespace) -> list[Path]:
    return [given.file, *given.more]


def data_files(given: argparse.Namespace) -> list[Path]:
    paths = data_paths(given)
    return paths if is_one_file(paths) else find_files(paths).files


def input_paths(given: argparse.Namespace) -> list[Path]:
    paths = (
        *data_files(given),
        given.samples,
        given.recipe,
        getattr(given, "feature_information", None),
    )
    return [path for path in paths if path]


def is_in_parts(given: argparse.Namespace) -> bool:
    if given.in_parts or given.scheduler:
        return True
    files = data_files(given)
    return sum(_size_in_memory(file, is_alone=len(files) == 1) for file in files) > MAX_BYTES


def _size_in_memory(path: Path, *, is_alone: bool) -> int:
    """Estimate it. A file that cannot be opened counts for nothing, and is named when read."""
    size = 0
    with suppress(OSError, *PARQUET_ERRORS):
        if path.is_file():
            size = path.stat().st_size
            with path.open("rb") as stream:
                start = stream.read(16)
            if start.startswith(b"PAR1"):
                size = max(size, unpacked_size(pyarrow.parquet.read_metadata(path)))
            elif is_packed(start) and not is_alone:
                size *= _COMPRESSION
    return size


def require_outside(given: argparse.Namespace) -> None:
    for path in data_paths(given):
        if given.out and path.is_dir() and given.out.resolve().is_relative_to(path.resolve()):
            raise pc.DataError(
                f"{quoted(given.out, 200)} is in the folder that is read, where the results would "
                "be taken for data. Write somewhere else."
            )
