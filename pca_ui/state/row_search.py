"""Find rows in a table of results."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Mask


def as_shown(column: pd.Series) -> pd.Series:
    """Categories as text: the grid cannot sort them, and would be sent every level of an id."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = pd.Series(column.cat.categories)
        column = levels.reindex(column.cat.codes).set_axis(column.index)
    if column.dtype.kind == "f":
        known = column.dropna()
        is_whole = ((known % 1 == 0) & (known.abs() < 2**53)).all()
        return column.astype("Int64") if is_whole else column
    return column.astype("str") if column.dtype.kind in "Ob" else column


def matching(numbers: pd.Series, texts: pd.DataFrame, wanted: str) -> Mask:
    """The rows whose number is `wanted`, or that have it in one of their `texts`, in any case."""
    found = np.zeros(len(numbers), dtype=bool)
    digits = wanted.casefold().removeprefix("row ").replace(",", "")
    if digits.isdecimal() and len(digits) < 16:
        found |= numbers.to_numpy() == int(digits)
    for _, column in texts.items():
        holds = column.astype("str").str.contains(wanted, case=False, regex=False, na=False)
        found |= holds.to_numpy(dtype=bool)
    return found
