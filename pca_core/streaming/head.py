"""The first rows of files of any format, as one small file to guess the reading from."""

import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from pca_core.base.columns import unique_names
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import quoted
from pca_core.reading.column_cells import Cells
from pca_core.reading.draft import Draft
from pca_core.reading.formats.archives import decompressing, is_packed, unpack
from pca_core.reading.formats.dispatch import read_draft
from pca_core.reading.formats.parquet import parquet_draft, written_categories
from pca_core.reading.grid import cell_texts, is_numbers
from pca_core.reading.numbers import parse_either
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import file_bytes
from pca_core.reading.several.file_errors import blamed_on
from pca_core.streaming.formats import decoded, is_delimited, parquet_tables, whole_draft
from pca_core.streaming.parts import Part

_HEAD_BYTES = 2**21
_HEAD_CELLS = 100_000
_MOST_HEAD_FILES = 50


@dataclass(frozen=True, eq=False)
class Start:
    """A file's first rows. It has a `table` if it is Parquet, and UTF-8 `text` if delimited."""

    file: Part
    draft: Draft
    text: bytes = b""
    table: pa.Table | None = None

    @cached_property
    def units(self) -> dict[str, str]:
        """Return the unit of each column whose numbers carry one."""
        pairs = zip(self.draft.names, self.draft.columns, strict=True)
        found = {x: Cells(x, y, self.draft.options).unit for x, y in pairs if not is_numbers(y)}
        return {name: unit for name, unit in found.items() if unit}

    @property
    def share(self) -> float:
        """How much of a full head it is."""
        cells = self.draft.rows * len(self.draft.names)
        return len(self.text) / _HEAD_BYTES if self.text else cells / _HEAD_CELLS


@dataclass(frozen=True, eq=False)
class Head:
    """`data` is Parquet or UTF-8, and is blamed on the file `name`."""

    name: str
    data: bytes
    starts: list[Start]


def start_of(file: Part, options: ReadOptions) -> Start:
    """Read the first rows of `file` as if it stood alone."""
    with blamed_on(file.name):
        if file.is_parquet:
            start = _parquet_start(file, options)
        elif text := text_start(file, options)[0]:
            start = Start(file, read_draft(text, options.replace(encoding=None)), text)
        else:
            start = Start(file, whole_draft(file_bytes(file.path), options))
    start.draft.names = unique_names(start.draft.names)[0]
    return start


def head_of(files: list[Part], options: ReadOptions) -> Head:
    """Gather the first rows: of several `files`, where the first is short."""
    starts, bare, refusal = list[Start](), list[Start](), None
    for number, file in enumerate(files, start=1):
        try:
            start = start_of(file, options)
        except DataError as error:
            # It may read in the layout of the others. If not, it is named in its turn.
            refusal = refusal or error
            continue
        if not _has_data(start):
            bare = bare or ([start] if start.draft.rows else [])
        elif not starts or _are_alike(starts[0], start):
            starts.append(start)
        elif _was_misjudged(starts[0].draft, start.draft):
            starts = [start]
        if (starts and number >= _MOST_HEAD_FILES) or sum(x.share for x in starts) >= 0.5:
            break
    if not (starts := starts or bare):
        name = quoted(files[0].name, 200)
        raise refusal or DataError(f"{name} has no rows, so there is nothing to analyse.")
    is_parquet = all(start.table for start in starts)
    data = _parquet_head(starts) if is_parquet else _text_head(starts, options)
    return Head(starts[0].file.name, data, starts)


def text_start(file: Part, options: ReadOptions) -> tuple[bytes, str]:
    """Return a few whole lines or more, as UTF-8, and their encoding. Other formats have none."""
    with Path(file.path).open("rb") as raw, decompressing(raw) as stream:
        data = stream.read(_HEAD_BYTES)
        while data.count(b"\n") <= 12 and (more := stream.read(_HEAD_BYTES)):
            check_bytes(len(data := data + more), "Its first few lines")
        is_cut = bool(stream.read(1))
    if is_packed(data):
        data, kind, _ = unpack(file_bytes(file.path))
        size = max(_HEAD_BYTES, sum(map(len, islice(io.BytesIO(data), 14))))
        data, is_cut = data[:size], len(data) > size
    else:
        kind = unpack(data)[1]
    if kind != "text":
        return b"", ""
    encoding: str = json.detect_encoding(data)
    if is_cut and encoding.startswith(("utf-16", "utf-32")):
        # The cut may have split a character.
        text = _to_a_records_end(data.decode(encoding, "ignore").encode())
    else:
        text, encoding = decoded(_to_a_records_end(data) if is_cut else data, options)
    return (text, encoding) if is_delimited(text) else (b"", "")


