"""Rows of numbers that describe the columns, and are no observations."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import numeric_names, run_one_way, text_names
from pca_core.reading.orientation import is_period

_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 1000, 200
_FEWEST_ROWS = 5
_MOST_WORDED_ROWS = 4
# A header's numbers lie at least one of the column's ranges outside it, or this many if they have
# no pattern of their own.
_FAR_RANGES = 50


def words_before_dates(cells: Sequence[object]) -> int:
    """Count the few first `cells` that are words, where all the others are dates."""
    count = next((i for i, cell in enumerate(cells) if not is_word(cell)), 0)
    few = 0 < count <= _MOST_WORDED_ROWS
    return count if few and all(is_period(str(cell)) for cell in cells[count:]) else 0


def is_word(cell: object) -> bool:
    return isinstance(cell, str) and not re.search(r"\d", cell)


def numbers_of_a_header(frame: pd.DataFrame) -> Floats | None:
    """Give the first row's numbers, if they are years, wavelengths or limits, and no sample."""
    names = numeric_names(frame)[:_COLUMNS_LOOKED_AT]
    if len(names) < 2 or len(frame) <= _FEWEST_ROWS:
        return None
    values = frame.head(_ROWS_LOOKED_AT)[names].to_numpy(float)
    texts = frame[text_names(frame)[:1]]
    unnamed = not texts.empty and texts.iloc[0].isna().all() and texts[3:].notna().all(axis=None)
    # Up to two more such rows may follow it.
    below = values[min(3, len(values) - _FEWEST_ROWS) :]
    return values[0] if _is_header(values[0], below, unnamed=bool(unnamed)) else None


def _is_header(row: Floats, below: Floats, *, unnamed: bool) -> bool:
    stated = np.isfinite(row) & np.isfinite(below).any(axis=0)
    row, below = row[stated], below[:, stated]
    if len(row) < 2:
        return False
    low, high = np.nanmin(below, axis=0), np.nanmax(below, axis=0)
    with np.errstate(over="ignore", invalid="ignore"):
        outside, spans = np.maximum(low - row, row - high), high - low
        steps = np.diff(row)
        years = bool(((row >= 1900) & (row <= 2100) & (row % 1 == 0)).all())
        in_order = len(row) >= 4 and run_one_way(steps)
        regular = in_order and np.ptp(steps) <= 0.5 * np.abs(steps).max()
        constant = len(row) >= 3 and not steps.any()
        if years or regular or constant or unnamed:
            return bool(np.mean(outside > spans) >= (0.5 if years or unnamed else 0.8))
        return len(row) >= 3 and bool(np.mean(outside > _FAR_RANGES * spans) >= 0.9)
