"""`read_table`: unpack, find the layout, trim, transpose, and type the columns."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.base.columns import ANNOTATIONS, clean_text, unique_names
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import Caution, Notes, counted, named, quoted
from pca_core.reading.delimited import TextGrid
from pca_core.reading.grid import BodyPlan, Grid, RawColumn, Row
from pca_core.reading.layout import Layout, find_layout
from pca_core.reading.missing_codes import blank_out_codes
from pca_core.reading.numbers import (
    MISSING_AMONG_NUMBERS,
    DecimalGuess,
    are_codes,
    guess_decimal,
    is_plain,
)
from pca_core.reading.options import ReadOptions
from pca_core.reading.parquet import parquet_columns
from pca_core.reading.transposing import guess_annotation_columns, seems_transposed, transposed
from pca_core.reading.trimming import ends_with_sums, summary_number_notes, summary_row_notes, trim
from pca_core.reading.typing_columns import ColumnTyper
from pca_core.reading.unpacking import Format, unpack
from pca_core.reading.workbook import SheetGrid

_SAMPLED_CELLS = 20_000
_WESTERN = ("windows-1252", "iso-8859-1")


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers are float64 and text is categorical. `options` reads the same table again."""

    frame: pd.DataFrame
    options: ReadOptions
    notes: Notes
    format: Format = "text"
    sheets: tuple[str, ...] = ()
    # As named in the file, before any transposing.
    file_columns: tuple[str, ...] = ()
    suggests_transpose: bool = False
    # True where no number in the file settles the decimal mark.
    decimal_in_doubt: bool = False


@dataclass
class _Draft:
    """A table on its way from cells to typed columns."""

    names: list[str]
    columns: list[RawColumn]
    options: ReadOptions
    notes: Notes
    other_headers: list[Row]
    sheets: tuple[str, ...] = ()
    decimal_in_doubt: bool = False


def read_table(
    source: str | PathLike[str] | bytes, options: ReadOptions | None = None, **changes: Any
) -> Table:
    """Read a file into a Table. Whatever is not given is guessed.

    Args:
        source: Its path, or its bytes.
        options: How to read it.
        **changes: ReadOptions fields to change, such as `separator=";"`.

    Raises:
        DataError: It is no table. The message names the cause.
    """
    given = (options or ReadOptions()).replace(**changes)
    data, kind, notes = unpack(file_bytes(source))
    if kind == "parquet":
        names, columns = parquet_columns(data)
        draft = _Draft([clean_text(name) for name in names], columns, given, (), [])
    else:
        draft = _read_sheet(data, given) if kind == "workbook" else _read_text(data, given)
    if not draft.columns or not len(draft.columns[0]):
        raise DataError(
            "The file has a header but no rows of data, so there is nothing to analyse."
        )
    draft.names, renamed = unique_names(draft.names)
    draft.notes = notes + draft.notes + renamed
    file_columns = tuple(draft.names)
    if given.transpose:
        _transpose(draft)

    frame = _typed_frame(draft, look_for_sums=given.footer_rows is None and not given.transpose)
    suggest = not given.transpose and seems_transposed(frame, draft.other_headers)
    if suggest:
        draft.notes += (Caution("The samples seem to be in the columns. If so, transpose."),)
    return Table(
        frame,
        draft.options,
        draft.notes,
        kind,
        draft.sheets,
        file_columns,
        suggest,
        draft.decimal_in_doubt,
    )


def file_bytes(
    source: str | PathLike[str] | bytes, check: Callable[[int], None] = check_bytes
) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    try:
        check(Path(source).stat().st_size)
        return Path(source).read_bytes()
    except OSError as error:
        raise DataError(f"{quoted(source, 200)} cannot be opened: {error.strerror}.") from error


def _read_text(data: bytes, options: ReadOptions) -> _Draft:
    grid = TextGrid(data, options)
    layout = find_layout(grid.head, options)
    cells = (cell for row in _sampled_data(grid, layout) for cell in row[:500])
    guess = guess_decimal(cells, grid.separator)
    found = options.replace(encoding=grid.encoding, separator=grid.separator)
    draft = _read_grid(grid, layout, found, guess)
    if not options.encoding and not grid.encoding.lower().startswith(("ascii", "utf")):
        # A few accents fit several encodings, and chardet has to pick one.
        note = f"Read as {grid.encoding}. If the accents look wrong, choose another encoding."
        draft.notes += (note if grid.encoding.lower() in _WESTERN else Caution(note),)
    return draft


def _read_sheet(data: bytes, options: ReadOptions) -> _Draft:
    grid = SheetGrid(data, options)
    found = options.replace(sheet=grid.sheet)
    draft = _read_grid(grid, find_layout(grid.head, options), found, grid.guess)
    draft.sheets = grid.sheets
    if others := [name for name in grid.sheets if name != grid.sheet]:
        draft.notes += (f"Read the sheet {quoted(grid.sheet)}, not {named(others)}.",)
    return draft


