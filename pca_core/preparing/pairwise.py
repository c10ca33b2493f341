"""Covariances of columns with gaps, each from the rows that have both."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.base.arrays import Floats

# Past it, the features' matrix is not formed where the rows' is smaller.
MOST_FEATURES = 2_000


@dataclass(frozen=True, eq=False)
class Observed:
    """The cells that are no gaps, column by column. It merges."""

    rows: int
    gaps: int
    # The weighted sum of the cells, and the sum of their weights.
    total: Floats
    weight: Floats
    # NaN for an empty column.
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None) -> "Observed":
        """`values` is columns by rows, with NaN in a gap. `weights` are the rows'."""
        seen = np.isfinite(values)
        total = np.nansum(values if weights is None else values * weights, axis=1)
        weight = seen.sum(axis=1) if weights is None else seen @ weights
        low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        return cls(values.shape[1], seen.size - int(seen.sum()), total, weight, low, high)

    def merge(self, other: "Observed") -> "Observed":
        return Observed(
            self.rows + other.rows,
            self.gaps + other.gaps,
            self.total + other.total,
            self.weight + other.weight,
            np.fmin(self.low, other.low),
            np.fmax(self.high, other.high),
        )

    @property
    def mean(self) -> Floats:
        """A constant's is exact, and an empty column's is 0."""
        mean = self.total / np.where(self.weight > 0, self.weight, 1)
        return np.asarray(np.fmin(np.fmax(mean, self.low), self.high))


@dataclass(frozen=True, eq=False)
class PairSums:
    """Columns by columns: sums over the rows that have both. Those about one mean merge.

    `sums` and `squares` are of the first column's distances from its mean. All but the `counts`
    follow any weights.
    """

    counts: Floats
    weights: Floats
    sums: Floats
    products: Floats
    # Only among the leading columns whose own correlations are wanted.
    squares: Floats

    @classmethod
    def of(
        cls, values: Floats, mean: Floats, correlated: int, weights: Floats | None
    ) -> "PairSums":
        """`mean` is of each whole column. The rest is as for `pairwise_covariance`."""
        seen = np.isfinite(values).astype(float)
        centred = np.nan_to_num(values - mean[:, np.newaxis])
        counts = totals = seen @ seen.T
        if weights is not None:
            seen, centred = seen * np.sqrt(weights), centred * np.sqrt(weights)
            totals = seen @ seen.T
        squares = centred[:correlated] ** 2 @ (seen[:correlated] > 0).T
        return cls(counts, totals, centred @ seen.T, centred @ centred.T, squares)

    def merge(self, other: "PairSums") -> "PairSums":
        return replace(self, **{name: x + getattr(other, name) for name, x in vars(self).items()})

    def covariance(self) -> Floats:
        """As `pairwise_covariance` gives it."""
        usable, sums, squares = self.counts > 1, self.sums, self.squares
        counts, totals = np.maximum(self.counts, 2), np.where(usable, self.weights, 1)
        scatter = np.where(usable, self.products - sums * sums.T / totals, 0)
        covariance = scatter / totals * counts / (counts - 1)
        part = np.s_[: len(squares), : len(squares)]
        own = squares - sums[part] ** 2 / totals[part]
        # A column may be constant in the rows that it shares with another.
        root = np.sqrt(np.where(own > 1e-12 * squares, own, np.inf))
        sd = np.sqrt(np.diagonal(covariance[part]).clip(0))
        covariance[part] = scatter[part] / (root * root.T) * np.outer(sd, sd)
        return np.asarray(covariance)


def pairwise_covariance(values: Floats, correlated: int, weights: Floats | None = None) -> Floats:
    """Columns by columns, over each pair's rows less one. A pair with under two rows gets 0.

    Args:
        values: Columns by rows, with NaN in a gap.
        correlated: Among this many leading columns, a pair's own correlation is kept instead, and
            given the spreads of the whole columns. That is what R and SPSS decompose.
        weights: Of the rows.
    """
    return PairSums.of(values, observed_mean(values, weights), correlated, weights).covariance()


def observed_mean(values: Floats, weights: Floats | None = None) -> Floats:
    """Average each of the columns by rows, skipping gaps. See `Observed.mean`."""
    return Observed.of(values, weights).mean
