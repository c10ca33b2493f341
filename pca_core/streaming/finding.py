"""Which files a folder or a pattern means, and how they are cut into parts."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

import pyarrow.parquet

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.reading.formats.parquet import PARQUET_ERRORS

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

PART_BYTES = 2**25
# Row groups are gathered into parts of about so many cells.
PART_CELLS = 2**25
_LONGEST_RECORD = 2**22
_TABLE = re.compile(r".*\.(parquet|parq|pq|(csv|tsv)(\.gz)?)", re.IGNORECASE)
_PLAIN_TEXT = re.compile(r".*\.(txt|dat|data)(\.gz)?", re.IGNORECASE)
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Part:
    """Of a file: its bytes or its row groups from `start` to `stop`. None is to the end."""

    path: str
    # For messages: the path below the folder that all the files share.
    name: str
    start: int = 0
    stop: int | None = None
    # How many rows of the file come before it. In text, that is known once they are counted.
    rows_before: int = 0
    # Among all the parts, from 0.
    number: int = 0

    @property
    def keys(self) -> dict[str, str]:
        """The columns that folders such as site=north stand for."""
        pairs = (folder.partition("=") for folder in Path(self.name).parts[:-1])
        return {key: unquote(value).replace(_NO_VALUE, "") for key, sign, value in pairs if sign}


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Put the file's `name` before whatever goes wrong in reading it."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{quoted(name, 200)}: {error}") from None
    except PARQUET_ERRORS as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise DataError(f"{quoted(name, 200)} cannot be read: {cause}.") from None


def is_pattern(path: str | PathLike[str]) -> bool:
    return not Path(path).exists() and bool(re.search(r"[*?\[]", str(path)))


def find_files(paths: Paths) -> list[Part]:
    """Each file whole, and once. In a folder or a pattern, part-2 comes before part-10."""
    given = [paths] if isinstance(paths, str | PathLike) else list(paths)
    found = {file.resolve(): file.absolute() for path in given for file in _files_at(Path(path))}
    if not found:
        raise DataError("No file is given.")
    folders = [Path(path).absolute() for path in given if Path(path).is_dir()]
    shared = os.path.commonpath([*folders, *(file.parent for file in found.values())])
    return [Part(str(file), file.relative_to(shared).as_posix()) for file in found.values()]


def _files_at(path: Path) -> list[Path]:
    if is_pattern(path):
        matches = glob.glob(str(path), recursive=True)  # noqa: PTH207 (Path.glob must be relative)
        files = [file for file in map(Path, matches) if file.is_file()]
    elif path.is_dir():
        # Writers keep their own records under names such as _SUCCESS and .part-0.crc.
        inside = [
            file
            for file in path.rglob("*")
            if file.is_file() and not any(x[0] in "._" for x in file.relative_to(path).parts)
        ]
        # Beside proper tables, a .txt is more likely a README.
        files = [file for file in inside if _TABLE.fullmatch(file.name)]
        files = files or [file for file in inside if _PLAIN_TEXT.fullmatch(file.name)]
    else:
        return [path]
    if not files:
        raise DataError(f"There is no Parquet or CSV file at {quoted(path, 200)}.")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda x: x[0].zfill(20), str(file)))


def is_parquet(file: Part) -> bool:
    with blamed_on(file.name), Path(file.path).open("rb") as stream:
        # By its name too, so that a damaged one is not taken for text.
        return stream.read(5) == b"PAR1\x15" or file.path.lower().endswith((".parquet", ".pq"))


def parquet_parts(file: Part) -> tuple[list[Part], int]:
    """Also how many rows the `file` has."""
    with blamed_on(file.name):
        about = pyarrow.parquet.read_metadata(file.path)
    parts, start, before, rows = [], 0, 0, 0
    for group in range(about.num_row_groups):
        rows += about.row_group(group).num_rows
        if (rows - before) * about.num_columns >= PART_CELLS or group == about.num_row_groups - 1:
            parts.append(replace(file, start=start, stop=group + 1, rows_before=before))
            start, before = group + 1, rows
    return parts, rows


def text_parts(file: Part, *, has_quotes: bool) -> list[Part]:
    """Cut at the ends of lines. With quotes, the file is gone through, to cut outside them."""
    cuts = [0]
    with blamed_on(file.name), Path(file.path).open("rb") as stream:
        size = stream.seek(0, os.SEEK_END)
        while cuts[-1] + 1.25 * PART_BYTES < size:
            if (cut := _next_cut(stream, cuts[-1], has_quotes=has_quotes)) < size:
                cuts.append(cut)
            else:
                break
    return [replace(file, start=start or 0, stop=stop) for start, stop in pairwise([*cuts, None])]


def _next_cut(stream: BinaryIO, start: int, *, has_quotes: bool) -> int:
    stream.seek(start if has_quotes else start + PART_BYTES)
    quotes = stream.read(PART_BYTES).count(b'"') if has_quotes else 0
    quotes += has_quotes * stream.readline().count(b'"')
    first = stream.tell()
    while quotes % 2 and stream.tell() - first < _LONGEST_RECORD and (line := stream.readline()):
        quotes += line.count(b'"')
    # A quote that nothing closes was an inch mark, or the like.
    return first if quotes % 2 else stream.tell()
