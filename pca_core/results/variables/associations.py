"""Which supplementary columns go with which component."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from pca_core.base.arrays import Floats, Mask
from pca_core.base.columns import as_categories, as_numbers
from pca_core.base.limits import MAX_LEVELS
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.roles import GROUPING, Kind, column_kinds
from pca_core.preparing.suggested_recipe import made_from_the_data, supplementary_columns
from pca_core.results.groups.group_codes import is_discrete
from pca_core.results.weighted_statistics import weights_at

MOST_COLUMNS = 40
_UNTESTED = (Kind.ID, Kind.TEXT, Kind.DATE, Kind.CONSTANT, Kind.EMPTY)


@dataclass(frozen=True, eq=False)
class Associations:
    """Columns by components. `p_values` are Holm-adjusted over the whole table."""

    strength: pd.DataFrame
    p_values: pd.DataFrame
    # "eta²" or "r²", for each column.
    measures: dict[str, str]


@dataclass(frozen=True)
class _Test:
    """The F test of a share of variance, with the degrees of freedom that are used and left."""

    used: float
    spare: float
    # What a degree of freedom of chance explains, over what one leaves: the design effect.
    inflation: Floats | float = 1.0

    @classmethod
    def matched(cls, explained: tuple[float, float], left: tuple[float, float]) -> "_Test":
        """Satterthwaite's, for two quadratic forms: each is its trace, and that of its square."""
        # Where one row has nearly all the weight, rounding may leave nothing of either.
        (first, first_square), (second, second_square) = np.maximum([explained, left], 1e-100)
        used, spare = max(first**2 / first_square, 1), max(second**2 / second_square, 1)
        return cls(used, spare, (first / used) / (second / spare))

    def p_values(self, shares: Floats) -> Floats:
        unexplained = (1 - shares) / (1 + (1 / self.inflation - 1) * shares)
        return np.asarray(special.betainc(self.spare / 2, self.used / 2, unexplained))


def outside_columns(analysis: Analysis) -> list[str]:
    """The label, then the supplementary groupings, then the supplementary numbers.

    A feature or an added column would agree by design, and a column that was only left out is
    not asked about.
    """
    recipe = analysis.recipe
    circular = {*(recipe.features or ()), *made_from_the_data(recipe)}
    offered = dict.fromkeys([recipe.label, *supplementary_columns(analysis.frame, recipe)])
    names = [name for name in offered if name is not None and name not in circular]
    kinds = column_kinds(analysis.frame[names])
    usable = [name for name in names if kinds[name] not in _UNTESTED or name == recipe.label]
    return sorted(usable, key=lambda name: (name != recipe.label, kinds[name] not in GROUPING))


def find_associations(
    analysis: Analysis, components: Sequence[int], columns: Sequence[str]
) -> Associations:
    """The share of each component's variance that each column explains, with its F test.

    Under row weights both are weighted, and the test has a Rao-Scott correction. A column that was
    made from the data is left out.
    """
    analysis = analysis.typical
    scores = analysis.score_columns(components).T
    strength, p_values, measures = [], [], {}
    made = made_from_the_data(analysis.recipe)
    for name in (name for name in columns if name not in made):
        discrete = is_discrete(analysis, name)
        column = analysis.frame[name]
        if found := (_by_groups if discrete else _by_line)(analysis, column, scores):
            explained, test = found
            measures[name] = "eta²" if discrete else "r²"
            strength.append(explained.clip(0, 1))
            p_values.append(test.p_values(strength[-1]))
    names = [analysis.components.name(component) for component in components]
    tables = (np.reshape(table, (-1, len(names))) for table in (strength, holm(np.array(p_values))))
    first, second = (pd.DataFrame(table, list(measures), names) for table in tables)
    return Associations(first, second, measures)


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, axis=None)
    adjusted = np.empty(p_values.size)
    adjusted[order] = np.maximum.accumulate(p_values.flat[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).reshape(p_values.shape)


def _by_groups(
    analysis: Analysis, column: pd.Series, scores: Floats
) -> tuple[Floats, _Test] | None:
    """eta² and its test. None where the groups are too few or too many."""
    codes = as_categories(column)[0][analysis.rows].astype(np.intp)
    known = codes >= 0
    codes, weights = codes[known], weights_at(analysis.weights, known)
    sizes = np.bincount(codes, weights)
    groups = int(np.count_nonzero(sizes))
    if not 1 < groups <= min(MAX_LEVELS, len(codes) - 1):
        return None
    centred, total = _centred(scores, known, weights)
    sizes = np.where(sizes > 0, sizes, 1)
    sums = (np.bincount(codes, axis if weights is None else axis * weights) for axis in centred)
    explained = np.array([(part**2 / sizes).sum() for part in sums]) / total
    if weights is None:
        return explained, _Test(groups - 1, len(codes) - groups)
    # The weight of a typical unit of weight: in each group, and among all the rows.
    squares, n = np.bincount(codes, weights**2), len(codes)
    own, common = squares / sizes, squares.sum() / n
    between = own.sum() - common, own @ own - 2 * own @ squares / n + common**2
    cubes = (np.bincount(codes, weights**3) / sizes).sum()
    within = n - own.sum(), squares.sum() - 2 * cubes + own @ own
    return explained, _for_uneven_spread(_Test.matched(between, within), centred, total, weights)


def _by_line(analysis: Analysis, column: pd.Series, scores: Floats) -> tuple[Floats, _Test] | None:
    """r² and its test. None where too few numbers are known, or they are all the same."""
    values = as_numbers(column)[analysis.rows]
    known = np.isfinite(values)
    if (n := int(known.sum())) < 3 or not np.ptp(values[known]):
        return None
    weights = weights_at(analysis.weights, known)
    centred, total = _centred(scores, known, weights)
    (x,), (spread,) = _centred(values[np.newaxis], known, weights)
    if weights is None:
        return (centred @ x) ** 2 / total / spread, _Test(1, n - 2)
    # Times the scores, these give the roots of the sums of squares of the mean and of the slope.
    forms = np.array([weights / np.sqrt(n), weights * x / np.sqrt(spread)])
    overlaps = forms @ forms.T
    left = weights @ weights - 2 * (forms**2 @ weights).sum() + (overlaps**2).sum()
    test = _Test.matched((overlaps[1, 1], overlaps[1, 1] ** 2), (n - np.trace(overlaps), left))
    return (centred @ forms[1]) ** 2 / total, _for_uneven_spread(test, centred, total, weights)


def _for_uneven_spread(test: _Test, centred: Floats, total: Floats, weights: Floats) -> _Test:
    """Where the heavy rows spread more than the others, chance explains more."""
    heavy = centred**2 @ weights**2 / (weights @ weights)
    return replace(test, inflation=test.inflation * np.maximum(heavy * len(weights) / total, 1))


def _centred(values: Floats, known: Mask, weights: Floats | None) -> tuple[Floats, Floats]:
    """The known columns, centred, and each row's sum of squares (infinite where that is 0)."""
    values = values if known.all() else values[:, known]
    values = values - np.average(values, axis=1, weights=weights, keepdims=True)
    squares = np.einsum("ij,ij->i", values, values if weights is None else values * weights)
    return values, np.where(squares > 0, squares, np.inf)
