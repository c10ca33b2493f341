"""xlsx, xls and ods: one sheet as a grid of text, so that it is read like any other table."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pca_core.base.errors import DataError, NotATableError
from pca_core.base.limits import check_columns
from pca_core.base.notes import Notes, quoted
from pca_core.reading.cells import draft_of
from pca_core.reading.draft import Draft
from pca_core.reading.formats.extent import address, find_extent
from pca_core.reading.formats.hidden_cells import Cells, Hidden, visible_cells
from pca_core.reading.formats.merged_cells import Span, fill_merged
from pca_core.reading.formats.ods import far_cell_refusal, hidden_in_ods
from pca_core.reading.formats.sheet_choice import choice_notes, likely_sheet, require_sheet
from pca_core.reading.formats.xlsx import Xlsx
from pca_core.reading.grid import SAMPLE_ROWS, Body, BodyPlan, Row, columns_of, filled
from pca_core.reading.numbers import guess_decimal
from pca_core.reading.options import ReadOptions

# Empty rows above a table are kept, so that lines count as the sheet's rows do, up to this many.
_WIDEST_MARGIN = 400
_WIDEST_LEFT_MARGIN = 30


@dataclass
class _Sheet:
    name: str
    all_names: tuple[str, ...]
    cells: Cells
    spans: list[Span]
    far_cell_notes: Notes
    formula_notes: Notes
    hidden: Hidden
    # The place of the first cell in the sheet.
    corner: tuple[int, int]


class SheetGrid:
    """A sheet's values as text, made only when they are asked for."""

    def __init__(self, cells: Cells, options: ReadOptions):
        self._cells = cells
        sample = cells[: (options.skip_lines or 0) + SAMPLE_ROWS]
        # Only numbers stored as text have a decimal mark. The real ones are written to match.
        texts = (cell for row in sample for cell in row[:50] if isinstance(cell, str))
        self.guess = guess_decimal(texts, None)
        self.decimal = options.decimal or self.guess.mark
        self.head = [[self._text(cell) for cell in row] for row in sample]

    def rows(self) -> Iterator[Row]:
        return ([self._text(cell) for cell in row] for row in self._cells)

    def body(self, plan: BodyPlan) -> Body:
        return Body(columns_of(islice(self.rows(), plan.start, None), plan))

    def _text(self, cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", self.decimal)
        if isinstance(cell, datetime.datetime):
            return cell.isoformat(sep=" ")
        return str(cell).strip()


def read_workbook(data: bytes, options: ReadOptions) -> Draft:
    """The sheet that `options` name, or else the one that seems to hold the data."""
    try:
        sheet = _load(data, options.sheet)
    except (DataError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # The reader's Rust panics are not Exceptions.
        raise far_cell_refusal(data) or NotATableError(
            "The workbook is damaged or locked with a password. Open it and save it again."
        ) from error
    if sum(filled(row) > 0 for row in sheet.cells[:SAMPLE_ROWS]) < 2:
        _refuse_if_empty(sheet, is_guessed=options.sheet is None)
    check_columns(len(sheet.cells[0]))
    merges = fill_merged(sheet.cells, sheet.spans)
    omit = options.hidden != "read"
    cells, hidden_notes = visible_cells(sheet.cells, sheet.corner, sheet.hidden, omit=omit)
    if hidden_notes:
        options = options.replace(hidden="read" if cells is sheet.cells else "omit")
    grid = SheetGrid(cells, options)
    draft = draft_of(grid, options.replace(sheet=sheet.name), "workbook", grid.guess)
    merges.apply_to(draft)
    draft.sheets = sheet.all_names
    draft.notes += hidden_notes + sheet.far_cell_notes + sheet.formula_notes
    draft.notes += choice_notes(sheet.name, sheet.all_names, "sheet")
    return draft


def _refuse_if_empty(sheet: _Sheet, *, is_guessed: bool) -> None:
    if sheet.formula_notes:
        cause = " ".join(sheet.formula_notes)
        raise DataError(f"The sheet {quoted(sheet.name)} has no rows of values. {cause}")
    if sheet.cells:
        return
    if is_guessed and len(sheet.all_names) == 1:
        raise NotATableError("The workbook is empty.")
    raise DataError(f"The sheet {quoted(sheet.name)} is empty. Choose another.")


def _load(data: bytes, wanted: str | None) -> _Sheet:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in worksheets)
    if not names:
        raise NotATableError("The workbook has only charts. Use the one that has their data.")
    xlsx = Xlsx(data) if _has_part(data, "xl/workbook.xml") else None
    if wanted is None:
        visible = [s.name for s in worksheets if s.visible == SheetVisibleEnum.Visible]
        wanted = _choose(visible or list(names), book, xlsx)
    elif wanted in book.sheet_names and wanted not in names:
        raise DataError(f"The sheet {quoted(wanted)} is a chart, with no cells. Choose another.")
    require_sheet(wanted, names, "sheet")

    far_notes: Notes = ()
    formula_notes: Notes = ()
    hidden = hidden_in_ods(data, wanted) if _has_part(data, "content.xml") else Hidden()
    if xlsx:
        trimmed, far_notes, formula_notes, hidden = xlsx.prepare(wanted)
        if far_notes:
            book = CalamineWorkbook.from_filelike(io.BytesIO(trimmed))
    sheet = book.get_sheet_by_name(wanted)
    cells, corner = sheet.to_python(), sheet.start or (0, 0)
    if not xlsx:
        cells, corner, far_notes = _without_far_cells(cells, corner)
    cells, corner = _with_margins(cells, corner)
    spans = _spans(sheet, corner)
    return _Sheet(wanted, names, cells, spans, far_notes, formula_notes, hidden, corner)


def _has_part(data: bytes, name: str) -> bool:
    is_zip = data.startswith(b"PK")
    return is_zip and name in zipfile.ZipFile(io.BytesIO(data)).namelist()


def _choose(names: list[str], book: CalamineWorkbook, xlsx: Xlsx | None) -> str:
    def count_filled(name: str) -> int:
        if xlsx:
            return xlsx.count_filled(name)
        sheet = book.get_sheet_by_name(name)
        return sum(map(filled, sheet.iter_rows())) if sheet.height else 0

    return likely_sheet({name: count_filled(name) for name in names}) if names[1:] else names[0]


def _without_far_cells(
    cells: Cells, corner: tuple[int, int]
) -> tuple[Cells, tuple[int, int], Notes]:
    used = np.array([i for i, row in enumerate(cells) if filled(row)])
    if not len(used):
        return [], corner, ()
    places, columns = np.nonzero(np.array([cells[i] for i in used], dtype=object) != "")
    top, left = corner
    extent = find_extent(used[places] + top, columns + left)
    if not extent.notes:
        return cells, corner, ()
    across = slice(extent.columns.start - left, extent.columns.stop - left)
    near = [cells[row - top][across] for row in extent.rows]
    return near, (extent.rows.start, extent.columns.start), extent.notes


def _with_margins(cells: Cells, corner: tuple[int, int]) -> tuple[Cells, tuple[int, int]]:
    """Put back the empty rows and columns before the first cell, unless they are very many."""
    top, left = corner
    if 0 < left <= _WIDEST_LEFT_MARGIN:
        cells, left = [[""] * left + row for row in cells], 0
    if cells and 0 < top <= _WIDEST_MARGIN:
        cells, top = [[""] * len(cells[0]) for _ in range(top)] + cells, 0
    return cells, (top, left)


def _spans(sheet: CalamineSheet, corner: tuple[int, int]) -> list[Span]:
    top, left = corner
    return [
        Span(
            first[0] - top,
            first[1] - left,
            last[0] + 1 - top,
            last[1] + 1 - left,
            f"{address(*first)}:{address(*last)}",
        )
        for first, last in sorted(sheet.merged_cell_ranges or ())
    ]
