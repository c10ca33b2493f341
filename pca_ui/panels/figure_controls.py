"""The choices about a printed figure. They are kept in the study's View."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import streamlit as st

from pca_ui import figures
from pca_ui.charts import style as looks
from pca_ui.charts.catalogue import CHARTS
from pca_ui.charts.figure import Figure
from pca_ui.charts.printing.apply_style import legend_entries, own_texts, styles_for
from pca_ui.panels import figure_limits, session
from pca_ui.state.figure_style import WIDTHS, FigureStyle, GroupStyle, LegendPlace
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_TEXTS = {"x_title": "X axis", "y_title": "Y axis", "legend_title": "Legend title"}
# Gives the first style, with one part as the second has it.
Taking = Callable[[FigureStyle, FigureStyle], FigureStyle]


def controls(study: Study, charts: figures.Charts, zoom: figure_limits.Zoom) -> None:
    style, key = figures.style_of(study), next(iter(charts))
    _size_controls(study, several=len(charts) > 1)
    if len(charts) > 1:
        key = st.selectbox("Panel", charts, format_func=lambda name: CHARTS[name].title)
    figure = charts[key]
    st.text_input("Title", **_chart_field(study, key, "title"))
    figure_limits.controls(study, key, figure, zoom)
    with st.expander("Axes, legend and points", key="printed_texts"):
        _text_controls(study, key, figure)
        _frame_controls(study, key, figure)
    if groups := _groups(style, figure):
        with st.expander("Groups", key="printed_groups"):
            for place in range(len(groups)):
                _group_controls(groups, place)
            _reset_button(
                study,
                "these groups",
                f"groups {[group.column for group in groups]}",
                partial(_with_groups_of, groups),
                "Their looks are shared by every figure of the same column.",
            )
    _reset_button(
        study,
        "the style",
        key,
        lambda style, source: style.with_chart(key, **dict(source.chart(key))),
        "This chart's title, axes, legend and points. Other charts stay as they are.",
    )


def _reset_button(study: Study, what: str, key: str, taking: Taking, meaning: str) -> None:
    """Offer to reset one part of the style or, once it has been, to take that back."""
    draft, plain = f"before_reset {key}", FigureStyle()

    def reset(tab: TabSession) -> None:
        session.set_draft(tab, draft, figures.style_of(tab.study).to_json())
        tab.apply(figures.restyling(lambda style: taking(style, plain)))

    with st.container():
        if taking(plain, figures.style_of(study)) != taking(plain, plain):
            st.button(f"Reset {what}", type="tertiary", help=meaning, on_click=session.act(reset))
        elif before := session.draft(draft):
            back = figures.restyling(lambda style: taking(style, FigureStyle.from_json(before)))
            st.button(f"Bring back {what}", type="tertiary", on_click=session.change(back))


def page_field(study: Study, field: str, in_force: object = None) -> dict[str, Any]:
    """Widget arguments for a `field` of the FigureStyle."""
    value = getattr(study.view.figure_style, field) if in_force is None else in_force
    return _bound(field, value, lambda style, new: style.replace(**{field: new}))


def _chart_field(study: Study, key: str, field: str, in_force: object = None) -> dict[str, Any]:
    value = getattr(study.view.figure_style.chart(key), field) if in_force is None else in_force
    return _bound(f"{field}_{key}", value, lambda style, new: style.with_chart(key, **{field: new}))


def _bound(
    key: str, value: object, restyled: Callable[[FigureStyle, Any], FigureStyle]
) -> dict[str, Any]:
    return session.bound(
        f"printed_{key}",
        value,
        lambda study, new: figures.restyling(lambda old: restyled(old, new))(study),
    )


def _size_controls(study: Study, *, several: bool) -> None:
    style = study.view.figure_style
    field = "panels_width_mm" if several else "width_mm"
    width = getattr(style, field)
    st.segmented_control(
        "Width",
        WIDTHS,
        label_visibility="collapsed",
        **_bound(
            "width",
            next((name for name, millimetres in WIDTHS.items() if millimetres == width), None),
            lambda style, name: style.replace(**{field: WIDTHS[name]}) if name else style,
        ),
    )
    number: dict[str, Any] = {"format": "%g", "step": 1.0}
    automatic: dict[str, Any] = number | {"value": None, "placeholder": "Auto"}
    first, second, third = st.columns(3, gap="xsmall")
    first.number_input("Width (mm)", 40.0, 500.0, **number, **page_field(study, field))
    second.number_input("Height (mm)", 25.0, 500.0, **automatic, **page_field(study, "height_mm"))
    third.number_input("Font (pt)", 4.0, 36.0, **automatic, **page_field(study, "font_size"))
    if several:
        state = page_field(study, "columns")
        st.number_input("Panels side by side", 1, 4, value=None, placeholder="Automatic", **state)


def _text_controls(study: Study, key: str, figure: Figure) -> None:
    chart = figures.style_in_force(study.view.figure_style, key, figure)
    for field, label in _TEXTS.items():
        if field == "legend_title" and figure.legend == "none":
            continue
        own, given = own_texts(figure)[field], getattr(chart, field)
        typed = partial(_with_text, key, field, own)
        st.text_input(label, **_bound(f"{field}_{key}", own if given is None else given, typed))


def _with_text(key: str, field: str, own: str, style: FigureStyle, typed: str) -> FigureStyle:
    owns = dict(style.chart(key).own) | {field: own}
    return style.with_chart(key, own=list(owns.items()), **{field: None if typed == own else typed})


def _frame_controls(study: Study, key: str, figure: Figure) -> None:
    if figure.legend != "none":
        st.selectbox(
            "Legend",
            get_args(LegendPlace),
            format_func=lambda place: "Automatic" if place == "auto" else place.capitalize(),
            **_chart_field(study, key, "legend"),
        )
    st.slider(
        "Point size", 0.2, 3.0, step=0.1, format="× %.1f", **_chart_field(study, key, "point_size")
    )
    with st.container(horizontal=True):
        st.toggle("Frame", **_chart_field(study, key, "frame"))
        if any(panel.equal_units for panel in figure.panels):
            equal = study.view.figure_style.chart(key).equal_axes is not False
            meaning = "One unit is as long on both axes, so that distances and angles are true."
            st.toggle("Equal axes", help=meaning, **_chart_field(study, key, "equal_axes", equal))


def _groups(style: FigureStyle, figure: Figure) -> list[GroupStyle]:
    """List `figure`'s groups, in the order and with the looks in which they are printed."""
    entries = legend_entries(figure)
    own = {(entry.column, entry.name): entry for entry in entries}
    chosen = [
        own.pop((group.column, group.name)).replace(**group.model_dump(exclude_none=True))
        for group in styles_for(entries, style.groups)
    ]
    return [*chosen, *own.values()]


