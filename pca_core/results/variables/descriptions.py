"""Each component against the features, the label and the supplementary columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories, as_numbers, numeric_names
from pca_core.base.deferred import special
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.weights import effective_count
from pca_core.fitting.analysis import Analysis
from pca_core.results.groups.dependence import Dependence, dependence_of
from pca_core.results.resampling import Progress, on_random_sample
from pca_core.results.variables.associations import outside_columns, scale_of
from pca_core.results.variables.column_tests import Groups, Scores, Slopes
from pca_core.results.variables.dependent_rows import column_p_values
from pca_core.results.variables.supplementary import numbers_and_categories

FEATURE, SUPPLEMENTARY = "feature", "supplementary"
_TEST = {"p_value": float, "rows": int, "effective_rows": float}
# Lines of a table, by its headings. A value is one for each line, or lines by components.
_Lines = dict[str, ArrayLike]


@dataclass(frozen=True, eq=False)
class ComponentDescriptions:
    """Three long tables, ordered by component and then from the highest figure to the lowest."""

    correlations: pd.DataFrame
    columns: pd.DataFrame
    categories: pd.DataFrame
    # The columns that have one value, or too many categories.
    left_out: tuple[str, ...]
    dependence: Dependence


@on_random_sample
def describe_components(
    analysis: Analysis, components: int | None = None, progress: Progress | None = None
) -> ComponentDescriptions:
    """Set the features, the label and the supplementary columns against each component.

    Args:
        analysis: The result. Its fitted rows count, under their weights.
        components: How many, from the first. None means all.
        progress: Called with the share that is done.
    """
    count = analysis.checked_count(components)
    scores, outside = Scores.of(analysis, range(count)), set(outside_columns(analysis))
    numeric, categorical = (
        [name for name in names if name in outside] for names in numbers_and_categories(analysis)
    )
    values = {name: as_numbers(analysis.frame[name])[analysis.rows] for name in numeric}
    coded = set(numeric_names(analysis.frame))
    texts = (name for name in categorical if name not in coded)
    values |= {name: times for name in texts if (times := scale_of(analysis, name)) is not None}
    categorical = [name for name in categorical if name not in values]
    dependence = dependence_of(analysis)
    numbers, columns, categories, left_out = [], [], [], []
    if p := analysis.n_numbers:
        batches = (analysis.standardise(batch.values)[:p] for batch in analysis.fitted.batches())
        numbers.append(_numbers(analysis.features[:p], FEATURE, scores.against_numbers(batches)))
        if dependence.column or analysis.recipe.adjust:
            numbers[-1]["p_value"] = np.full((p, count), np.nan)
    for done, (name, column) in enumerate(values.items(), 1):
        if slopes := scores.against_number(column):
            numbers.append(_numbers([name], SUPPLEMENTARY, slopes))
            rows, usual = dependence.against(name), slopes.p_values[0]
            numbers[-1]["p_value"] = [column_p_values(analysis, scores, name, column, rows, usual)]
        else:
            left_out.append(name)
        if progress:
            progress(done / (len(values) + 1))
    for name, role, codes, levels in _categorical_columns(analysis, categorical):
        groups = scores.against_groups(codes[analysis.rows])
        if groups and 1 < len(groups.codes) <= MAX_LEVELS:
            columns.append(_column(name, role, groups))
            categories.append(_categories(name, role, groups, levels))
            if (rows := dependence.against(name)).column or analysis.recipe.adjust:
                tests = _careful_tests(analysis, scores, name, codes, groups, role, rows)
                columns[-1]["p_value"], categories[-1]["p_value"] = tests[:1], tests[1:]
                # The usual v-test takes the rows to be independent. This is the z of our p.
                categories[-1]["v_test"] = np.sign(groups.sums) * -special.ndtri(tests[1:] / 2)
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
        dependence,
    )


def _careful_tests(
    analysis: Analysis,
    scores: Scores,
    name: str,
    codes: Ints,
    groups: Groups,
    role: str,
    rows: Dependence,
) -> Floats:
    """Test the column, and then each category against the rest. A feature gets no p-value."""
    if role == FEATURE:
        return np.full((1 + len(groups.codes), len(scores.values)), np.nan)
    codes = codes[analysis.rows]
    each = (np.where(codes < 0, -1, codes == code) for code in groups.codes)
    tests = zip(chain([codes], each), [*groups.p_values, *groups.indicators.p_values], strict=True)
    return np.array([column_p_values(analysis, scores, name, x, rows, usual) for x, usual in tests])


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
    ends = [0, *accumulate(np.shape(part["p_value"])[0] for part in parts)]
    cells = {}
    for heading, kind in types.items():
        cells[heading] = np.empty((len(components), ends[-1]), object if kind is str else kind)
        for part, (start, end) in zip(parts, pairwise(ends), strict=True):
            cells[heading][:, start:end] = np.asarray(part[heading]).T
    order = np.argsort(-cells[list(figures)[-1]], axis=1, kind="stable")
    table = {"component": np.repeat(np.array(components, dtype=object), order.shape[1])}
    table |= {name: np.take_along_axis(x, order, axis=1).ravel() for name, x in cells.items()}
    return pd.DataFrame(table).astype({"component": str} | types)
