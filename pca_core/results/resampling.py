"""How each kind of fit is resampled: which rows are drawn, and at what cost."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.deferred import special
from pca_core.base.weights import effective_count
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.resample_fit import solve_again
from pca_core.fitting.solver import Solution
from pca_core.results.groups.subject_cells import renumbered

SEED = 0
# Called with the share of the work that is done.
Progress = Callable[[float], object]
Statistic = TypeVar("Statistic", bound=Callable[..., object])

_MOST_CELLS = 2_000_000
_LARGEST_SOLVE = 1_000
_FEWEST_ROWS = 200
_FEWEST_WHOLE_UNITS = 30
_QUICK_WORK = 2e7
# How many plain solves a repeated prediction of the gaps is worth.
_COST_OF_PREDICTING = 20
_COST_OF_RANKING = _COST_OF_EM = 4
# In multiplications: the search for a polychoric correlation, for each cell of its pair's table.
_WORK_OF_A_CELL = 8_000
_SLOW_WORK = 20 * _QUICK_WORK
_ROWS_TO_COUNT_LEVELS = 500


@dataclass(frozen=True, eq=False)
class Sampled:
    """Some or all of the fitted rows.

    Attributes:
        places: Among the fitted rows, ascending.
        features: Unscaled, features by rows.
        gaps: Which of those cells were filled. None if the fit filled none.
        weights: For the solver, which is faster with None where the fit has none.
        row_weights: For statistics: one for each row, with a mean of 1.
    """

    places: Ints
    features: Floats
    gaps: Mask | None
    weights: Floats | None
    row_weights: Floats

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def known(self) -> Mask:
        """The cells that were not filled."""
        return np.broadcast_to(True, self.features.shape) if self.gaps is None else ~self.gaps

    @property
    def effective_rows(self) -> float:
        """How many rows of equal weight they are worth."""
        return effective_count(self.row_weights)


def on_random_sample(statistic: Statistic) -> Statistic:
    """Hand `statistic` its analysis without the rows that were sampled only as the worst outliers.

    Any places that it returns are among the remaining rows.
    """

    @wraps(statistic)
    def of_random_rows(analysis: Analysis, *given: Any, **named: Any) -> object:
        return statistic(analysis.typical, *given, **named)

    return cast(Statistic, of_random_rows)


def weights_at(weights: Floats | None, which: Ints | Mask) -> Floats | None:
    """Select some rows' weights, with a mean of 1. None, for equal weights, stays None."""
    if weights is None:
        return None
    chosen = weights[which]
    return chosen / chosen.mean() if len(chosen) else chosen


