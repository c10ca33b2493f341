"""The units of a test: the compared rows, or each subject's mean in each group."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.deferred import Sparse
from pca_core.results.groups.group_sums import members_of
from pca_core.results.groups.subject_cells import renumbered, subject_cells, used_cells


@dataclass(frozen=True, eq=False)
class Units:
    """Each unit has one of the groups' `codes`, one of the `subjects` and a weight."""

    codes: Ints
    subjects: Ints
    weights: Floats
    # Whether the groups are compared within each subject.
    paired: bool
    # How many subjects there are, with those that are not used.
    offered: int
    # Units by rows: each row's weight in its unit. None where the units are the rows.
    members: Sparse | None = None

    @classmethod
    def of(cls, codes: Ints, subjects: Ints | None, weights: Floats) -> Self:
        if subjects is None:
            return cls(codes, np.arange(len(codes)), weights, False, len(codes))
        cells, groups, owners, own = subject_cells(codes, subjects, weights)
        paired, used = used_cells(groups, owners)
        members, offered = members_of(cells, weights)[used], int(owners.max()) + 1
        return cls(groups[used], renumbered(owners[used]), own[used], paired, offered, members)

    @property
    def n_subjects(self) -> int:
        return int(self.subjects.max()) + 1

    def means(self, values: Floats, known: Mask) -> Floats:
        """Average each unit's `known` rows, or give 0. The last axis is of rows, then of units."""
        values = np.where(known, values, 0)
        if self.members is None:
            return values
        return np.asarray(_summed(values, self.members) / _summed(known, self.members).clip(1e-300))

    def weights_where(self, known: Mask) -> Floats:
        """Weigh the units, with 0 for one that has no `known` row or has lost its pair."""
        present = known if self.members is None else _summed(known, self.members) > 0
        if self.paired:
            present = present & (sums_by(present, self.subjects) > 1)[..., self.subjects]
        return np.asarray(present * self.weights)


def sums_by(values: Floats | Mask, codes: Ints, count: int | None = None) -> Floats:
    """Sum the last axis for each code."""
    return _summed(values, members_of(codes, np.ones(len(codes)), count))


def _summed(values: Floats | Mask, members: Sparse) -> Floats:
    flat = values.reshape(-1, values.shape[-1])
    return np.asarray((members @ flat.T).T).reshape(*values.shape[:-1], members.shape[0])
