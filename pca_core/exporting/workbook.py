"""Tables as one xlsx workbook, in which users' text stays text and numbers stay numbers."""

import io
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from pca_core.base.errors import DataError
from pca_core.exporting.scratch import scratch_folder
from pca_core.results.sheet import Sheet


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
