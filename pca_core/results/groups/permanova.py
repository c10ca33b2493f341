"""Do groups differ? PERMANOVA on every prepared feature, its pairs, and a check of the spread."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from math import ceil, comb
from typing import Literal

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.results.groups import permutation_test as shuffling
from pca_core.results.groups.compared_rows import ComparedRows, rows_to_test
from pca_core.results.groups.dependence import AUTO, Dependence, dependence_of
from pca_core.results.groups.group_columns import confounded
from pca_core.results.groups.group_sums import GroupSums, prepared_centres, prepared_distances
from pca_core.results.groups.partial_test import PartialModel
from pca_core.results.groups.permutation_test import WITHHELD, Permuted, permutation_test
from pca_core.results.groups.subject_test import Shuffled, SubjectMeans
from pca_core.results.resampling import SEED, Progress, on_random_sample
from pca_core.results.variables.associations import holm

PERMUTATIONS = 999
FEWEST_PERMUTATIONS, MOST_PERMUTATIONS = 99, 99_999
MOST_PAIRED_GROUPS = 20
# Two rows are always equally far from their centre.
FEWEST_FOR_SPREAD = 3
# So that Holm's adjusted p can reach 0.02.
_PERMUTATIONS_FOR_A_PAIR = 50
_COST_OF_A_PARTIAL_TEST = 4
# Of the compared rows' weights.
Weighting = Literal["equal", "used", "ignored"]


@dataclass(frozen=True)
class Spread:
    """The test of the rows' distances to their own group's centre."""

    f: float
    p_value: float
    lowest_p: float
    # What PERMANOVA's F would be about, with these spreads and no difference between the centres.
    f_by_spread: float


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """The result of `compare_groups`.

    Attributes:
        f: F2, or F under `equal_spreads`. With subjects, it is of their means.
        r2: Always of the rows. After `adjust`, of the variation that the removed columns leave.
        groups: Each `group`, its `rows`, and its `spread`: their mean distance to its centre.
        pairs: One row for each pair of the groups with two rows or more. Empty past 20 of those.
        spread: None unless two groups have three rows or more, and those vary.
        tests_spread: Whether that applies. It takes unadjusted, independent rows of equal weight.
        shuffled: How the subjects were used, if there are any.
        permuted_rows: How many rows the p-values rest on. The rest is from every row in a group.
        most_of_a_group: No group gave more of those.
    """

    column: str
    f: float
    r2: float
    test: Permuted
    groups: pd.DataFrame
    pairs: pd.DataFrame
    spread: Spread | None
    permutations: int
    pair_permutations: int
    seed: int
    permuted_rows: int
    most_of_a_group: int
    equal_spreads: bool
    weighting: Weighting
    tests_spread: bool
    compared: ComparedRows
    dependence: Dependence
    shuffled: Shuffled | None
    # The R² that chance alone gives to independent rows.
    chance: float
    # Between the groups, and within them.
    degrees_of_freedom: tuple[int, int]
    # The columns whose effects were removed.
    removed: tuple[str, ...]

    @property
    def unit(self) -> str | None:
        """Name the column of subjects, if one was used."""
        return self.dependence.column if self.shuffled else None

    @property
    def p_value(self) -> float:
        """Give NaN for rows in time order."""
        return self.test.p_value

    @property
    def rows(self) -> int:
        """Count the rows that are compared."""
        return int(self.groups["rows"].sum())


@on_random_sample
def compare_groups(
    analysis: Analysis,
    column: str | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = SEED,
    progress: Progress | None = None,
    *,
    equal_spreads: bool = False,
    unit: str | None = AUTO,
    leave_out: Collection[object] = (),
    keep_controls: bool = False,
    use_weights: bool = True,
) -> GroupComparison:
    """Test whether groups of the fitted rows differ, by Euclidean distance in the prepared space.

    Rows with no group are left out. Rows in time order get no p-value. After `adjust`, the test is
    partial: it is of the unadjusted rows, with the removed columns in the model.

    Args:
        analysis: Neither its components nor their rotation matter.
        column: Each row's group. None means the label, or else the first column of groups.
        permutations: Many pairs get more, so that their adjusted p-values can be small.
        seed: Of the permutations, and of the sample that they use of a large table.
        progress: Called with the share that is done.
        equal_spreads: True gives the classical F, as vegan does. False gives the F2 of Anderson
            et al. (2017), which a small, wide group does not mislead.
        unit: The column that names each row's subject. None takes the rows to be independent, and
            "auto" follows the Recipe, or else what is recognised.
        leave_out: Groups that take no part.
        keep_controls: Whether pooled quality controls take part.
        use_weights: False counts each row once, whatever its weight.

    Raises:
        DataError: `column` holds no groups, is a feature, or was made from the data.

    Example:
        >>> from pca_core import fit, load_demo
        >>> round(compare_groups(fit(load_demo("wine").frame), "class").r2, 2)
        0.44
    """
    compared = rows_to_test(analysis, column, leave_out, keep_controls)
    if not FEWEST_PERMUTATIONS <= permutations <= MOST_PERMUTATIONS or seed < 0:
        raise DataError(
            f"Give {FEWEST_PERMUTATIONS} to {MOST_PERMUTATIONS:,} permutations, and a seed of 0 or "
            "more."
        )
    column, places, codes = compared.column, compared.places, compared.codes
    weights = analysis.row_weights[places]
    weighting: Weighting = "equal" if not np.ptp(weights) else "used" if use_weights else "ignored"
    weights = weights / weights.mean() if use_weights else np.ones(len(places))
    dependence = dependence_of(analysis, unit).against(column)

    report = progress or (lambda done: None)
    report(0)
    if (partial := PartialModel.of(analysis, places, codes, weights)) and not min(partial.freedom):
        raise DataError(confounded(analysis, column))
    centres = prepared_centres(analysis, places, codes, weights)
    distances = prepared_distances(analysis, places, codes, centres)
    sums = GroupSums.of(centres, distances, codes, weights)
    sizes = sums.sizes
    distances *= np.sqrt(sizes / np.maximum(sizes - 1, 1))[codes]
    spreads = np.where(sizes > 1, np.bincount(codes, weights * distances) / sums.mass, np.nan)

    paired = np.flatnonzero(sizes > 1).tolist()
    paired = paired if len(paired) <= MOST_PAIRED_GROUPS else []
    enough = ceil(comb(len(paired), 2) * _PERMUTATIONS_FOR_A_PAIR / 1000) * 1000 - 1
    pair_permutations = max(permutations, enough) if len(paired) > 2 else permutations
    # The sample is sized for the usual number, so that asking for more never costs rows.
    shuffles = len(sizes) * PERMUTATIONS + max(len(paired) - 2, 0) * max(PERMUTATIONS, enough)
    shuffles *= _COST_OF_A_PARTIAL_TEST if partial else 1
    most, drawn, means = int(sizes.max()), np.arange(len(codes)), None
    if dependence.subjects is not None:
        means = SubjectMeans.of(analysis, places, codes, dependence.subjects, weights)
    elif not dependence.in_time:
        most = shuffling.most_of_a_group(sizes, analysis.n_features, shuffles)
        drawn = shuffling.sample_of_groups(codes, most, seed)
        prepared = analysis.standardise(analysis.fitted.at(places[drawn]).matrix())
        points = shuffling.compact(prepared.T)

    def tested(
        groups: list[int], count: int, seed: int, progress: Progress | None = None
    ) -> tuple[float, float, Permuted, Shuffled | None]:
        f, r2 = sums.only(groups).ratios(equal_spreads)
        if partial:
            f, r2 = partial.only(np.isin(codes, groups)).ratios(equal_spreads)
        if dependence.in_time:
            return f, r2, WITHHELD, None
        if means:
            own = means.only(np.isin(means.codes, groups))
            f, test, shuffled = own.test(equal_spreads, count, seed, shuffles)
            return f, r2, test, shuffled
        at = drawn[inside := np.isin(codes[drawn], groups)]
        if partial:
            return f, r2, partial.only(at).test(equal_spreads, count, seed, progress), None
        given = points[inside], codes[at], count, seed, progress
        test = permutation_test(*given, weights=weights[at], equal_spreads=equal_spreads)
        return f, r2, test, None

    share = 0.3 if len(paired) > 2 else 0.6
    overall = tested([*range(len(sizes))], permutations, seed, lambda d: report(0.2 + share * d))
    rows: list[list[object]] = []
    tests: list[Permuted] = []
    for pair in map(list, combinations(paired, 2)):
        # Each has its own seed, or one unlucky shuffle would count against every pair.
        own_seed = seed + 1 + len(tests)
        f, r2, test, _ = tested(pair, pair_permutations, own_seed) if len(sizes) > 2 else overall
        rows.append([*(compared.levels[i] for i in pair), f, r2])
        tests.append(test)
        report(0.2 + share + (0.7 - share) * len(rows) / comb(len(paired), 2))
    spread = None
    if tests_spread := not (dependence.column or partial) and weighting != "used":
        spread = _spread(distances, codes, sums.within, drawn, permutations, seed)
    report(1)

    f, r2, test, shuffled = overall
    common = sums.squared_mass.sum() / len(codes)
    chance = float(((sums.squared_mass / sums.mass).sum() - common) / (len(codes) - common))
    freedom = partial.freedom if partial else (len(sizes) - 1, len(codes) - len(sizes))
    return GroupComparison(
        column=column,
        f=f,
        r2=r2,
        test=test,
        groups=pd.DataFrame({"group": compared.levels, "rows": sizes, "spread": spreads}),
        pairs=_pair_table(rows, tests),
        spread=spread,
        permutations=permutations,
        pair_permutations=pair_permutations,
        seed=seed,
        permuted_rows=len(drawn),
        most_of_a_group=most,
        equal_spreads=equal_spreads,
        weighting=weighting,
        tests_spread=tests_spread,
        compared=compared,
        dependence=dependence,
        shuffled=shuffled,
        chance=partial.chance if partial else chance,
        degrees_of_freedom=shuffled.degrees_of_freedom if shuffled else freedom,
        removed=analysis.encoder.removed_columns,
    )


def _pair_table(rows: list[list[object]], tests: list[Permuted]) -> pd.DataFrame:
    p_values = np.array([test.p_value for test in tests])
    return pd.DataFrame(rows, columns=["first", "second", "f", "r2"]).assign(
        p_value=p_values,
        p_adjusted=holm(p_values).round(12),
        lowest_p_adjusted=holm(np.array([test.lowest_p for test in tests])).round(12),
    )


def _spread(
    distances: Floats, codes: Ints, within: Floats, drawn: Ints, permutations: int, seed: int
) -> Spread | None:
    sizes = np.bincount(codes)
    if (large := sizes >= FEWEST_FOR_SPREAD).sum() < 2:
        return None
    means = np.bincount(codes, distances) / sizes
    if not means[large].any():
        return None
    offsets = distances - means[codes]
    ones = np.ones(len(codes))
    sums = GroupSums.of(means[:, np.newaxis], offsets, codes, ones)
    f, _ = sums.only(np.flatnonzero(large).tolist()).ratios(equal_spreads=True)
    # A group's distances share their centre, so they vary less than independent ones would. Left
    # as they are, small groups of equal spread would be told apart too often.
    widened = means[codes] + offsets * np.sqrt((sizes - 1) / np.maximum(sizes - 2, 1))[codes]
    drawn = drawn[large[codes[drawn]]]
    given = widened[drawn, np.newaxis], codes[drawn], permutations, seed
    test = permutation_test(*given, weights=ones[drawn], equal_spreads=True)

    pooled = within.sum() / (sizes - 1).sum()
    variances = np.where(sizes > 1, within / np.maximum(sizes - 1, 1), pooled)
    expected = (1 - sizes / sizes.sum()) @ variances / (len(sizes) - 1) / pooled
    return Spread(f, test.p_value, test.lowest_p, float(expected))
