"""The test of groups where a subject has several rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.fitting.analysis import Analysis
from pca_core.results.groups.group_sums import GroupSums, means_by, prepared_centres
from pca_core.results.groups.partial_test import PartialModel
from pca_core.results.groups.permutation_test import (
    UNTESTABLE,
    Permuted,
    compact,
    most_of_a_group,
    permutation_test,
    sample_of_groups,
)
from pca_core.results.groups.subject_cells import renumbered, subject_cells, used_cells


@dataclass(frozen=True)
class Shuffled:
    """How the subjects were used: whole, or with the groups shuffled `within` each."""

    within: bool
    # How many there are, how many F rests on, and how many the p-value.
    subjects: int
    used: int
    permuted: int
    degrees_of_freedom: tuple[int, int]


@dataclass(frozen=True, eq=False)
class SubjectMeans:
    """One point for each subject in each group: the mean of its rows there."""

    points: Floats
    codes: Ints
    subjects: Ints
    weights: Floats
    # The same means, where an effect was removed.
    partial: PartialModel | None = None

    @classmethod
    def of(
        cls, analysis: Analysis, places: Ints, codes: Ints, subjects: Ints, weights: Floats
    ) -> Self:
        cells, groups, owners, own = subject_cells(codes, subjects[places], weights)
        points = compact(prepared_centres(analysis, places, cells, weights))
        if rows := PartialModel.of(analysis, places, codes, weights):
            means, design = (means_by(cells, x, weights) for x in (rows.points, rows.design))
            strata = rows.strata[np.unique(cells, return_index=True)[1]]
            # Batches that cut through a subject are still in the design.
            strata = strata * (strata[cells] == rows.strata).all()
            rows = PartialModel(means, groups, own, design, strata)
        return cls(points, groups, owners, own, rows)

    def only(self, kept: Mask) -> Self:
        codes, subjects = renumbered(self.codes[kept]), renumbered(self.subjects[kept])
        partial = self.partial and self.partial.only(kept)
        return type(self)(self.points[kept], codes, subjects, self.weights[kept], partial)

    def test(
        self, equal_spreads: bool, permutations: int, seed: int, shuffles: int
    ) -> tuple[float, Permuted, Shuffled]:
        """Return F and its test. `shuffles` is the work of all the tests, which bounds a sample."""
        within, cells = used_cells(self.codes, self.subjects)
        used, offered = self.only(cells), int(self.subjects.max()) + 1
        count, groups = int(used.subjects.max()) + 1, int(used.codes.max()) + 1
        points, spare = used.points, len(used.codes) - groups
        if within:
            points = points - means_by(used.subjects, points, used.weights)[used.subjects]
            spare -= count - 1
        freedom = groups - 1, max(spare, 0)
        if spare < 1:
            return np.nan, UNTESTABLE, Shuffled(within, offered, count, count, freedom)
        f = GroupSums.of_points(points, used.codes, used.weights).ratios(equal_spreads or within)[0]
        most = most_of_a_group(np.bincount(used.codes), points.shape[1], shuffles)
        drawn = sample_of_groups(used.codes, most, seed)
        if within:
            f *= spare / (len(used.codes) - groups)
            # Whole subjects: those drawn for the first group in which they lie.
            firsts = np.unique(used.subjects, return_index=True)[1]
            drawn = np.flatnonzero(np.isin(firsts, drawn)[used.subjects])
        permuted = len(np.unique(used.subjects[drawn]))
        if model := used.partial:
            model, equal = model.within(used.subjects) if within else model, equal_spreads or within
            test = model.only(drawn).test(equal, permutations, seed, always_within=within)
            shuffled = Shuffled(within, offered, count, permuted, model.freedom)
            return model.ratios(equal)[0], test, shuffled
        test = permutation_test(
            points[drawn],
            used.codes[drawn],
            permutations,
            seed,
            weights=used.weights[drawn],
            equal_spreads=equal_spreads or within,
            blocks=used.subjects[drawn] if within else None,
        )
        return f, test, Shuffled(within, offered, count, permuted, freedom)
