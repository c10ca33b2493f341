"""Each component against the features, the label and the supplementary columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pca_core.base.arrays import Ints
from pca_core.base.columns import as_categories, as_numbers
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.weights import effective_count
from pca_core.fitting.analysis import Analysis
from pca_core.results.resampling import Progress
from pca_core.results.variables.associations import outside_columns
from pca_core.results.variables.column_tests import Groups, Scores, Slopes
from pca_core.results.variables.supplementary import numbers_and_categories

FEATURE, SUPPLEMENTARY = "feature", "supplementary"
_TEST = {"p_value": float, "rows": int, "effective_rows": float}
# Lines of a table, by its headings. A value is one for each line, or lines by components.
_Lines = Mapping[str, ArrayLike]


@dataclass(frozen=True, eq=False)
class ComponentDescriptions:
    """Three long tables, ordered by component and then from the highest figure to the lowest."""

    correlations: pd.DataFrame
    columns: pd.DataFrame
    categories: pd.DataFrame
    # The columns that have one value, or too many categories.
    left_out: tuple[str, ...]


def describe_components(
    analysis: Analysis, components: int | None = None, progress: Progress | None = None
) -> ComponentDescriptions:
    """Set the features, the label and the supplementary columns against each component.

    Args:
        analysis: The result. Its fitted rows count, under their weights.
        components: How many, from the first. None means all.
        progress: Called with the share that is done.
    """
    analysis, count = analysis.typical, analysis.checked_count(components)
    scores, outside = Scores.of(analysis, range(count)), set(outside_columns(analysis))
    numeric, categorical = (
        [name for name in names if name in outside] for names in numbers_and_categories(analysis)
    )
    numbers, columns, categories, left_out = [], [], [], []
    if p := analysis.n_numbers:
        batches = (analysis.standardise(batch.values)[:p] for batch in analysis.fitted.batches())
        numbers.append(_numbers(analysis.features[:p], FEATURE, scores.against_numbers(batches)))
    for done, name in enumerate(numeric, 1):
        if slopes := scores.against_number(as_numbers(analysis.frame[name])[analysis.rows]):
            numbers.append(_numbers([name], SUPPLEMENTARY, slopes))
        else:
            left_out.append(name)
        if progress:
            progress(done / (len(numeric) + 1))
    for name, role, codes, levels in _categorical_columns(analysis, categorical):
        groups = scores.against_groups(codes[analysis.rows])
        if groups and 1 < len(groups.codes) <= MAX_LEVELS:
            columns.append(_column(name, role, groups))
            categories.append(_categories(name, role, groups, levels))
        else:
            left_out.append(name)
    if progress:
        progress(1)
    names = analysis.components.names[:count]
    return ComponentDescriptions(
        _table(numbers, names, {"correlation": float}),
        _table(columns, names, {"r2": float}),
        _table(categories, names, {"category": str, "estimate": float, "v_test": float}),
        tuple(left_out),
    )


def _categorical_columns(
    analysis: Analysis, supplementary: list[str]
) -> Iterator[tuple[str, str, Ints, Sequence[str]]]:
    for feature in analysis.categories:
        yield feature.column, FEATURE, feature.codes(analysis.frame[feature.column]), feature.levels
    for name in supplementary:
        yield name, SUPPLEMENTARY, *as_categories(analysis.frame[name])


def _numbers(names: Sequence[str], role: str, slopes: Slopes) -> _Lines:
    return {
        "column": np.array(names, dtype=object),
        "role": role,
        "correlation": slopes.correlations,
        "p_value": slopes.p_values,
        "rows": len(slopes.scores),
        "effective_rows": slopes.effective_rows,
    }


def _column(name: str, role: str, groups: Groups) -> _Lines:
    return {
        "column": name,
        "role": role,
        "r2": groups.shares,
        "p_value": groups.p_values,
        "rows": len(groups.scores),
        "effective_rows": effective_count(groups.scores.weights),
    }


def _categories(name: str, role: str, groups: Groups, levels: Sequence[str]) -> _Lines:
    each = groups.indicators
    return {
        "column": name,
        "role": role,
        "category": np.array(levels, dtype=object)[groups.codes],
        "estimate": groups.means - groups.means.mean(axis=0),
        # A mean's z score, in sampling without replacement, is its indicator's r times √(n - 1).
        "v_test": each.correlations * np.sqrt((each.effective_rows - 1).clip(0))[:, np.newaxis],
        "p_value": each.p_values,
        "rows": groups.counts,
        "effective_rows": each.effective_rows,
    }


def _table(parts: list[_Lines], components: list[str], figures: dict[str, type]) -> pd.DataFrame:
    """Lay out the `parts` for each component in turn, sorted by the last of the `figures`."""
    types = {"column": str, "role": str} | figures | _TEST
    cells = {}
    for heading, kind in types.items():
        blocks: list[ArrayLike] = [np.empty((len(components), 0), object if kind is str else kind)]
        for part in parts:
            shape = np.shape(part["p_value"])[::-1]
            blocks.append(np.broadcast_to(np.transpose(part[heading]), shape))
        cells[heading] = np.hstack(blocks)
    order = np.argsort(-cells[list(figures)[-1]], axis=1, kind="stable")
    table = {"component": np.repeat(np.array(components, dtype=object), order.shape[1])}
    table |= {name: np.take_along_axis(x, order, axis=1).ravel() for name, x in cells.items()}
    return pd.DataFrame(table).astype({"component": str} | types)
