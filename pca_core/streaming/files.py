"""Files as one table: the reading, guessed once from their start, and their parts."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from pca_core.base.columns import numeric_names
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import Notes, counted, named, quoted
from pca_core.reading.column_cells import Cells
from pca_core.reading.formats.decoding import to_utf8
from pca_core.reading.formats.parquet import parquet_draft
from pca_core.reading.grid import is_numbers
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table, read_table
from pca_core.streaming.finding import (
    Part,
    Paths,
    blamed_on,
    find_files,
    is_parquet,
    parquet_parts,
    text_parts,
)
from pca_core.streaming.reading import Reading, parquet_tables

_HEAD_BYTES = 2**21
_HEAD_CELLS = 100_000
_MOST_HEAD_FILES = 50
# Each rearranges or looks through a whole table.
_WHOLE_TABLE_OPTIONS = ("transpose", "pivot", "fill_down", "export", "table_number")


@dataclass(frozen=True, eq=False)
class Files:
    """`head` is the start of the table, as it was guessed. `rows` is only an estimate for text."""

    parts: tuple[Part, ...]
    reading: Reading
    head: Table
    paths: tuple[str, ...]
    rows: int

    @property
    def notes(self) -> Notes:
        """What the reader said of the head."""
        start = f"In the first {counted(len(self.head.frame), 'row')}: "
        return tuple(type(note)(start + note) for note in self.head.notes)

    @property
    def needs_counting(self) -> bool:
        """Whether some part does not know which row of its file it starts at."""
        return any(part.start and not part.rows_before for part in self.parts)

    def counted_as(self, rows: Sequence[int]) -> "Files":
        """With parts that know where they start, from each one's `rows`."""
        parts, before = [], 0
        for part, count in zip(self.parts, rows, strict=True):
            before = before if part.start else 0
            parts.append(replace(part, rows_before=before))
            before += count
        return replace(self, parts=tuple(parts), rows=sum(rows))


def open_files(
    paths: Paths, options: ReadOptions, read: Callable[[bytes, ReadOptions], Table] = read_table
) -> Files:
    """Look at the start of the files, and cut them into parts.

    Args:
        paths: A folder, a pattern or a file, or several.
        options: What is not given is guessed.
        read: Makes the guess, from the bytes of a small file like them.
    """
    _require_streamable(options)
    files = find_files(paths)
    data, first = head_of(files, options), files[0]
    with blamed_on(first.name):
        head = read(data, options.replace(footer_rows=0))
        if head.format != "text" and not is_parquet(first):
            raise DataError("Only Parquet and delimited text can be read in parts.")
        _require_streamable(head.options)
        reading = _reading(head, data, first, options)
    if reading.is_parquet:
        found = [parquet_parts(file) for file in files]
        parts, rows = [part for own, _ in found for part in own], sum(n for _, n in found)
    else:
        parts = [part for file in files for part in _text_parts(file, data, reading)]
        rows = sum(Path(file.path).stat().st_size for file in files) * len(head.frame) // len(data)
    numbered = tuple(replace(part, number=number) for number, part in enumerate(parts))
    return Files(numbered, reading, head, tuple(file.path for file in files), rows)


def head_of(files: list[Part], options: ReadOptions) -> bytes:
    """A small file with the first rows: of several `files`, where the first is short."""
    formats = {is_parquet(file): file.name for file in reversed(files)}
    if len(formats) > 1:
        raise DataError(
            f"{quoted(formats[True])} is Parquet, and {quoted(formats[False])} is not. Give a "
            "pattern that takes one kind, such as *.parquet."
        )
    first = files[:_MOST_HEAD_FILES]
    return _parquet_head(first) if True in formats else _text_head(first, options)


def _require_streamable(options: ReadOptions) -> None:
    if used := [name for name in _WHOLE_TABLE_OPTIONS if getattr(options, name)]:
        raise DataError(
            f"The reading option {named(used)} needs the whole table at once, so it cannot be "
            "used on files that are read in parts."
        )


