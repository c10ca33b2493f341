"""Turn the columns' kinds into a Recipe, and say what that leaves out."""

from typing import Any

import pandas as pd

from pca_core.base.columns import (
    ANNOTATIONS,
    DECLARED_WEIGHTS,
    as_categories,
    numeric_names,
    with_text_names,
)
from pca_core.base.notes import Caution, Notes, counted, named, quoted
from pca_core.preparing.label_choice import likely_label
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.roles import CODES, GROUPING, SET_ASIDE, Kind, column_kinds, likely_id
from pca_core.preparing.steps.averaging import N_AVERAGED
from pca_core.reading.matrices import square_part
from pca_core.reading.numbers import look_like_numbers


def suggest_recipe(frame: pd.DataFrame, **choices: Any) -> Recipe:
    """A Recipe with every role filled in.

    Args:
        frame: The table, rows by columns.
        **choices: Recipe fields, which stay as they are given.
    """
    recipe = Recipe().for_fit(**choices)
    return with_roles(unaveraged(with_text_names(frame)[0], recipe), recipe)


def unaveraged(source: pd.DataFrame, recipe: Recipe) -> pd.DataFrame:
    """Derive the table in which roles are recognised. Means would hide its codes and ids."""
    return Pipeline.of(recipe.replace(average_by=())).derive(source)[0]


def made_from_the_data(recipe: Recipe) -> set[str]:
    """The added columns. They follow the scores by design, so no test may take them."""
    return {column.name for column in recipe.added_columns}


def with_roles(frame: pd.DataFrame, recipe: Recipe) -> Recipe:
    """Fill in the roles that `recipe` leaves open, from the derived `frame`."""
    if recipe.matrix and recipe.features is None and (square := square_part(frame)) is not None:
        return recipe.replace(features=tuple(square.columns))
    recipe = _with_declared_weights(frame, recipe)
    kinds = column_kinds(frame)
    for step in Pipeline.of(recipe).table_steps:
        kinds |= dict.fromkeys(step.makes_numbers, Kind.NUMBER)
    kinds |= {name: Kind.CODE for name in recipe.categorical if kinds.get(name) is Kind.NUMBER}
    kinds |= {name: Kind.CODE for name in recipe.average_by if kinds.get(name) is Kind.NUMBER}
    if len(recipe.average_by) == 1 and recipe.average_by[0] in kinds.keys() - {recipe.label}:
        # It names the means, as the replicates' own ids no longer can.
        kinds = {name: kind for name, kind in kinds.items() if kind is not Kind.ID}
        kinds[recipe.average_by[0]] = Kind.ID
    chosen = set(recipe.features or ())
    for name in (recipe.weights, recipe.date_column, *made_from_the_data(recipe)):
        kinds.pop(name or "", None)
    spare = {name: kind for name, kind in kinds.items() if name not in chosen}
    numbers = [name for name in recipe.features or kinds if kinds.get(name) is Kind.NUMBER]
    if len(numbers) < 2 and recipe.features is None:
        # With so little else, they are what there is to analyse.
        kinds |= {name: Kind.NUMBER for name, kind in kinds.items() if kind is Kind.COORDINATE}
    label = likely_label(frame, spare, numbers) if "label" in recipe.suggest else recipe.label
    dated = recipe.date_column
    naming = spare | {dated: Kind.DATE} if dated and dated in frame else spare
    id_column = likely_id(frame, naming) if "id_column" in recipe.suggest else recipe.id_column

    features = recipe.features
    if features is None:
        wanted: tuple[Kind, ...] = (Kind.NUMBER,)
        if list(kinds.values()).count(Kind.NUMBER) < 2:
            wanted += (Kind.CATEGORY, Kind.CODE)
        taken = {id_column, *recipe.outside_columns} - {label}
        usable = [name for name, kind in kinds.items() if kind in wanted and name not in taken]
        unlabelled = [name for name in usable if name != label]
        keep_label = len(unlabelled) < 2 and "label" in recipe.suggest
        features = tuple(usable if keep_label else unlabelled)
    codes = tuple(name for name, kind in spare.items() if kind in CODES)
    return recipe.replace(
        features=features,
        label=label,
        id_column=id_column,
        categorical=codes if "categorical" in recipe.suggest else recipe.categorical,
    )


