"""xlsx, xls and ods: one sheet as a grid of text, so that it is read like any other table."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes, check_columns
from pca_core.base.notes import named, quoted
from pca_core.reading.grid import SAMPLE_ROWS, Body, BodyPlan, Row, columns_of
from pca_core.reading.numbers import guess_decimal
from pca_core.reading.options import ReadOptions

_BYTES_PER_CELL = 8
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>]*[^/]>')


class SheetGrid:
    def __init__(self, data: bytes, options: ReadOptions):
        try:
            _refuse_vast_sheets(data)
            self._load(CalamineWorkbook.from_filelike(io.BytesIO(data)), options.sheet)
        except (DataError, KeyboardInterrupt, MemoryError):
            raise
        except BaseException as error:  # The reader's Rust panics are not Exceptions.
            raise DataError(
                "The workbook is damaged or locked with a password. Open it and save it again."
            ) from error
        check_columns(len(self._rows[0]) if self._rows else 0)
        sample = self._rows[: (options.skip_lines or 0) + SAMPLE_ROWS]
        # Only numbers stored as text have a decimal mark. The real ones are written to match.
        texts = (cell for row in sample for cell in row[:50] if isinstance(cell, str))
        self.guess = guess_decimal(texts, None)
        self.decimal = options.decimal or self.guess.mark
        self.head = [[self._text(cell) for cell in row] for row in sample]

    def rows(self) -> Iterator[Row]:
        return ([self._text(cell) for cell in row] for row in self._rows)

    def body(self, plan: BodyPlan) -> Body:
        rows = ([self._text(cell) for cell in row] for row in self._rows[plan.start :])
        return Body(columns_of(rows, plan))

    def _load(self, workbook: CalamineWorkbook, wanted: str | None) -> None:
        sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        if wanted is None:
            visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            sizes = {name: _size(workbook.get_sheet_by_name(name)) for name in visible}
            # The first sheet, unless it is a cover page: tiny beside another.
            wanted = next(name for name, size in sizes.items() if size * 4 >= max(sizes.values()))
        if wanted not in self.sheets:
            raise DataError(f"There is no sheet {quoted(wanted)}, only {named(self.sheets)}.")
        self.sheet = wanted
        sheet = workbook.get_sheet_by_name(wanted)
        self._rows = sheet.to_python(skip_empty_area=False) if _size(sheet) else []

    def _text(self, cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", self.decimal)
        if isinstance(cell, datetime.datetime):
            return cell.isoformat(sep=" ")
        return str(cell).strip()


def _size(sheet: Any) -> int:
    return int(sheet.height * sheet.width)


def _refuse_vast_sheets(data: bytes) -> None:
    """A sheet loads as a full rectangle, so one value in a far corner can exhaust the memory."""
    if not data.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            widest, last_row = b"A", 0
            for match in _CELL_ADDRESS.finditer(archive.read(name)):
                if (len(match[1]), match[1]) > (len(widest), widest):
                    widest = match[1]
                last_row = max(last_row, int(match[2]))
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(widest[::-1]))
            what = f"A sheet that reaches to cell {widest.decode()}{last_row}"
            check_bytes(columns * last_row * _BYTES_PER_CELL, what)
