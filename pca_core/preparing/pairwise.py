"""Covariances of columns with gaps, each from the rows that have both."""

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError

# The matrix must be formed and decomposed, however few the rows.
MOST_FEATURES = 2_000


def pairwise_covariance(values: Floats, correlated: int, weights: Floats | None = None) -> Floats:
    """Columns by columns, over each pair's rows less one. A pair with under two rows gets 0.

    Args:
        values: Columns by rows, with NaN in a gap.
        correlated: Among this many leading columns, a pair's own correlation is kept instead, and
            given the spreads of the whole columns. That is what R and SPSS decompose.
        weights: Of the rows.
    """
    if len(values) > MOST_FEATURES:
        raise DataError(
            f"Pairwise covariances take at most {MOST_FEATURES:,} features, and there are "
            f"{len(values):,}. Fill the gaps by iterative PCA, or keep fewer."
        )
    seen = np.isfinite(values).astype(float)
    centred = np.nan_to_num(values - observed_mean(values, weights)[:, np.newaxis])
    counts = totals = seen @ seen.T
    if weights is not None:
        seen, centred = seen * np.sqrt(weights), centred * np.sqrt(weights)
        totals = seen @ seen.T
    usable, sums = counts > 1, centred @ seen.T
    counts, totals = np.maximum(counts, 2), np.where(usable, totals, 1)
    scatter = np.where(usable, centred @ centred.T - sums * sums.T / totals, 0)
    covariance = scatter / totals * counts / (counts - 1)
    if correlated:
        part = np.s_[:correlated, :correlated]
        squares = centred[:correlated] ** 2 @ (seen[:correlated] > 0).T
        own = squares - sums[part] ** 2 / totals[part]
        # A column may be constant in the rows that it shares with another.
        root = np.sqrt(np.where(own > 1e-12 * squares, own, np.inf))
        sd = np.sqrt(np.diagonal(covariance)[:correlated].clip(0))
        covariance[part] = scatter[part] / (root * root.T) * np.outer(sd, sd)
    return np.asarray(covariance)


def observed_mean(values: Floats, weights: Floats | None = None) -> Floats:
    """Of each of the columns by rows, skipping gaps. A constant's is exact; an empty one's is 0."""
    seen = np.isfinite(values)
    total = seen.sum(axis=1) if weights is None else seen @ weights
    mean = np.nansum(values if weights is None else values * weights, axis=1)
    mean /= np.where(total > 0, total, 1)
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    return np.asarray(np.fmin(np.fmax(mean, low), high))
