"""What parallel analysis and the bootstrap share: a seed, and a bound on their cost."""

from collections.abc import Callable

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.fitting.analysis import Analysis

SEED = 0
# Called with the share of the work that is done.
Progress = Callable[[float], object]

_MOST_CELLS = 2_000_000
_LARGEST_SOLVE = 1_000
_FEWEST_ROWS = 200
_QUICK_WORK = 2e7
# How many plain solves a repeated prediction of the gaps is worth.
_COST_OF_PREDICTING = 20


def resampled_row_count(analysis: Analysis) -> int:
    p = analysis.n_features
    rows = min(analysis.n_rows, max(_MOST_CELLS // (p * _cost_of_gaps(analysis)), _FEWEST_ROWS))
    if _cost_of_gaps(analysis) > 1 and analysis.encoder.fill and analysis.encoder.fill.keeps_rows:
        # Finding neighbours grows with the square of the rows.
        rows = min(rows, _LARGEST_SOLVE)
    return _LARGEST_SOLVE if min(rows, p) > _LARGEST_SOLVE else rows


def is_quick(analysis: Analysis) -> bool:
    """Whether a hundred draws take about a second or less."""
    n, p = analysis.n_rows, analysis.n_features
    if analysis.recipe.matrix:
        return n > p and p**3 <= _QUICK_WORK
    return n * p * max(min(n, p), 100) * _cost_of_gaps(analysis) <= _QUICK_WORK


def sampled_with_gaps(analysis: Analysis, rng: np.random.Generator) -> tuple[Floats, Mask | None]:
    """Unscaled features by rows, and which of them were filled, if any.

    They are of every fitted row, or of a sample where that would be too slow.
    """
    rows, count = analysis.fitted, resampled_row_count(analysis)
    if count < len(rows):
        rows = rows.at(np.sort(rng.choice(len(rows), count, replace=False)))
    return rows.matrix(), rows.gaps() if analysis.filled_share else None


def _cost_of_gaps(analysis: Analysis) -> int:
    """Of a draw, where one with no gaps to treat costs 1."""
    if not (analysis.encoder.slow_steps and analysis.filled_share):
        return 1
    if analysis.moments.pairwise:
        # A wide table's matrix must be formed too.
        return max(1, analysis.n_features // analysis.n_rows) ** 2
    return _COST_OF_PREDICTING
