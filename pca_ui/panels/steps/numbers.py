"""Steps that change the numbers."""

from functools import partial
from typing import Any

import streamlit as st

import pca_core as pc
from pca_core.base.notes import named, quoted
from pca_core.preparing import choices
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe_parts import ColumnTransform, Smoothing
from pca_core.preparing.steps.transforms import CELL_TRANSFORMS
from pca_ui.panels import session
from pca_ui.panels.steps.controls import (
    OPTIONAL,
    apply_button,
    choice_controls,
    choice_kind,
    column_control,
    columns_control,
    descriptions_first,
    part_of,
)
from pca_ui.panels.steps.kind import Group, StepKind, always, for_tables_of
from pca_ui.state.differences import value_in_words
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_NEW_TRANSFORM = "column_transforms"
_ENDS = ("item_range low", "item_range high")


def _numeric_features(study: Study) -> list[str]:
    return Pipeline.of(study.recipe).split_features(study.frame)[0]


def _differences(study: Study) -> None:
    choice_controls(study, choices.DIFFERENCES)
    meaning = "Where the rows hold several series, such as one for each country."
    column_control(study, "Within each", "series_column", descriptions_first(study), help=meaning)
    if study.recipe.date_column is None:
        st.caption(
            "The rows are taken in the file's order. Add **Date** to order them by a column."
        )


def _differences_in_words(recipe: pc.Recipe) -> str:
    within = f", within each {quoted(recipe.series_column)}" if recipe.series_column else ""
    return value_in_words("differences", recipe.differences) + within


def _reversed(study: Study) -> None:
    recipe = study.recipe
    columns_control(
        "Items to reverse", "reversed_items", _numeric_features(study), recipe.reversed_items
    )
    ends = recipe.item_range or [float(x) if (x := session.draft(k)) else None for k in _ENDS]
    with st.container(horizontal=True, gap="xsmall"):
        for place, label in enumerate(("Lowest possible answer", "Highest possible answer")):
            state = session.bound_to_action(
                f"item_range_{place}", ends[place], partial(_end, place)
            )
            st.number_input(label, placeholder="As in the data", **OPTIONAL, **state)
    if list(ends).count(None) == 1:
        st.caption("Give both ends. Until then, both are taken from the data.")


def _end(place: int, tab: TabSession, value: float | None) -> None:
    """The Recipe takes both ends or neither, so one alone is a draft."""
    drafts = [float(x) if (x := session.read_draft(tab, key)) else None for key in _ENDS]
    ends = list(tab.study.recipe.item_range or drafts)
    ends[place] = value
    is_whole = None not in ends
    tab.apply(lambda study: study.with_choices(item_range=ends if is_whole else None))
    for key, end in zip(_ENDS, ends, strict=True):
        session.set_draft(tab, key, "" if is_whole or end is None else repr(end))


def _reversed_in_words(recipe: pc.Recipe) -> str:
    scale = f", on a scale of {value_in_words('item_range', x)}" if (x := recipe.item_range) else ""
    return named(recipe.reversed_items, 8) + scale


def _column_transforms(study: Study) -> None:
    """Each transform in force, and an empty line for one more."""
    numeric = _numeric_features(study)
    lines = [(one.transform, one.columns) for one in study.recipe.column_transforms]
    lines.append((session.draft(_NEW_TRANSFORM) or next(iter(CELL_TRANSFORMS)), ()))
    for place, (transform, columns) in enumerate(lines):
        key = f"column_transforms_{place}"
        looks: dict[str, Any] = {"label_visibility": "collapsed" if place else "visible"}
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.selectbox(
                "Take",
                CELL_TRANSFORMS,
                format_func=lambda name: CELL_TRANSFORMS[name].title,
                width=150,
                **looks,
                **session.bound_to_action(f"{key}_name", transform, partial(_set_transform, place)),
            )
            change = partial(_set_columns, place, transform)
            columns_control("Of these columns", f"{key}_columns", numeric, columns, change, **looks)


def _set_transform(place: int, tab: TabSession, name: str) -> None:
    if place < len(now := tab.study.recipe.column_transforms):
        tab.apply(lambda study: _set_columns(place, name, study, list(now[place].columns)))
    else:
        session.set_draft(tab, _NEW_TRANSFORM, name)


def _set_columns(place: int, transform: str, study: Study, columns: list[str]) -> Study:
    chosen = list(study.recipe.column_transforms)
    new = [ColumnTransform(columns=tuple(columns), transform=transform)] if columns else []
    chosen[place : place + 1] = new
    return study.with_choices(column_transforms=chosen)


def _smoothing(study: Study) -> None:
    part = part_of(study, "smoothing", Smoothing())
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.number_input("Window (points)", 3, step=2, **part("window"))
        st.number_input("Polynomial order", 0, **part("order"))
        st.number_input("Derivative", 0, **part("derivative"))
    st.caption("Savitzky-Golay, along each row. A derivative of 0 only smooths.")
    apply_button(study, "smoothing", Smoothing())


DIFFERENCES = StepKind(
    title=choices.DIFFERENCES.label,
    group=Group.NUMBERS,
    help="Differences or log returns, from one row to the next.",
    fields=("differences", "series_column"),
    controls=_differences,
    in_words=_differences_in_words,
    suits=for_tables_of("time_series"),
)
REVERSED = StepKind(
    title="Reverse items",
    group=Group.NUMBERS,
    help="Reverse-score negatively worded questions.",
    fields=("reversed_items",),
    settings=("item_range",),
    controls=_reversed,
    in_words=_reversed_in_words,
    suits=for_tables_of("questionnaire"),
)
COLUMN_TRANSFORMS = StepKind(
    title="Transform some columns",
    group=Group.NUMBERS,
    help="A logarithm or a root, of chosen columns only.",
    fields=("column_transforms",),
    controls=_column_transforms,
)
NORMALISATION = choice_kind(
    choices.NORMALISATION,
    Group.NUMBERS,
    "Correct for depth, dilution or scatter between samples.",
    suits=for_tables_of("spectra", "counts", "metabolites", "compositions"),
)
SMOOTHING = StepKind(
    title="Smooth or differentiate",
    group=Group.NUMBERS,
    help="Remove noise or a baseline from spectra.",
    fields=("smoothing",),
    controls=_smoothing,
    suits=for_tables_of("spectra"),
)
TRANSFORM = choice_kind(
    choices.TRANSFORM,
    Group.NUMBERS,
    "A logarithm, root or log-ratio of every numeric feature.",
    suits=always,
)
