"""The projection's other views: more dimensions, other columns, and words."""

from collections.abc import Callable
from functools import partial
from typing import cast

import streamlit as st

import pca_core as pc
from pca_core.results.variables.association_request import NO_COLUMN, AssociationFinding
from pca_ui.charts.figure import Figure
from pca_ui.charts.rows import projection
from pca_ui.charts.style import MOST_VECTOR_POINTS
from pca_ui.charts.variables.feature_charts import association_map
from pca_ui.panels import chart_events, findings, widgets
from pca_ui.panels.groups.design_controls import subject_control
from pca_ui.panels.rows import score_controls
from pca_ui.state import further, retention_tests
from pca_ui.state.study import Study


def space(study: Study) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        score_controls.axis_controls(study, 3)
        score_controls.colour_controls(study)
    with picture:
        _with_legend(study, projection.space, "space")


def pairs(study: Study) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        score_controls.colour_controls(study)
        st.caption(f"The kept components: at least 3, at most {projection.MOST_PAIRED}.")
    with picture:
        _with_legend(study, projection.pairs, "pairs")


def _with_legend(study: Study, build: Callable[[Study], Figure], key: str) -> None:
    """Its legend hides the same groups as that of the plane."""
    widgets.slow_chart(partial(build, study), key)
    showing = projection.showing_in_plane(study, MOST_VECTOR_POINTS)
    chart_events.watch(key, showing)
    chart_events.show_all_button(showing)


def other_columns(study: Study) -> None:
    with widgets.busy():
        finding = cast(AssociationFinding, further.finding(study, "other_columns"))
    found = finding.found
    for note in finding.untested():
        widgets.caption(note)
    if not found.measures:
        widgets.info(f"{NO_COLUMN} Choose them on Prepare.")
        return
    findings.report_checkbox(study, "other_columns")
    widgets.chart(association_map(found), "associations")
    widgets.caption(finding.caption())
    subject_control(study)
    if found.dependence.in_time:
        return
    st.markdown("**Adjusted p-values**")
    formats = widgets.numbers("%.2g", found.p_values.columns)
    widgets.table(found.p_values, "The adjusted p-values", column_config=formats)


def in_words(study: Study) -> None:
    if widgets.waits_for_tests(study, "Run the tests and read the result"):
        return
    with widgets.busy("Reading…"):
        analysis, kept, tests = study.analysis, study.kept, retention_tests.stated(study)
        sentences = study.remember(
            ("words", kept, *tests), lambda: pc.summarise(analysis, kept, *tests)
        )
    reading, care = st.columns([3, 2], gap="medium")
    with reading:
        widgets.plain_notes(sentences, "")
    with care:
        widgets.cautions(sentences)
