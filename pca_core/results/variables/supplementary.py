"""Where the columns that took no part in the fit lie among the components."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.columns import ANNOTATIONS, as_categories, as_numbers, numeric_names
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.results.groups.group_codes import is_discrete
from pca_core.results.optional import only_with
from pca_core.results.resampling import on_random_sample
from pca_core.results.variables.column_tests import Scores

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


@on_random_sample
def describe_supplementary(analysis: Analysis, components: int | None = None) -> Supplementary:
    """The supplementary columns, and the label unless it is a feature, against the components.

    Args:
        analysis: The result.
        components: How many, from the first. None means all.
    """
    count = analysis.checked_count(components)
    scores, names = Scores.of(analysis, range(count)), analysis.components.names[:count]
    numbers, categories = numbers_and_categories(analysis)

    index = pd.Index(numbers, name="column", dtype="str")
    values, known = np.full((len(numbers), count), np.nan), []
    for place, name in enumerate(numbers):
        column = as_numbers(analysis.frame[name])[analysis.rows]
        known.append(np.isfinite(column).sum())
        if slopes := scores.against_number(column):
            values[place] = slopes.correlations[0]
    correlations = pd.DataFrame(values, index, names)
    counts = pd.Series(known, index, dtype=int, name=COUNT)

    keys, means, sizes = [], [np.empty((0, count))], []
    for name in categories:
        codes, levels = as_categories(analysis.frame[name])
        if groups := scores.against_groups(codes[analysis.rows]):
            keys += [(name, levels[code]) for code in groups.codes]
            means.append(groups.means)
            sizes += groups.counts.tolist()
    pairs = pd.MultiIndex.from_tuples(keys, names=["column", "category"])
    centres = pd.DataFrame(np.vstack(means), pairs, names)
    centres[COUNT] = np.array(sizes, dtype=int)
    return Supplementary(correlations, counts, centres)


@only_with(Need.ROWS)
def has_supplementary(analysis: Analysis) -> bool:
    """Whether any column is supplementary. A label alone is not, unless it was named as such."""
    recipe = analysis.recipe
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
