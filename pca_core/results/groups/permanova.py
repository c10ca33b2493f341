"""Do groups differ? PERMANOVA on every prepared feature, its pairs, and a check of the spread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from math import ceil, comb

import numpy as np
import pandas as pd
from scipy import sparse

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.steps.step import Batch
from pca_core.results.groups.group_codes import group_rows
from pca_core.results.groups.group_columns import column_in_force, why_not
from pca_core.results.groups.permutation_test import Permuted, permutation_test
from pca_core.results.resampling import SEED, Progress
from pca_core.results.variables.associations import holm

PERMUTATIONS = 999
FEWEST_PERMUTATIONS, MOST_PERMUTATIONS = 99, 99_999
MOST_PAIRED_GROUPS = 20
# Two rows are always equally far from their centre.
FEWEST_FOR_SPREAD = 3
PAIR_COLUMNS = ("first", "second", "f", "r2", "p_value", "p_adjusted", "lowest_p_adjusted")
# So that Holm's adjusted p can reach 0.02.
_PERMUTATIONS_FOR_A_PAIR = 50
_FEWEST_PERMUTED_ROWS = 1_000
_MOST_PERMUTED_CELLS = 4_000_000
# In multiplications, which take a few seconds. Shuffling one label is worth many.
_MOST_WORK = 40_000_000_000
_WORK_OF_A_LABEL = 200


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
        groups: Each `group`, its `rows`, and its `spread`: their mean distance to its centre.
        pairs: One row for each pair of the groups with two rows or more. Empty past 20 of those.
        spread: None unless two groups have three rows or more, and those vary.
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

    @property
    def p_value(self) -> float:
        return self.test.p_value

    @property
    def rows(self) -> int:
        """How many fitted rows have a group."""
        return int(self.groups["rows"].sum())

    @property
    def degrees_of_freedom(self) -> tuple[int, int]:
        """Between the groups, and within them."""
        return len(self.groups) - 1, self.rows - len(self.groups)


def compare_groups(
    analysis: Analysis,
    column: str | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = SEED,
    progress: Progress | None = None,
) -> GroupComparison:
    """Test whether groups of the fitted rows differ, by Euclidean distance in the prepared space.

    Every row counts once, whatever its weight. Rows with no group are left out.

    Args:
        analysis: Neither its components nor their rotation matter.
        column: Each row's group. None means the label, or else the first column of groups.
        permutations: Many pairs get more, so that their adjusted p-values can be small.
        seed: Of the permutations, and of the sample that they use of a large table.
        progress: Called with the share that is done.

    Raises:
        DataError: `column` holds no groups, is a feature, or was made from the data.

    Example:
        >>> from pca_core import fit, load_demo
        >>> round(compare_groups(fit(load_demo("wine").frame), "class").r2, 2)
        0.44
    """
    analysis.require(Need.ROWS)
    column = column_in_force(analysis, column, to_test=True)
    if reason := why_not(analysis, column, to_test=True):
        raise DataError(reason)
    if not FEWEST_PERMUTATIONS <= permutations <= MOST_PERMUTATIONS or seed < 0:
        raise DataError(
            f"Give {FEWEST_PERMUTATIONS} to {MOST_PERMUTATIONS:,} permutations, and a seed of 0 or "
            "more."
        )
    analysis = analysis.typical
    report = progress or (lambda done: None)
    grouping = group_rows(analysis, str(column))
    places = np.flatnonzero(grouping.codes < grouping.named)
    used, codes, sizes = np.unique(grouping.codes[places], return_inverse=True, return_counts=True)
    levels = [grouping.levels[code] for code in used]

    report(0)
    centres, distances = _centres_and_distances(analysis, places, codes, sizes)
    within = _sums_of_squares(codes, distances)
    distances *= np.sqrt(sizes / np.maximum(sizes - 1, 1))[codes]
    spreads = np.where(sizes > 1, np.bincount(codes, distances) / sizes, np.nan)

    paired = np.flatnonzero(sizes > 1).tolist()
    paired = paired if len(paired) <= MOST_PAIRED_GROUPS else []
    enough = ceil(comb(len(paired), 2) * _PERMUTATIONS_FOR_A_PAIR / 1000) * 1000 - 1
    pair_permutations = max(permutations, enough) if len(paired) > 2 else permutations
    # The sample is sized for the usual number, so that asking for more never costs rows.
    shuffles = len(sizes) * PERMUTATIONS + max(len(paired) - 2, 0) * max(PERMUTATIONS, enough)
    most = _most_of_a_group(sizes, analysis.n_features, shuffles)
    drawn = _sample(codes, sizes, most, seed)
    points, labels = _coordinates(analysis, places[drawn]), codes[drawn]

    share = 0.3 if len(paired) > 2 else 0.6
    test = permutation_test(points, labels, permutations, seed, lambda d: report(0.2 + share * d))
    rows: list[list[object]] = []
    tests: list[Permuted] = []
    for pair in map(list, combinations(paired, 2)):
        # Each has its own seed, or one unlucky shuffle would count against every pair.
        inside, own_seed = np.isin(labels, pair), seed + 1 + len(tests)
        tests.append(
            permutation_test(points[inside], labels[inside], pair_permutations, own_seed)
            if len(sizes) > 2
            else test
        )
        rows.append([*(levels[i] for i in pair), *_ratio(centres[pair], sizes[pair], within[pair])])
        report(0.2 + share + (0.7 - share) * len(rows) / comb(len(paired), 2))
    spread = _spread(distances, codes, within, drawn, permutations, seed)
    report(1)

    f, r2 = _ratio(centres, sizes, within)
    return GroupComparison(
        column=grouping.column,
        f=f,
        r2=r2,
        test=test,
        groups=pd.DataFrame({"group": levels, "rows": sizes, "spread": spreads}),
        pairs=_pair_table(rows, tests),
        spread=spread,
        permutations=permutations,
        pair_permutations=pair_permutations,
        seed=seed,
        permuted_rows=len(drawn),
        most_of_a_group=most,
    )


def _centres_and_distances(
    analysis: Analysis, places: Ints, codes: Ints, sizes: Ints
) -> tuple[Floats, Floats]:
    """Groups by features, and the distance of each row at `places` to its own. Two passes."""
    rows = analysis.fitted.at(places)

    def each(work: Callable[[Floats, Ints], Floats], batches: Iterator[Batch]) -> Iterator[Floats]:
        for batch in batches:
            own = codes[np.searchsorted(rows.positions, batch.positions)]
            yield work(analysis.standardise(batch.values).T, own)

    def sums(points: Floats, own: Ints) -> Floats:
        members = (np.ones(len(own)), (own, np.arange(len(own))))
        return np.asarray(sparse.csr_array(members, (len(sizes), len(own))) @ points)

    def distances(points: Floats, own: Ints) -> Floats:
        offsets = points - centres[own]
        lengths = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        # Equal rows miss their own mean by its rounding, which is no spread.
        return np.where(lengths > rounding[own], lengths, 0)

    def total(batches: Iterator[Batch]) -> Floats:
        return reduce(np.add, each(sums, batches))

    totals: Floats = rows.summarise(total, lambda first, second: first + second)
    centres = totals / sizes[:, np.newaxis]
    rounding = 1e-10 * np.linalg.norm(centres, axis=1)
    parts = rows.summarise(lambda batches: list(each(distances, batches)), list.__add__)
    return centres, np.concatenate(parts)


def _sums_of_squares(codes: Ints, values: Floats) -> Floats:
    return np.bincount(codes, values**2).astype(float)


def _ratio(centres: Floats, sizes: Ints, within: Floats) -> tuple[float, float]:
    """F and R², from each group's centre, size and sum of squares."""
    between = float(sizes @ ((centres - sizes @ centres / sizes.sum()) ** 2).sum(axis=1))
    left, rounding = float(within.sum()), 1e-20 * float(sizes @ (centres**2).sum(axis=1))
    if left <= rounding:
        return (np.inf, 1.0) if between > rounding else (np.nan, 0.0)
    f = between / (len(sizes) - 1) / (left / (int(sizes.sum()) - len(sizes)))
    return f, between / (between + left)


