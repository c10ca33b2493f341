"""Which supplementary columns go with which component."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_categories, as_numbers
from pca_core.base.dates import looks_like_dates
from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_LEVELS
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.roles import GROUPING, Kind, column_kinds
from pca_core.preparing.suggested_recipe import made_from_the_data, supplementary_columns
from pca_core.results.groups.dependence import Dependence, dependence_of
from pca_core.results.groups.group_codes import is_discrete
from pca_core.results.resampling import on_random_sample
from pca_core.results.trends.timeline import column_times
from pca_core.results.variables.column_tests import Scores
from pca_core.results.variables.dependent_rows import column_p_values

MOST_COLUMNS = 40
# Up to here dates are groups, as a few visits are.
MOST_DATE_GROUPS = 6
_UNTESTED = (Kind.ID, Kind.TEXT, Kind.DATE, Kind.CONSTANT, Kind.EMPTY)


@dataclass(frozen=True, eq=False)
class Associations:
    """Columns by components. `p_values` are Holm-adjusted over the whole table."""

    strength: pd.DataFrame
    p_values: pd.DataFrame
    # "eta²" or "r²", for each column.
    measures: dict[str, str]
    dependence: Dependence
    # What decides whether a link is worth a sentence. It is `p_values`, but rows in time order
    # have none: there it only screens out what even independent rows would give by chance.
    screen: pd.DataFrame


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


@on_random_sample
def find_associations(
    analysis: Analysis,
    components: Sequence[int],
    columns: Sequence[str],
    as_scale: bool | None = None,
) -> Associations:
    """Find the share of each component's variance that each column explains, and test it.

    Under row weights both are weighted, and the test has a Rao-Scott correction. A column that was
    made from the data is left out. `as_scale` is as in `scale_of`.
    """
    scores, made = Scores.of(analysis, components), made_from_the_data(analysis.recipe)
    dependence = dependence_of(analysis)
    strength, p_values, measures = [], [], {}
    for name in (name for name in columns if name not in made):
        rows = Dependence() if dependence.in_time else dependence.against(name)
        if found := _tested(analysis, scores, name, as_scale, rows):
            measures[name], shares, tests = found
            # Scores that do not vary in the column's rows leave nothing to explain.
            strength.append(np.nan_to_num(shares[0]))
            p_values.append(tests)
    names = [analysis.components.name(component) for component in components]
    plain = np.reshape(p_values, (-1, len(names)))
    tables = np.reshape(strength, plain.shape), holm(np.nan_to_num(plain, nan=1))
    first, second = (pd.DataFrame(table, list(measures), names) for table in tables)
    shown = second.mask(np.isnan(plain) | dependence.in_time)
    if adjust := analysis.recipe.adjust:
        shown.loc[shown.index.isin(adjust.columns)] = np.nan
    return Associations(first, shown, measures, dependence, second)


def scale_of(analysis: Analysis, name: str, wanted: bool | None = None) -> Floats | None:
    """Return the fitted rows' numbers or times, or None for a column of groups.

    Where it can be either, `wanted` says whether it is a scale. None leaves that to its values.
    """
    column = analysis.frame[name]
    if column.dtype.kind in "iuf":
        is_scale = not is_discrete(analysis, name) if wanted is None else wanted
        return as_numbers(column)[analysis.rows] if is_scale else None
    if not looks_like_dates(column):
        return None
    try:
        times = column_times(analysis, name)
    except DataError:
        return None
    is_scale = pd.Series(times).nunique() > MOST_DATE_GROUPS if wanted is None else wanted
    return times[analysis.rows] if is_scale else None


def _tested(
    analysis: Analysis, scores: Scores, name: str, as_scale: bool | None, rows: Dependence
) -> tuple[str, Floats, Floats] | None:
    """Give a column's measure, shares and p-values, unless its values are too few or too many."""
    if (values := scale_of(analysis, name, as_scale)) is not None:
        if not (slopes := scores.against_number(values)) or len(slopes.scores) < 3:
            return None
        tests = column_p_values(analysis, scores, name, values, rows, slopes.p_values[0])
        return "r²", slopes.shares, tests
    groups = scores.against_groups(codes := as_categories(analysis.frame[name])[0][analysis.rows])
    if not groups or not 1 < len(groups.codes) <= min(MAX_LEVELS, len(groups.scores) - 1):
        return None
    tests = column_p_values(analysis, scores, name, codes, rows, groups.p_values[0])
    return "eta²", groups.shares, tests


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, axis=None)
    adjusted = np.empty(p_values.size)
    adjusted[order] = np.maximum.accumulate(p_values.flat[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).reshape(p_values.shape)
