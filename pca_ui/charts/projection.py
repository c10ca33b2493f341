"""The scores: in a plane, in space, and in pairs."""

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_ui.charts import style
from pca_ui.charts.cloud import Cloud, legend_layout, point_traces
from pca_ui.view import View


def plane_points(analysis: Analysis, axes: tuple[int, ...]) -> Floats:
    """The scores on two axes. With only one component, the second is the row's number."""
    scores = analysis.score_columns(axes)
    return scores if len(axes) > 1 else np.column_stack([scores, analysis.rows + 1])


def plane_figure(
    analysis: Analysis, cloud: Cloud, axes: tuple[int, ...], view: View, height: int = style.HEIGHT
) -> go.Figure:
    figure = empty_plane(analysis, axes, view, height)
    figure.add_traces(point_traces(cloud, labels=view.row_labels))
    return figure.update_layout(legend_layout(cloud))


def empty_plane(analysis: Analysis, axes: tuple[int, ...], view: View, height: int) -> go.Figure:
    """Flipping reverses the axis, not the numbers, so the picture agrees with every table."""
    common = {"zeroline": True, "zerolinecolor": style.FAINT, "showgrid": False, "automargin": True}
    x = common | {"title": {"text": style.axis_title(analysis, axes[0])}}
    y = common | {"title": {"text": "Row"}}
    if len(axes) > 1:
        y |= {"title": {"text": style.axis_title(analysis, axes[1])}, "scaleanchor": "x"}
    return style.figure(
        height,
        xaxis=x | {"autorange": "reversed" if view.flip_x else True},
        yaxis=y | {"autorange": "reversed" if view.flip_y else True},
    )
