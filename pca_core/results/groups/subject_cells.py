"""How subjects with several rows enter a test of groups. A cell is a subject in one group."""

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask


def subject_cells(codes: Ints, subjects: Ints, weights: Floats) -> tuple[Ints, Ints, Ints, Floats]:
    """Give each row's cell, and then each cell's group, subject (from 0) and weight."""
    count, subjects = int(codes.max()) + 1, renumbered(subjects)
    keys, cells = np.unique(subjects * count + codes, return_inverse=True)
    owners, groups = np.divmod(keys, count)
    # A subject counts by its rows' mean weight, however many rows it has.
    return cells, groups, owners, mean_weights(subjects, weights)[owners]


def mean_weights(subjects: Ints, weights: Floats) -> Floats:
    """Weigh each subject by the mean of its rows, so that more rows give it no more say."""
    return np.asarray(np.bincount(subjects, weights) / np.bincount(subjects))


def used_cells(groups: Ints, subjects: Ints) -> tuple[bool, Mask]:
    """Say whether the groups are compared within each subject, and which cells take part.

    Where only some subjects cross the groups, the more numerous kind is used.
    """
    is_crossing = np.bincount(subjects) > 1
    crosses = is_crossing[subjects]
    within = bool(is_crossing.mean() >= 0.5 or len(np.unique(groups[~crosses])) <= groups.max())
    return within, crosses == within


def renumbered(codes: Ints) -> Ints:
    """Number the codes that occur from 0, in their order."""
    return np.unique(codes, return_inverse=True)[1]
