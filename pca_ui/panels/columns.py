"""Which columns go in, and as what."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from pca_core.base.columns import columns_matching, numeric_names
from pca_core.base.errors import DataError
from pca_core.base.notes import counted, named
from pca_core.preparing.roles import GROUPING
from pca_core.preparing.steps.deriving import YEAR, holds_month_names
from pca_ui.panels import session, widgets
from pca_ui.state.study import Study

_MOST_LISTED_FEATURES = 100
_DEFAULT_START_YEAR = 2008


def column_table(study: Study) -> None:
    """Each column's kind, role and missing cells."""
    frame, recipe = study.frame, study.recipe
    roles = {recipe.id_column: "row name", recipe.label: "label"}
    roles |= dict.fromkeys(recipe.features or (), "feature")
    missing = study.remember("missing cells", lambda: frame.isna().sum())
    numeric = set(numeric_names(frame))
    table = pd.DataFrame(
        {
            "column": frame.columns,
            "type": ["number" if name in numeric else "text" for name in frame.columns],
            "looks like": [str(kind) for kind in study.kinds.values()],
            "role": [roles.get(name, "left out") for name in frame.columns],
            "missing cells": missing.to_numpy(),
        }
    )
    st.dataframe(table, hide_index=True, alt="The columns, their types and their roles")


def role_controls(study: Study) -> None:
    names, recipe = list(study.kinds), study.recipe
    features = recipe.features or ()
    if len(names) <= _MOST_LISTED_FEATURES:
        state = session.bound(
            "features", [f for f in features if f in study.kinds], Study.with_features
        )
        st.multiselect("Features", names, wrap=True, **state)
    else:
        verb = "is a feature" if len(features) == 1 else "are features"
        st.markdown(f"**{len(features):,}** of {counted(len(names), 'column')} {verb}.")
    _pattern_controls(study)
    groupings = [n for n, kind in study.kinds.items() if kind in GROUPING and n != recipe.label]
    if groupings:
        st.toggle(
            "Use categorical columns as features",
            help="All but the label. Otherwise they only colour the plots.",
            **session.bound(
                "use_categories",
                set(groupings) <= set(features),
                lambda study, on: _add_features(study, groupings, on),
            ),
        )
    with st.container(horizontal=True):
        optional: dict[str, Any] = {"index": None, "placeholder": "None"}
        st.selectbox(
            "Label",
            names,
            help="The class that colours the plots. It is not analysed.",
            **optional,
            **session.bound("label", recipe.label, lambda s, name: s.with_role("label", name)),
        )
        st.selectbox(
            "Row names",
            names,
            help="Shown on hover, and beside the scores.",
            **optional,
            **session.bound(
                "id_column", recipe.id_column, lambda s, n: s.with_role("id_column", n)
            ),
        )


def _pattern_controls(study: Study) -> None:
    """Enter only shows what matches, since it cannot know which of the buttons is meant."""

    def apply(how: str) -> None:
        pattern = st.session_state["pattern"]

        def next_study(study: Study) -> Study:
            matches = columns_matching(list(study.kinds), pattern)
            if how == "Keep only":
                return study.with_features(matches)
            return _add_features(study, matches, how == "Add")

        session.change(next_study)()

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        typed = st.text_input(
            "By range or pattern",
            key="pattern",
            placeholder="A1:O5, gene_*",
            help="`first:last` for a range, `*` for any text. Separate several with commas.",
        )
        for how in ("Keep only", "Add", "Leave out"):
            st.button(how, on_click=apply, args=(how,))
    with st.container():
        if typed.strip():
            try:
                matches = columns_matching(list(study.kinds), typed)
                widgets.caption(f"That is {counted(len(matches), 'column')}: {named(matches, 4)}.")
            except DataError as error:
                widgets.caption(str(error))


def _add_features(study: Study, names: Iterable[str], add: bool, **changes: Any) -> Study:
    features = set(study.recipe.features or ())
    return study.with_features(features | set(names) if add else features - set(names), **changes)


def cleaning_controls(study: Study) -> None:
    recipe, frame = study.recipe, study.dataset.frame
    st.toggle(
        "Tidy category labels",
        help="Strips a trailing full stop, and turns other punctuation and spaces into `_`.",
        **session.recipe_field(study, "tidy_labels"),
    )
    months = study.dataset.memo.get("months", lambda: _month_columns(study))
    st.multiselect(
        "Month names to numbers",
        dict.fromkeys((*months, *recipe.month_columns)),
        placeholder="Choose a column" if months else "No column holds months",
        select_all=False,
        **session.bound("month_columns", list(recipe.month_columns), _set_months),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.toggle(
            "Derive a year from the month order",
            disabled=not recipe.month_columns or YEAR in frame,
            help="For rows in date order: the year goes up when the month goes down.",
            **session.bound("derive_year", recipe.start_year is not None, _set_year),
        )
        if recipe.start_year is not None:
            st.number_input("Start year", step=1, **session.recipe_field(study, "start_year"))
    st.multiselect(
        "Numbers that are really categories",
        dict.fromkeys((*numeric_names(study.frame), *recipe.categorical)),
        select_all=False,
        **session.recipe_field(study, "categorical"),
    )


def _month_columns(study: Study) -> list[str]:
    frame = study.dataset.frame
    numeric = set(numeric_names(frame))
    candidates = [name for name in frame.columns if name not in numeric or "month" in name.lower()]
    return [name for name in candidates if holds_month_names(frame[name])]


def _set_months(study: Study, names: list[str]) -> Study:
    if not names and study.recipe.start_year is not None:
        study = _set_year(study, False)
    return _add_features(
        study, set(names) - set(study.recipe.month_columns), True, month_columns=names
    )


def _set_year(study: Study, on: bool) -> Study:
    roles = {role: None for role in ("label", "id_column") if getattr(study.recipe, role) == YEAR}
    return _add_features(study, [YEAR], on, start_year=_DEFAULT_START_YEAR if on else None, **roles)
