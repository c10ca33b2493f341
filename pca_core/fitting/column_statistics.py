"""The passes over the rows. Each is a summary of batches that merges, apart from the quantiles."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.weights import weight_array, weighted_quantiles
from pca_core.fitting.moments import Moments
from pca_core.preparing.observed import Summariser, observed_mean, one_batch
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.step import ColumnStatistics

# Quantiles need whole columns, so a larger table is gone through in this many groups of them.
_QUANTILE_GROUPS = 8
_MOST_CELLS_AT_ONCE = 1_000_000
_SKEW_SAMPLE_CELLS = 500_000


def moments_of(rows: Rows, *, cross: bool) -> Moments:
    """Sum the unscaled features' moments, with every cross-product or only the squares."""
    return rows.summarise(
        lambda batches: Moments.of(((b.values, b.weights) for b in batches), cross=cross),
        Moments.merge,
    )


def observed_cells(rows: Rows) -> Floats:
    """Unscaled features by rows, with NaN where a number was filled."""
    return np.where(rows.gaps(), np.nan, rows.matrix())


def means_of(rows: Rows, of: Callable[[Floats], Floats] | None = None) -> Floats:
    """Average each feature, or a function of it, skipping its gaps."""

    def sums(values: Floats, weights: Floats | None) -> Floats:
        values, each = of(values) if of else values, weight_array(weights, values.shape[1])
        return np.array([np.nansum(values * each, axis=1), ~np.isnan(values) @ each])

    total, weight = rows.merged(sums, operator.add)
    return np.asarray(total / weight)


def extremes_of(rows: Rows) -> Floats:
    """Each feature's lowest value, and its highest, skipping its gaps."""

    def ends(values: Floats, _: Floats | None) -> Floats:
        return np.array([end.reduce(values, axis=1) for end in (np.fmin, np.fmax)])

    def wider(first: Floats, second: Floats) -> Floats:
        return np.array([np.fmin(first[0], second[0]), np.fmax(first[1], second[1])])

    return rows.merged(ends, wider)


def quantiles_of(rows: Rows, levels: Sequence[float]) -> Floats:
    """`levels` by numeric features, skipping the gaps."""
    count = len(rows.encoder.numbers)
    groups = min(count, _QUANTILE_GROUPS) if count * len(rows) > _MOST_CELLS_AT_ONCE else 1
    parts = []
    for group in np.array_split(np.arange(count), groups):
        matrix = rows.under(rows.encoder.take(group)).matrix()
        parts.append(weighted_quantiles(matrix, levels, rows.weights, overwrite=True))
        del matrix
    return np.hstack(parts)


def skews_of(rows: Rows, moments: Moments) -> Floats:
    """Estimate each feature's skew, from evenly spaced rows. An indicator's is given as 0."""
    count, skews = len(rows.encoder.numbers), np.zeros(len(moments.mean))
    if count:
        step = 1 + len(rows) // max(_SKEW_SAMPLE_CELLS // count, 50)
        sample = rows.at(np.arange(0, len(rows), step)).matrix()[:count]
        sample -= moments.mean[:count, np.newaxis]
        sd = np.sqrt(moments.variance(0))[:count]
        sample /= np.where(sd > 0, sd, 1)[:, np.newaxis]
        skews[:count] = np.einsum("ij,ij,ij->i", sample, sample, sample) / sample.shape[1]
    return skews


@dataclass(frozen=True, eq=False)
class StatisticsOfRows:
    """Column statistics of `rows`. It makes no pass for what `known` already holds."""

    rows: Rows
    known: Moments | None = None

    @property
    def columns(self) -> list[str]:
        return self.rows.encoder.numbers

    @property
    def weights(self) -> Floats | None:
        return self.rows.weights

    def mean(self, of: Callable[[Floats], Floats] | None = None) -> Floats:
        if self.known and not of:
            return self.known.mean[: len(self.columns)]
        return means_of(self._numbers, of)

    def extremes(self) -> Floats:
        return extremes_of(self._numbers)

    def first_rows(self, count: int) -> Floats:
        return self._numbers.at(np.arange(min(count, len(self.rows)))).matrix()

    def variance(self) -> Floats:
        if self.rows.has_gaps and not self.rows.encoder.fill:
            return _variance_of(self)
        return moments_of(self._numbers, cross=False).variance(0)

    def quantile(self, level: float) -> Floats:
        return np.asarray(quantiles_of(self.rows, [level])[0])

    def summariser(self) -> Summariser:
        return self._numbers.merged

    def known_covariance(self) -> tuple[Floats, Floats] | None:
        if not (self.known and self.known.has_cross_products):
            return None
        known = self.known.take(np.arange(len(self.columns)))
        return known.mean, known.scatter / known.divisor(0)

    def plain_covariance(self) -> tuple[Floats, Floats]:
        moments = self._numbers.summarise(
            lambda batches: Moments.of(((b.values, None) for b in batches), cross=True),
            Moments.merge,
        )
        return moments.mean, moments.scatter / moments.n

    def matrix(self) -> Floats:
        return self._numbers.matrix()

    @property
    def _numbers(self) -> Rows:
        return self.rows.under(self.rows.encoder.numbers_only())


@dataclass(frozen=True, eq=False)
class StatisticsOfMatrix:
    """Column statistics of `values`, columns by rows. An empty column counts as 0."""

    values: Floats
    columns: Sequence[str]
    weights: Floats | None = None

    def mean(self, of: Callable[[Floats], Floats] | None = None) -> Floats:
        return observed_mean(of(self.matrix()) if of else self.matrix(), self.weights)

    def extremes(self) -> Floats:
        return weighted_quantiles(self.matrix(), [0, 1], None)

    def variance(self) -> Floats:
        return _variance_of(self)

    def quantile(self, level: float) -> Floats:
        return np.asarray(weighted_quantiles(self.matrix(), [level], self.weights)[0])

    def first_rows(self, count: int) -> Floats:
        return self.matrix()[:, :count]

    def summariser(self) -> Summariser:
        return one_batch(self.matrix(), self.weights)

    def known_covariance(self) -> None:
        return None

    def plain_covariance(self) -> tuple[Floats, Floats]:
        moments = Moments.of([(self.matrix(), None)], cross=True)
        return moments.mean, moments.scatter / moments.n

    def matrix(self) -> Floats:
        return np.where(np.isnan(self.values).all(axis=1, keepdims=True), 0, self.values)


def _variance_of(statistics: ColumnStatistics) -> Floats:
    mean = statistics.mean()[:, np.newaxis]
    return statistics.mean(lambda values: (values - mean) ** 2)
