"""From a Recipe's fields to its steps. The order of the steps is set here."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar, cast

from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.preparing.choices import (
    CORRELATION,
    DIFFERENCES,
    MISSING,
    NORMALISATION,
    TRANSFORM,
    Choice,
)
from pca_core.preparing.conditions import Condition
from pca_core.preparing.conventions import CONVENTIONS, Convention
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.added_columns import AddColumn
from pca_core.preparing.steps.adjustment import RemoveEffects
from pca_core.preparing.steps.averaging import AverageReplicates
from pca_core.preparing.steps.by_column import ReverseItems, TransformColumns
from pca_core.preparing.steps.correlations import Spearman
from pca_core.preparing.steps.derived_columns import DeriveYear, NumberMonths, TidyLabels
from pca_core.preparing.steps.empty_as_zero import EmptyAsZero
from pca_core.preparing.steps.feature_filters import (
    ColumnStep,
    CropAxis,
    DropImprecise,
    DropLowCounts,
    FilterFeatures,
)
from pca_core.preparing.steps.feature_selection import MostVariable
from pca_core.preparing.steps.imputation import FillByColumn
from pca_core.preparing.steps.ordinal_scores import ScoreLevels
from pca_core.preparing.steps.repair_steps import DeriveColumn, EditCells, RecodeValues
from pca_core.preparing.steps.row_filters import ExcludeRows, FilterRows, SetRowsAside, WeighRows
from pca_core.preparing.steps.smoothing import Smooth
from pca_core.preparing.steps.step import Fill, NumberStep, RowStep, Step, TableStep
from pca_core.preparing.steps.time_steps import DateRows, Differences

S = TypeVar("S", bound=Step)


def table_steps(recipe: Recipe) -> tuple[TableStep, ...]:
    if circular := [x.name for x in recipe.added_columns if x.name in (recipe.features or ())]:
        raise DataError(
            f"{named(circular)} was made from the scores, so it cannot be a feature. Colour or "
            "filter by it instead."
        )
    if recipe.matrix and (
        recipe.cell_edits or recipe.recodes or recipe.derived or recipe.average_by
    ):
        raise DataError(
            "A matrix cannot be corrected, recoded, derived from or averaged here. Change its file."
        )
    if recipe.adjust:
        _require_adjustable(recipe, recipe.adjust.columns)
    steps: list[TableStep] = [EditCells(recipe.cell_edits)] if recipe.cell_edits else []
    steps += map(RecodeValues, recipe.recodes)
    steps += [AddColumn(column) for column in recipe.added_columns]
    steps += [ScoreLevels(scale.columns, scale.levels, scale.unscored) for scale in recipe.ordered]
    if recipe.month_columns:
        steps.append(NumberMonths(recipe.month_columns))
    if recipe.start_year is not None:
        steps.append(DeriveYear(next(iter(recipe.month_columns), None), recipe.start_year))
    if recipe.tidy_labels:
        filters = (*recipe.row_filters, *recipe.supplementary_filters)
        dates = (recipe.date_column, *(rule.column for rule in filters if rule.is_range))
        added = (column.name for column in recipe.added_columns)
        steps.append(TidyLabels((recipe.id_column, *dates, *added)))
    if recipe.missing == "zero":
        inputs = (name for rule in recipe.derived for name in rule.columns)
        steps.append(
            EmptyAsZero(frozenset({*(recipe.features or ()), *inputs} - {*recipe.categorical}))
        )
    steps += map(DeriveColumn, recipe.derived)
    if recipe.date_column is not None:
        steps.append(DateRows(recipe.date_column, recipe.day_first))
    return tuple(steps)


def _require_adjustable(recipe: Recipe, columns: tuple[str, ...]) -> None:
    if recipe.matrix:
        raise DataError("A matrix has no rows, so no effect can be removed from it.")
    if recipe.correlation == "polychoric":
        raise DataError(
            "Polychoric correlations need the answers as they were given, so no effect can be "
            "removed first. Use Pearson's or Spearman's."
        )
    if both := [name for name in columns if name in (recipe.features or ())]:
        raise DataError(
            f"{named(both)} is a feature, so its effect can be neither removed nor kept. Take it "
            "out of the features."
        )


def row_steps(recipe: Recipe, earlier: tuple[TableStep, ...]) -> Iterator[RowStep]:
    if isinstance(step := _chosen(DIFFERENCES, recipe), Differences) and recipe.features:
        taken = ("features", "date_column", "series_column", "day_first", "zero_is_missing")
        yield replace(step, **{field: getattr(recipe, field) for field in taken})
    leaving: list[RowStep] = [
        FilterRows(Condition(rule, earlier, recipe.day_first)) for rule in recipe.row_filters
    ]
    if recipe.excluded_rows:
        leaving.append(ExcludeRows(sorted(set(recipe.excluded_rows))))
    yield from leaving
    if recipe.average_by:
        if recipe.differences != "none":
            raise DataError(
                "Differences cannot be taken of averaged rows. Remove one of the two steps."
            )
        weighing = [] if recipe.weights is None else [WeighRows(recipe.weights)]
        limit = recipe.relative_sd
        controls = Condition(limit.rows, earlier, recipe.day_first) if limit else None
        yield AverageReplicates(recipe, (*leaving, *weighing), controls)
    if recipe.supplementary_filters or recipe.supplementary_rows:
        conditions = (Condition(x, earlier, recipe.day_first) for x in recipe.supplementary_filters)
        yield SetRowsAside(
            tuple(conditions), sorted(set(recipe.supplementary_rows)), recipe.average_by
        )
    if recipe.weights is not None:
        yield WeighRows(recipe.weights)


def column_steps(recipe: Recipe, earlier: tuple[TableStep, ...]) -> Iterator[ColumnStep]:
    yield from map(FilterFeatures, recipe.feature_filters)
    if recipe.axis_range:
        yield CropAxis(recipe.axis_range)
    if recipe.low_counts:
        yield DropLowCounts(recipe.low_counts)
    if limit := recipe.relative_sd:
        rows = Condition(limit.rows, earlier, recipe.day_first)
        yield DropImprecise(
            rows, limit.percent, recipe.zero_is_missing and recipe.differences == "none"
        )


def number_steps(recipe: Recipe) -> tuple[NumberStep, ...]:
    by_row: list[Step] = [_chosen(NORMALISATION, recipe)]
    if recipe.column_transforms:
        by_row.insert(0, TransformColumns(recipe.column_transforms))
    if recipe.reversed_items:
        by_row.insert(0, ReverseItems(recipe.reversed_items, recipe.item_range))
    correlation = _chosen(CORRELATION, recipe)
    smoothing = [Smooth(recipe.smoothing)] if recipe.smoothing else []
    steps = [*by_row, *smoothing, _chosen(TRANSFORM, recipe), correlation]
    if recipe.adjust:
        steps.append(RemoveEffects(recipe.adjust, recipe.categorical))
    if isinstance(fill := _chosen(MISSING, recipe), Fill) and not recipe.matrix:
        # Smoothing would spread a gap over its whole window.
        place = 0 if fill.comes_first else len(by_row) if smoothing else len(steps)
        if isinstance(fill, FillByColumn):
            fill = replace(fill, is_weighted=recipe.weights is not None)
        steps.insert(place, fill.under(recipe.scaling))
    if recipe.most_variable is not None:
        # Ranks all vary alike, so features are chosen by their variance before they are ranked.
        place = steps.index(correlation) if isinstance(correlation, Spearman) else len(steps)
        steps.insert(place, MostVariable())
    return tuple(set_up(step, recipe) for step in steps if isinstance(step, NumberStep))


def convention(recipe: Recipe) -> Convention:
    chosen = CONVENTIONS[recipe.convention]
    return chosen.for_given_covariances() if recipe.matrix else chosen


def set_up(step: S, recipe: Recipe) -> S:
    """`step`, with its parameters from `recipe`."""
    step = cast(S, step.in_version_1()) if recipe.step_version == 1 else step
    return replace(step, **{p.field: getattr(recipe, p.field) for p in step.parameters})


def _chosen(choice: Choice, recipe: Recipe) -> Step:
    return choice.options[getattr(recipe, choice.field)]
