"""Numbers that a caller's DataFrame holds as objects or text, as one stray "n/a" makes them."""

from numbers import Real

import numpy as np
import pandas as pd

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.reading.numbers import MISSING_AMONG_NUMBERS, are_codes

# So few different whole numbers, all written as text, may well be the levels of a category.
_MOST_CODES = 10


def with_numbers(column: pd.Series, *, is_numeric: bool = False) -> pd.Series:
    """Convert a column of objects or text if it mostly holds numbers, or `is_numeric` anyhow.

    Raises:
        DataError: A text among the numbers is neither a number nor a word for a missing value.
    """
    cells = column.dropna().astype(object)
    if not all(isinstance(x, str | Real) and not isinstance(x, bool) for x in cells):
        return column
    is_gap = cells.astype(str).str.strip().str.lower().isin(MISSING_AMONG_NUMBERS)
    cells = cells[~is_gap]
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    strays = cells[numbers.isna()]
    if not is_numeric and not _are_measurements(cells, numbers, has_gaps=bool(is_gap.any())):
        return column
    if len(strays):
        raise DataError(
            f"{quoted(column.name)} holds numbers, but row {strays.index[0] + 1} has "
            f"{quoted(strays.iloc[0])}. Make it a number or NaN. If the column is a category, "
            "name it in `categorical`."
        )
    return numbers.reindex(column.index, fill_value=np.nan)


def _are_measurements(cells: pd.Series, numbers: pd.Series, *, has_gaps: bool) -> bool:
    if numbers.notna().sum() * 2 <= len(cells):
        return False
    if not all(isinstance(cell, str) for cell in cells):
        return True
    if are_codes(cells[numbers.notna()].head(500).tolist()):
        return False
    is_few = numbers.nunique() <= _MOST_CODES and (numbers.dropna() % 1 == 0).all()
    return not is_few or (has_gaps and bool(numbers.notna().all()))
