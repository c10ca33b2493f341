"""A Sample whose features are mostly indicators, so that its work is only on the cells with a 1."""

from collections.abc import Callable

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.deferred import Sparse, sparse
from pca_core.base.weights import weight_array, weighted_quantiles
from pca_core.fitting.moments import Moments


def sparse_of(values: Floats) -> Sparse:
    """Convert `values`, several times as fast as SciPy does."""
    cells = np.divmod(np.flatnonzero(values != 0), values.shape[1])
    return sparse.csc_array((values[cells], cells), values.shape)


class SparseSample:
    """`numbers` and `indicators`, each features by rows. Its moments have products if `cross`."""

    def __init__(self, numbers: Floats, indicators: Sparse, weights: Floats | None, cross: bool):
        self._numbers, self._indicators = numbers, indicators.tocsr()
        self.n_numbers, self.weights = len(numbers), weights
        mass = weight_array(weights, numbers.shape[1])
        own, ones = Moments.of_matrix(numbers, mass, cross=False), self._indicators
        low, high = (x.toarray().ravel() for x in (ones.min(axis=1), ones.max(axis=1)))
        shares, total = (ones @ mass / mass.sum()).clip(low, high), float(mass.sum())
        # Both times the weights' roots. Centring would fill the indicators, so it is done on their
        # products: less the outer product of `_offsets`. A constant one is left with exactly 0.
        self._centred = (numbers - own.mean[:, np.newaxis]) * np.sqrt(mass)
        self._weighted = ones.copy()
        self._weighted.data *= np.sqrt(mass)[ones.indices] * (low < high).repeat(
            np.diff(ones.indptr)
        )
        self._offsets = shares * (low < high) * np.sqrt(total)
        if cross:
            mixed = self._weighted @ self._centred.T
            among = (self._weighted @ self._weighted.T).toarray()
            among -= np.outer(self._offsets, self._offsets)
            scatter = np.block([[self._centred @ self._centred.T, mixed.T], [mixed, among]])
        else:
            scatter = np.r_[own.scatter, (self._weighted**2).sum(axis=1) - self._offsets**2]
        mean, low, high = np.r_[own.mean, shares], np.r_[own.low, low], np.r_[own.high, high]
        self.moments = Moments(own.n, mean, scatter, low, high, weight=total)

    def matrix(self) -> Floats:
        return np.vstack([self._numbers, self._indicators.toarray()])

    def quartiles(self) -> Floats:
        return weighted_quantiles(self._numbers, [0.25, 0.75], self.weights)

    def covariance_times(self, scale: Floats, ddof: int) -> Callable[[Floats], Floats]:
        """Give the product of a vector with the scaled covariance matrix, which is never formed."""
        count, by_rows = self.n_numbers, self._weighted.T
        scale = scale * np.sqrt(self.moments.divisor(ddof))

        def times(vector: Floats) -> Floats:
            x = vector / scale
            scores = x[:count] @ self._centred + by_rows @ x[count:]
            ones = self._weighted @ scores - self._offsets * (self._offsets @ x[count:])
            return np.asarray(np.concatenate([self._centred @ scores, ones]) / scale)

        return times
