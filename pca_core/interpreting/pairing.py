"""Which rows of two analyses are the same rows."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints
from pca_core.base.columns import as_categories, as_numbers, recode
from pca_core.fitting.analysis import Analysis


class Paired(Enum):
    """How the rows were paired, or why they could not be."""

    BY_POSITION = auto()
    BY_ID = auto()
    # Ids that only count 1, 2, 3... are found in unrelated tables too.
    BY_COUNTER = auto()
    NO_ROWS = auto()
    NO_IDS = auto()
    REPEATED_IDS = auto()


@dataclass(frozen=True, eq=False)
class Pairs:
    """`first[i]` and `second[i]` are one row's places among each analysis's fitted rows."""

    how: Paired
    first: Ints
    second: Ints


def pair_rows(first: Analysis, second: Analysis) -> Pairs:
    """By position where the table is the same, and otherwise only by id.

    Args:
        first: The pairs follow the order of its rows.
        second: Of any table.
    """
    if first.recipe.matrix or second.recipe.matrix:
        return _unpaired(Paired.NO_ROWS)
    if _same_table(first.source, second.source):
        return pair_by_position(first, second)
    ours, theirs = _ids(first), _ids(second)
    if ours is None or theirs is None:
        return _unpaired(Paired.NO_IDS)
    if ours.dropna().has_duplicates or theirs.dropna().has_duplicates:
        return _unpaired(Paired.REPEATED_IDS)
    named = np.flatnonzero(theirs.notna())
    found = theirs[named].get_indexer(ours)
    how = Paired.BY_COUNTER if _only_counts(first) and _only_counts(second) else Paired.BY_ID
    return Pairs(how, np.flatnonzero(found >= 0), named[found[found >= 0]])


def pair_by_position(first: Analysis, second: Analysis) -> Pairs:
    """As `pair_rows`, where `first` and `second` are known to be of one table."""
    if first.recipe.matrix or second.recipe.matrix:
        return _unpaired(Paired.NO_ROWS)
    ours = np.flatnonzero(np.isin(first.rows, second.rows))
    return Pairs(Paired.BY_POSITION, ours, np.searchsorted(second.rows, first.rows[ours]))


def _unpaired(why: Paired) -> Pairs:
    return Pairs(why, np.arange(0), np.arange(0))


def _same_table(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """One may have more columns, from a sample sheet, or more gaps, from a missing code."""
    if len(first) != len(second):
        return False
    if first.equals(second):
        return True
    narrow, wide = sorted((first, second), key=lambda frame: frame.shape[1])
    if not narrow.columns.isin(wide.columns).all():
        return False
    alike = 0
    for name in narrow.columns:
        count = _cells_alike(narrow[name], wide[name])
        if count is None:
            return False
        alike += count
    return alike > narrow.size / 2


def _cells_alike(first: pd.Series, second: pd.Series) -> int | None:
    """How many cells both columns have filled. None if any of those differ."""
    numeric = [column.dtype.kind in "iuf" for column in (first, second)]
    if all(numeric):
        ours, theirs = as_numbers(first), as_numbers(second)
        both = ~(np.isnan(ours) | np.isnan(theirs))
        return int(both.sum()) if (ours[both] == theirs[both]).all() else None
    if any(numeric):
        # Read as text in one and as numbers in the other, it is no evidence either way.
        return 0
    (codes, levels), (other_codes, other_levels) = as_categories(first), as_categories(second)
    both = (codes >= 0) & (other_codes >= 0)
    agree = codes == recode(other_codes, other_levels, levels)[0]
    return int(both.sum()) if agree[both].all() else None


def _ids(analysis: Analysis) -> pd.Index | None:
    """Of the fitted rows, as labels, so that 3 and "3" are one id."""
    frame, name = analysis.frame, analysis.recipe.id_column
    if name is None and frame.index.dtype.kind in "iu":
        return None
    codes, levels = as_categories(frame.index.to_series() if name is None else frame[name])
    return pd.Index(np.array([*levels, None], dtype=object)[codes[analysis.rows]], dtype=object)


def _only_counts(analysis: Analysis) -> bool:
    name = analysis.recipe.id_column
    if name is None:
        return False
    numbers = as_numbers(pd.to_numeric(analysis.frame[name].astype(object), errors="coerce"))
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())
