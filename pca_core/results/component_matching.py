"""Which component of one fit is which of another."""

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import optimize


def cosines(first: Floats, second: Floats) -> Floats:
    """Return the cosine of each column of `first` with each of `second`, or 0 for a zero column.

    For loadings that is Tucker's congruence, and for centred scores their correlation.
    """
    x, y = (z / np.where(size := np.linalg.norm(z, axis=0), size, 1) for z in (first, second))
    return np.asarray(np.clip(x.T @ y, -1, 1))


def match_components(similarity: Floats) -> tuple[Ints, Ints, Floats]:
    """Pair the components of two fits, given their signed `similarity`, first by second.

    Returns:
        The positions in the first fit, ascending; those of their matches in the second; and the
        signs, 1 or -1, that make each match point the same way.
    """
    # Squared, so that one close match is not given up for two middling ones.
    first, second = optimize.linear_sum_assignment(similarity**2, maximize=True)
    return first, second, np.where(similarity[first, second] < 0, -1.0, 1.0)