def _sampled_data(grid: Grid, layout: Layout) -> list[Row]:
    rows = grid.head[layout.skip_lines + layout.header_rows :]
    rows = [row for row in rows if len(row) == layout.usual_width]
    return rows[: 2 + _SAMPLED_CELLS // layout.usual_width]


def _read_grid(grid: Grid, layout: Layout, options: ReadOptions, guess: DecimalGuess) -> _Draft:
    decimal, notes = options.decimal or guess.mark, layout.notes
    if (doubtful := guess.doubtful) and not options.decimal:
        reading = "a decimal mark" if decimal in doubtful else "a thousands mark"
        notes += (
            Caution(
                f"{quoted(doubtful)} can be read in two ways, and its mark was taken as {reading}. "
                "If that is wrong, set the decimal mark."
            ),
        )
    numeric = [False] * len(layout.names)
    for i, sampled in enumerate(zip(*_sampled_data(grid, layout), strict=True)):
        cells = [cell for cell in sampled if cell.lower() not in MISSING_AMONG_NUMBERS]
        plain = bool(cells) and all(is_plain(cell, decimal) for cell in cells)
        numeric[i] = plain and not are_codes(cells) and layout.names[i] not in options.text_columns
    start = layout.skip_lines + layout.header_rows
    body = grid.body(BodyPlan(start, layout.usual_width, numeric, decimal))
    columns, footer_rows, trim_notes = trim(body, options.footer_rows, layout.names)
    options = options.replace(
        decimal=decimal,
        skip_lines=layout.skip_lines,
        header_rows=layout.header_rows,
        footer_rows=footer_rows,
    )
    notes += trim_notes
    return _Draft(
        layout.names, columns, options, notes, layout.other_headers, (), not guess.settled
    )


def _transpose(draft: _Draft) -> None:
    left_out = draft.options.annotation_columns
    if left_out is None:
        left_out = guess_annotation_columns(draft.names, draft.columns)
        draft.options = draft.options.replace(annotation_columns=left_out)
    names, draft.columns = transposed(
        draft.names, draft.columns, draft.other_headers, left_out, draft.options.decimal or "."
    )
    draft.names, renamed = unique_names(names)
    draft.notes += renamed
    if left_out:
        draft.notes += (f"Left out as not being samples: {named(left_out)}.",)


def _typed_frame(draft: _Draft, *, look_for_sums: bool) -> pd.DataFrame:
    typer = ColumnTyper(draft.options)
    numbers, texts, empty = {}, {}, []
    for name, raw in zip(draft.names, draft.columns, strict=True):
        column = typer.typed(name, raw)
        if isinstance(column, np.ndarray):
            numbers[name] = column
        elif len(column.categories):
            texts[name] = column
        elif name.startswith(("unnamed ", "column ")):
            empty.append(name)
        else:
            # A named column stays, so that the table has the same columns as its siblings.
            numbers[name] = np.full(len(column), np.nan)
    if not numbers and not texts:
        raise DataError("Every cell below the header is empty, so there is nothing to analyse.")
    matrix = np.array(list(numbers.values())).reshape(len(numbers), len(draft.columns[0]))
    draft.columns.clear()
    draft.notes += blank_out_codes(matrix, list(numbers), typer) + typer.notes()
    if blank := [name for name, x in zip(numbers, matrix, strict=True) if _is_blank(x)] + empty:
        draft.notes += (
            f"Dropped {counted(len(blank), 'empty column')} from the analysis: {named(blank)}.",
        )

    if look_for_sums and draft.options.footer_rows is not None and ends_with_sums(matrix):
        matrix = matrix[:, :-1]
        texts = {name: cells[:-1].remove_unused_categories() for name, cells in texts.items()}
        draft.options = draft.options.replace(footer_rows=draft.options.footer_rows + 1)
        draft.notes += (Caution("Left out the last row: it is the total of the others."),)
    draft.notes += summary_row_notes(texts) or summary_number_notes(matrix)

    frame = pd.DataFrame(matrix.T, columns=list(numbers), copy=False)
    frame = pd.concat([frame, pd.DataFrame(texts, index=frame.index)], axis=1)
    frame = frame[[name for name in draft.names if name in numbers or name in texts]]
    if draft.options.transpose:
        frame.attrs[ANNOTATIONS] = tuple(draft.names[: 1 + len(draft.other_headers)])
    return frame


def _is_blank(column: np.ndarray[Any, Any]) -> bool:
    return bool(np.isnan(column[0]) and np.isnan(column).all())
