"""How each kind of fit is resampled: which rows are drawn, what chance is, and at what cost."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.deferred import special
from pca_core.base.errors import DataError
from pca_core.base.weights import effective_count
from pca_core.fitting.adjusted import kept_design, removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.resample_fit import solve_again
from pca_core.fitting.solver import Solution
from pca_core.preparing.linear_model import effects_on
from pca_core.results.groups.dependence import dependence_of
from pca_core.results.groups.subject_cells import renumbered
from pca_core.results.subject_shuffle import SubjectShuffle
from pca_core.results.weighted_statistics import known_means

SEED = 0
FEWEST_SUBJECTS = 10
# Called with the share of the work that is done.
Progress = Callable[[float], object]
Statistic = TypeVar("Statistic", bound=Callable[..., object])

_MOST_CELLS = 2_000_000
_LARGEST_SOLVE = 1_000
_FEWEST_ROWS = 200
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

    @property
    def known(self) -> Mask:
        """The cells that were not filled."""
        return np.ones(self.features.shape, dtype=bool) if self.gaps is None else ~self.gaps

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


def sample_rows(analysis: Analysis, rng: np.random.Generator, most: int | None = None) -> Sampled:
    """Every fitted row, or a sample where that would be too slow, or more than `most`.

    Each row is as likely to be drawn as any other, and keeps its weight.
    """
    rows, places = analysis.typical.fitted, analysis.typical_places
    if (count := min(resampled_row_count(analysis), most or len(rows))) < len(rows):
        drawn = np.sort(rng.choice(len(rows), count, replace=False))
        rows, places = rows.at(drawn), places[drawn]
    gaps = rows.gaps() if analysis.filled_share else None
    weights = analysis.row_weights[places]
    for_solver = weights_at(analysis.weights, places)
    return Sampled(places, rows.matrix(), gaps, for_solver, weights / weights.mean())


def subjects_in(analysis: Analysis, sample: Sampled) -> Ints | None:
    """Number the `sample`'s subjects from 0, if its rows repeat enough of them to resample."""
    if (subjects := dependence_of(analysis).subjects) is None:
        return None
    own = renumbered(subjects[sample.places])
    return own if own.max() + 1 >= FEWEST_SUBJECTS else None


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


def chance_tables(analysis: Analysis, rng: np.random.Generator) -> "_Shuffled | _Simulated":
    """Give the `observed` shares of variance, and a way to `draw` those of unrelated features."""
    return _Simulated(analysis, rng) if analysis.recipe.matrix else _Shuffled(analysis, rng)


class _Shuffled:
    """The shares of variance in the rows, and in their shuffles."""

    def __init__(self, analysis: Analysis, rng: np.random.Generator):
        self._analysis, self._rng = analysis, rng
        self._sample = sample = sample_rows(analysis, rng)
        self._features, self._gaps, self.rows = sample.features, sample.gaps, len(sample)
        self._by_subject = None
        if (subjects := subjects_in(analysis, sample)) is not None:
            spans = analysis.category_spans
            self._by_subject = SubjectShuffle(sample.features, sample.known, spans, subjects)
        # A fill that is one number for each column stays right when the column is shuffled.
        fill = analysis.encoder.fill
        self._refills = self._gaps is not None and bool(fill and (fill.predicts or fill.is_slow))
        self._spreads = None
        self._keeps_spreads = sample.weights is None and self._by_subject is None
        if not self._keeps_spreads and analysis.recipe.scaling != "standard":
            self._spreads = self._weighted_spreads(self._features)
        # Chance is larger in fewer rows, so a sample's draws are compared with that same sample.
        self.observed = self._shares(self._features)
        self._designs = None
        if analysis.recipe.adjust:
            self._designs = [x(analysis)[sample.places] for x in (removed_design, kept_design)]

    def draw(self) -> Floats:
        numbers = self._features[: self._analysis.n_numbers]
        if self._by_subject:
            return self._of_shuffled(self._by_subject.draw(self._rng))
        if self._gaps is None:
            self._rng.permuted(numbers, axis=1, out=numbers)
        else:
            # Where the gaps lie can itself make a component, so chance must have the same gaps.
            gaps = self._gaps[: len(numbers)]
            order = np.where(gaps, 2, self._rng.random(gaps.shape)).argsort(axis=1)
            observed_first = np.take_along_axis(numbers, order, axis=1)
            numbers[~gaps] = observed_first[~np.sort(gaps, axis=1)]
        for span in self._analysis.category_spans:
            order = self._rng.permutation(self.rows)
            self._features[span] = self._features[span].take(order, axis=1)
        return self._of_shuffled(self._features)

    def _of_shuffled(self, features: Floats) -> Floats:
        return self._shares(self._adjusted(features, *self._designs) if self._designs else features)

    def _adjusted(self, shuffled: Floats, removed: Floats, kept: Floats) -> Floats:
        """Remove the effect from the shuffle too, so that chance loses the same freedom."""
        features, count = shuffled.copy(), self._analysis.n_numbers
        numbers, known = features[:count], self._sample.known[:count]
        spreads = numbers.std(axis=1, keepdims=True)
        cells = np.where(known, numbers, np.nan)
        numbers -= known * (effects_on(cells, removed, kept, self._sample.row_weights) @ removed.T)
        now = numbers.std(axis=1, keepdims=True)
        numbers *= spreads / np.where(now > 0, now, 1)
        return features

    def _shares(self, features: Floats) -> Floats:
        analysis, weights = self._analysis, self._sample.weights
        if self._keeps_spreads and not (self._refills or analysis.pipeline.correlation.is_latent):
            # Shuffling changes no feature's spread, so the fitted divisors hold.
            return solve_again(analysis, features, rescale=False, axes=False).components.shares
        # With weights or subjects it does. Standard scaling undoes that, or else we do.
        if self._spreads is not None:
            now = self._weighted_spreads(features)
            features = features * (self._spreads / np.where(now > 0, now, 1))[:, np.newaxis]
        return solve_again(
            analysis,
            features,
            gaps=self._gaps,
            weights=weights,
            rescale=self._spreads is None,
            axes=False,
        ).components.shares

    def _weighted_spreads(self, features: Floats) -> Floats:
        known, weights = self._sample.known, self._sample.row_weights
        centred = features - known_means(features, known, weights)[:, np.newaxis]
        return np.sqrt(known_means(centred**2, known, weights))


class _Simulated:
    """A matrix has no rows to shuffle, so chance is that of unrelated normal variables."""

    def __init__(self, analysis: Analysis, rng: np.random.Generator):
        self._analysis, self._rng, self.rows = analysis, rng, analysis.n_rows
        if self.rows <= analysis.n_features:
            raise DataError(
                "To test a matrix, give the number of rows that it came from, its sample size. It "
                f"must exceed the {analysis.n_features:,} variables."
            )
        self.observed = analysis.solved.shares

    def draw(self) -> Floats:
        # Bartlett's decomposition gives the covariance of n rows without drawing them.
        p = self._analysis.n_features
        root = np.tril(self._rng.normal(size=(p, p)), -1)
        np.fill_diagonal(root, np.sqrt(self._rng.chisquare(self.rows - 1 - np.arange(p))))
        root *= np.sqrt(self._analysis.moments.variance(0))[:, np.newaxis]
        # These 2p rows are centred, and have that covariance but for a factor.
        return solve_again(self._analysis, np.hstack([root, -root]), axes=False).components.shares
