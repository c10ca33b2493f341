"""The 2D projection, with what can be laid over it."""

from functools import partial

import plotly.graph_objects as go
import streamlit as st

import pca_core as pc
from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import scores_table
from pca_core.interpreting.grouping import density
from pca_core.notes import counted
from pca_ui import session, widgets
from pca_ui.charts.cloud import MOST_LABELS, MOST_VECTOR_POINTS
from pca_ui.charts.layers import add_layers
from pca_ui.charts.projection import density_figure, plane_figure, plane_points
from pca_ui.panels import exclusions, scores
from pca_ui.workspace import Workspace

_OUTLINES = {
    "none": "None",
    "points": "95% ellipse of the points",
    "mean": "95% ellipse of the mean",
    "hull": "Convex hull",
}
_MOST_ARROWS = 40


def plane(work: Workspace, analysis: pc.Analysis) -> None:
    axes, kept = work.view.axes(analysis), work.view.kept(analysis)
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        scores.axis_controls(work, analysis)
        scores.flip_controls()
        scores.colour_controls(work, analysis)
        _layer_controls(work, analysis)
        widgets.download(
            f"Scores of {counted(kept, 'component')}",
            "scores.csv",
            lambda: to_csv(scores_table(analysis, kept)),
        )
    with picture:
        figure, caption = _figure(work, analysis, axes)
        # The browser keeps a lasso until the figure changes.
        figure.layout.meta = work.cleared_lassos
        widgets.chart(
            figure,
            "projection",
            "The rows' scores",
            on_select=partial(exclusions.take_lasso, "projection", analysis, axes),
            selection_mode=("lasso", "box"),
        )
        if work.selection is None:
            widgets.caption(f"{caption} Drag round some points to see what sets them apart.")
        else:
            exclusions.selected_rows(analysis, work.selection)
            widgets.caption(caption)
        exclusions.exclusion_controls(work)


def _figure(work: Workspace, analysis: pc.Analysis, axes: tuple[int, ...]) -> tuple[go.Figure, str]:
    view, cloud = work.view, scores.plane_cloud(work, analysis, axes)

    def build() -> tuple[go.Figure, str]:
        if view.density and analysis.n_rows > MOST_VECTOR_POINTS:
            figure = density_figure(analysis, density(plane_points(analysis, axes)), axes, view)
            caption = f"The density of all {analysis.n_rows:,} rows."
        else:
            figure, caption = plane_figure(analysis, cloud, axes, view), cloud.describe()
        layers = add_layers(figure, analysis, cloud, axes, view)
        return figure.update_layout(dragmode="lasso"), f"{caption} {layers}"

    return session.remembered(("plane", view.replace(components=1, target=None)), build, "Drawing…")


def _layer_controls(work: Workspace, analysis: pc.Analysis) -> None:
    if analysis.rank > 1:
        state = session.view_field("outline")
        st.selectbox("Group outlines", _OUTLINES, format_func=_OUTLINES.__getitem__, **state)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.toggle("Biplot arrows", **session.view_field("biplot"))
            if work.view.biplot:
                with st.popover("Which", size="small"):
                    _arrow_controls(work, analysis)
    if analysis.n_rows <= MOST_LABELS:
        st.toggle("Row labels", **session.view_field("row_labels"))
    elif analysis.n_rows > MOST_VECTOR_POINTS:
        st.toggle("Density of all rows", **session.view_field("density"))


def _arrow_controls(work: Workspace, analysis: pc.Analysis) -> None:
    chosen = [name for name in work.view.arrow_features if name in analysis.features]
    state = session.view_field("arrow_count")
    st.slider("The longest", 1, _MOST_ARROWS, disabled=bool(chosen), **state)
    st.multiselect(
        "Or these",
        analysis.features,
        max_selections=_MOST_ARROWS,
        select_all=False,
        width=340,
        **session.view_field("arrow_features", chosen),
    )
