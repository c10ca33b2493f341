"""The 2D projection, with what can be laid over it."""

from functools import partial

import streamlit as st

from pca_core.base.notes import counted
from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import scores_table
from pca_ui.charts.projection import projection
from pca_ui.charts.style import MOST_VECTOR_POINTS
from pca_ui.charts.supplementary import shows_centres, supplementary_kinds
from pca_ui.panels import exclusions, scores, session, widgets
from pca_ui.panels.row_labels import label_controls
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
    axes, kept = study.view.axes(analysis), study.kept
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        scores.axis_controls(study)
        scores.flip_controls(study)
        scores.colour_controls(study)
        _layer_controls(study)
        widgets.download(
            f"Scores of {counted(kept, 'component')}",
            "scores.csv",
            lambda: to_csv(scores_table(analysis, kept)),
        )
    with picture:
        with widgets.busy("Drawing…"):
            picture_choices = study.view.replace(components=1, target=None)
            figure = study.remember(("plane", picture_choices), lambda: projection(study))
        widgets.chart(
            figure,
            "projection",
            lasso=study.cleared_lassos,
            on_select=partial(exclusions.take_lasso, "projection", analysis, axes),
            selection_mode=("lasso", "box"),
        )
        if study.results.selection is None:
            rows = "points" if analysis.supplementary is None else "fitted rows"
            widgets.caption(f"{figure.caption} Drag round some {rows} to see what sets them apart.")
        else:
            exclusions.selected_rows(study, study.results.selection)
            widgets.caption(figure.caption)
        exclusions.exclusion_controls(study)
        exclusions.supplementary_row_controls(study)


def _layer_controls(study: Study) -> None:
    analysis = study.analysis
    if analysis.rank > 1:
        state = session.view_field(study, "outline")
        st.selectbox("Group outlines", _OUTLINES, format_func=_OUTLINES.__getitem__, **state)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.toggle("Biplot arrows", **session.view_field(study, "biplot"))
            if study.view.biplot:
                # Widgets in a closed popover would hand back the values of another study.
                with (which := st.popover("Which", size="small", key="which", on_change="rerun")):
                    if which.open:
                        _arrow_controls(study)
        if supplementary_kinds(study)[1]:
            state = session.view_field(study, "centres", shows_centres(study))
            meaning = "The mean scores of each category of the supplementary columns and the label."
            st.toggle("Category centres", help=meaning, **state)
    label_controls(study)
    if analysis.n_rows > MOST_VECTOR_POINTS:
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
