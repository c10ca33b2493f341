"""The passes over the rows. Each is a summary of batches that merges, apart from the quantiles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.fitting.moments import Moments
from pca_core.preparing.pairwise import observed_mean
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.step import Batch

# Quantiles need whole columns, so a larger table is gone through in this many groups of them.
_QUANTILE_GROUPS = 8
_MOST_CELLS_AT_ONCE = 1_000_000
_SKEW_SAMPLE_CELLS = 500_000


def moments_of(rows: Rows, *, cross: bool) -> Moments:
    """Of the unscaled features, with every cross-product or only the squares."""
    return rows.summarise(
        lambda batches: Moments.of((batch.values for batch in batches), cross=cross), Moments.merge
    )


def final_moments(rows: Rows) -> Moments:
    """Those that are decomposed, of `rows` under all their steps."""
    fill = rows.encoder.fill
    if fill and fill.is_pairwise and rows.filled_counts().any():
        return Moments.of_pairs(observed_cells(rows), len(rows.encoder.numbers) * fill.standardises)
    return moments_of(rows, cross=len(rows) > len(rows.encoder.sources))


def observed_cells(rows: Rows) -> Floats:
    """Unscaled features by rows, with NaN where a number was filled."""
    return np.where(rows.gaps(), np.nan, rows.matrix())


def means_of(rows: Rows) -> Floats:
    """Of each feature, skipping its gaps."""

    def sums(batches: Iterator[Batch]) -> Floats:
        parts = ([np.nansum(b.values, axis=1), (~np.isnan(b.values)).sum(axis=1)] for b in batches)
        return np.asarray(sum(map(np.array, parts)))

    total, count = rows.summarise(sums, lambda first, second: first + second)
    return np.asarray(total / count)


def quantiles_of(rows: Rows, levels: Sequence[float]) -> Floats:
    """`levels` by numeric features, skipping the gaps."""
    count = len(rows.encoder.numbers)
    groups = min(count, _QUANTILE_GROUPS) if count * len(rows) > _MOST_CELLS_AT_ONCE else 1
    parts = []
    for group in np.array_split(np.arange(count), groups):
        matrix = rows.under(rows.encoder.take(group)).matrix()
        quantile = np.nanquantile if np.isnan(matrix).any() else np.quantile
        parts.append(quantile(matrix, levels, axis=1, overwrite_input=True))
        del matrix
    return np.hstack(parts)


def skews_of(rows: Rows, moments: Moments) -> Floats:
    """Of each feature, from evenly spaced rows of a large table. An indicator's is given as 0."""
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
class RowSurvey:
    """The Survey of `rows`' numeric features. It makes no pass for what `known` already holds."""

    rows: Rows
    known: Moments | None = None

    def mean(self) -> Floats:
        if self.known:
            return self.known.mean[: len(self.rows.encoder.numbers)]
        return means_of(self._numbers)

    def variance(self) -> Floats:
        return moments_of(self._numbers, cross=False).variance(0)

    def quantile(self, level: float) -> Floats:
        return np.asarray(quantiles_of(self.rows, [level])[0])

    def matrix(self) -> Floats:
        return self._numbers.matrix()

    @property
    def _numbers(self) -> Rows:
        return self.rows.under(self.rows.encoder.numbers_only())


@dataclass(frozen=True, eq=False)
class MatrixSurvey:
    """The Survey of `values`, columns by rows. A column with nothing in it counts as 0."""

    values: Floats

    def mean(self) -> Floats:
        return observed_mean(self.values)

    def variance(self) -> Floats:
        return np.asarray(np.nanvar(self.matrix(), axis=1))

    def quantile(self, level: float) -> Floats:
        return np.asarray(np.nanquantile(self.matrix(), level, axis=1))

    def matrix(self) -> Floats:
        return np.where(np.isnan(self.values).all(axis=1, keepdims=True), 0, self.values)
