"""Which columns that were not analysed go with which component."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from pca_core.base.arrays import Floats, Mask
from pca_core.base.columns import as_categories, as_numbers
from pca_core.base.limits import MAX_LEVELS
from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.grouping import is_discrete
from pca_core.preparing.roles import GROUPING, Kind, column_kinds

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
    """The label first, then other groupings, then numbers. A feature would agree by design."""
    recipe, features = analysis.recipe, set(analysis.recipe.features or ())
    names = [name for name in analysis.frame.columns.tolist() if name not in features]
    kinds = column_kinds(analysis.frame[names])
    usable = [name for name in names if kinds[name] not in _UNTESTED or name == recipe.label]
    return sorted(usable, key=lambda name: (name != recipe.label, kinds[name] not in GROUPING))


def find_associations(
    analysis: Analysis, components: Sequence[int], columns: Sequence[str]
) -> Associations:
    """The share of each component's variance that each column explains, with its F test."""
    scores = analysis.score_columns(components).T
    strength, p_values, measures = [], [], {}
    for name in columns:
        discrete = is_discrete(analysis, name)
        column = analysis.frame[name]
        explained, used, spare = (_by_groups if discrete else _by_line)(analysis, column, scores)
        if 0 < used < MAX_LEVELS and spare > 0:
            measures[name] = "eta²" if discrete else "r²"
            strength.append(explained.clip(0, 1))
            p_values.append(special.betainc(spare / 2, used / 2, 1 - strength[-1]))
    names = [analysis.components.name(component) for component in components]
    tables = (np.reshape(table, (-1, len(names))) for table in (strength, holm(np.array(p_values))))
    first, second = (pd.DataFrame(table, list(measures), names) for table in tables)
    return Associations(first, second, measures)


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, axis=None)
    adjusted = np.empty(p_values.size)
    adjusted[order] = np.maximum.accumulate(p_values.flat[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).reshape(p_values.shape)


def _by_groups(analysis: Analysis, column: pd.Series, scores: Floats) -> tuple[Floats, int, int]:
    """eta², and the degrees of freedom that are used and left."""
    codes = as_categories(column)[0][analysis.rows].astype(np.intp)
    centred, total = _centred(scores, codes >= 0)
    codes = codes[codes >= 0]
    sizes = np.bincount(codes)
    between = [(np.bincount(codes, axis) ** 2 / np.maximum(sizes, 1)).sum() for axis in centred]
    groups = int(np.count_nonzero(sizes))
    return np.array(between) / total, groups - 1, len(codes) - groups


def _by_line(analysis: Analysis, column: pd.Series, scores: Floats) -> tuple[Floats, int, int]:
    """r², and the degrees of freedom that are used and left."""
    values = as_numbers(column)[analysis.rows]
    known = np.isfinite(values)
    centred, total = _centred(scores, known)
    (x,), (spread,) = _centred(values[np.newaxis], known)
    varies = len(x) > 0 and np.ptp(x) > 0
    return (centred @ x) ** 2 / total / spread, int(varies), len(x) - 2


def _centred(values: Floats, known: Mask) -> tuple[Floats, Floats]:
    """The known columns, centred, and each row's sum of squares (infinite where that is 0)."""
    values = values if known.all() else values[:, known]
    values = values - values.sum(axis=1, keepdims=True) / max(values.shape[1], 1)
    squares = np.einsum("ij,ij->i", values, values)
    return values, np.where(squares > 0, squares, np.inf)
