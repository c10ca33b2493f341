"""Every rule, in the order in which its suggestions are offered."""

from collections.abc import Callable, Collection, Iterable, Iterator

from pca_core.base.stopping import checkpoint
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.recipe import Recipe
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting import (
    answer_scales,
    cells,
    censored_cells,
    doubtful_features,
    extra_rows,
    label_spellings,
    long_tables,
    missing_values,
    nested_ranks,
    practice,
    result_checks,
    shapes,
)
from pca_core.suggesting.suggestion import Suggestion, Weight

# Each sees a table, and the options that were given for it as opposed to guessed.
TableRule = Callable[[Table, ReadOptions], Iterable[Suggestion]]
# Which table the file holds.
SHAPE_RULES: tuple[TableRule, ...] = (
    shapes.several_tables,
    shapes.known_export,
    shapes.square_matrix,
    shapes.samples_in_columns,
    cells.merged_cells,
    long_tables.long_table,
    long_tables.mixed_units,
    shapes.annotation_rows,
    nested_ranks.nested_ranks,
    extra_rows.words_among_dates,
    extra_rows.rows_under_a_heading,
    shapes.summary_rows,
    shapes.numeric_header,
)
# What its cells mean.
CELL_RULES: tuple[TableRule, ...] = (
    answer_scales.answer_scales,
    cells.missing_codes,
    censored_cells.below_limit,
    censored_cells.above_limit,
    censored_cells.undetermined_cycles,
    censored_cells.not_detected,
    censored_cells.blank_counts,
    label_spellings.label_spellings,
)
TABLE_RULES = (
    *SHAPE_RULES,
    *CELL_RULES,
    doubtful_features.survey_weights,
    doubtful_features.totals,
    doubtful_features.few_valued_numbers,
)
# Each sees a result alone, and so catches formats that nobody listed.
RESULT_RULES: tuple[Callable[[Analysis], Iterable[Suggestion]], ...] = (
    result_checks.single_feature,
    result_checks.distances,
    result_checks.dominant_rows,
    result_checks.stray_values,
    result_checks.rounding_residue,
    result_checks.copies,
    practice.recognised_practice,
    missing_values.many_gaps,
)


def from_table(table: Table, given: ReadOptions) -> tuple[Suggestion, ...]:
    """All that the table rules find. It depends on no Recipe, so it can be remembered."""
    found: list[Suggestion] = []
    for rule in TABLE_RULES:
        checkpoint()
        found += rule(table, given)
    return tuple(found)


def still_open(
    found: Iterable[Suggestion], recipe: Recipe, dismissed: Collection[str]
) -> Iterator[Suggestion]:
    """Yield those `found` that `recipe` has not settled, and whose reasons were not `dismissed`.

    They end with the first correction that makes another table, since the rest concern this one.
    """
    for suggestion in found:
        if suggestion.reason in dismissed or _is_settled(suggestion, recipe):
            continue
        if recipe.matrix and not suggestion.reshapes and suggestion.weight is Weight.CORRECTION:
            continue
        yield suggestion
        if suggestion.reshapes and suggestion.weight is Weight.CORRECTION:
            return


def from_result(analysis: Analysis, dismissed: Collection[str] = ()) -> tuple[Suggestion, ...]:
    """The warnings and advice on `analysis`, apart from those whose reasons were `dismissed`."""
    # The rules look at the rows, and refit them.
    if analysis.lacks(Need.ROWS, Need.EVERY_ROW):
        return ()
    found = (suggestion for rule in RESULT_RULES for suggestion in rule(analysis))
    offered = [suggestion for suggestion in found if suggestion.reason not in dismissed]
    # A field's steps see to the gaps as well, so other advice waits until they are refused.
    if any(suggestion.steps for suggestion in offered):
        return tuple(s for s in offered if s.steps or s.weight is not Weight.ADVICE)
    return tuple(offered)


def _is_settled(suggestion: Suggestion, recipe: Recipe) -> bool:
    if scales := suggestion.recipe.get("ordered"):
        # An order that the user gave is as good as ours.
        ordered = {name for scale in recipe.ordered for name in scale.columns}
        return any(name in ordered for scale in scales for name in scale.columns)
    if merges := suggestion.recipe.get("recodes"):
        recoded = {(x, old) for rule in recipe.recodes for x in rule.columns for old in rule.values}
        return all((rule.columns[0], old) in recoded for rule in merges for old in rule.values)
    if suggestion.former_features and suggestion.weight is Weight.CORRECTION:
        in_force = recipe.features or suggestion.former_features
        return not set(suggestion.former_features) & (set(in_force) - recipe.outside_columns)
    if not suggestion.recipe:
        return False
    after = suggestion.recipe_after(recipe)
    return all(getattr(after, name) == getattr(recipe, name) for name in suggestion.recipe)
