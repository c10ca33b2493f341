"""Read the parts of files as one guess says, and name the line that disagrees with it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from pca_core.base.arrays import Floats
from pca_core.base.columns import unique_names
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, named, quoted
from pca_core.reading.column_cells import Cells
from pca_core.reading.delimited import TextGrid
from pca_core.reading.draft import Draft
from pca_core.reading.formats.decoding import to_utf8
from pca_core.reading.formats.parquet import parquet_draft
from pca_core.reading.formats.unpacking import unpack
from pca_core.reading.grid import BodyPlan, RawColumn, is_numbers
from pca_core.reading.layout import find_layout
from pca_core.reading.missing_codes import blank_out_codes
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import file_bytes
from pca_core.reading.trimming import trim
from pca_core.reading.typing_columns import ColumnTyper
from pca_core.streaming.finding import PART_BYTES, Part, blamed_on

# Few enough that no pass over a piece starts threads of its own.
_PIECE_CELLS = 2**21
_BUFFER_BYTES = 2**16


class Piece(NamedTuple):
    """As much of a part as is held at once. `first` counts the part's rows before it."""

    frame: pd.DataFrame
    first: int
    notes: Notes = ()


class _OddCellError(DataError):
    def __init__(self, cells: Cells, position: int, problem: str):
        self.column, self.cell = cells.name, cells.text(position).strip()
        self.row = int(np.argmax(cells.codes == position))
        super().__init__(f"{quoted(self.cell)} in {quoted(self.column)} {problem}")


