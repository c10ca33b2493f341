"""The user's own table, with its cells as they were typed and each row's results appended."""

from typing import cast

import numpy as np
import pandas as pd

from pca_core.base.columns import numeric_names, unique_names
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.workbook import to_workbook
from pca_core.reading.original_cells import original_cells
from pca_core.results.rows.row_request import RowsFinding
from pca_core.results.sheet import Sheet
from pca_ui.state import further
from pca_ui.state.dataset import Dataset
from pca_ui.state.study import Study

# What a spreadsheet holds as a number with no digit lost. 007 is not among them.
_NUMBER = r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]+)?"
_WHOLE_NUMBER = r"-?(0|[1-9][0-9]{0,14})"


def meaning(study: Study) -> str:
    """Say what `with_results` holds."""
    cells = _why_as_read(study.dataset) or "Its cells are as you typed them."
    if study.recipe.average_by:
        cells += " Each mean's results are on the row of its first replicate."
    return f"Every row of your table, with its scores and other results appended. {cells}".strip()


def with_results(study: Study) -> pd.DataFrame:
    """Give every row, fitted or not: the file's columns, any joined ones, then the results."""
    dataset = study.dataset
    table = cast(RowsFinding, further.finding(study, "rows")).with_data()
    if dataset.source is None or _why_as_read(dataset):
        return table
    cells = original_cells(dataset.source.data, dataset.unjoined.options)
    results = table.iloc[:, dataset.unjoined.frame.shape[1] :]
    names = unique_names([*cells.columns, *results.columns])[0][cells.shape[1] :]
    return pd.concat([cells, results.set_axis(names, axis=1)], axis=1)


def fits_a_sheet(study: Study) -> bool:
    """Tell, without building it, whether the table suits a workbook."""
    rows, columns = study.dataset.frame.shape
    return Sheet("", "", (rows, columns + 3 * study.kept), pd.DataFrame).fits_a_sheet


def as_workbook(study: Study) -> bytes:
    """Write `with_results` as xlsx. Plain numbers are numbers there, and all else stays text."""
    table, read = with_results(study), study.dataset.unjoined
    numeric = set(numeric_names(read.frame))
    pattern = _WHOLE_NUMBER if read.options.decimal == "," else _NUMBER
    columns = []
    for name, (_, cells) in zip(unique_names(table.columns)[0], table.items(), strict=True):
        if name in numeric and cells.dtype == "str":
            is_number = cells.str.fullmatch(pattern, na=False)
            numbers = cells.where(is_number).astype(float)
            # Stacked files differ in their marks, so that 1.250 may have been read as 1250.
            is_number &= read.frame[name].isna() | np.isclose(numbers, read.frame[name])
            columns.append(cells.astype(object).mask(is_number, numbers))
        else:
            columns.append(cells)
    sheet = Sheet.of("Data with results", "", pd.concat(columns, axis=1))
    return to_workbook({"data_with_results": sheet}, doubt_sentence(study.exported))


def _why_as_read(dataset: Dataset) -> str:
    """Say why the cells cannot be had as they were typed, or nothing."""
    options, as_read = dataset.unjoined.options, "its cells are as they were read, not as typed."
    if options.transpose or options.pivot:
        shape = "pivoted" if options.pivot else "transposed"
        return f"It is the {shape} table, with one row for each sample, and {as_read}"
    if options.several_files == "samples":
        return f"It is the table that was made of your files, and {as_read}"
    if dataset.saved_file:
        return f"A saved analysis does not hold the original file, so {as_read}"
    return "" if dataset.source else "It is the demo's table."
