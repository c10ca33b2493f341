"""The choice of a column of groups, which the test and the box plots share."""

import streamlit as st

from pca_core.results.groups.group_columns import grouping_columns, why_not
from pca_ui.panels import findings
from pca_ui.state.study import Study


def offered(study: Study, *, to_test: bool) -> list[str]:
    """The columns to choose from, the default first."""
    return study.remember(
        ("grouping columns", to_test),
        lambda: list(grouping_columns(study.analysis, to_test=to_test)),
    )


def column_control(study: Study, name: str, chosen: str | None, *, to_test: bool) -> Study:
    """Draw it, if there is a column. The Study returned has dropped a `chosen` one that is gone."""
    columns = offered(study, to_test=to_test)
    if chosen is not None and chosen not in columns:
        if why_not(study.analysis, chosen, to_test=to_test):
            study, chosen = findings.settled(study, name, column=None), None
        else:
            columns = [*columns, chosen]
    if columns:
        state = findings.option(study, name, "column", chosen or columns[0])
        st.selectbox("Groups", columns, width=280, **state)
    return study
