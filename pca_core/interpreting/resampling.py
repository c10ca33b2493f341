"""What parallel analysis and the bootstrap share: a seed, and a bound on their cost."""

from collections.abc import Callable

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.fitting.analysis import Analysis

SEED = 0
# Called with the share of the work that is done.
Progress = Callable[[float], object]

_MOST_CELLS = 2_000_000
_LARGEST_SOLVE = 1_000
_FEWEST_ROWS = 200
_QUICK_WORK = 2e7


def resampled_row_count(analysis: Analysis) -> int:
    p = analysis.n_features
    rows = min(analysis.n_rows, max(_MOST_CELLS // p, _FEWEST_ROWS))
    return _LARGEST_SOLVE if min(rows, p) > _LARGEST_SOLVE else rows


def is_quick(analysis: Analysis) -> bool:
    """Whether a hundred draws take about a second or less."""
    n, p = analysis.n_rows, analysis.n_features
    if analysis.recipe.matrix:
        return n > p and p**3 <= _QUICK_WORK
    return n * p * max(min(n, p), 100) <= _QUICK_WORK


def sampled_features(analysis: Analysis, rng: np.random.Generator) -> Floats:
    """Unscaled features by rows: every fitted row, or a sample where that would be too slow."""
    rows, count = analysis.fitted, resampled_row_count(analysis)
    if count < len(rows):
        rows = rows.at(np.sort(rng.choice(len(rows), count, replace=False)))
    return rows.matrix()
