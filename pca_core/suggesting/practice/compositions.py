"""Compositions: parts of a whole, so that every row has the same sum."""

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.errors import DataError
from pca_core.base.notes import counted
from pca_core.suggesting.practice.numbers import Numbers
from pca_core.suggesting.practice.plan import Plan, Practice

_FEWEST_PARTS, _FEWEST_ROWS = 3, 6
_WHOLES = (100, 1)
# Measured percentages miss 100 by a little. Any other sum must hold to within rounding.
_NEAR_A_WHOLE, _CONSTANT = 0.02, 0.001
_MOST_SEARCHED = 60


def _parts(table: Numbers) -> Mask | None:
    """The columns with a constant sum: all, or most of them."""
    values = np.nan_to_num(table.sample)
    width, rows = values.shape
    candidates = [np.ones(width, dtype=bool)]
    if width <= _MOST_SEARCHED and rows >= width + _FEWEST_ROWS:
        # In the combination of columns that is most nearly constant, the parts count alike.
        weights = np.linalg.lstsq(values.T, np.ones(rows))[0]
        candidates = [*(np.abs(weights * whole - 1) < 0.5 for whole in _WHOLES), *candidates]
        candidates.sort(key=lambda parts: -parts.sum())
    enough = max(_FEWEST_PARTS, 0.6 * width)
    return next((x for x in candidates if x.sum() >= enough and _is_closed(values[x])), None)


def _is_closed(values: Floats) -> bool:
    sums = values.sum(axis=0)
    if values.min() < 0 or (whole := np.median(sums)) <= 0:
        return False
    shares, off = values / whole, np.abs(sums / whole - 1)
    is_usual = any(abs(whole / usual - 1) <= _NEAR_A_WHOLE for usual in _WHOLES)
    miss = np.quantile(off, 0.9)
    # Columns that hardly vary have a steady sum too. Parts make up for each other.
    offset = miss < 0.4 * np.sqrt(shares.var(axis=1).sum())
    return bool(offset and miss <= (_NEAR_A_WHOLE if is_usual else _CONSTANT))


def _recognises(table: Numbers) -> bool:
    if len(table.fitted) < _FEWEST_ROWS or (parts := _parts(table)) is None:
        return False
    # Indicators and rankings have a constant sum too, but each row holds the same values.
    return bool(np.ptp(np.sort(np.nan_to_num(table.sample[parts]), axis=0), axis=1).any())


def _plan(table: Numbers) -> Plan:
    if (parts := _parts(table)) is None:
        parts = np.ones(len(table.names), dtype=bool)
    if len(parts) < _FEWEST_PARTS:
        raise DataError(f"A composition needs {_FEWEST_PARTS} parts or more. Choose the features.")
    table.refuse_negative("Parts of a whole", parts)
    plan = Plan(table)
    plan.analyse_only(parts, counted(parts.sum(), "part"))
    plan.leave_out(table.rows_with_nothing(parts), "no part is above 0")
    if has_zeros := (table.low[parts] == 0).any():
        plan.add("Treat zero as missing: too small to measure.", zero_is_missing=True)
    if has_zeros or table.gaps[parts].any():
        plan.add(
            "Fill each missing value with half its part's lowest value.", missing="half_minimum"
        )
    plan.add("Take centred log-ratios: each logarithm minus the row's mean.", transform="clr")
    plan.centre_only("since log-ratios share one scale")
    return plan


COMPOSITIONS = Practice(
    title="Compositions",
    help="Parts of a whole, such as percentages that add up to 100.",
    looks_like="parts of a whole: the rows have the same sum",
    prepared_as="compositions",
    why="Where one part rises the others must fall, and that alone makes them correlate.",
    recognises=_recognises,
    plan=_plan,
)
