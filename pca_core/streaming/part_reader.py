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

from pca_core.base.arrays import Floats
from pca_core.base.columns import (
    BOOLEAN_SPELLINGS,
    categorical,
    recode,
    unique_names,
    with_booleans_as,
)
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, named, quoted
from pca_core.reading.column_cells import Cells
from pca_core.reading.column_types import ColumnTyper, Finding
from pca_core.reading.delimited import TextGrid
from pca_core.reading.draft import Draft
from pca_core.reading.footer_rows import trim
from pca_core.reading.formats.archives import unpack
from pca_core.reading.formats.parquet import parquet_draft
from pca_core.reading.formats.text_encoding import encoding_notes
from pca_core.reading.grid import BodyPlan, RawColumn, is_numbers
from pca_core.reading.layout import find_layout
from pca_core.reading.missing_codes import blank_out_codes
from pca_core.reading.numbers import other_mark
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import file_bytes
from pca_core.reading.several.file_errors import blamed_on
from pca_core.reading.several.file_names import folder_keys
from pca_core.streaming.formats import (
    decoded,
    is_delimited,
    own_layout,
    parquet_tables,
    whole_draft,
)
from pca_core.streaming.parts import PART_BYTES, Part

# Few enough that no pass over a piece starts threads of its own.
_PIECE_CELLS = 2**21
LATE_HALVING = "Cells below a stated detection limit count as half of it."


class Piece(NamedTuple):
    """As much as is held at once: some of a part, or several small files."""

    frame: pd.DataFrame
    # How many it has of each part, in order; and how many of its first part lie before it.
    rows: Mapping[Part, int]
    first: int
    notes: Notes = ()

    @property
    def part(self) -> Part:
        return next(iter(self.rows))


class _OddCellError(DataError):
    def __init__(self, cells: Cells, position: int, problem: str):
        self.column, self.cell = cells.name, cells.text(position).strip()
        self.row = int(np.argmax(cells.codes == position))
        super().__init__(f"{quoted(self.cell)} in {quoted(self.column)} {problem}")


