"""Small sums over rows, each of which has a weight. Only the weights' ratios matter."""

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.weights import effective_text
from pca_core.fitting.model import Model


def worth_sentence(model: Model) -> str:
    """What the fitted rows count as in a test. Empty without weights."""
    if model.effective_rows == model.n_rows:
        return ""
    shown = effective_text(model.effective_rows)
    return (
        f"With their weights, the {model.n_rows:,} rows have an effective sample size of {shown}."
    )


def mean_of(values: Floats, weights: Floats) -> float:
    """Return the weighted mean of one value for each row."""
    return float(np.average(values, weights=weights))


def known_means(values: Floats, known: Mask, weights: Floats) -> Floats:
    """Average each feature's `known` cells, or give 0. Both are features by rows."""
    return np.asarray(np.where(known, values, 0) @ weights / np.maximum(known @ weights, 1e-300))


def standard_errors(values: Floats, weights: Floats) -> Floats:
    """Return the standard error of each column's mean. `values` is rows by columns."""
    shares = weights / weights.sum()
    squares = shares**2 @ (values - shares @ values) ** 2
    return np.asarray(np.sqrt(squares / (1 - shares @ shares)))
