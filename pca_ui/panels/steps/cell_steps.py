"""Steps that put a column's cells right before anything is measured."""

import streamlit as st

import pca_core as pc
from pca_core.base.columns import numeric_names
from pca_core.base.notes import named
from pca_core.preparing.roles import Kind
from pca_core.preparing.steps.derived_columns import YEAR, holds_month_names
from pca_ui.panels import session
from pca_ui.panels.preparation import category_order
from pca_ui.panels.steps.controls import columns_control
from pca_ui.panels.steps.kind import Group, StepKind, always, for_tables_of, with_column_of
from pca_ui.state.study import Study

_DEFAULT_START_YEAR = 2008


def _categorical(study: Study) -> None:
    names, now = numeric_names(study.frame), study.recipe.categorical
    columns_control("Numbers that are really categories", "categorical", names, now)


def _month_columns(study: Study) -> list[str]:
    def find() -> list[str]:
        frame = study.dataset.frame
        numeric = set(numeric_names(frame))
        names = [name for name in frame.columns if name not in numeric or "month" in name.lower()]
        return [name for name in names if holds_month_names(frame[name])]

    return study.dataset.memo.get("months", find)


def _months(study: Study) -> None:
    recipe = study.recipe
    label, names = "Month names to numbers", _month_columns(study)
    columns_control(label, "month_columns", names, recipe.month_columns, _set_months)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.toggle(
            "Derive a year from the month order",
            disabled=not recipe.month_columns or YEAR in study.dataset.frame,
            help="For rows in date order: the year goes up when the month goes down.",
            **session.bound("derive_year", recipe.start_year is not None, _set_year),
        )
        if recipe.start_year is not None:
            st.number_input("Start year", step=1, **session.recipe_field(study, "start_year"))


def _months_in_words(recipe: pc.Recipe) -> str:
    year = "" if recipe.start_year is None else f", with a year from {recipe.start_year}"
    return named(recipe.month_columns, 3) + year


def _set_months(study: Study, names: list[str]) -> Study:
    year = study.recipe.start_year if names else None
    new = set(names) - set(study.recipe.month_columns)
    return _with_step(study, new, month_columns=names, start_year=year)


def _set_year(study: Study, on: bool) -> Study:
    return _with_step(
        study, {YEAR} if on else set(), start_year=_DEFAULT_START_YEAR if on else None
    )


def _with_step(study: Study, new: set[str], **changes: object) -> Study:
    """Make the `new` numbers features. Features that are untouched are suggested again."""
    if study.asked.features is None:
        return study.with_recipe(study.asked.replace(**changes))
    return study.with_more_features(new, True, **changes)


CATEGORICAL = StepKind(
    title="Numbers as categories",
    group=Group.CLEANING,
    help="For codes such as 1, 2 and 3 that name groups.",
    fields=("categorical",),
    controls=_categorical,
)
ORDERED = StepKind(
    title="Put categories in order",
    group=Group.CLEANING,
    help="Score answers such as low, medium and high as 1, 2, 3.",
    fields=("ordered",),
    controls=category_order.order_controls,
    is_offered=category_order.has_something_to_order,
    without=lambda study: category_order.without(study, study.recipe.ordered),
    suits=with_column_of(Kind.CATEGORY),
)
MONTHS = StepKind(
    title="Months to numbers",
    group=Group.CLEANING,
    help="Number the months, and derive a year from their order.",
    fields=("month_columns", "start_year"),
    controls=_months,
    is_offered=lambda study: bool(_month_columns(study)),
    in_words=_months_in_words,
    without=lambda study: _set_months(study, []),
    suits=always,
)
TIDY = StepKind(
    title="Tidy category labels",
    group=Group.CLEANING,
    help="Strip a last full stop, and turn punctuation and spaces into _.",
    fields=("tidy_labels",),
    is_offered=lambda study: Kind.CATEGORY in study.kinds.values(),
)
ZEROS = StepKind(
    title="Zero means missing",
    group=Group.CLEANING,
    help="Treat a 0 among the features as not measured.",
    fields=("zero_is_missing",),
    suits=for_tables_of("metabolites"),
)