def _with_declared_weights(frame: pd.DataFrame, recipe: Recipe) -> Recipe:
    """Take the file's own weights, unless their column was given another role."""
    name = frame.attrs.get(DECLARED_WEIGHTS)
    taken = {*(recipe.features or ()), *recipe.outside_columns, recipe.id_column}
    if "weights" not in recipe.suggest or name not in frame or name in taken:
        return recipe
    return recipe.replace(weights=name)


def supplementary_columns(frame: pd.DataFrame, recipe: Recipe) -> list[str]:
    """Those in force for the derived `frame`, apart from the label.

    Unless `recipe` names them, they are what describes the rows: sample information, numbers that
    are no measurements, and categories where those are not features. A measurement that was not
    chosen is a rejected feature.
    """
    features = set(recipe.features or ())
    taken = {*features, recipe.label, N_AVERAGED}
    if recipe.supplementary is not None:
        return [name for name in dict.fromkeys(recipe.supplementary) if name not in taken]
    numeric = set(numeric_names(frame)) - set(recipe.categorical)
    joined = set(frame.attrs.get(ANNOTATIONS, ()))
    taken |= {recipe.id_column, recipe.weights, recipe.date_column, *made_from_the_data(recipe)}
    kinds = column_kinds(frame, [name for name in frame.columns.tolist() if name not in taken])

    def describes(name: str) -> bool:
        is_chosen = name in joined
        is_category = name not in numeric and features <= numeric
        can_describe = kinds[name] in (*GROUPING, Kind.ANNOTATION, Kind.NUMBER)
        return kinds[name] in SET_ASIDE or ((is_chosen or is_category) and can_describe)

    return list(filter(describes, kinds))


def reasons_set_aside(frame: pd.DataFrame, recipe: Recipe) -> dict[str, str]:
    """Say why each column is neither a feature nor the label, in a few words."""
    used = {*(recipe.features or ()), recipe.label, N_AVERAGED, *made_from_the_data(recipe)}
    kinds = column_kinds(frame, [name for name in frame.columns.tolist() if name not in used])
    reasons = {name: str(kind) for name, kind in kinds.items()}
    for name in (name for name, kind in kinds.items() if kind is Kind.NUMBER):
        reasons[name] = "code" if name in recipe.categorical else "not chosen"
    roles = {recipe.weights: "weights", recipe.date_column: "date", recipe.series_column: "series"}
    roles[recipe.subject_column] = "subjects"
    return reasons | {name: role for name, role in roles.items() if name in reasons and name}


def unused_column_notes(frame: pd.DataFrame, recipe: Recipe) -> Notes:
    """One note for each reason why columns are not features."""
    outside = supplementary_columns(frame, recipe)
    used = {
        *(recipe.features or ()),
        *recipe.outside_columns,
        *outside,
        *recipe.average_by,
        N_AVERAGED,
        *made_from_the_data(recipe),
    }
    unused = frame[[name for name in frame.columns.tolist() if name not in used]]
    by_kind: dict[Kind, list[str]] = {}
    for name, kind in column_kinds(frame, unused.columns.tolist()).items():
        by_kind.setdefault(Kind.NUMBER if kind in GROUPING else kind, []).append(name)
    notes: list[str] = []
    for kind, names in by_kind.items():
        reason = "not chosen as features" if kind is Kind.NUMBER else kind
        notes.append(f"Left out {counted(len(names), 'column')} ({reason}): {named(names)}.")
    if (
        recipe.label not in (None, *(recipe.features or ()))
        and frame[recipe.label].dtype.kind in "iuf"
    ):
        notes.append(
            f"{quoted(recipe.label)} is the label: it colours the plots, and is not analysed."
        )
    if outside:
        notes.append(
            f"Not analysed, but set against the components as supplementary: {named(outside)}."
        )
    texts = unused.select_dtypes(exclude=["number", "datetime", "datetimetz", "bool"])
    disguised = [
        name
        for name in texts
        if name not in (*by_kind.get(Kind.DATE, ()), *by_kind.get(Kind.CONSTANT, ()))
        and name != recipe.id_column
        and look_like_numbers(as_categories(texts[name].head(200).astype(object))[1])
    ]
    if disguised:
        notes.append(
            Caution(f"{named(disguised)}: text that looks like numbers. It is not analysed.")
        )
    return tuple(notes)