def _to_a_records_end(data: bytes) -> bytes:
    end = data.rindex(b"\n") + 1
    if data.count(b'"', 0, end) % 2 and (quote := data.rindex(b'"', 0, end)) > end / 2:
        return _to_a_records_end(data[:quote]) if b"\n" in data[:quote] else data[:end]
    return data[:end]


def _has_data(start: Start) -> bool:
    """Tell rows from a header that stands alone, which may be taken for a row."""
    if not start.text or start.draft.rows > 1:
        return start.draft.rows > 0
    cells = (cell for column in start.draft.columns for cell in cell_texts(column))
    return any(map(parse_either, cells))


def _are_alike(first: Start, later: Start) -> bool:
    """Compare columns and units. A file that disagrees is named when it is read."""
    same_units = all(first.units.get(name, unit) == unit for name, unit in later.units.items())
    return same_units and set(first.draft.names) == set(later.draft.names)


def _was_misjudged(first: Draft, later: Draft) -> bool:
    """Tell whether a `first` file was too short to show the header that a `later` one has."""
    return first.rows <= 2 and first.options.header_rows == 0 != later.options.header_rows


def _parquet_start(file: Part, options: ReadOptions) -> Start:
    about = pyarrow.parquet.read_metadata(file.path)
    table = next(parquet_tables(file, max(_HEAD_CELLS // about.num_columns, 20)), None)
    if table is None:
        return Start(file, Draft([], [], options))
    # All text is read as dictionaries, but only what was written so is declared a category.
    written = {field.name: field.type for field in pyarrow.parquet.read_schema(file.path)}
    fields = [field.with_type(written.get(field.name, field.type)) for field in table.schema]
    table = table.cast(pa.schema(fields, table.schema.metadata))
    return Start(file, parquet_draft(table, written_categories(about), options), table=table)


def _parquet_head(starts: list[Start]) -> bytes:
    head, *others = (start.table for start in starts if start.table)
    for table in others:
        # A file that disagrees is named when it is read.
        with suppress(pa.ArrowException):
            head = pa.concat_tables([head, table], promote_options="permissive")
    record = head.schema.pandas_metadata
    for start in starts:
        declared = start.draft.declared_text.difference(map(str, record["index_columns"]))
        record.setdefault("columns", []).extend(
            {"name": name, "pandas_type": "categorical"} for name in declared
        )
    head = head.replace_schema_metadata({"pandas": json.dumps(record)})
    pyarrow.parquet.write_table(head, out := io.BytesIO(), write_statistics=False)
    return out.getvalue()


def _text_head(starts: list[Start], given: ReadOptions) -> bytes:
    """Write all the rows in the first file's layout and order of columns."""
    first, names = starts[0], starts[0].draft.names
    if first.text and len(starts) == 1:
        return first.text
    separator = (first.draft.options if first.text else given).separator or ","
    marks = (
        start.draft.options.decimal
        for start in sorted(starts, key=lambda start: start.draft.decimal_in_doubt)
        if start.text and start.draft.options.separator == separator
    )
    decimal = given.decimal or next(marks, None) or "."
    # Between runs of spaces, an empty cell shows only in quotes.
    is_bare = re.compile(r'[^"\s]+' if " " in separator else f'[^"\r\n{re.escape(separator)}]*')

    def line(cells: tuple[str, ...]) -> str:
        fields = (x if is_bare.fullmatch(x) else '"' + x.replace('"', '""') + '"' for x in cells)
        return separator.join(fields) + "\n"

    above = "\n" * (given.skip_lines or 0) + line(tuple(names)) * (given.header_rows != 0)
    lines = [first.text.decode().rstrip("\r\n") + "\n" if first.text else above]
    for start in starts[bool(first.text) :]:
        columns = dict(zip(start.draft.names, start.draft.columns, strict=True))
        lines += map(line, zip(*(cell_texts(columns[x], decimal) for x in names), strict=True))
    return "".join(lines).encode()
