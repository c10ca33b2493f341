"""Choosing the number of components."""

import streamlit as st

import pca_core as pc
from pca_ui import session, widgets
from pca_ui.charts.variance import scree_figure
from pca_ui.workspace import Workspace


def choice_controls(work: Workspace, analysis: pc.Analysis) -> None:
    slider, target = st.columns([3, 1], gap="large")
    if analysis.rank > 1:
        state = session.bound("count", work.view.kept(analysis), Workspace.keep_components)
        slider.slider("Number of components", 1, analysis.rank, **state)
    percent = None if work.view.target is None else round(work.view.target * 100, 8)
    target.number_input(
        "Or a variance target (%)",
        1.0,
        100.0,
        value=None,
        step=5.0,
        format="%g",
        placeholder="such as 95",
        help="The fewest components that keep this much. It follows later changes to the data.",
        **session.bound("target", percent, _set_target),
    )


def _set_target(work: Workspace, percent: float | None) -> None:
    work.change_view(target=percent and percent / 100)


def scree(work: Workspace, analysis: pc.Analysis) -> None:
    picture, numbers = st.columns([5, 3], gap="medium")
    with picture:
        figure = scree_figure(analysis, work.view.kept(analysis), work.view.target)
        widgets.chart(
            figure, "scree", "Each component's share of the variance, and the running sum"
        )
    table = analysis.variance_table() * [1, 100, 100]
    table.columns = ["eigenvalue", "share", "cumulative"]
    formats = widgets.numbers("%.7g", ["eigenvalue"]) | widgets.numbers("%.2f%%", table.columns[1:])
    numbers.dataframe(
        table,
        column_config=formats,
        alt="Eigenvalues and shares",
        height=min(500, 38 + 35 * len(table)),
    )
