"""Each component against every number, categorical column and category (Lê and others, 2008)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories, as_numbers
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.weights import effective_count
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.steps.step import Batch
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_core.results.resampling import Progress
from pca_core.results.variables.associations import outside_columns
from pca_core.results.variables.supplementary import correlations_with, numbers_and_categories

FEATURE, SUPPLEMENTARY = "feature", "supplementary"
_KEYS = ["component", "column", "role"]
_TEST = ["p_value", "rows", "effective_rows"]
HEADINGS = {
    "correlations": [*_KEYS, "correlation", *_TEST],
    "columns": [*_KEYS, "r2", *_TEST],
    "categories": [*_KEYS, "category", "estimate", "v_test", *_TEST],
}
# Scores whose variance is below this share of the component's differ only by rounding.
FLAT = 1e-20


@dataclass(frozen=True, eq=False)
class ComponentDescriptions:
    """Long tables, by component and then from the highest figure. No p-value is adjusted.

    `role` is "feature" or "supplementary". `effective_rows` is the sample size in the test.
    """

    # For each number: its correlation, with a t test.
    correlations: pd.DataFrame
    # For each categorical column: r2, with the F test of a one-way analysis of variance.
    columns: pd.DataFrame
    # For each category: its mean less the plain mean of its column's means, its v-test, and the
    # t test of it against the other rows.
    categories: pd.DataFrame
    # The columns that do not vary among the fitted rows, or have too many categories.
    left_out: tuple[str, ...]


def describe_components(
    analysis: Analysis, components: int | None = None, progress: Progress | None = None
) -> ComponentDescriptions:
    """The features, the label and the supplementary columns against each component.

    Args:
        analysis: The result. Its fitted rows count, under their weights.
        components: How many, from the first. None means all.
        progress: Called with the share that is done.
    """
    analysis, count = analysis.typical, analysis.checked_count(components)
    scores, names = analysis.score_columns(range(count)), analysis.components.names[:count]
    weights = np.ones(len(scores)) if analysis.weights is None else analysis.weights
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in HEADINGS}
    if analysis.n_numbers:
        parts["correlations"].append(_of_features(analysis, scores, weights))

    numbers, groupings = outside_described(analysis)
    fitted = {category.column: category for category in analysis.categories}
    left_out, wanted = [], [*numbers, *fitted, *groupings]
    for done, name in enumerate(wanted):
        if progress:
            progress((done + 1) / (len(wanted) + 1))
        column = analysis.frame[name]
        if done < len(numbers):
            found = _of_number(as_numbers(column)[analysis.rows], scores, weights)
        else:
            own = fitted.get(name)
            codes, levels = (own.codes(column), list(own.levels)) if own else as_categories(column)
            found = _of_groups(codes[analysis.rows], levels, scores, weights)
        for kind, table in found.items():
            role = FEATURE if name in fitted else SUPPLEMENTARY
            parts[kind].append(table.assign(column=name, role=role))
        if not found:
            left_out.append(name)
    return ComponentDescriptions(
        _in_order(parts, "correlations", "correlation", names),
        _in_order(parts, "columns", "r2", names),
        _in_order(parts, "categories", "v_test", names),
        tuple(left_out),
    )


def outside_described(analysis: Analysis) -> tuple[list[str], list[str]]:
    """The numbers and the groupings that are not features. None was made from the result."""
    usable = set(outside_columns(analysis)) - set(made_from_the_data(analysis.recipe))
    numbers, groupings = numbers_and_categories(analysis)
    return [x for x in numbers if x in usable], [x for x in groupings if x in usable]


def _of_features(analysis: Analysis, scores: Floats, weights: Floats) -> pd.DataFrame:
    """From the rows, since the loadings of a pairwise or polychoric fit have no t test."""
    count, shares = analysis.n_numbers, weights / weights.sum()
    centred = scores - shares @ scores

    def sums(batches: Iterator[Batch]) -> Floats:
        total = np.zeros((count, 2 + scores.shape[1]))
        for batch in batches:
            places = np.searchsorted(analysis.rows, batch.positions)
            values, own = analysis.standardise(batch.values)[:count], shares[places]
            products = values @ (centred[places] * own[:, np.newaxis])
            total += np.column_stack([values @ own, values**2 @ own, products])
        return total

    summed: Floats = analysis.fitted.summarise(sums, lambda first, second: first + second)
    means, squares, products = np.split(summed, [1, 2], axis=1)
    r = (products / np.sqrt(squares - means**2) / np.sqrt(shares @ centred**2)).clip(-1, 1)
    size = effective_count(weights)
    return _long(
        {"column": analysis.features[:count]}, correlation=r, p_value=_p_values(r**2, 1, size)
    ).assign(role=FEATURE, rows=len(scores), effective_rows=size)


def _of_number(values: Floats, scores: Floats, weights: Floats) -> dict[str, pd.DataFrame]:
    known = np.isfinite(values)
    if not known.any() or not np.ptp(values[known]):
        return {}
    r, rows = correlations_with(values, scores, weights)
    r[np.isnan(_centred(scores, weights, known)[1])] = np.nan
    values, weights = values[known], weights[known]
    centred = values - np.average(values, weights=weights)
    leverage = weights * (centred / np.abs(centred).max()) ** 2
    # Kish's size is too large where the heavy rows are those that carry the column.
    size = min(effective_count(weights), weights.sum() * leverage.sum() / (weights @ leverage))
    table = _long({}, correlation=r[np.newaxis], p_value=_p_values(r**2, 1, size)[np.newaxis])
    return {"correlations": table.assign(rows=rows, effective_rows=size)}


def _of_groups(
    codes: Ints, levels: list[str], scores: Floats, weights: Floats
) -> dict[str, pd.DataFrame]:
    known = codes >= 0
    codes = codes[known].astype(np.intp)
    used = np.flatnonzero(counts := np.bincount(codes))
    if not 1 < len(used) <= MAX_LEVELS:
        return {}
    centred, variances = _centred(scores, weights, known)
    weights = weights[known] / weights[known].sum()
    shares, squares, *sums = (
        np.bincount(codes, each)[used] for each in (weights, weights**2, *(weights * centred.T))
    )
    means, rest = (np.array(sums) / shares).T, (1 - shares).clip(1e-300)
    # Each category's indicator has a correlation with the scores, and a size as a number has.
    r = (means * np.sqrt((shares / rest)[:, np.newaxis] / variances)).clip(-1, 1)
    sizes = shares * rest / (rest**2 * squares + shares**2 * (squares.sum() - squares))
    kish, freedom = effective_count(weights), len(used) - 1
    # Rao and Scott's mean design effect.
    size = min(kish, freedom / (rest / sizes).sum())
    sizes = sizes.clip(1, kish)[:, np.newaxis]
    r2 = (shares @ means**2 / variances).clip(max=1)[np.newaxis]
    columns = _long({}, r2=r2, p_value=_p_values(r2, freedom, size))
    categories = _long(
        {
            "category": [levels[i] for i in used],
            "rows": counts[used],
            "effective_rows": sizes[:, 0],
        },
        estimate=means - means.mean(axis=0),
        v_test=r * np.sqrt(sizes - 1),
        p_value=_p_values(r**2, 1, sizes),
    )
    return {
        "columns": columns.assign(rows=len(codes), effective_rows=size),
        "categories": categories,
    }


def _centred(scores: Floats, weights: Floats, known: Mask) -> tuple[Floats, Floats]:
    """The `known` rows' scores, centred, and their variances: NaN where they do not vary."""
    whole = np.einsum("ij,ij->j", scores, scores) / len(scores)
    if not known.all():
        scores, weights = scores[known], weights[known]
    centred = scores - weights @ scores / weights.sum()
    variances = weights @ centred**2 / weights.sum()
    return centred, np.where(variances > FLAT * whole, variances, np.nan)


def _p_values(explained: Floats, used: int, size: Floats | float) -> Floats:
    """Of the F test of a share of variance, which is the t test where one degree is `used`."""
    spare = np.asarray(size - used - 1)
    return np.asarray(
        special.betainc(np.where(spare > 1e-9, spare, np.nan) / 2, used / 2, 1 - explained)
    )


def _long(about: dict[str, object], **figures: Floats) -> pd.DataFrame:
    """`figures` are items by components, and `about` has a value for each item."""
    items, count = next(iter(figures.values())).shape
    table = pd.DataFrame(about, range(items)).take(np.tile(np.arange(items), count))
    flat = {name: values.T.ravel() for name, values in figures.items()}
    return table.assign(component=np.repeat(np.arange(count), items), **flat)


def _in_order(
    parts: dict[str, list[pd.DataFrame]], kind: str, by: str, names: list[str]
) -> pd.DataFrame:
    if not parts[kind]:
        return pd.DataFrame(columns=HEADINGS[kind])
    table = pd.concat(parts[kind])
    table = table.sort_values(["component", by], ascending=[True, False], ignore_index=True)
    return table.assign(component=pd.Index(names)[table["component"]])[HEADINGS[kind]]
