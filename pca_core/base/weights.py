"""Statistics of rows that count unequally. None for the weights means that all count alike."""

from collections.abc import Sequence

import numpy as np

from pca_core.base.arrays import Floats


def effective_count(weights: Floats) -> float:
    """Kish's: how many equal rows would give a mean as precise as rows with these `weights`."""
    return float(weights.sum() ** 2 / (weights @ weights))


def weighted_quantiles(
    values: Floats, levels: Sequence[float], weights: Floats | None, *, overwrite: bool = False
) -> Floats:
    """`levels` by the columns of `values`, which is columns by rows with NaN in a gap.

    With `weights`, a quantile is the value at which their running share passes the level, or the
    middle of two values where it lies exactly on it. Only their ratios matter then. `overwrite`
    lets it reorder `values`, which saves a copy.
    """
    if weights is None:
        quantile = np.nanquantile if np.isnan(values).any() else np.quantile
        return np.asarray(quantile(values, levels, axis=1, overwrite_input=overwrite))
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    running = np.cumsum(np.where(np.isnan(ordered), 0, weights[order]), axis=1)
    running /= running[:, -1:]
    columns = np.arange(len(values))

    def passing(level: float) -> Floats:
        return np.asarray(ordered[columns, (running >= min(level, 1)).argmax(axis=1)])

    return np.array([(passing(level - 1e-12) + passing(level + 1e-12)) / 2 for level in levels])