@on_random_sample
def resampled_row_count(analysis: Analysis) -> int:
    p = analysis.n_features
    rows = min(
        len(analysis.fitted), max(_MOST_CELLS // (p * _cost_of_gaps(analysis)), _FEWEST_ROWS)
    )
    if analysis.recipe.correlation != "pearson":
        rows = min(rows, max(_MOST_CELLS // (p * _COST_OF_RANKING), _FEWEST_ROWS))
    if _cost_of_gaps(analysis) > 1 and analysis.encoder.fill and analysis.encoder.fill.keeps_rows:
        # Finding neighbours grows with the square of the rows.
        rows = min(rows, _LARGEST_SOLVE)
    return _LARGEST_SOLVE if min(rows, p) > _LARGEST_SOLVE else rows


def is_quick(analysis: Analysis) -> bool:
    """Whether a hundred draws take about a second or less."""
    n, p = analysis.n_held, analysis.n_features
    if analysis.recipe.matrix:
        return n > p and p**3 <= _QUICK_WORK
    cost = _cost_of_gaps(analysis)
    if analysis.recipe.correlation == "spearman":
        cost += _COST_OF_RANKING
    return n * p * max(min(n, p), 100) * cost + _polychoric_work(analysis, n) <= _QUICK_WORK


def is_slow_with_any_rows(analysis: Analysis) -> bool:
    """Whether a hundred draws take some twenty seconds or more, however few rows are sampled."""
    return _polychoric_work(analysis, 0) > _SLOW_WORK


def refit_work(analysis: Analysis, rows: int) -> int:
    """Estimate the multiplications in one fit of so many `rows`."""
    p = analysis.n_features
    side = p if analysis.covariance.is_latent else min(rows, p)
    return (
        rows * p * (side + 100) * _cost_of_gaps(analysis)
        + 5 * side**3
        + _polychoric_work(analysis, rows)
    )


def _polychoric_work(analysis: Analysis, rows: int) -> int:
    """About how many multiplications the matrix of so many `rows` takes. 0 if not polychoric."""
    if not analysis.pipeline.correlation.is_latent:
        return 0
    some = analysis.fitted.at(
        np.arange(0, analysis.n_rows, 1 + analysis.n_rows // _ROWS_TO_COUNT_LEVELS)
    )
    items = zip(some.matrix(), some.gaps(), strict=True)
    levels = max(len(np.unique(answers[~gaps])) for answers, gaps in items)
    cells = (analysis.n_features * levels) ** 2 // 2
    return cells * (_WORK_OF_A_CELL + rows // 4)


def sample_rows(
    analysis: Analysis, rng: np.random.Generator, most: int | None = None, units: Ints | None = None
) -> Sampled:
    """Every fitted row, or a sample where that would be too slow, or more than `most`.

    Each row is as likely to be drawn as any other, and keeps its weight. With each fitted row's
    `units`, those are drawn whole if the sample holds enough of them.
    """
    rows, places = analysis.typical.fitted, analysis.typical_places
    if (count := min(resampled_row_count(analysis), most or len(rows))) < len(rows):
        own = np.arange(len(rows)) if units is None else renumbered(units[places])
        if (own.max() + 1) * count < _FEWEST_WHOLE_UNITS * len(rows):
            own = np.arange(len(rows))
        total = own.max() + 1
        chosen = rng.choice(total, total * count // len(rows), replace=False)
        drawn = np.flatnonzero(np.isin(own, chosen))
        rows, places = rows.at(drawn), places[drawn]
    gaps = rows.gaps() if analysis.filled_share else None
    weights = analysis.row_weights[places]
    for_solver = weights_at(analysis.weights, places)
    return Sampled(places, rows.matrix(), gaps, for_solver, weights / weights.mean())


def solve_fold(
    analysis: Analysis,
    filled: Floats,
    gaps: Mask | None,
    weights: Floats | None,
    leading: int,
    *,
    pairwise: bool,
) -> Solution:
    """Find the `leading` components of a fold's training rows, with their fills if possible.

    A fill is no answer to an item, and must not get a rank of its own, so such `gaps` are treated
    afresh. With `pairwise`, so are those of a pairwise fit.
    """
    afresh = analysis.recipe.correlation != "pearson" or (pairwise and analysis.moments.skips_gaps)
    return solve_again(
        analysis, filled, gaps=gaps if afresh else None, weights=weights, leading=leading
    )


def relative_precision(analysis: Analysis) -> float:
    """Estimate the precision of a correlation near 0, as a share of that of a Pearson one."""
    if not analysis.pipeline.correlation.is_latent:
        return 1
    sample, kept = sample_rows(analysis, np.random.default_rng(SEED)), []
    for answers, known in zip(sample.features, sample.known, strict=True):
        codes = np.unique(answers[known], return_inverse=True)[1]
        counts = np.bincount(codes, sample.row_weights[known])
        shares = counts / counts.sum()
        cuts = special.ndtri(np.cumsum(shares)[:-1].clip(max=1))
        heights = np.pad(np.exp(-(cuts**2) / 2), 1) / np.sqrt(2 * np.pi)
        # The share of the latent variable's variance that lies between the item's levels.
        kept.append((np.diff(heights) ** 2 / shares).sum() if len(shares) else 0)
    return float(np.mean(kept) ** 2)


def _cost_of_gaps(analysis: Analysis) -> int:
    """Estimate the cost of a draw, where one with no gaps to treat costs 1."""
    if analysis.covariance.name == "em":
        return _COST_OF_EM
    if not (analysis.encoder.slow_steps and analysis.filled_share):
        return 1
    if analysis.pipeline.correlation.is_latent:
        # Nothing is predicted: the gaps are skipped.
        return 1
    if analysis.covariance.name == "pairwise":
        return 2 if analysis.n_features > analysis.n_rows else 1
    return _COST_OF_PREDICTING
