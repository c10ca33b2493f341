"""Covariances of columns with gaps, each from the rows that have both."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.preparing.observed import Summariser, observed_mean

# Past it, the features' matrix is not formed where the rows' is smaller.
MOST_FEATURES = 2_000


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
        known = np.isfinite(values)
        centred = np.where(known, values - mean[:, np.newaxis], 0)
        # The columns with no gap, such as indicators, all share the first row of `seen`.
        is_gappy = ~known.all(axis=1)
        seen, own = (
            np.vstack([np.ones(known.shape[1]), known[is_gappy]]),
            is_gappy.cumsum() * is_gappy,
        )
        counts = totals = seen @ seen.T
        if weights is not None:
            seen, centred = seen * np.sqrt(weights), centred * np.sqrt(weights)
            totals = seen @ seen.T
        squares = (centred[:correlated] ** 2 @ (seen > 0).T)[:, own[:correlated]]
        pairs, sums = np.ix_(own, own), (centred @ seen.T)[:, own]
        return cls(counts[pairs], totals[pairs], sums, centred @ centred.T, squares)

    @classmethod
    def over(cls, rows: Summariser, mean: Floats, correlated: int) -> "PairSums":
        """Sum them in one pass."""
        return rows(lambda values, weights: cls.of(values, mean, correlated, weights), cls.merge)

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
