"""The controls that every picture of the rows shares: its axes and its colours."""

from functools import partial

import streamlit as st

from pca_ui.charts.rows.cloud import uses_gradient
from pca_ui.charts.rows.column_scales import can_be_a_scale, why_no_scale
from pca_ui.panels import session, widgets
from pca_ui.panels.variables.rotation_controls import reverse_control
from pca_ui.state.study import Study
from pca_ui.state.view import NO_COLUMN


def axis_controls(study: Study, count: int = 2) -> None:
    analysis = study.analysis
    axes = study.view.axes(analysis, count)
    for name, axis, column in zip("xyz", axes, st.columns(len(axes), gap="xsmall"), strict=False):
        column.selectbox(
            f"{name.upper()} axis",
            range(analysis.rank),
            format_func=analysis.components.name,
            **session.bound(name, axis, partial(_set_axis, axes, name)),
        )


def _set_axis(axes: tuple[int, ...], name: str, study: Study, component: int) -> Study:
    """Choosing the component that another axis has swaps the two."""
    now = dict(zip("xyz", axes, strict=False))
    swapped = {other: now[name] for other, axis in now.items() if axis == component}
    return study.with_view(**now | swapped | {name: component})


def flip_controls(study: Study) -> None:
    axes = study.view.axes(study.analysis)
    meaning = "A component's direction is arbitrary. This reverses it in every picture and table."
    with st.container(horizontal=True):
        for axis in axes:
            label = f"Reverse {study.analysis.components.number(axis)}"
            reverse_control(study, axis, label, "flip", meaning if axis == axes[-1] else None)


def columns_to_colour_by(study: Study) -> list[str]:
    """Descriptions before measurements, of which there may be thousands."""
    features = set(study.analysis.numeric_columns)
    return sorted(study.analysis.frame.columns.tolist(), key=features.__contains__)


def colour_controls(study: Study) -> None:
    analysis = study.analysis
    view = study.view
    names = columns_to_colour_by(study)
    colour = view.colour_column(analysis)
    st.selectbox(
        "Colour by",
        [NO_COLUMN, *names],
        format_func=lambda name: name or "Nothing",
        **session.bound(
            "colour",
            colour or NO_COLUMN,
            lambda study, name: study.with_view(colour=name, gradient=None),
        ),
    )
    if colour and can_be_a_scale(study, colour):
        st.toggle("As a gradient", **session.view_field(study, "gradient", uses_gradient(study)))
    elif colour:
        widgets.caption(why_no_scale(study, colour))
    st.selectbox(
        "Shape by",
        [NO_COLUMN, *names],
        index=None,
        format_func=lambda name: name or "Nothing",
        placeholder="Same as colour",
        **session.bound(
            "shape",
            view.shape if view.shape in (NO_COLUMN, *names) else None,
            lambda study, name: study.with_view(shape=name),
        ),
    )
