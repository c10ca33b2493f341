"""The kept components, resampled."""

from typing import cast

import streamlit as st

from pca_core.results.resampling import is_quick
from pca_core.results.retention.bootstrap import MOST_COMPONENTS, Intervals
from pca_core.results.retention.bootstrap_request import BootstrapFinding
from pca_core.results.wording import close_components
from pca_ui.charts.catalogue import MOST_FEATURES
from pca_ui.charts.variables.feature_charts import interval_chart
from pca_ui.panels import findings, widgets
from pca_ui.panels.variables.variable_panels import component_control
from pca_ui.state import further
from pca_ui.state.study import Study


def stability(study: Study) -> None:
    analysis, request = study.analysis, further.in_force(study, "stability")
    count = min(study.kept, MOST_COMPONENTS)
    with st.container():
        widgets.cautions(close_components(analysis, count))
    if reason := request.obstacle(analysis, count):
        widgets.info(reason)
        return
    result = widgets.slow_result(
        study,
        ("bootstrap", count),
        "Run the bootstrap",
        lambda progress: cast(BootstrapFinding, further.finding(study, "stability", progress)),
        unasked=is_quick(analysis),
    )
    if result is None:
        st.caption("Resamples the rows many times, to give confidence intervals.")
        return
    picture, numbers = st.columns([3, 2], gap="medium")
    with numbers:
        component = component_control(study, count)
        table = result.shares
        widgets.table(table, "Shares of variance", column_config=widgets.numbers("%.2f%%", table))
        widgets.caption(" ".join(result.reading()))
        findings.report_checkbox(study, "stability")
    with picture:
        _correlation_chart(result.stability.correlations, analysis.components.name(component))


def _correlation_chart(intervals: Intervals, name: str) -> None:
    shown = intervals.estimate[name].abs().nlargest(MOST_FEATURES).index
    estimate, low, high = (
        table[name][shown] for table in (intervals.estimate, intervals.low, intervals.high)
    )
    alt = "The correlations, with their 95% intervals"
    widgets.chart(interval_chart(estimate, low, high, f"Correlation with {name}", alt), "stability")
