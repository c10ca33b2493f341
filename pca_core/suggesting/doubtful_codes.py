"""Numbers that have one sign of being codes: too little to set them aside, but enough to ask."""

from collections import Counter

import numpy as np
import pandas as pd

from pca_core.preparing import column_names as named
from pca_core.preparing.number_column import FEW_VALUES, ROWS_FOR_A_PATTERN, NumberColumn
from pca_core.preparing.roles import MOST_BESIDE_A_CLASS, Kind, judge_columns

_ROWS_FOR_A_DOUBT = 12
_FEWEST_ITEMS = 4


def doubtful_codes(frame: pd.DataFrame) -> list[str]:
    """List the columns that count as measurements, but have one sign of being none."""
    kinds, numbers = judge_columns(frame, None)
    measured = [x for x in numbers if kinds[x.name] is Kind.NUMBER]
    few, names = [x for x in measured if x.has_few_values], [x.name for x in measured]
    if len(frame) < _ROWS_FOR_A_DOUBT or len(names) > MOST_BESIDE_A_CLASS:
        return []
    # Where most columns have few values, or many share a scale, they are a questionnaire's items.
    scales = Counter(x.high for x in few if len(x.counts) > 3)
    few = few if len(few) <= 2 / 3 * len(names) else _off_the_scale(few)
    doubtful = {x.name for x in few if scales[x.high] < _FEWEST_ITEMS and _looks_like_codes(x)}
    doubtful |= {x.name for x in measured[:1] if _rises_evenly(x)}
    doubtful |= {x.name for x in measured if _looks_like_years(x) or _numbers_blocks(x)}
    doubtful |= {x.name for x in measured if x.whole and x.is_named(named.ENDS_AS_AN_ID, 0)}
    doubtful |= {x.name for x in measured if x.is_named(named.ENDS_AS_A_NUMBER) and x.is_in_order}
    doubtful -= named.in_a_series(names)
    return [name for name in names if name in doubtful] if len(names) - len(doubtful) > 1 else []


def _off_the_scale(few: list[NumberColumn]) -> list[NumberColumn]:
    """Where most of them share one scale, find those that run past its top."""
    (low, high), count = Counter((x.low, x.high) for x in few).most_common(1)[0]
    is_a_scale = count >= max(_FEWEST_ITEMS, len(few) / 2) and high - low > 1
    return [x for x in few if x.high > high] if is_a_scale else []


def _rises_evenly(column: NumberColumn) -> bool:
    """Tell numbers that were given out in order, as pages are, by their even spread and gaps.

    A sorted amount thins out in its tails, and a trend has steps of like size.
    """
    # Rows are often sorted by an age or a time.
    if not column.whole or column.is_named(named.COUNT) or column.is_named(named.YEAR_WITHIN):
        return False
    if len(column.counts) < max(ROWS_FOR_A_PATTERN, len(column.frame) / 2):
        return False
    deciles = np.nanpercentile(column.values, range(0, 101, 10))
    is_even = np.diff(deciles).max() <= 0.2 * (column.high - column.low)
    steps = np.diff(column.values)
    rises = steps[steps >= 0]
    return bool(is_even and len(rises) >= 0.95 * len(steps) and rises.std() >= 0.8 * rises.mean())


def _looks_like_codes(column: NumberColumn) -> bool:
    """Codes run from 0 or 1 with no hole."""
    counts = column.counts.to_numpy()
    if (column.low, column.high) == (0, 1):
        return True
    if column.is_named(named.COUNT) or (len(counts) > 2 and column.is_named(named.PLURAL)):
        return False
    is_a_run = column.low in (0, 1) and len(counts) == column.high - column.low + 1
    return len(counts) == 2 or (is_a_run and not column.thins_out)


def _numbers_blocks(column: NumberColumn) -> bool:
    """A unit that is measured several times has its rows together, and as many as the others."""
    if not column.whole or column.is_named(named.COUNT):
        return False
    sizes = np.diff(np.flatnonzero(np.diff(column.values, prepend=np.nan, append=np.nan) != 0))
    is_leading = column.name == column.frame.columns[0]
    are_alike = sizes.min() == sizes.max() or (is_leading and len(sizes) > FEW_VALUES)
    return bool(are_alike and sizes.mean() >= 2 and len(sizes) == len(column.counts))


def _looks_like_years(column: NumberColumn) -> bool:
    is_recent = column.whole and column.low >= 1900 and column.high <= 2050
    return is_recent and column.high >= 1970 and len(column.counts) <= len(column.frame) / 2
