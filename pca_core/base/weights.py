"""Statistics of rows that count unequally. None for the weights means that all count alike."""

from collections.abc import Sequence

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask


def weight_array(weights: Floats | None, rows: int) -> Floats:
    """Give one weight for each of so many `rows`."""
    return np.ones(rows) if weights is None else weights


def weights_at(weights: Floats | None, rows: Ints | slice) -> Floats | None:
    """Take the weights of some `rows`."""
    return None if weights is None else weights[rows]


def weighted_sums(values: Floats | Mask, weights: Floats | None) -> Floats:
    """Sum each column of `values`, which is columns by rows."""
    return np.asarray(values.sum(axis=1) if weights is None else values @ weights)


def weigh_for_products(values: Floats, weights: Floats | None) -> None:
    """Scale `values`, columns by rows, in place, so that their cross-products are weighted."""
    if weights is not None:
        values *= np.sqrt(weights)


def value_counts(column: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
    """List the different values of `column`, ascending, and the weight of each. Gaps are none."""
    seen = ~np.isnan(column)
    if weights is None:
        values, counts = np.unique(column[seen], return_counts=True)
        return values, counts.astype(float)
    values, codes = np.unique(column[seen], return_inverse=True)
    return values, np.bincount(codes, weights[seen]).astype(float)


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


def indicator_quantile(shares: Floats, level: float, rows: int, weights: Floats | None) -> Floats:
    """Give what `weighted_quantiles` would of 0/1 columns, from their `shares` of ones."""
    if weights is None:
        last_zero = np.round(rows * (1 - shares)) - 1
        return np.asarray(np.clip((rows - 1) * level - last_zero, 0, 1))
    return np.asarray((np.sign(np.round(level - 1 + shares, 12)) + 1) / 2)


def effective_text(count: float) -> str:
    """Write Kish's `count` rounded down, so that it never seems to reach a bound that it misses."""
    return f"{int(count):,}" if count >= 100 else f"{int(count * 10) / 10:g}"
