"""One component against the numbers, the categorical columns and their categories."""

from typing import Any

import streamlit as st

from pca_core.results.variables.description_request import TABLES, Described
from pca_core.results.variables.description_wording import (
    CAVEAT,
    descriptions_note,
    outside_sentence,
)
from pca_core.results.wording import p_value_text
from pca_ui.panels import findings, widgets
from pca_ui.panels.groups.design_controls import subject_control
from pca_ui.panels.variables import variable_panels
from pca_ui.state.study import Study

_MOST_LINES = 15
# Below this a p-value is shown as a bound, since the smallest would be rounded to zero.
_SMALLEST_P = 1e-16
_FIGURES = {
    "correlation": ("Correlation", "%.3f"),
    "r2": ("R²", "%.3f"),
    "estimate": ("Estimate", "%.3g"),
    "v_test": ("v-test", "%.2f"),
    "rows": ("Rows", "%d"),
    "effective_rows": ("Effective rows", "%.1f"),
}
_ESTIMATE = (
    "The estimate is a category's mean score, minus the unweighted mean of its column's categories."
)
_MEANINGS = {
    "correlations": "A column with a positive correlation rises with the component.",
    "columns": "R² is the share of the component's variance that lies between the categories.",
    "categories": f"{_ESTIMATE} The v-test is how many standard errors that score lies from "
    "the mean of all the rows. The p-value is that of a t test against the other rows.",
}


def panel(study: Study) -> None:
    listing, controls = st.columns([3, 1], gap="medium")
    with controls:
        component = variable_panels.component_control(study, study.kept)
    with listing:
        described: Described | None = findings.finding(study, "descriptions")
        if described is None:
            return
        sentence = outside_sentence(study.analysis, described.found, component)
        findings.lead(study, "descriptions", sentence)
        for kind in described.tables:
            _table(described, kind, component)
    with controls:
        subject_control(study)
        if not described.found.dependence.in_time:
            widgets.small_print("About these p-values", CAVEAT)
        widgets.caption(descriptions_note(study.analysis, described.found))
        for kind, (name, sheet) in zip(described.tables, described.sheets().items(), strict=True):
            widgets.download(f"All {TABLES[kind][0].lower()}", f"{name}.csv", sheet.csv)


def _table(described: Described, kind: str, component: int) -> None:
    title, total = TABLES[kind][0], len(described.tables[kind]) // described.kept
    shown = described.strongest(kind, component, _MOST_LINES).drop(columns="component")
    formats = {
        name: st.column_config.NumberColumn(heading, format=format)
        for name, (heading, format) in _FIGURES.items()
    }
    texts = {name: name.capitalize() for name in ("column", "role", "category")}
    st.markdown(f"**{title}**")
    st.dataframe(
        # A style changes only what shows, so the column still sorts by its numbers.
        shown.style.format(_p_value, subset=["p_value"], na_rep="–"),
        column_config={**formats, **texts, "p_value": "p"},
        hide_index=True,
        placeholder="–",
        height="content",
        alt=f"{title} against the component",
    )
    cut = f" Showing {len(shown)} of {total:,}: the strongest in each role."
    is_dependent = kind == "categories" and described.found.dependence.column
    st.caption(
        (_ESTIMATE if is_dependent else _MEANINGS[kind]) + (cut if len(shown) < total else "")
    )


def _p_value(p: Any) -> str:
    return p_value_text(p, smallest=_SMALLEST_P).removeprefix("p ").removeprefix("= ")
