"""The axis limits of a printed figure. A zoom stays in the browser tab until a limit is typed."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from pca_ui import figures
from pca_ui.charts.axis_limits import Limits, limitable_axes, zoomed_limits
from pca_ui.charts.figure import Figure
from pca_ui.charts.printing.apply_style import own_texts
from pca_ui.panels import session
from pca_ui.server.locations import STATIC
from pca_ui.state.figure_style import LIMITS, FigureStyle
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_SCRIPT = (STATIC / "zoom.js").read_text(encoding="utf-8")
_NONE: Limits = {field: None for fields in LIMITS.values() for field in fields}
# The ranges of the browser's zoomed axes, by "x" and "y". Typing a limit empties it.
Zoom = dict[str, list[float]]


def watch_zoom(key: str) -> Zoom:
    """Return the zoom that the chart had when its "Make a figure" was last pressed."""
    name = f"zoom_{key}"
    ranges = st.session_state.get(name, {}).get("ranges") or {}
    st.components.v2.component("zoom", js=_SCRIPT)(
        key=name, data=ranges, width="content", on_ranges_change=lambda: None
    )
    return dict(ranges)


def zoomed(style: FigureStyle, charts: Mapping[str, Figure], zoom: Zoom) -> FigureStyle:
    """Put any `zoom` in place of the saved limits."""
    for key, figure in charts.items():
        if limits := zoomed_limits(figure, zoom):
            style = _limited(style, key, figure, _NONE | limits)
    return style


def controls(study: Study, key: str, figure: Figure, zoom: Zoom) -> None:
    style = zoomed(figures.style_of(study), {key: figure}, zoom)
    chart, axes = figures.style_in_force(style, key, figure), limitable_axes(figure)
    limits = {field: getattr(chart, field) for field in _NONE}

    def save(new: Limits, tab: TabSession) -> None:
        zoom.clear()
        tab.apply(figures.restyling(lambda style: _limited(style, key, figure, new)))

    def typed(field: str, tab: TabSession, value: float | None) -> None:
        save(limits | {field: value}, tab)

    if zoom.keys() - axes.keys():
        st.caption("A zoom is printed only in a chart of one plot, along an axis of numbers.")
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for side, axis in axes.items():
            for field, end in zip(LIMITS[side], ("from", "to"), strict=True):
                name = f"printed_{field}_{key}"
                st.number_input(
                    f"{side.upper()} {end}{' (%)' if axis.in_percent else ''}",
                    value=None,
                    format="%g",
                    placeholder="Auto",
                    **session.bound_to_action(name, limits[field], partial(typed, field)),
                )
    with st.container():
        if limits != _NONE:
            whole = session.act(partial(save, _NONE))
            st.button("Show the whole range", type="tertiary", on_click=whole)


def _limited(style: FigureStyle, key: str, figure: Figure, limits: Limits) -> FigureStyle:
    """Tie the `limits` to the titles of their axes, so that they lapse on other axes."""
    titles = own_texts(figure)
    own = [pair for pair in style.chart(key).own if pair[0] not in limits]
    own += [(field, titles[field]) for field, value in limits.items() if value is not None]
    return style.with_chart(key, own=own, **limits)
