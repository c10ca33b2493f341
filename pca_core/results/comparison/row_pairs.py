"""Which rows of two analyses are the same rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories, as_numbers, number_strips, numeric_names, recode
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.steps.averaging import replicate_groups


class Paired(Enum):
    """How the rows were paired, or why they could not be."""

    BY_POSITION = auto()
    BY_ID = auto()
    # Ids that only count 1, 2, 3... are found in unrelated tables too.
    BY_COUNTER = auto()
    NO_ROWS = auto()
    NO_IDS = auto()
    REPEATED_IDS = auto()
    OTHER_MEANS = auto()


@dataclass(frozen=True, eq=False)
class Pairs:
    """`first[i]` and `second[i]` are one row's places among each analysis's fitted rows."""

    how: Paired
    first: Ints
    second: Ints


def both_have_rows(first: Analysis, second: Analysis) -> bool:
    return not (first.recipe.matrix or second.recipe.matrix)


def pair_rows(first: Analysis, second: Analysis) -> Pairs:
    """By position where the table is the same, and otherwise only by id.

    Args:
        first: The pairs follow the order of its rows.
        second: Of any table.
    """
    if not both_have_rows(first, second) or _same_table(first.source, second.source):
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
    if not both_have_rows(first, second):
        return _unpaired(Paired.NO_ROWS)
    ours, theirs = first.rows, second.rows
    if set(by := first.recipe.average_by) != set(second.recipe.average_by):
        return _unpaired(Paired.OTHER_MEANS)
    if by:
        # A mean has the position of its first replicate, which one of them may have left out.
        groups = replicate_groups(first.frame, by)
        ours, theirs = groups[ours], groups[theirs]
    found = pd.Index(theirs).get_indexer(pd.Index(ours))
    return Pairs(Paired.BY_POSITION, np.flatnonzero(found >= 0), found[found >= 0])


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
    for ours, theirs in _cells(narrow, wide):
        both = ~(np.isnan(ours) | np.isnan(theirs))
        if (ours[both] != theirs[both]).any():
            return False
        alike += int(both.sum())
    return alike > narrow.size / 2


def _cells(narrow: pd.DataFrame, wide: pd.DataFrame) -> Iterator[tuple[Floats, Floats]]:
    """The columns of `narrow` from both tables, as numbers or codes, with NaN in a gap.

    One that was read as text in only one table is no evidence either way, and is left out.
    """
    ours, theirs = set(numeric_names(narrow)), set(numeric_names(wide))
    if numbers := list(ours & theirs):
        yield from zip(number_strips(narrow, numbers), number_strips(wide, numbers), strict=True)
    for name in set(narrow.columns.tolist()) - ours - theirs:
        (codes, levels), (others, labels) = as_categories(narrow[name]), as_categories(wide[name])
        renumbered = recode(others, labels, levels)[0]
        yield np.where(codes < 0, np.nan, codes), np.where(others < 0, np.nan, renumbered)


def _ids(analysis: Analysis) -> pd.Index | None:
    """Return the fitted rows' ids as labels, so that 3 and "3" are one id."""
    frame, name = analysis.frame, analysis.recipe.id_column
    if name is None and frame.index.dtype.kind in "iu":
        return None
    codes, levels = as_categories(frame.index.to_series() if name is None else frame[name])
    return pd.Index([*levels, None], dtype=object).take(codes[analysis.rows])


def _only_counts(analysis: Analysis) -> bool:
    name = analysis.recipe.id_column
    if name is None:
        return False
    numbers = as_numbers(pd.to_numeric(analysis.frame[name].astype(object), errors="coerce"))
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())