def _group_controls(groups: list[GroupStyle], place: int) -> None:
    group = groups[place]

    def field(name: str, value: object) -> dict[str, Any]:
        def restyled(style: FigureStyle, new: object) -> FigureStyle:
            changed = [x.replace(**{name: new}) if x is group else x for x in groups]
            return _with_groups(style, changed)

        return _bound(f"{name}_{place}", value, restyled)

    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        if group.colour:
            state = field("colour", group.colour)
            st.color_picker(f"Colour {place + 1}", width="content", **hidden, **state)
        label = group.name if group.label is None else group.label
        st.text_input(f"Name {place + 1}", **hidden, **field("label", label))
        if group.shape is not None:
            st.selectbox(
                f"Shape {place + 1}",
                range(len(looks.SHAPES)),
                format_func=lambda shape: looks.SHAPES[shape].replace("-", " "),
                width=130,
                **hidden,
                **field("shape", group.shape % len(looks.SHAPES)),
            )
        moved = groups.copy()
        moved.insert(max(place - 1, 0), moved.pop(place))
        st.button(
            ":material/arrow_upward:",
            key=f"printed_up_{place}",
            help="Earlier in the legend",
            type="tertiary",
            disabled=not place,
            on_click=session.change(figures.restyling(lambda style: _with_groups(style, moved))),
        )


def _with_groups(style: FigureStyle, groups: list[GroupStyle]) -> FigureStyle:
    """The groups of other charts keep their looks."""
    return style.replace(groups=[*groups, *_apart_from(groups, style)])


def _with_groups_of(
    groups: list[GroupStyle], style: FigureStyle, source: FigureStyle
) -> FigureStyle:
    """Give `groups` the looks that they have in `source`."""
    return style.replace(groups=[*styles_for(groups, source.groups), *_apart_from(groups, style)])


def _apart_from(groups: list[GroupStyle], style: FigureStyle) -> list[GroupStyle]:
    return [x for x in style.groups if not any(map(x.is_for, groups))]
