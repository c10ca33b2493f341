"""Columns that serve the analysis without being features."""

import streamlit as st

import pca_core as pc
from pca_core.base.columns import numeric_names
from pca_core.base.notes import named
from pca_core.preparing.roles import Kind
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.results.groups.dependence import AUTO
from pca_ui.panels import session
from pca_ui.panels.groups.design_controls import subject_choice
from pca_ui.panels.steps.controls import column_control, columns_control, descriptions_first
from pca_ui.panels.steps.kind import Group, StepKind, always, with_column_of
from pca_ui.state.study import Study


def _weights(study: Study) -> None:
    column_control(study, "Weight each row by", "weights", numeric_names(study.dataset.frame))
    st.caption("Only the ratios matter. A row with a weight of 0, or with none, is left out.")


def _subjects(study: Study) -> None:
    now = study.recipe.subject_column or (None if study.recipe.independent_rows else AUTO)
    subject_choice("subject_column", now, descriptions_first(study))


def _supplementary(study: Study) -> None:
    recipe = study.recipe
    now = supplementary_columns(study.frame, recipe)
    taken = {recipe.label, recipe.weights}
    columns_control(
        "Supplementary columns",
        "supplementary",
        (name for name in descriptions_first(study) if name not in taken),
        now,
        lambda study, names: study.with_roles(supplementary=names),
        label_visibility="collapsed",
    )
    st.caption(
        "They do not shape the components, but are drawn on them and tested against them, as the "
        "label is. By default, they are the categories and sample information that are not "
        "features."
    )


def _date(study: Study) -> None:
    kinds = study.kinds
    names = sorted(descriptions_first(study), key=lambda name: kinds[name] is not Kind.DATE)
    column_control(study, "Order the rows by", "date_column", names)
    day_first_control(study, "day_first")


def day_first_control(study: Study, key: str) -> None:
    """Only once the question has come up, since most dates answer it themselves."""
    if study.recipe.day_first is not None:
        st.segmented_control(
            "03/04/2020 is",
            (True, False),
            format_func=lambda day_first: "3 April" if day_first else "March 4",
            required=True,
            **session.bound(
                key, study.recipe.day_first, lambda s, first: s.with_choices(day_first=first)
            ),
        )


def _without_date(study: Study) -> Study:
    try:
        return study.with_roles(date_column=None, day_first=None)
    except pc.DataError:
        # A filter on dates still needs to know which comes first.
        return study.with_roles(date_column=None)


WEIGHTS = StepKind(
    title="Row weights",
    group=Group.ROLES,
    help="Let some rows count for more, such as by population.",
    fields=("weights",),
    controls=_weights,
)
SUBJECTS = StepKind(
    title="Subjects",
    group=Group.ROLES,
    help="The subject ID for repeated measures, used in the p-values.",
    fields=("subject_column",),
    settings=("independent_rows",),
    controls=_subjects,
    is_offered=lambda study: len(study.kinds) > len(study.recipe.features or ()) + 1,
)
SUPPLEMENTARY = StepKind(
    title="Supplementary columns",
    group=Group.ROLES,
    help="Draw and test columns without analysing them.",
    fields=("supplementary",),
    controls=_supplementary,
    in_words=lambda recipe: named(recipe.supplementary or (), 4) or "none",
    suits=always,
)
DATE = StepKind(
    title="Date",
    group=Group.ROLES,
    help="The column that puts the rows in time order.",
    fields=("date_column",),
    settings=("day_first",),
    controls=_date,
    without=_without_date,
    suits=with_column_of(Kind.DATE),
)
