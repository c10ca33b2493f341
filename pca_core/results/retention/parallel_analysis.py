"""Horn's parallel analysis, by permutation: which components exceed what chance would give?"""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.resample_fit import solve_again
from pca_core.results.resampling import SEED, Progress, sample_rows
from pca_core.results.weighted_statistics import known_means

DRAWS = 100


@dataclass(frozen=True, eq=False)
class ParallelAnalysis:
    """`threshold` is each component's 95th percentile in shuffled data, as a share of variance."""

    components: int
    threshold: Floats
    # Whether PC1 was larger than in every single draw.
    decisive: bool
    rows: int
    draws: int
    seed: int


def parallel_analysis(
    analysis: Analysis, *, draws: int = DRAWS, seed: int = SEED, progress: Progress | None = None
) -> ParallelAnalysis:
    """Shuffle each column on its own, which keeps its spread and destroys every relation.

    Gaps and weights stay where they are, and are treated as in the fit.
    Components count until the first that is not above its threshold, so the answer may be zero.

    Args:
        analysis: The fit to test.
        draws: How many shuffled tables, at least 100.
        seed: Of the shuffles, and of the sample of a large table's rows.
        progress: Called with the share of the work that is done.
    """
    if draws < DRAWS:
        raise DataError(f"A 95th percentile needs at least {DRAWS} draws; got {draws}.")
    rng = np.random.default_rng(seed)
    chance = _Simulated(analysis, rng) if analysis.recipe.matrix else _Shuffled(analysis, rng)
    observed = chance.observed
    shuffled = np.empty((draws, len(observed)))
    for draw in range(draws):
        shuffled[draw] = chance.draw()
        if progress:
            progress((draw + 1) / draws)
    threshold = np.quantile(shuffled, 0.95, axis=0)
    rounding = 1e-12
    above = np.append(observed > threshold + rounding, False)
    count = min(int(above.argmin()), analysis.rank)
    decisive = bool(observed[0] > shuffled[:, 0].max() + rounding)
    return ParallelAnalysis(count, threshold, decisive, chance.rows, draws, seed)


class _Shuffled:
    """The shares of variance in the rows, and in their shuffles."""

    def __init__(self, analysis: Analysis, rng: np.random.Generator):
        self._analysis, self._rng = analysis, rng
        self._sample = sample = sample_rows(analysis, rng)
        self._features, self._gaps, self.rows = sample.features, sample.gaps, len(sample)
        # A fill that is one number for each column stays right when the column is shuffled.
        self._refills = self._gaps is not None and bool(analysis.encoder.slow_steps)
        self._spreads = None
        if sample.weights is not None and analysis.recipe.scaling != "standard":
            self._spreads = self._weighted_spreads()
        # Chance is larger in fewer rows, so a sample's draws are compared with that same sample.
        self.observed = self._shares()

    def draw(self) -> Floats:
        numbers = self._features[: self._analysis.n_numbers]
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
        return self._shares()

    def _shares(self) -> Floats:
        analysis, features, weights = self._analysis, self._features, self._sample.weights
        if weights is None and not (self._refills or analysis.pipeline.correlation.is_latent):
            # Shuffling changes no feature's spread, so the fitted divisors hold.
            return solve_again(analysis, features, rescale=False, axes=False).components.shares
        # Under weights it does. Standard scaling undoes that; otherwise the spreads are put back.
        if self._spreads is not None:
            now = self._weighted_spreads()
            features = features * (self._spreads / np.where(now > 0, now, 1))[:, np.newaxis]
        return solve_again(
            analysis,
            features,
            gaps=self._gaps,
            weights=weights,
            rescale=self._spreads is None,
            axes=False,
        ).components.shares

    def _weighted_spreads(self) -> Floats:
        known, weights = self._sample.known, self._sample.weights
        centred = self._features - known_means(self._features, known, weights)[:, np.newaxis]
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
