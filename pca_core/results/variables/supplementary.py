"""Where the columns that took no part in the fit lie among the components."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import ANNOTATIONS, as_categories, as_numbers, numeric_names
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.results.groups.group_codes import is_discrete

COUNT = "count"


@dataclass(frozen=True, eq=False)
class Supplementary:
    """Each figure comes from the fitted rows that have a value, under their weights."""

    # Numeric columns by components: Pearson's, and NaN for a column that does not vary.
    correlations: pd.DataFrame
    # How many rows each numeric column's correlations rest on.
    counts: pd.Series
    # (column, category) by components: the mean scores. Then "count", the number of rows.
    centres: pd.DataFrame


def describe_supplementary(analysis: Analysis, components: int | None = None) -> Supplementary:
    """The supplementary columns, and the label unless it is a feature, against the components.

    Args:
        analysis: The result.
        components: How many, from the first. None means all.
    """
    analysis, count = analysis.typical, analysis.checked_count(components)
    scores, names = analysis.score_columns(range(count)), analysis.components.names[:count]
    weights = np.ones(len(scores)) if analysis.weights is None else analysis.weights
    numbers, categories = numbers_and_categories(analysis)

    found = [
        correlations_with(as_numbers(analysis.frame[name])[analysis.rows], scores, weights)
        for name in numbers
    ]
    index = pd.Index(numbers, name="column", dtype="str")
    correlations = pd.DataFrame(np.reshape([r for r, _ in found], (-1, count)), index, names)
    counts = pd.Series([n for _, n in found], index, dtype=int, name=COUNT)

    keys, means, sizes = [], [np.empty((0, count))], []
    for name in categories:
        codes, levels = as_categories(analysis.frame[name])
        # Shifted, so that the missing have a bin of their own, which is dropped.
        bins = codes[analysis.rows].astype(np.intp) + 1
        rows, totals, *sums = (
            np.bincount(bins, each, len(levels) + 1)[1:]
            for each in (None, weights, *(weights * scores.T))
        )
        used = np.flatnonzero(rows)
        keys += [(name, levels[code]) for code in used]
        means.append((np.array(sums)[:, used] / totals[used]).T)
        sizes += rows[used].tolist()
    pairs = pd.MultiIndex.from_tuples(keys, names=["column", "category"])
    centres = pd.DataFrame(np.vstack(means), pairs, names)
    centres[COUNT] = np.array(sizes, dtype=int)
    return Supplementary(correlations, counts, centres)


def has_supplementary(analysis: Analysis) -> bool:
    """Whether any column is supplementary. A label alone is not, unless it was named as such."""
    recipe = analysis.recipe
    if recipe.matrix:
        return False
    return _label(analysis) in (recipe.supplementary or ()) or bool(
        supplementary_columns(analysis.frame, recipe)
    )


def numbers_and_categories(analysis: Analysis) -> tuple[list[str], list[str]]:
    """The columns that get correlations, and those that get centres."""
    frame, recipe, label = analysis.frame, analysis.recipe, _label(analysis)
    names = [*([label] if label else []), *supplementary_columns(frame, recipe)]
    numeric = set(numeric_names(frame)) - set(recipe.categorical)
    # Only in a description of the rows do a few whole numbers stand for groups, such as batches.
    descriptions = {label, *frame.attrs.get(ANNOTATIONS, ())}
    numbers = dict.fromkeys(
        name
        for name in names
        if name in numeric and not (name in descriptions and is_discrete(analysis, name))
    )
    return list(numbers), [name for name in names if name not in numbers]


def _label(analysis: Analysis) -> str | None:
    recipe = analysis.recipe
    return None if recipe.label in (recipe.features or ()) else recipe.label


def correlations_with(values: Floats, scores: Floats, weights: Floats) -> tuple[Floats, int]:
    """Of `values` with each column of `scores`, and the number of rows that have a value."""
    if not (known := np.isfinite(values)).all():
        values, scores, weights = values[known], scores[known], weights[known]
    correlations = np.full(scores.shape[1], np.nan)
    if len(values) and np.ptp(values) > 0:
        x, y = (part - np.average(part, 0, weights) for part in (values, scores))
        # So that squares can neither overflow nor vanish.
        x /= np.abs(x).max()
        spread = np.sqrt(weights @ x**2) * np.sqrt(weights @ y**2)
        np.divide((weights * x) @ y, spread, out=correlations, where=np.ptp(scores, axis=0) > 0)
    return correlations.clip(-1, 1), len(values)