def _parquet_head(files: list[Part]) -> bytes:
    head = None
    for file in files:
        with blamed_on(file.name):
            width = pyarrow.parquet.read_metadata(file.path).num_columns
            table = next(parquet_tables(file, max(_HEAD_CELLS // width, 20)), None)
            if table is None:
                continue
            table = table.cast(_as_written(table.schema, pyarrow.parquet.read_schema(file.path)))
        if head is None:
            head = table
        elif table.column_names == head.column_names:
            # A file that disagrees is named when it is read.
            with suppress(pa.ArrowException):
                head = pa.concat_tables([head, table], promote_options="permissive")
        if head.num_rows * width >= _HEAD_CELLS / 2:
            break
    if head is None:
        raise DataError(f"{quoted(files[0].name)} has no rows, so there is nothing to analyse.")
    pyarrow.parquet.write_table(head, out := io.BytesIO(), write_statistics=False)
    return out.getvalue()


def _as_written(read: pa.Schema, written: pa.Schema) -> pa.Schema:
    """All text is read as dictionaries, but only what was written so is declared a category."""
    types = {field.name: field.type for field in written}
    return pa.schema([field.with_type(types[field.name]) for field in read])


def _text_head(files: list[Part], options: ReadOptions) -> bytes:
    head = _start_of(files[0])
    if len(files) == 1 or len(head) >= _HEAD_BYTES / 2:
        return head
    with blamed_on(files[0].name):
        found = read_table(head, options).options
    if (found.encoding or "").startswith(("utf-16", "utf-32")):
        return head
    lines = (found.skip_lines or 0) + (found.header_rows or 0)
    header = b"".join(head.splitlines(keepends=True)[:lines])
    for file in files[1:]:
        if len(head) < _HEAD_BYTES / 2 and (more := _start_of(file)).startswith(header):
            head += (b"" if head.endswith(b"\n") else b"\n") + more[len(header) :]
    return head


def _start_of(file: Part) -> bytes:
    """Whole lines, and at least a few."""
    with blamed_on(file.name), pa.input_stream(file.path) as stream:
        data = b""
        while more := stream.read(_HEAD_BYTES):
            data += more
            if len(more) == _HEAD_BYTES and data.count(b"\n") > 12:
                return _to_a_records_end(data)
            check_bytes(len(data), "Its first few lines")
    return data


def _to_a_records_end(data: bytes) -> bytes:
    end = data.rindex(b"\n") + 1
    if data.count(b'"', 0, end) % 2 and (quote := data.rindex(b'"', 0, end)) > end / 2:
        return _to_a_records_end(data[:quote]) if b"\n" in data[:quote] else data[:end]
    # In UTF-16, half of the last line's end is still to come.
    return data[: end + (data[end : end + 1] == b"\0" and end % 2)]


def _reading(head: Table, data: bytes, first: Part, given: ReadOptions) -> Reading:
    frame, numbers = head.frame, numeric_names(head.frame)
    texts = [name for name in frame.columns.tolist() if name not in set(numbers)]
    encoding = "utf-8" if head.options.encoding == "ascii" else head.options.encoding
    reading = Reading(
        head.options.replace(footer_rows=given.footer_rows, encoding=encoding),
        is_parquet(first),
        head.file_columns,
        tuple(numbers),
        (*texts, *(key for key in first.keys if key not in frame)),
        frozenset(name for name in texts if "NA" in frame[name].cat.categories),
    )
    if reading.is_parquet:
        table = pyarrow.parquet.read_table(pa.BufferReader(data))
        columns = parquet_draft(table, set(), given).columns
    else:
        columns = reading.text_draft(to_utf8(data, encoding)[0], 0, strict=False).columns
    units = {
        name: Cells(name, column, reading.options).unit
        for name, column in zip(head.file_columns, columns, strict=True)
        if not is_numbers(column) and name not in texts
    }
    return replace(reading, units=units)


def _text_parts(file: Part, head: bytes, reading: Reading) -> list[Part]:
    """One that cannot be cut at a newline is read whole, within the limit for a file."""
    is_wide = (reading.options.encoding or "").startswith(("utf-16", "utf-32"))
    if is_wide or file.path.lower().endswith((".gz", ".zip")):
        return [file]
    return text_parts(file, has_quotes=b'"' in head)