def _most_of_a_group(sizes: Ints, features: int, shuffles: int) -> int:
    """The cap on a group's rows that bounds the cost. Small groups stay whole."""
    affordable = _MOST_WORK // (shuffles * (features + _WORK_OF_A_LABEL))
    left = max(min(affordable, _MOST_PERMUTED_CELLS // features), _FEWEST_PERMUTED_ROWS)
    for done, size in enumerate(sorted(sizes.tolist())):
        if size > (share := left // (len(sizes) - done)):
            return share
        left -= size
    return int(sizes.max())


def _sample(codes: Ints, sizes: Ints, most: int, seed: int) -> Ints:
    """Draw a random sample of at most `most` rows of each group, and return ascending places."""
    rng, is_drawn = np.random.default_rng(seed), np.ones(len(codes), dtype=bool)
    for code in np.flatnonzero(sizes > most):
        is_drawn[rng.permutation(np.flatnonzero(codes == code))[most:]] = False
    return np.flatnonzero(is_drawn)


def _coordinates(analysis: Analysis, places: Ints) -> Floats:
    """Rows by at most as many coordinates, as far apart as the prepared rows are."""
    points = analysis.standardise(analysis.fitted.at(places).matrix())
    if len(points) > len(places):
        points = np.asarray(np.linalg.qr(points, mode="r"))
    return np.ascontiguousarray(points.T)


def _pair_table(rows: list[list[object]], tests: list[Permuted]) -> pd.DataFrame:
    p_values = np.array([test.p_value for test in tests])
    return pd.DataFrame(rows, columns=list(PAIR_COLUMNS[:4])).assign(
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
    f, _ = _ratio(means[large, np.newaxis], sizes[large], _sums_of_squares(codes, offsets)[large])
    # A group's distances share their centre, so they vary less than independent ones would. Left
    # as they are, small groups of equal spread would be told apart too often.
    widened = means[codes] + offsets * np.sqrt((sizes - 1) / np.maximum(sizes - 2, 1))[codes]
    drawn = drawn[large[codes[drawn]]]
    test = permutation_test(widened[drawn, np.newaxis], codes[drawn], permutations, seed)

    pooled = within.sum() / (sizes - 1).sum()
    variances = np.where(sizes > 1, within / np.maximum(sizes - 1, 1), pooled)
    expected = (1 - sizes / sizes.sum()) @ variances / (len(sizes) - 1) / pooled
    return Spread(f, test.p_value, test.lowest_p, float(expected))
