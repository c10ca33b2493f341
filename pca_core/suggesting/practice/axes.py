"""Columns that are points along one axis: wavelengths, years or maturities."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.columns import axis_numbers, run_one_way

_FEWEST_POINTS, _SHARE_ON_THE_AXIS = 20, 0.7
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_MATURITY = re.compile(
    r"(.*\D)?\d+(\.\d+)?[ _-]?(w|wk|weeks?|m|mo|months?|y|yr|years?)|(dgs|sveny)\d+(mo)?",
    re.IGNORECASE,
)


def axis_of(names: Sequence[str]) -> Floats:
    """Each name's number, among the most names that differ only in it. NaN for the others."""
    patterns = [_NUMBER.sub("#", name) for name in names]
    usual = Counter(patterns).most_common(1)[0][0]
    return np.where(np.array(patterns) == usual, axis_numbers(names), np.nan)


def are_maturities(names: Sequence[str]) -> bool:
    """Whether all are like "3M", "10 Yr" or "DGS10"."""
    return len(names) > 2 and all(_MATURITY.fullmatch(name) for name in names)


def lie_on_an_axis(names: Sequence[str]) -> bool:
    """Whether these are a curve's maturities, or most of them are a spectrum's many points."""
    axis = axis_of(names)
    axis = axis[np.isfinite(axis)]
    mostly = len(axis) >= max(_FEWEST_POINTS, _SHARE_ON_THE_AXIS * len(names))
    return are_maturities(names) or (mostly and _is_measured(axis))


def _is_measured(axis: Floats) -> bool:
    """Whether these run one way, and are no mere numbering of the columns as in x1, x2, x3."""
    steps = np.diff(axis)
    one_way = len(steps) > 1 and run_one_way(steps)
    return bool(one_way and not ((axis % 1 == 0).all() and 0 <= axis.min() < 10))
