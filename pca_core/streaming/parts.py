"""Files, and how they are cut into parts."""

import os
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import pyarrow.parquet

from pca_core.reading.formats.archives import is_packed
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.file_errors import blamed_on

PART_BYTES = 2**25
# Row groups are gathered into parts of about so many cells.
PART_CELLS = 2**25
_LONGEST_RECORD = 2**22
_LONGEST_CELL = 2**20


@dataclass(frozen=True)
class Part:
    """A part of a file: its bytes or its row groups from `start` to `stop`. None is to the end."""

    path: str
    # For messages: the path below the folder that all the files share.
    name: str
    start: int = 0
    stop: int | None = None
    # How many rows of the file come before it. In text, that is known once they are counted.
    rows_before: int = 0
    # Among all the parts, from 0.
    number: int = 0
    is_parquet: bool = False
    # The encoding and layout of a text file that is cut. A whole one shows its own.
    options: ReadOptions | None = None


def whole_file(path: Path, name: str) -> Part:
    """Describe the file at `path` as one part."""
    with blamed_on(name), path.open("rb") as stream:
        start = stream.read(16)
    # By its name too, so that a damaged one is not taken for text.
    is_named = name.lower().endswith((".parquet", ".pq")) and not is_packed(start)
    return Part(str(path), name, is_parquet=is_named or start.startswith(b"PAR1\x15"))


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


def is_long(file: Part, start: int = 0) -> bool:
    """Tell whether the bytes from `start` on are worth more than one part."""
    return start + 1.25 * PART_BYTES < Path(file.path).stat().st_size


def text_parts(file: Part) -> list[Part]:
    """Cut at the ends of lines, outside quotes."""
    cuts = [0]
    with blamed_on(file.name), Path(file.path).open("rb") as stream:
        size = stream.seek(0, os.SEEK_END)
        while is_long(file, cuts[-1]) and (cut := _next_cut(stream, cuts[-1])) < size:
            cuts.append(cut)
    return [replace(file, start=start or 0, stop=stop) for start, stop in pairwise([*cuts, None])]


def _next_cut(stream: BinaryIO, start: int) -> int:
    """Count the part's quotes only where one follows the cut closely enough to close a cell."""
    stream.seek(start + PART_BYTES)
    stream.readline()
    first = stream.tell()
    if b'"' not in stream.read(_LONGEST_CELL):
        return first
    stream.seek(start)
    quotes = stream.read(first - start).count(b'"')
    while quotes % 2 and stream.tell() - first < _LONGEST_RECORD and (line := stream.readline()):
        quotes += line.count(b'"')
    # A quote that nothing closes was an inch mark, or the like.
    return first if quotes % 2 else stream.tell()
