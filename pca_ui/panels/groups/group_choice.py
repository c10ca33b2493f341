"""The choice of a column of groups, which the test and the box plots share."""

import streamlit as st

from pca_core.results.groups.group_columns import grouping_columns
from pca_ui.panels import findings
from pca_ui.state.study import Study


def offered(study: Study, *, to_test: bool) -> list[str]:
    """The columns to choose from, the default first."""
    return study.remember(
        ("grouping columns", to_test),
        lambda: list(grouping_columns(study.analysis, to_test=to_test)),
    )


def column_control(study: Study, name: str, *, to_test: bool) -> bool:
    """Draw it if there is a column, and tell whether there is."""
    columns, chosen = offered(study, to_test=to_test), findings.request(study, name).column
    if chosen is not None and chosen not in columns:
        columns = [*columns, chosen]
    if columns:
        state = findings.option(study, name, "column", chosen or columns[0])
        st.selectbox("Groups", columns, width=280, **state)
    return bool(columns)
