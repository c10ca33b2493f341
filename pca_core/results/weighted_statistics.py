"""Small sums over rows that may have weights. None means that every row counts alike."""

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.weights import effective_count
from pca_core.fitting.model import Model


def weights_at(weights: Floats | None, which: Ints | Mask) -> Floats | None:
    """Select some rows' weights, and rescale them to a mean of 1."""
    if weights is None:
        return None
    chosen = weights[which]
    return chosen / chosen.mean() if len(chosen) else chosen


def worth(rows: int, weights: Floats | None) -> float:
    """How many rows of equal weight would be as precise as these `rows` (Kish)."""
    return rows if weights is None else effective_count(weights)


def worth_sentence(model: Model) -> str:
    """What the fitted rows count as in a test. Empty without weights."""
    if model.effective_rows == model.n_rows:
        return ""
    size = model.effective_rows
    # Rounded down, so that it never seems to reach a bound that it misses.
    shown = f"{int(size):,}" if size >= 100 else f"{int(size * 10) / 10:g}"
    return f"With their weights, the {model.n_rows:,} rows are worth {shown} in a test."


def mean_of(values: Floats, weights: Floats | None) -> float:
    """Return the weighted mean of one value for each row."""
    return float(np.average(values, weights=weights))


def known_means(values: Floats, known: Mask, weights: Floats | None) -> Floats:
    """Average each feature's `known` cells, or give 0. Both are features by rows."""
    if weights is None:
        return np.asarray(values.sum(axis=1, where=known) / np.maximum(known.sum(axis=1), 1))
    return np.asarray(np.where(known, values, 0) @ weights / np.maximum(known @ weights, 1e-300))


def standard_errors(values: Floats, weights: Floats | None) -> Floats:
    """Return the standard error of each column's mean. `values` is rows by columns."""
    if weights is None:
        return np.asarray(values.std(axis=0, ddof=1) / np.sqrt(len(values)))
    shares = weights / weights.sum()
    squares = shares**2 @ (values - shares @ values) ** 2
    return np.asarray(np.sqrt(squares / (1 - shares @ shares)))
