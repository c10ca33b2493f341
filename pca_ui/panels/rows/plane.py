"""The 2D projection, with what can be laid over it."""

from functools import partial

import streamlit as st

from pca_core.base.notes import counted
from pca_core.exporting.tables import scores_table
from pca_core.results.sheet import to_csv
from pca_ui.charts.rows.projection import projection, showing_in_plane
from pca_ui.charts.style import MOST_VECTOR_POINTS
from pca_ui.charts.variables.supplementary_marks import shows_centres, supplementary_kinds
from pca_ui.panels import chart_events, session, widgets
from pca_ui.panels.rows import exclusions, score_controls
from pca_ui.panels.rows.label_controls import label_controls
from pca_ui.panels.rows.picture_reading import axis_reading
from pca_ui.state.row_noun import row_noun
from pca_ui.state.study import Study

_OUTLINES = {
    "none": "None",
    "points": "Ellipse of the points",
    "mean": "Ellipse of the mean",
    "hull": "Convex hull",
}
_MOST_ARROWS = 40


def plane(study: Study) -> None:
    analysis = study.analysis
    # The download must hold the two that are drawn.
    count = max(study.kept, max(study.view.axes(analysis)) + 1)
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        score_controls.axis_controls(study)
        score_controls.flip_controls(study)
        score_controls.colour_controls(study)
        _layer_controls(study)
        widgets.download(
            f"Scores of {counted(count, 'component')}",
            "scores.csv",
            lambda: to_csv(scores_table(analysis, count)),
        )
    with picture:
        _picture(study)
        _axis_readings(study)
        exclusions.picked_rows(study)


def _picture(study: Study) -> None:
    analysis, view = study.analysis, study.view
    with widgets.busy("Drawing…"):
        showing = showing_in_plane(study)
        selected = exclusions.visible_selection(study, showing)
        picked = None if selected is None else selected.tobytes()
        key = ("plane", view.replace(components=1, target=None), picked)
        figure = study.remember(key, lambda: projection(study, selected=selected))
    # The browser keeps its zoom for as long as the frame is the same.
    frame = str(hash((study.setup, view.axes(analysis))))
    with st.container(gap=None):
        widgets.chart(
            figure,
            "projection",
            said="",
            lasso={"turn": study.cleared_lassos, "frame": frame, "selects": selected is not None},
            on_select=partial(exclusions.take_lasso, "projection", analysis, showing),
            selection_mode=("lasso", "box"),
        )
        chart_events.watch("projection", showing)
    if selected is None:
        rows = ("" if analysis.supplementary is None else "fitted ") + row_noun(study).many
        widgets.caption(f"{figure.caption} Drag around some {rows} to see what sets them apart.")
    else:
        exclusions.selected_rows(study, selected)
        widgets.caption(figure.caption)
    chart_events.show_all_button(showing)


def _axis_readings(study: Study) -> None:
    axes = study.view.axes(study.analysis)
    for place, (axis, column) in enumerate(zip(axes, st.columns(2, gap="medium"), strict=False)):
        with column:
            axis_reading(study, axis, place)


def _layer_controls(study: Study) -> None:
    analysis = study.analysis
    if analysis.rank > 1:
        state = session.view_field(study, "outline")
        st.selectbox("Group outlines", _OUTLINES, format_func=_OUTLINES.__getitem__, **state)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.toggle("Biplot arrows", **session.view_field(study, "biplot"))
            if study.view.biplot:
                widgets.popover("Which", "which", partial(_arrow_controls, study), size="small")
        if supplementary_kinds(study)[1]:
            state = session.view_field(study, "centres", shows_centres(study))
            meaning = "The mean scores of each category of the supplementary columns and the label."
            st.toggle("Category centres", help=meaning, **state)
    label_controls(study)
    if len(analysis.fitted) > MOST_VECTOR_POINTS:
        st.toggle("Density of all rows", **session.view_field(study, "density"))


def _arrow_controls(study: Study) -> None:
    analysis = study.analysis
    chosen = [name for name in study.view.arrow_features if name in analysis.features]
    state = session.view_field(study, "arrow_count")
    st.slider("The longest", 1, _MOST_ARROWS, disabled=bool(chosen), **state)
    st.multiselect(
        "Or these",
        analysis.features,
        max_selections=_MOST_ARROWS,
        select_all=False,
        width=340,
        **session.view_field(study, "arrow_features", chosen),
    )
