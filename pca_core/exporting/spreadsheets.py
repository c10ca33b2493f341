"""Tables as CSV and xlsx, in which users' text stays text and numbers stay numbers."""

import io
import re
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from pca_core.base.columns import as_numbers
from pca_core.base.errors import DataError
from pca_core.exporting.scratch import scratch_folder

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
# Writing a cell takes microseconds, so a sheet far below Excel's limits can still take minutes.
SHEET_CELLS = 5_000_000
# Text that already starts with apostrophes gets one more, so that the change can be undone.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
GUARD = f"^'(?={_FORMULA.pattern})"
_NEGATIVE_NUMBER = re.compile(r"-[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """A table that is built only when it is asked for."""

    title: str
    meaning: str
    shape: tuple[int, int]
    build: Callable[[], pd.DataFrame]

    def csv(self) -> bytes:
        return to_csv(self.build())

    @property
    def fits_a_sheet(self) -> bool:
        rows, columns = self.shape
        return rows < SHEET_ROWS and columns <= SHEET_COLUMNS and rows * columns <= SHEET_CELLS


def inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def as_typed(text: str) -> str:
    """Undo `inert`."""
    return re.sub(GUARD, "", text)


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8, without the index, with every digit that a float holds."""
    columns = [_csv_column(column) for _, column in table.items()]
    names = [inert(str(name)) for name in table.columns]
    out = io.BytesIO()
    out.write(pd.DataFrame(columns=names).to_csv(index=False, lineterminator="\n").encode())
    options = pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), out, options)
    return out.getvalue()


def to_workbook(sheets: Mapping[str, Sheet], doubt: str = "") -> bytes:
    """An xlsx file. Any `doubt` has the first sheet, which is the one that opens.

    Its rows pass through temporary files, which takes far less memory.
    """
    literal = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    try:
        # XlsxWriter leaves its files behind when it fails, so they get a folder of ours.
        with scratch_folder(Path(tempfile.gettempdir()), "pca-workbench-xlsx-") as scratch:
            # No `with`: that would pack the whole workbook even after Ctrl-C.
            workbook = xlsxwriter.Workbook(out := _OpenBuffer(), literal | {"tmpdir": scratch})
            try:
                _add_sheets(workbook, sheets, doubt)
                workbook.close()
            finally:
                # An open file would keep its space on the disk.
                for page in workbook.worksheets():
                    with suppress(OSError):
                        page.row_data_fh.close()
    except (OSError, FileCreateError) as error:
        cause = error if isinstance(error, OSError) else error.args[0]
        raise DataError(
            f"Cannot write the workbook's temporary files: {cause.strerror}. "
            "Free some space, or set TMPDIR to another folder."
        ) from error
    return out.getvalue()


class _OpenBuffer(io.BytesIO):
    """A failed workbook's zip writes its ending when it is collected, which may be after us."""

    def close(self) -> None:
        pass


def _add_sheets(workbook: xlsxwriter.Workbook, sheets: Mapping[str, Sheet], doubt: str) -> None:
    bold = workbook.add_format({"bold": True})
    if doubt:
        page = workbook.add_worksheet("In doubt")
        page.set_column(0, 0, 100)
        page.write_string(0, 0, doubt, workbook.add_format({"bold": True, "text_wrap": True}))
    for name, sheet in sheets.items():
        page = workbook.add_worksheet(sheet.title)
        if not sheet.fits_a_sheet:
            rows, columns = sheet.shape
            size = f"{rows:,} rows by {columns:,} columns"
            page.write_string(0, 0, f"Too large for a sheet ({size}). Download {name}.csv.")
            continue
        table = sheet.build()
        page.freeze_panes(1, 0)
        page.set_column(0, table.shape[1] - 1, 16)
        for column, heading in enumerate(table.columns):
            page.write_string(0, column, str(heading), bold)
        for row, cells in enumerate(table.to_numpy(dtype=object), start=1):
            for column, cell in enumerate(cells):
                # Never `write`, which makes a formula of {=...} whatever its options say.
                if isinstance(cell, int | float) and np.isfinite(cell):
                    page.write_number(row, column, cell)
                elif not pd.isna(cell):
                    page.write_string(row, column, str(cell))


def _csv_column(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iu":
        return pa.array(column)
    if column.dtype.kind == "f":
        numbers = as_numbers(column)
        # Arrow would write a long whole number, such as an id, with an exponent.
        if (np.abs(numbers) <= 2**53).all() and (numbers == np.round(numbers)).all():
            return pa.array(numbers.astype(np.int64))
        return pa.array(numbers, from_pandas=True)
    codes, values = pd.factorize(column)
    texts = pa.array([inert(str(value)) for value in values], pa.large_string())
    return texts.take(pa.array(codes, mask=codes < 0))
