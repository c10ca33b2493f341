"""Tables like the fitted one whose features are unrelated, for parallel analysis."""

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.fitting.adjusted import kept_design, removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.resample_fit import solve_again
from pca_core.preparing.linear_model import effects_on
from pca_core.results.independent_units import units_of
from pca_core.results.resampling import Sampled, sample_rows
from pca_core.results.retention.series_shuffle import SeriesShuffle
from pca_core.results.retention.subject_shuffle import SubjectShuffle
from pca_core.results.weighted_statistics import known_means


def chance_tables(analysis: Analysis, rng: np.random.Generator) -> "_Shuffled | _Simulated":
    """Give the `observed` shares of variance, and a way to `draw` those of unrelated features."""
    return _Simulated(analysis, rng) if analysis.recipe.matrix else _Shuffled(analysis, rng)


def _dependent_shuffle(
    analysis: Analysis, sample: Sampled
) -> SeriesShuffle | SubjectShuffle | None:
    units, spans = units_of(analysis), list(analysis.category_spans)
    if units.time_ranks is not None:
        if analysis.pipeline.correlation.is_latent:
            spans[:0] = (slice(item, item + 1) for item in range(analysis.n_numbers))
        return SeriesShuffle(sample.features, spans, units.time_ranks[sample.places])
    subjects = units.at(sample.places)
    if subjects.max() + 1 == len(sample):
        return None
    return SubjectShuffle(sample.features, sample.known, spans, subjects)


class _Shuffled:
    """The shares of variance in the rows, and in their shuffles."""

    def __init__(self, analysis: Analysis, rng: np.random.Generator):
        self._analysis, self._rng = analysis, rng
        self._sample = sample = sample_rows(analysis, rng)
        self._features, self._gaps, self.rows = sample.features, sample.gaps, len(sample)
        self._dependent = _dependent_shuffle(analysis, sample)
        # A fill that is one number for each column stays right when the column is shuffled.
        fill = analysis.encoder.fill
        self._refills = self._gaps is not None and bool(fill and (fill.predicts or fill.is_slow))
        self._spreads = None
        self._keeps_spreads = sample.weights is None and self._dependent is None
        if not self._keeps_spreads and analysis.recipe.scaling != "standard":
            self._spreads = self._weighted_spreads(self._features)
        # Chance is larger in fewer rows, so a sample's draws are compared with that same sample.
        self.observed = self._shares(self._features)
        self._designs = None
        if analysis.recipe.adjust:
            self._designs = [x(analysis)[sample.places] for x in (removed_design, kept_design)]

    def draw(self) -> Floats:
        numbers = self._features[: self._analysis.n_numbers]
        if self._dependent:
            return self._of_shuffled(self._dependent.draw(self._rng))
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
        # With weights or dependent rows it does. Standard scaling undoes that, or else we do.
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
