"""Judging a row by the cells that were measured, so that no fill can make it an outlier."""

import numpy as np

from pca_core.base.arrays import Floats, Mask

# Keeps the scores finite where the measured cells say next to nothing of a component.
_RIDGE = 0.01
_MOST_CELLS = 2**21


def without_gaps(prepared: Floats, gaps: Mask, axes: Floats, variances: Floats) -> Floats:
    """Put the `gaps` of `prepared`, rows by features, where the rest of their row predicts them.

    The scores are the ridge regression of the measured cells on the `axes`, features by
    components, which have these `variances`. It works in place.
    """
    gappy, k = np.flatnonzero(gaps.any(axis=1)), len(variances)
    if not (len(gappy) and k):
        return prepared
    ridge = np.diag(_RIDGE * variances.min() / variances)
    for part in np.array_split(gappy, 1 + len(gappy) * axes.size // _MOST_CELLS):
        known = np.where(gaps[part], 0, prepared[part])
        products = (axes.T * ~gaps[part, np.newaxis]) @ axes + ridge
        scores = np.linalg.solve(products, (known @ axes)[..., np.newaxis])[..., 0]
        prepared[part] = np.where(gaps[part], scores @ axes.T, known)
    return prepared
