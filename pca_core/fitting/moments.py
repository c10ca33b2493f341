"""Means and centred cross-products, accumulated one block of rows at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.weights import weigh_for_products, weight_array, weighted_sums
from pca_core.preparing.observed import Observed

_STRIP_CELLS = 2**17


@dataclass(frozen=True, eq=False)
class Moments:
    """All that PCA needs to know about n rows of p features.

    `scatter` is the weighted sum of (x - mean)(x - mean)ᵀ, p by p, or only its diagonal where
    p by p would be too large to form.
    """

    n: int
    mean: Floats
    scatter: Floats
    low: Floats
    high: Floats
    # Where the gaps were skipped and not filled: how many rows each entry of `scatter` had.
    shared_rows: Floats | None = None
    # The sum of the rows' weights, where that is not n.
    weight: float | None = None

    @classmethod
    def of(cls, blocks: Iterable[tuple[Floats, Floats | None]], *, cross: bool) -> "Moments":
        """Accumulate blocks, each features by rows with any weights. They are overwritten."""
        n, weight = 0, 0.0
        for block, weights in blocks:
            if n == 0:
                # Any origin near the mean avoids the cancellation in E[x²] - E[x]².
                # Within the range, it also leaves a constant feature exactly no scatter.
                low, high = block.min(axis=1), block.max(axis=1)
                origin = np.average(block, axis=1, weights=weights).clip(low, high)
                total = np.zeros(len(block))
                products = np.zeros((len(block),) * (2 if cross else 1))
            else:
                np.minimum(low, block.min(axis=1), out=low)
                np.maximum(high, block.max(axis=1), out=high)
            block -= origin[:, np.newaxis]
            total += weighted_sums(block, weights)
            weigh_for_products(block, weights)
            products += block @ block.T if cross else np.einsum("ij,ij->i", block, block)
            n += block.shape[1]
            weight += float(weight_array(weights, block.shape[1]).sum())
        shift = total / weight
        products -= np.outer(total, shift) if cross else total * shift
        return cls(n, origin + shift, products, low, high, weight=weight)

    @classmethod
    def of_matrix(cls, features: Floats, weights: Floats | None, *, cross: bool) -> "Moments":
        """Sum `features` by rows, which stay as they are. Squares need no copy of the whole."""
        count = 1 if cross else min(1 + features.size // _STRIP_CELLS, len(features))
        strips = np.array_split(features, max(count, 1))
        parts = [cls.of([(strip.copy(), weights)], cross=cross) for strip in strips]
        arrays = zip(*((x.mean, x.scatter, x.low, x.high) for x in parts), strict=True)
        mean, scatter, low, high = map(np.concatenate, arrays)
        return replace(parts[0], mean=mean, scatter=scatter, low=low, high=high)

    @classmethod
    def of_gappy(
        cls, observed: Observed, mean: Floats, covariance: Floats, shared_rows: Floats
    ) -> "Moments":
        """Make them from estimates. `covariance` divides by n."""
        n, low, high = observed.rows, np.nan_to_num(observed.low), np.nan_to_num(observed.high)
        return cls(n, mean, covariance * n, low, high, shared_rows)

    def merge(self, other: "Moments") -> "Moments":
        """The moments of both sets of rows together (Chan, Golub and LeVeque's update)."""
        ours, theirs = self.weight or self.n, other.weight or other.n
        gap = other.mean - self.mean
        between = np.outer(gap, gap) if self.has_cross_products else gap**2
        return Moments(
            self.n + other.n,
            self.mean + gap * (theirs / (ours + theirs)),
            self.scatter + other.scatter + between * (ours * theirs / (ours + theirs)),
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
            weight=ours + theirs,
        )

    def take(self, features: Ints) -> "Moments":
        if len(features) == len(self.mean):
            return self
        part = np.ix_(*[features] * self.scatter.ndim)
        mean, low, high = (x[features] for x in (self.mean, self.low, self.high))
        shared = None if self.shared_rows is None else self.shared_rows[part]
        return Moments(self.n, mean, self.scatter[part], low, high, shared, self.weight)

    @property
    def skips_gaps(self) -> bool:
        """Say whether they are of the observed cells, so that eigenvalues may be negative."""
        return self.shared_rows is not None

    @property
    def has_cross_products(self) -> bool:
        return self.scatter.ndim == 2

    def divisor(self, ddof: int) -> float:
        """Return the scatter's divisor: n - ddof, once the weights have the mean 1."""
        return (self.n - ddof) * ((self.weight or self.n) / self.n)

    def variance(self, ddof: int) -> Floats:
        squares = np.diagonal(self.scatter) if self.has_cross_products else self.scatter
        return np.maximum(squares, 0) / self.divisor(ddof)

    def varying(self) -> Ints:
        """The features that differ by more than rounding, whatever their unit."""
        size = np.maximum(np.abs(self.low), np.abs(self.high))
        return np.flatnonzero(self.high - self.low > 8 * np.finfo(float).eps * size)
