"""Find features that only repeat others: copies, totals and means."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints

COPY = 0.9995
MOST_COMPARED = 200
_ROWS_LOOKED_AT = 2_000
_FEWEST_ROWS = 6
# A few slips in a total, or a charge that is rarely added, leave it a total.
_MOST_ROWS = 0.75


def sample_of(frame: pd.DataFrame, rows: Ints, names: list[str]) -> pd.DataFrame:
    """Take some of the `rows` that have no gap, and those of the `names` that vary in them."""
    matrix = frame.take(rows[:: 1 + len(rows) // _ROWS_LOOKED_AT])[names].to_numpy(float)
    # One column that is mostly empty must not hide all the rows.
    usable = np.isfinite(matrix).mean(axis=0) >= 0.5
    matrix = matrix[np.isfinite(matrix[:, usable]).all(axis=1)]
    if len(matrix) < _FEWEST_ROWS:
        return pd.DataFrame()
    usable &= matrix.max(axis=0) > matrix.min(axis=0)
    return pd.DataFrame(matrix[:, usable], columns=pd.Index(names)[usable])


def find_copies(values: pd.DataFrame) -> dict[str, str]:
    """Give each near-copy's original."""
    if not 1 < values.shape[1] <= MOST_COMPARED:
        return {}
    alike = np.triu(np.abs(np.corrcoef(values.T)) >= COPY, 1)
    if alike.any():
        # Ranks too, so that one far row cannot make every pair look alike.
        alike &= np.abs(np.corrcoef(values.rank().T)) >= 0.99
    firsts, copies = (values.columns[places].tolist() for places in np.nonzero(alike))
    return dict(zip(copies[::-1], firsts[::-1], strict=True))


def find_totals(values: pd.DataFrame) -> dict[str, list[str]]:
    """Give the parts of each column that is the sum or the mean of several others, to rounding."""
    if values.shape[1] < 3:
        return {}
    names, matrix = values.columns, values.to_numpy()
    sd, others = matrix.std(axis=0), matrix.sum(axis=1, keepdims=True) - matrix
    for whole in np.flatnonzero(np.abs(others - matrix).max(axis=0) <= 0.01 * sd).tolist():
        visible = np.abs(matrix).max(axis=0) > 0.01 * sd[whole]
        visible[whole] = False
        return {names[whole]: list(names[visible])} if visible.sum() > 1 else {}
    if len(names) > MOST_COMPARED:
        return {}
    # Copies would share each regression's weights. One in another unit may be the one that sums.
    copies = find_copies(values)
    for unwanted in (copies.keys(), copies.values()) if copies else ((),):
        distinct = values.drop(columns=list(set(unwanted)))
        if found := _by_regression(distinct.to_numpy()):
            return {distinct.columns[x]: list(distinct.columns[p]) for x, p in found.items()}
    return {}


def is_sum_with_slips(whole: Floats, parts: Floats) -> bool:
    return _mostly_sums(whole, parts) and not _is_total(whole, parts)


def _mostly_sums(whole: Floats, parts: Floats) -> bool:
    """Say whether the sum is exact in most of the rows that have something to add."""
    adding = np.count_nonzero(parts, axis=1) > 1
    exact = np.isclose(parts[adding].sum(axis=1), whole[adding], rtol=1e-9, atol=0).sum()
    return bool(exact >= max(_MOST_ROWS * adding.sum(), 2 * _FEWEST_ROWS))


def _is_total(whole: Floats, parts: Floats) -> bool:
    """Say whether `whole` is the sum or the mean of the `parts` in every row, to rounding."""
    summed = parts.sum(axis=1)
    gaps = (np.abs(x - whole).max() for x in (summed, summed / max(parts.shape[1], 1)))
    return bool(min(gaps) <= 0.05 * whole.std())


def _by_regression(matrix: Floats) -> dict[int, Ints]:
    (n, p), sd, totals = matrix.shape, matrix.std(axis=0), {}
    if p < 3 or n < p + _FEWEST_ROWS:
        return {}
    # Row j of the inverse holds the regression of column j on all the others.
    correlations = np.atleast_2d(np.corrcoef(matrix.T))
    inverse = np.linalg.inv(correlations + 1e-9 * np.eye(p))
    for whole in np.flatnonzero(np.diagonal(inverse) > 20).tolist():
        weights = -inverse[whole] / inverse[whole, whole] * sd[whole] / sd
        weights[whole] = 0
        parts = np.flatnonzero(weights > max(weights.max() / 2, 0))
        is_found = inverse[whole, whole] > 1e3 and _is_total(matrix[:, whole], matrix[:, parts])
        if not is_found:
            # The rows that depart from the sum blur the weights.
            parts = np.flatnonzero(np.abs(weights - 1) < 0.5)
            is_found = _mostly_sums(matrix[:, whole], matrix[:, parts])
        # A column is the mean of its own copies, and no total for that.
        is_copy = (correlations[whole, parts] >= COPY).all()
        if len(parts) > 1 and not is_copy and is_found:
            totals[whole] = parts
    # Along a smooth curve, each point is the mean of its neighbours.
    return totals if len(totals) <= p / 3 else {}
