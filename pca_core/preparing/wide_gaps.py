"""Tables with gaps and far more features than rows, where the rows' matrix is the one to form."""

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.preparing.observed import observed_mean
from pca_core.preparing.pairwise import MOST_FEATURES

# A resampling cannot afford a larger matrix of features for each of its draws.
_WIDEST_RESAMPLED = 100
_MOST_COMPONENTS = 20
_ROWS_FOR_A_COMPONENT = 5


def is_by_rows(features: int, rows: int, *, is_resampled: bool = False) -> bool:
    return features > max(_WIDEST_RESAMPLED if is_resampled else MOST_FEATURES, rows)


def row_products(centred: Floats, seen: Mask, weights: Floats | None = None) -> Floats:
    """Estimate ZZᵀ, rows by rows, each product from the features that both rows have.

    Args:
        centred: Features by rows, with 0 in a gap.
        seen: The cells that are no gaps.
        weights: Those under which the rows were centred.
    """
    variances = (centred**2).sum(axis=1) / seen.sum(axis=1).clip(1)
    rooted = seen * np.sqrt(variances)[:, np.newaxis]
    # The share of the total variance that each two rows' common features have.
    shared = rooted.T @ rooted / max(variances.sum(), 1e-300)
    products = centred.T @ centred / np.where(shared > 0, shared, np.inf)
    products -= np.average(products, axis=0, weights=weights)
    return np.asarray(products - np.average(products, axis=1, weights=weights, keepdims=True))


def means_and_variances(values: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
    """Estimate those of all the rows, over n, from `values`, features by rows with NaN in a gap.

    With few rows, the observed cells' own would depend on which rows they are, and that would
    blur the leading components. So each feature is regressed on those, as far as its rows allow.
    """
    seen, start = np.isfinite(values), observed_mean(values)
    centred, counts = np.nan_to_num(values - start[:, np.newaxis]), seen.sum(axis=1)
    sd = np.sqrt((centred**2).sum(axis=1, keepdims=True) / counts.clip(1)[:, np.newaxis])
    sizes, vectors = np.linalg.eigh(row_products(centred / np.where(sd > 0, sd, 1), seen))
    n = len(sizes)
    k = min(int((sizes > 1.5 * sizes.mean()).sum()), _MOST_COMPONENTS, n // _ROWS_FOR_A_COMPONENT)
    design = np.column_stack([np.full(n, n**-0.5), vectors[:, n - k :]])
    pairs = (design[:, :, np.newaxis] * design[:, np.newaxis]).reshape(n, -1)
    # The ridge holds a feature near its observed mean where few rows have it.
    systems = (seen @ pairs).reshape(-1, k + 1, k + 1) + np.eye(k + 1) / n
    fitted = np.linalg.solve(systems, (centred @ design)[..., np.newaxis])[..., 0] @ design.T
    noise = ((centred - fitted) ** 2).sum(axis=1, where=seen) / counts.clip(1)
    completed = np.where(seen, centred, fitted)
    shift = np.average(completed, axis=1, weights=weights)
    squares = (completed - shift[:, np.newaxis]) ** 2 + ~seen * noise[:, np.newaxis]
    return start + shift, np.average(squares, axis=1, weights=weights)
