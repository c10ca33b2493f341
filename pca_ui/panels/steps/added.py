"""The clusters and named selections that were made columns."""

from functools import partial

import streamlit as st

from pca_core.base.notes import quoted
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_ui.panels import widgets
from pca_ui.panels.steps.kind import Group, StepKind
from pca_ui.panels.text import markdown
from pca_ui.state.added_columns import without_columns
from pca_ui.state.study import Study


def _columns(study: Study) -> None:
    columns = study.recipe.added_columns
    for number, column in enumerate(columns):
        remove = partial(without_columns, names=[column.name]) if len(columns) > 1 else None
        line = markdown(f"{quoted(column.name)} holds {column.origin}.")
        widgets.removable(line, f"remove_added_{number}", remove)
    st.caption(
        "Add them on Groups, under Clusters, or after a lasso on Projection. Later fits do not "
        "change them. They are made from the scores, so they are never features and never tested."
    )


COLUMNS = StepKind(
    title="Added columns",
    group=Group.ROLES,
    help="Clusters and named selections.",
    fields=("added_columns",),
    controls=_columns,
    is_offered=lambda study: False,
    without=lambda study: without_columns(study, made_from_the_data(study.recipe)),
)
