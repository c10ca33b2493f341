"""The scores: in a plane, in space, and in pairs."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.interpreting.outlines import Outlines
from pca_core.model import Model
from pca_ui.charts import style
from pca_ui.charts.cloud import Cloud, group_colour, legend_layout, point_traces
from pca_ui.view import View


def plane_points(analysis: Analysis, axes: tuple[int, ...]) -> Floats:
    """The scores on two axes. With only one component, the second is the row's number."""
    scores = analysis.score_columns(axes)
    return scores if len(axes) > 1 else np.column_stack([scores, analysis.rows + 1])


def plane_figure(
    analysis: Analysis, cloud: Cloud, axes: tuple[int, ...], view: View, height: int = style.HEIGHT
) -> go.Figure:
    figure = empty_plane(analysis, axes, view, height)
    figure.add_traces(point_traces(cloud, labels=view.row_labels, mirror=view.mirror))
    return figure.update_layout(legend_layout(cloud))


def empty_plane(analysis: Model, axes: tuple[int, ...], view: View, height: int) -> go.Figure:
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


def density_figure(
    analysis: Analysis, grid: tuple[Floats, Floats, Floats], axes: tuple[int, ...], view: View
) -> go.Figure:
    counts, x, y = grid
    powers = list(range(int(np.log10(counts.max())) + 1))
    figure = empty_plane(analysis, axes, view, style.HEIGHT).add_heatmap(
        x=x,
        y=y,
        z=np.log10(np.where(counts > 0, counts, np.nan)).astype(np.float32),
        customdata=counts.astype(np.int32),
        colorscale=style.SEQUENTIAL,
        colorbar={
            "title": {"text": "Rows"},
            "thickness": 12,
            "tickvals": powers,
            "ticktext": [f"{10**power:,}" for power in powers],
        },
        hoverongaps=False,
        hovertemplate="%{customdata:,} rows<extra></extra>",
    )
    # Plotly offers its lasso only where there are points.
    figure.add_scatter(x=x[:1], y=y[:1], mode="markers", opacity=0, hoverinfo="skip")
    return figure.update_layout(showlegend=False)


def add_outlines(figure: go.Figure, cloud: Cloud, outlines: Outlines) -> None:
    for code, path in outlines.paths.items():
        colour = group_colour(cloud.groups, code) if cloud.groups else style.INK
        figure.add_scatter(
            x=path[:, 0],
            y=path[:, 1],
            mode="lines",
            line={"color": colour, "width": 1.5},
            fill="toself",
            fillcolor="rgba({}, {}, {}, 0.07)".format(*bytes.fromhex(colour[1:])),
            legendgroup=f"colour {code}",
            showlegend=False,
            hoverinfo="skip",
        )


def space_figure(analysis: Analysis, cloud: Cloud, axes: tuple[int, ...]) -> go.Figure:
    titles = {
        f"{name}axis": {"title": {"text": style.axis_title(analysis, axis)}}
        for name, axis in zip("xyz", axes, strict=True)
    }
    camera = {"eye": {"x": 1.5, "y": -1.7, "z": 0.9}}
    figure = style.figure(600, scene=titles | {"aspectmode": "data", "camera": camera})
    return figure.add_traces(point_traces(cloud, (0, 1, 2))).update_layout(legend_layout(cloud))


def pairs_figure(analysis: Analysis, cloud: Cloud) -> go.Figure:
    """Every pair of the cloud's components, below the diagonal."""
    side = cloud.points.shape[1] - 1
    gaps = {"horizontal_spacing": 0.02, "vertical_spacing": 0.03}
    figure = make_subplots(side, side, shared_xaxes=True, shared_yaxes=True, **gaps)
    figure.update_layout(style.base_layout(620)).update_layout(legend_layout(cloud))
    figure.layout.template = {}
    for row in range(1, side + 1):
        for column in range(1, row + 1):
            traces = point_traces(cloud, (column - 1, row), legend=row == 1, size=4)
            if row > 1 and cloud.gradient is not None:
                traces[-1].marker.showscale = False
            figure.add_traces(traces, row, column)
        figure.update_yaxes(title_text=style.axis_title(analysis, row), row=row, col=1)
        figure.update_xaxes(title_text=style.axis_title(analysis, row - 1), row=side, col=row)
    lines = {"showgrid": False, "zeroline": True, "zerolinecolor": style.FAINT, "automargin": True}
    return figure.update_xaxes(lines).update_yaxes(lines)
