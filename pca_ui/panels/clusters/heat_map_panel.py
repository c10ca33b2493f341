"""The heat map of the prepared data."""

import streamlit as st

from pca_core.results.clusters.heat_map_order import MOST_FEATURES
from pca_core.results.clusters.heat_map_request import MOST_STRIPS
from pca_ui.charts.clusters import heat_map_chart
from pca_ui.panels import findings, widgets
from pca_ui.panels.rows.score_controls import columns_to_colour_by
from pca_ui.state.study import Study

_NAME = "heat_map"
_ORDERS = {"clustering": "Clustering", "component": "A component", "file": "The file's order"}
# With no more than these, all are shown and there is nothing to choose.
_FEW_FEATURES = 20


def panel(study: Study) -> None:
    found, notes = findings.answer(study, _NAME, _controls)
    if found is None:
        return
    figure = study.remember((_NAME, found), lambda: heat_map_chart.figure(study, found))
    widgets.chart(figure, "prepared_heat_map", said=" ".join([figure.caption, *notes]))


def _controls(study: Study) -> None:
    analysis, request = study.analysis, findings.request(study, _NAME)
    for field, label in (("rows_by", "Order rows by"), ("features_by", "Order features by")):
        st.selectbox(
            label,
            _ORDERS,
            format_func=_ORDERS.__getitem__,
            width=170,
            help="Clustering uses Ward's method, and draws its dendrogram.",
            **findings.option(study, _NAME, field),
        )
    if "component" in (request.rows_by, request.features_by):
        findings.component_control(study, _NAME)
    if analysis.n_features > min(_FEW_FEATURES, request.features):
        most = min(analysis.n_features, MOST_FEATURES)
        st.number_input(
            "Top features",
            1,
            most,
            width=150,
            help="Those with the largest squared weights in the kept components.",
            **findings.option(study, _NAME, "features", min(request.features, most)),
        )
    st.multiselect(
        "Annotations",
        columns_to_colour_by(study),
        max_selections=MOST_STRIPS,
        width=300,
        help="Columns to show as coloured annotation bars. They do not affect the order.",
        **findings.option(study, _NAME, "strips", request.strips_of(analysis)),
    )
    if (information := analysis.feature_information) is not None:
        st.selectbox(
            "Feature annotation",
            ["", *information.columns],
            format_func=lambda name: name or "None",
            width=190,
            **findings.option(study, _NAME, "feature_strip", request.feature_strip or ""),
        )
