"""Sort a study's choices into those in force and the dormant ones, before and after a fit."""

from pca_core.fitting.analysis import Analysis
from pca_core.preparing.recipe import Recipe
from pca_core.results.comparison.component_names import remembered
from pca_ui.state.dataset import Dataset
from pca_ui.state.dormant.by_column import (
    features_noted,
    features_sorted,
    steps_resting,
    steps_waking,
)
from pca_ui.state.dormant.choices import Choices
from pca_ui.state.results import Results

_NAMES = ("component_names", "reversed_components")


def before_the_fit(choices: Choices, dataset: Dataset, before: Recipe, earlier: Dataset) -> Choices:
    """Put in force the `choices` that apply to `dataset`. `before` was in force on `earlier`."""
    is_new, was = dataset is not earlier, earlier.columns(before)
    columns, seen = dataset.columns(choices.recipe), None if is_new else was
    # A step that comes or goes may take a column with it.
    while seen is None or columns.names != seen.names:
        choices = steps_resting(choices, columns, rows_of=dataset.reading)
        choices = steps_waking(choices, columns, dataset.reading, is_new=is_new)
        columns, seen = dataset.columns(choices.recipe), columns
    return features_sorted(choices, before, was, columns, is_new=is_new)


def after_the_fit(
    choices: Choices, results: Results, dataset: Dataset, before: Recipe, earlier: Analysis | None
) -> tuple[Choices, Results]:
    """Fill in the roles, and give each name to the component that had it in `earlier`."""
    known, asked = choices.dormant.components, choices.recipe
    if earlier and results.analysis is not earlier:
        known = remembered(known, earlier)
    if results.analysis and any(getattr(asked, x) != getattr(before, x) for x in _NAMES):
        known = remembered(known, results.analysis)
    results = results.naming(known)
    recipe = results.analysis.recipe if results.analysis else dataset.suggested(asked)
    choices = Choices(recipe, choices.dormant.replace(components=known))
    return features_noted(choices, before, dataset.columns(recipe)), results
