"""What every picture of the rows shares: the cloud of points, its axes and its colours."""

from collections.abc import Callable
from functools import partial

import streamlit as st

import pca_core as pc
from pca_core.arrays import Floats
from pca_ui import session, widgets
from pca_ui.charts import style
from pca_ui.charts.cloud import MOST_POINTS, Cloud, build_cloud, uses_gradient
from pca_ui.charts.projection import plane_figure, plane_points
from pca_ui.view import NO_COLUMN, View
from pca_ui.workspace import Workspace


def cloud_of(
    work: Workspace,
    analysis: pc.Analysis,
    key: object,
    points: Callable[[], Floats],
    most: int = MOST_POINTS,
) -> Cloud:
    view = work.view
    return session.remembered(
        ("cloud", key, most, view.colour, view.gradient, view.shape),
        lambda: build_cloud(analysis, points(), view, most),
        "Projecting the rows…",
    )


def plane_cloud(
    work: Workspace, analysis: pc.Analysis, axes: tuple[int, ...], most: int = MOST_POINTS
) -> Cloud:
    return cloud_of(work, analysis, axes, lambda: plane_points(analysis, axes), most)


def first_look(work: Workspace, analysis: pc.Analysis) -> None:
    """The first two components, beside the data."""
    axes = View().axes(analysis)
    cloud = plane_cloud(work, analysis, axes, most=5_000)
    figure = plane_figure(analysis, cloud, axes, View(), height=440)
    figure.update_layout(legend=style.legend_above() | {"title": {"text": ""}})
    widgets.chart(figure, "first_look", "The rows on the first two components")
    widgets.caption(cloud.describe())


def axis_controls(work: Workspace, analysis: pc.Analysis, count: int = 2) -> None:
    axes = work.view.axes(analysis, count)
    for name, axis, column in zip("xyz", axes, st.columns(len(axes), gap="xsmall"), strict=False):
        column.selectbox(
            f"{name.upper()} axis",
            range(analysis.rank),
            format_func=lambda component: f"PC{component + 1}",
            **session.bound(name, axis, partial(_set_axis, axes, name)),
        )


def _set_axis(axes: tuple[int, ...], name: str, work: Workspace, component: int) -> None:
    """Choosing the component that another axis has swaps the two."""
    now = dict(zip("xyz", axes, strict=False))
    swapped = {other: now[name] for other, axis in now.items() if axis == component}
    work.change_view(**now | swapped | {name: component})


def flip_controls() -> None:
    with st.container(horizontal=True):
        meaning = "An axis's direction is arbitrary. This mirrors the picture, not the numbers."
        st.checkbox("Flip X", **session.view_field("flip_x"))
        st.checkbox("Flip Y", help=meaning, **session.view_field("flip_y"))


def colour_controls(work: Workspace, analysis: pc.Analysis) -> None:
    view = work.view
    features = set(analysis.encoder.numeric)
    # Descriptions before measurements, of which there may be thousands.
    names = sorted(analysis.frame.columns.tolist(), key=features.__contains__)
    colour = view.colour_column(analysis)
    st.selectbox(
        "Colour by",
        [NO_COLUMN, *names],
        format_func=lambda name: name or "Nothing",
        **session.bound(
            "colour",
            colour or NO_COLUMN,
            lambda work, name: work.change_view(colour=name, gradient=None),
        ),
    )
    if colour and analysis.frame[colour].dtype.kind in "iuf":
        gradient = work.memo.get(
            ("gradient", colour, view.gradient), lambda: uses_gradient(analysis, view)
        )
        st.toggle("As a gradient", **session.view_field("gradient", gradient))
    st.selectbox(
        "Shape by",
        [NO_COLUMN, *names],
        index=None,
        format_func=lambda name: name or "Nothing",
        placeholder="Same as colour",
        **session.bound(
            "shape",
            view.shape if view.shape in (NO_COLUMN, *names) else None,
            lambda work, name: work.change_view(shape=name),
        ),
    )
