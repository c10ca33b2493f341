"""Whether rows that lie far from the clean core are a group. Matrices are rows by features."""

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.deferred import hierarchy

_FEWEST_IN_A_GROUP = 4
_MOST_CLUSTERED = 400
# Between two halves' means, in their own deviations. An even cloud, cut in two, gives 3.5.
_SPLIT = 4.5
# A group is one among others up to this many times their distance from each other.
_REACH = 3


def lying_together(far: Floats, core: Floats) -> Mask:
    """Mark the `far` rows that are nearer to a few other far rows than to any of the `core`."""
    if len(far) < _FEWEST_IN_A_GROUP:
        return np.zeros(len(far), dtype=bool)
    among = np.partition(_squared_distances(far, far), _FEWEST_IN_A_GROUP - 1, axis=1)
    return np.asarray(among[:, _FEWEST_IN_A_GROUP - 1] < _squared_distances(far, core).min(axis=1))


def among_other_groups(far: Floats, scores: Floats) -> Mask:
    """Mark the `far` rows that lie no farther out than groups within the core lie apart.

    Of five equal groups, a core of three quarters leaves one out, though it is like the others.
    `far` is centred on the core, which has these `scores`.
    """
    scores = scores[:: 1 + len(scores) // _MOST_CLUSTERED]
    first = hierarchy.fcluster(hierarchy.ward(scores), 2, "maxclust") == 1
    if min(first.sum(), (~first).sum()) < _FEWEST_IN_A_GROUP:
        return np.zeros(len(far), dtype=bool)
    between = scores[first].mean(axis=0) - scores[~first].mean(axis=0)
    along, apart = scores @ between, between @ between
    within = np.sqrt(first.mean() * along[first].var() + (~first).mean() * along[~first].var())
    near = np.einsum("ij,ij->i", far, far) < _REACH**2 * apart
    return np.asarray(near & (apart > _SPLIT * within))


def _squared_distances(rows: Floats, others: Floats) -> Floats:
    lengths = (rows**2).sum(axis=1, keepdims=True) + (others**2).sum(axis=1)
    return np.asarray(lengths - 2 * rows @ others.T)
