"""Making a figure: a true preview, beside the choices that a journal asks for."""

import base64
from typing import get_args

import streamlit as st

import pca_core as pc
from pca_ui import figures
from pca_ui.charts.captions import caption_for
from pca_ui.charts.catalogue import CHARTS, chart_named
from pca_ui.charts.figure import Figure
from pca_ui.charts.printing.size import MM_PER_INCH, check_size
from pca_ui.panels import figure_controls, figure_limits, jobs, session, text
from pca_ui.state.figure_style import BITMAPS, MOST_PANELS, Format
from pca_ui.state.study import Study

_PREVIEW_PIXELS = 1400


@st.fragment
def button(figure: Figure, key: str, of: Study | None) -> None:
    """For under a chart. `of` is the study that it shows, if that is not the tab's."""
    with st.container(horizontal=True, horizontal_alignment="right"):
        zoom = figure_limits.watch_zoom(key)
        wanted = st.button(
            "Make a figure", key=f"make_{key}", type="tertiary", icon=":material/print:"
        )
    if wanted:
        _dialog(figure, key, of, zoom)


@st.dialog("Make a figure", width="large")
def _dialog(figure: Figure, key: str, of: Study | None, zoom: figure_limits.Zoom) -> None:
    # A dialog runs again by itself, without the shell.
    notices, refusal = jobs.carry_out_requests(st.empty())
    with st.container():
        for notice in (*notices, *([refusal] if refusal else [])):
            st.warning(text.markdown(str(notice)))
    study = session.study()
    _editor(study, of or study, {key: figure}, key, zoom)


def panels(study: Study) -> None:
    """Several charts as one figure, for Export."""
    chosen = [name for name in study.view.figure_style.panels if name in CHARTS]
    st.multiselect(
        "Panels, in order",
        CHARTS,
        format_func=lambda name: CHARTS[name].title,
        max_selections=MOST_PANELS,
        select_all=False,
        help="Each is drawn as its own page has it.",
        **figure_controls.page_field(study, "panels", chosen),
    )
    charts = {}
    with st.container(), st.spinner("Drawing…"):
        for name in chosen:
            try:
                charts[name] = chart_named(study, name)
            except pc.DataError as error:
                st.info(text.markdown(f"{CHARTS[name].title} is left out. {error}"))
    if charts:
        _editor(study, study, charts, "figure", {})


def _editor(
    study: Study, shown: Study, charts: figures.Charts, name: str, zoom: figure_limits.Zoom
) -> None:
    """The style is that of `study`. The `charts` are of the one that is `shown`."""
    style = figures.sized_for(figure_limits.zoomed(figures.style_of(study), charts, zoom), charts)
    in_doubt = bool(shown.corrections)
    preview, controls = st.columns([3, 2], gap="medium")
    with controls:
        figure_controls.controls(study, charts, zoom)
    with preview:
        dpi = min(max(round(_PREVIEW_PIXELS / style.width_mm * MM_PER_INCH), 72), 600)
        try:
            with st.empty(), st.spinner("Printing…"):
                page = figures.printed(
                    charts, style.replace(format="png", dpi=dpi), in_doubt=in_doubt
                )
            check_size(style, page.height_mm)
        except pc.DataError as error:
            st.error(text.markdown(str(error)), icon=":material/error:")
            _format_controls(study)
            return
        source = f"data:image/png;base64,{base64.b64encode(page.data).decode()}"
        st.html(f'<img class="printed" alt="The figure, as it will be saved" src="{source}">')
        with st.container():
            for note in page.notes:
                st.warning(text.markdown(note), icon=":material/warning:")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _format_controls(study)
            st.download_button(
                f"Save {style.width_mm:g} × {page.height_mm:.0f} mm",
                lambda: figures.printed(charts, style, in_doubt=in_doubt).data,
                f"{name}.{style.format}",
                key="download_figure",
                type="primary",
                icon=":material/download:",
                on_click="ignore",
            )
        if shown.has_result:
            st.code(caption_for(shown, charts, page.cut_off), language=None, wrap_lines=True)


def _format_controls(study: Study) -> None:
    st.segmented_control(
        "Format",
        get_args(Format),
        format_func=str.upper,
        required=True,
        **figure_controls.page_field(study, "format"),
    )
    if study.view.figure_style.format in BITMAPS:
        st.number_input(
            "dpi", 72, 1200, step=50, width=130, **figure_controls.page_field(study, "dpi")
        )