@dataclass(frozen=True, eq=False)
class Reading:
    """The one guess. With no `footer_rows` in the `options`, each file's are still looked for."""

    options: ReadOptions
    is_parquet: bool
    # As the files name them. Those that are neither `numbers` nor `texts` are not read.
    columns: tuple[str, ...]
    numbers: tuple[str, ...]
    texts: tuple[str, ...]
    # The text columns in which NA is a label, and the unit that some numbers carry.
    literal_na: frozenset[str] = frozenset()
    units: Mapping[str, str] = field(default_factory=dict)

    def pieces(self, part: Part) -> Iterator[Piece]:
        """Its rows in order, typed. Raises DataError, with the file's name and the line."""
        with blamed_on(part.name):
            yield from self._parquet_pieces(part) if self.is_parquet else self._text_pieces(part)

    def place(self, part: Part, first: int) -> str:
        """What to say before a message whose row numbers count within a piece."""
        where = quoted(part.name, 200)
        if self.is_parquet and part.rows_before + first:
            return f"In {where}, counting from its row {part.rows_before + first + 1:,}:"
        if part.start and not self.is_parquet:
            return f"In {where}, counting from its line {_lines_before(part) + 1:,}:"
        return f"In {where}:"

    def text_draft(self, text: bytes, footer_rows: int | None, *, strict: bool = True) -> Draft:
        """Of UTF-8 `text` that starts as a file does. If `strict`, a short row is refused."""
        grid = TextGrid(text, self.options)
        layout = find_layout(grid.head, self.options)
        names = unique_names(layout.names)[0]
        self._require_columns(names, f"Line {layout.skip_lines + 1}")
        numbers, start = set(self.numbers), layout.skip_lines + layout.header_rows
        numeric = [name in numbers for name in names]
        body = grid.body(BodyPlan(start, layout.usual_width, numeric, self.options.decimal or "."))
        rows = len(body.columns[0])
        columns, footer_rows, notes = trim(body, footer_rows, layout.names)
        short = [line for row, line in body.short_rows.items() if row < rows - footer_rows]
        if rows and layout.usual_width < len(self.columns) - 1:
            short.append(start + 1)
        if short and strict:
            raise DataError(
                f"Line {min(short)} has too few fields for the {len(names):,} columns. The file "
                "may be cut short."
            )
        return Draft(names, columns, self.options, notes if footer_rows else ())

    def _text_pieces(self, part: Part) -> Iterator[Piece]:
        header_lines = (self.options.skip_lines or 0) + (self.options.header_rows or 0)
        data = _bytes_of(part, header_lines)
        try:
            text = to_utf8(data, self.options.encoding)[0]
            draft = self.text_draft(text, self.options.footer_rows if part.stop is None else 0)
            try:
                frame = self._frame(draft, part)
            except _OddCellError as error:
                place = draft.names.index(error.column)
                rows = islice(TextGrid(text, self.options).records(), header_lines, None)
                line = next(n for n, row in rows if row[place : place + 1] == [error.cell])
                raise DataError(f"Line {line}: {error}") from None
        except DataError as error:
            shift = _lines_before(part) - header_lines if part.start else 0
            shifted = re.sub(r"(?<=^Line )\d+", lambda x: f"{int(x[0]) + shift:,}", str(error))
            raise DataError(shifted) from None
        if len(frame):
            yield Piece(frame, 0, draft.notes)

    def _parquet_pieces(self, part: Part) -> Iterator[Piece]:
        first = 0
        for table in parquet_tables(part, max(_PIECE_CELLS // len(self.columns), 1000)):
            draft = parquet_draft(table, set(), self.options)
            draft.names = unique_names(draft.names)[0]
            self._require_columns(draft.names, "It")
            try:
                yield Piece(self._frame(draft, part), first)
            except _OddCellError as error:
                row = part.rows_before + first + error.row + 1
                raise DataError(f"Row {row:,}: {error}") from None
            first += table.num_rows

    def _require_columns(self, names: list[str], subject: str) -> None:
        own, wanted = set(names), set(self.columns)
        if lacking := [name for name in self.columns if name not in own]:
            problem = f"lacks {counted(len(lacking), 'column')} that the first file has"
        elif lacking := [name for name in names if name not in wanted]:
            problem = f"has {counted(len(lacking), 'column')} that the first file lacks"
        else:
            return
        raise DataError(f"{subject} {problem}: {named(lacking)}. All must have the same.")

    def _frame(self, draft: Draft, part: Part) -> pd.DataFrame:
        literal = (*self.options.literal_cells, "NA")
        typer = ColumnTyper(self.options.replace(text_columns=self.texts, literal_cells=literal))
        raw = dict(zip(draft.names, draft.columns, strict=True))
        raw = {key: pa.repeat(x, len(draft.columns[0])) for key, x in part.keys.items()} | raw
        if lacking := [name for name in self.texts if name not in raw]:
            raise DataError(f"It lies in no folder for {named(lacking)}, as the first file does.")
        # Arrow's pool reuses its pages, where Dask has malloc hand each one back at once.
        shape = (len(self.numbers), len(draft.columns[0]))
        matrix = np.ndarray(shape, float, pa.allocate_buffer(8 * shape[0] * shape[1]))
        for name, values in zip(self.numbers, matrix, strict=True):
            values[:] = self._numbers(name, raw[name], typer)
        frame = pd.DataFrame(matrix.T, columns=list(self.numbers), copy=False)
        if not self.texts:
            return frame
        texts = {name: self._labels(name, raw[name], typer) for name in self.texts}
        frame = pd.concat([frame, pd.DataFrame(texts)], axis=1)
        return frame[[x for x in dict.fromkeys((*self.columns, *self.texts)) if x in frame]]

    def _labels(self, name: str, column: RawColumn, typer: ColumnTyper) -> pd.Categorical:
        labels = pd.Categorical(typer.typed(name, column))
        is_gap = name not in self.literal_na and "NA" in labels.categories
        return labels.remove_categories(["NA"]) if is_gap else labels

    def _numbers(self, name: str, column: RawColumn, typer: ColumnTyper) -> Floats:
        if not is_numbers(column):
            cells = Cells(name, column, self.options)
            self._require_numbers(cells)
            column = typer.as_numbers(cells)
            if typer.undetected:
                raise DataError(f"A cell in {quoted(name)} states no detection limit to halve.")
        if self.options.codes_in(name):
            column = column.copy()
            blank_out_codes(column[np.newaxis], [name], typer)
        return column

    def _require_numbers(self, cells: Cells) -> None:
        if cells.foreign:
            problem = (
                "is no number like the others. Correct it, give it as a missing code, or have the "
                "column read as text."
            )
            raise _OddCellError(cells, cells.foreign[0], problem)
        if cells.parsed.other_mark:
            mark = "." if self.options.decimal == "," else ","
            odd = next(i for i in range(len(cells.distinct)) if mark in cells.text(i))
            raise _OddCellError(cells, odd, "has another decimal mark than the first lines.")
        if cells.unit not in ("", self.units.get(cells.name)):
            problem = "has another unit than the first lines."
            raise _OddCellError(cells, next(iter(cells.parsed.units)), problem)


def parquet_tables(part: Part, rows: int) -> Iterator[pa.Table]:
    """So many `rows` at a time, without any index of pandas' that only numbers them."""
    about = pyarrow.parquet.read_metadata(part.path)
    texts = [column.path for column in about.schema if column.physical_type == "BYTE_ARRAY"]
    groups = range(about.num_row_groups)[part.start : part.stop]
    # Buffered, so that a row group of any size is read a page at a time.
    with pyarrow.parquet.ParquetFile(
        part.path,
        metadata=about,
        read_dictionary=texts,
        buffer_size=_BUFFER_BYTES,
        pre_buffer=False,
        page_checksum_verification=True,
    ) as file:
        names = [
            column.name
            for column in file.schema_arrow
            if not (column.name.startswith("__") and pa.types.is_integer(column.type))
        ]
        for batch in file.iter_batches(rows, groups, use_threads=False):
            yield pa.table(batch.select(names)).replace_schema_metadata()


def _bytes_of(part: Part, header_lines: int) -> bytes:
    """With the file's own first lines before them."""
    if part.start == 0 and part.stop is None:
        return unpack(file_bytes(part.path))[0]
    with Path(part.path).open("rb") as stream:
        header = b"".join(islice(stream, header_lines if part.start else 0))
        stream.seek(part.start)
        return header + stream.read(-1 if part.stop is None else part.stop - part.start)


def _lines_before(part: Part) -> int:
    """Slow, and only for a message."""
    with Path(part.path).open("rb") as stream:
        starts = range(0, part.start, PART_BYTES)
        return sum(stream.read(min(PART_BYTES, part.start - x)).count(b"\n") for x in starts)
