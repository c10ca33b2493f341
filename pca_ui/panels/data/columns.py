"""Which columns go in, and as what."""

import pandas as pd
import streamlit as st

from pca_core.base.columns import columns_matching, numeric_names
from pca_core.base.errors import DataError
from pca_core.base.notes import counted, named
from pca_core.preparing.roles import GROUPING
from pca_core.preparing.suggested_recipe import made_from_the_data, supplementary_columns
from pca_ui.panels import session, widgets
from pca_ui.panels.steps.controls import column_control
from pca_ui.state.roles import EXCLUSIVE_ROLES, ROLE_NAMES, columns_in
from pca_ui.state.study import Study

_MOST_LISTED_FEATURES = 100


def column_table(study: Study) -> None:
    """Each column's kind, role and missing cells."""
    frame = study.frame
    roles = study.remember("roles", lambda: _roles(study))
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


def _roles(study: Study) -> dict[str, str]:
    """A column may have several."""
    recipe = study.recipe
    held = {role: columns_in(getattr(recipe, field)) for field, role in ROLE_NAMES.items()}
    held["supplementary"] = supplementary_columns(study.frame, recipe)
    held["added"] = list(made_from_the_data(recipe))
    chosen = recipe.features or ()
    fitted = set(study.analysis.encoder.sources if study.has_result else chosen)
    held["feature"] = [name for name in chosen if name in fitted]
    held["feature, but left out"] = [name for name in chosen if name not in fitted]
    roles: dict[str, str] = {}
    for role, names in held.items():
        roles |= {name: f"{roles[name]}, {role}" if name in roles else role for name in names}
    return roles


def role_controls(study: Study) -> None:
    names, recipe = list(study.kinds), study.recipe
    features = recipe.features or ()
    busy = {getattr(recipe, role) for role in EXCLUSIVE_ROLES} - set(features)
    busy |= made_from_the_data(recipe)
    if len(names) <= _MOST_LISTED_FEATURES:
        state = session.bound(
            "features", [f for f in features if f in study.kinds], Study.with_features
        )
        st.multiselect("Features", [name for name in names if name not in busy], wrap=True, **state)
    else:
        st.markdown(_chosen_sentence(study))
    _pattern_controls(study)
    busy |= {recipe.label, *(recipe.supplementary or ())}
    groupings = [n for n, kind in study.kinds.items() if kind in GROUPING and n not in busy]
    if groupings:
        st.toggle(
            "Use categorical columns as features",
            help="Except the label and others with a role. When off, they only describe the rows.",
            **session.bound(
                "use_categories",
                set(groupings) <= set(features),
                lambda study, on: study.with_more_features(groupings, on),
            ),
        )
    with st.container(horizontal=True):
        meaning = "The class that colours the plots. It is not analysed."
        column_control(study, "Label", "label", names, help=meaning)
        meaning = "Shown on hover, and beside the scores."
        column_control(study, "Row names", "id_column", names, help=meaning)


def _chosen_sentence(study: Study) -> str:
    """Tell the chosen columns from the features, which filters and encoding make of them."""
    count = len(study.recipe.features or ())
    verb = "is" if count == 1 else "are"
    said = f"**{count:,}** of {counted(len(study.kinds), 'column')} {verb} selected."
    if study.has_result and (features := study.analysis.n_features) != count:
        return f"{said} After the steps, that gives {counted(features, 'feature')}."
    return said


def _pattern_controls(study: Study) -> None:
    """Enter only shows what matches, since it cannot know which of the buttons is meant."""
    key = f"pattern_{session.study_id()}"

    def apply(how: str) -> None:
        pattern = st.session_state[key]

        def next_study(study: Study) -> Study:
            matches = columns_matching(list(study.kinds), pattern)
            if how == "Keep only":
                return study.with_features(matches)
            return study.with_more_features(matches, how == "Add")

        session.change(next_study)()

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        typed = st.text_input(
            "By range or pattern",
            key=key,
            placeholder="A1:O5, gene_*",
            help="`first:last` for a range, `*` for any text. Separate several with commas.",
        )
        for how in ("Keep only", "Add", "Leave out"):
            st.button(how, on_click=apply, args=(how,))
    with st.container():
        if typed.strip():
            try:
                matches = columns_matching(list(study.kinds), typed)
                widgets.caption(
                    f"It matches {counted(len(matches), 'column')}: {named(matches, 4)}."
                )
            except DataError as error:
                widgets.caption(str(error))