@dataclass(frozen=True, eq=False)
class Reading:
    """The one guess. With no `footer_rows` in the `options`, each file's are still looked for."""

    options: ReadOptions
    # As the files name them. Those that are neither `numbers` nor `texts` are not read.
    columns: tuple[str, ...]
    numbers: tuple[str, ...]
    texts: tuple[str, ...]
    # The text columns in which NA is a label, and the unit that some numbers carry.
    literal_na: frozenset[str] = frozenset()
    units: Mapping[str, str] = field(default_factory=dict)
    # How false and true are spelled, in the columns that hold only those.
    booleans: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # The `numbers` that were empty in the first rows, and may yet turn out to be text.
    untyped: frozenset[str] = frozenset()

    def pieces(self, part: Part) -> Iterator[Piece]:
        """Its rows in order, typed. Raises DataError, with the file's name and the line."""
        with blamed_on(part.name):
            if not part.is_parquet:
                yield from self.text_pieces(_bytes_of(part), part)
                return
            first = 0
            for table in parquet_tables(part, max(_PIECE_CELLS // len(self.columns), 1000)):
                yield from self.table_pieces(table, part, first)
                first += table.num_rows

    def place(self, part: Part, first: int) -> str:
        """What to say before a message whose row numbers count within a piece."""
        where = quoted(part.name, 200)
        if part.is_parquet and part.rows_before + first:
            return f"In {where}, counting from its row {part.rows_before + first + 1:,}:"
        if part.start and not part.is_parquet:
            return f"In {where}, counting from its line {_lines_before(part) + 1:,}:"
        return f"In {where}:"

    def _text_draft(self, text: bytes, options: ReadOptions, footer_rows: int | None) -> Draft:
        """Parse UTF-8 `text` that starts as a file does."""
        grid = TextGrid(text, options)
        layout = find_layout(grid.head, options)
        names = unique_names(layout.names)[0]
        self._require_columns(names, f"Line {layout.skip_lines + 1}")
        numbers, start = set(self.numbers) - self.untyped, layout.skip_lines + layout.header_rows
        numeric = [name in numbers for name in names]
        body = grid.body(BodyPlan(start, layout.usual_width, numeric, options.decimal or "."))
        rows = len(body.columns[0])
        columns, footer_rows, notes = trim(body, footer_rows, layout.names)
        short = [line for row, line in body.short_rows.items() if row < rows - footer_rows]
        if rows and layout.usual_width < len(self.columns) - 1:
            short.append(start + 1)
        if short:
            raise DataError(
                f"Line {min(short)} has too few fields for the {len(names):,} columns. The file "
                "may be cut short."
            )
        return Draft(names, columns, options, notes if footer_rows else ())

    def text_pieces(self, data: bytes, part: Part) -> Iterator[Piece]:
        """Type the `data` of a `part` that is no Parquet. It gives one piece, or none if empty."""
        data, kind, _ = unpack(data)
        options, notes = part.options or self.options, Notes()
        above = header_lines(options)
        try:
            text, encoding = decoded(data, options) if kind == "text" else (b"", "")
            if not is_delimited(text):
                yield from self._typed_piece(whole_draft(data, options), part, 0)
                return
            if not part.options:
                options, notes = own_layout(text, self.columns, options)
                above = header_lines(options)
            draft = self._text_draft(text, options, options.footer_rows if part.stop is None else 0)
            try:
                frame = self._frame(draft, part)
            except _OddCellError as error:
                place = draft.names.index(error.column)
                rows = islice(TextGrid(text, options).records(), above, None)
                line = next(n for n, row in rows if row[place : place + 1] == [error.cell])
                raise DataError(f"Line {line}: {error}") from None
        except DataError as error:
            shift = _lines_before(part) - above if part.start else 0
            shifted = re.sub(r"(?<=^Line )\d+", lambda x: f"{int(x[0]) + shift:,}", str(error))
            raise DataError(shifted) from None
        if not self.options.encoding and not data.isascii():
            draft.notes += encoding_notes(text, encoding)
        if len(frame):
            yield Piece(frame, {part: len(frame)}, 0, notes + draft.notes)

    def table_pieces(self, table: pa.Table, part: Part, first: int) -> Iterator[Piece]:
        """Type a `table` of Parquet's rows, in the same way."""
        draft = parquet_draft(table.replace_schema_metadata(), set(), self.options)
        # They are about its columns, and the head's notes have said them.
        draft.notes = ()
        return self._typed_piece(draft, part, first)

    def _typed_piece(self, draft: Draft, part: Part, first: int) -> Iterator[Piece]:
        draft.names = unique_names(draft.names)[0]
        self._require_columns(draft.names, "It")
        try:
            frame = self._frame(draft, part)
        except _OddCellError as error:
            raise DataError(f"Row {part.rows_before + first + error.row + 1:,}: {error}") from None
        if len(frame):
            yield Piece(frame, {part: len(frame)}, first, draft.notes)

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
        typer = ColumnTyper(draft.options.replace(text_columns=self.texts, literal_cells=literal))
        raw = {key: pa.repeat(x, draft.rows) for key, x in folder_keys(part.name).items()}
        raw.update(zip(draft.names, draft.columns, strict=True))
        if lacking := [name for name in self.texts if name not in raw]:
            raise DataError(f"It lies in no folder for {named(lacking)}, as the first file does.")
        # Arrow's pool reuses its pages, where malloc may hand each one back at once.
        shape = (len(self.numbers), draft.rows)
        matrix = np.ndarray(shape, float, pa.allocate_buffer(8 * shape[0] * shape[1]))
        for name, values in zip(self.numbers, matrix, strict=True):
            values[:] = self._numbers(name, raw[name], typer)
        if Finding.HALVED in typer.findings and not self.options.has_halved_cells:
            draft.notes += (LATE_HALVING,)
        frame = pd.DataFrame(matrix.T, columns=list(self.numbers), copy=False)
        if not self.texts:
            return frame
        texts = {name: self._labels(name, raw[name], typer) for name in self.texts}
        frame = pd.concat([frame, pd.DataFrame(texts)], axis=1)
        return frame[[x for x in dict.fromkeys((*self.columns, *self.texts)) if x in frame]]

    def _labels(self, name: str, column: RawColumn, typer: ColumnTyper) -> pd.Categorical:
        if is_numbers(column) and not self.options.codes_in(name) and _are_small_integers(column):
            # An index has a label for each row, which Arrow spells far faster than Python.
            codes, values = pd.factorize(column, sort=True)
            levels = pa.array(values.astype(np.int64)).cast(pa.string()).to_pandas()
            return pd.Categorical.from_codes(codes, pd.Index(levels))
        labels = pd.Categorical(typer.typed(name, column))
        if name in self.booleans and is_in_one_case(found := labels.categories.tolist()):
            labels = categorical(
                *recode(labels.codes, with_booleans_as(self.booleans[name], found))
            )
        is_gap = name not in self.literal_na and "NA" in labels.categories
        return labels.remove_categories(["NA"]) if is_gap else labels

    def _numbers(self, name: str, column: RawColumn, typer: ColumnTyper) -> Floats:
        if is_numbers(column):
            column = typer.with_blanks_filled(name, column)
        else:
            if name in self.untyped and len(getattr(typer.typed(name, column), "categories", ())):
                raise DataError(f"{quoted(name)} is empty in the first rows, and has text here.")
            cells = Cells(name, column, typer.options)
            self._require_numbers(cells)
            column = typer.as_numbers(cells)
            if typer.undetected:
                raise DataError(
                    f"A cell in {quoted(name)} states no detection limit to halve, and files that "
                    "are read in parts have no lowest value yet. Write the limit, as in <0.8, or "
                    "have such cells read as missing, with --below-limit missing."
                )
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
            mark = other_mark(cells.options.decimal or ".")
            odd = next(i for i in range(len(cells.distinct)) if mark in cells.text(i))
            raise _OddCellError(cells, odd, "has another decimal mark than the first lines.")
        if cells.unit not in ("", self.units.get(cells.name)):
            problem = "has another unit than the first lines."
            raise _OddCellError(cells, next(iter(cells.parsed.units)), problem)


def is_in_one_case(labels: list[str]) -> bool:
    """Tell whether `labels` are false and true as one program writes them."""
    return any(set(labels) <= set(spelling) for spelling in BOOLEAN_SPELLINGS)


def _are_small_integers(column: Floats) -> bool:
    return bool(np.all((column == np.round(column)) & (np.abs(column) < 1e15)))


def header_lines(options: ReadOptions) -> int:
    return (options.skip_lines or 0) + (options.header_rows or 0)


def _bytes_of(part: Part) -> bytes:
    """With the file's own first lines before them."""
    if not part.options:
        return file_bytes(part.path)
    with Path(part.path).open("rb") as stream:
        header = b"".join(islice(stream, header_lines(part.options) if part.start else 0))
        stream.seek(part.start)
        return header + stream.read(-1 if part.stop is None else part.stop - part.start)


def _lines_before(part: Part) -> int:
    """Slow, and only for a message."""
    with Path(part.path).open("rb") as stream:
        starts = range(0, part.start, PART_BYTES)
        return sum(stream.read(min(PART_BYTES, part.start - x)).count(b"\n") for x in starts)
