"""Which supplementary columns go with which component."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_categories, as_numbers
from pca_core.base.limits import MAX_LEVELS
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.roles import GROUPING, Kind, column_kinds
from pca_core.preparing.suggested_recipe import made_from_the_data, supplementary_columns
from pca_core.results.groups.group_codes import is_discrete
from pca_core.results.variables.column_tests import Groups, Scores, Slopes

MOST_COLUMNS = 40
_UNTESTED = (Kind.ID, Kind.TEXT, Kind.DATE, Kind.CONSTANT, Kind.EMPTY)


@dataclass(frozen=True, eq=False)
class Associations:
    """Columns by components. `p_values` are Holm-adjusted over the whole table."""

    strength: pd.DataFrame
    p_values: pd.DataFrame
    # "eta²" or "r²", for each column.
    measures: dict[str, str]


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
    """Find the share of each component's variance that each column explains, and test it.

    Under row weights both are weighted, and the test has a Rao-Scott correction. A column that was
    made from the data is left out.
    """
    analysis = analysis.typical
    scores, made = Scores.of(analysis, components), made_from_the_data(analysis.recipe)
    strength, p_values, measures = [], [], {}
    for name in (name for name in columns if name not in made):
        if found := _testable(analysis, scores, name):
            measures[name] = "eta²" if isinstance(found, Groups) else "r²"
            # Scores that do not vary in the column's rows leave nothing to explain.
            strength.append(np.nan_to_num(found.shares[0]))
            p_values.append(np.nan_to_num(found.p_values[0], nan=1))
    names = [analysis.components.name(component) for component in components]
    tables = (np.reshape(table, (-1, len(names))) for table in (strength, holm(np.array(p_values))))
    first, second = (pd.DataFrame(table, list(measures), names) for table in tables)
    return Associations(first, second, measures)


def _testable(analysis: Analysis, scores: Scores, name: str) -> Groups | Slopes | None:
    """Set a column against the `scores`, unless its values are too few or its groups too many."""
    column = analysis.frame[name]
    if is_discrete(analysis, name):
        groups = scores.against_groups(as_categories(column)[0][analysis.rows])
        fits = groups and 1 < len(groups.codes) <= min(MAX_LEVELS, len(groups.scores) - 1)
        return groups if fits else None
    slopes = scores.against_number(as_numbers(column)[analysis.rows])
    return slopes if slopes and len(slopes.scores) > 2 else None


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, axis=None)
    adjusted = np.empty(p_values.size)
    adjusted[order] = np.maximum.accumulate(p_values.flat[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).reshape(p_values.shape)
