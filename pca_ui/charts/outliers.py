"""T² against Q."""

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.interpreting.outliers import Outliers
from pca_ui import text
from pca_ui.charts import style
from pca_ui.charts.cloud import Cloud, legend_layout, point_traces


def outlier_points(analysis: Analysis, outliers: Outliers) -> Floats:
    """Where there is no Q, the row's number takes its place."""
    points = outliers.table.to_numpy()
    return points if outliers.q_limit else np.column_stack([points[:, 0], analysis.rows + 1])


def outlier_figure(cloud: Cloud, outliers: Outliers, *, for_new_rows: bool = False) -> go.Figure:
    axis = {"rangemode": "tozero", "showgrid": False, "automargin": True}
    upright = "Q: distance from the kept components" if outliers.q_limit else "Row"
    figure = style.figure(
        480,
        xaxis=axis | {"title": {"text": "T²: distance within the kept components"}},
        yaxis=axis | {"title": {"text": upright}},
    )
    figure.add_traces(point_traces(cloud)).update_layout(legend_layout(cloud))
    figure.update_layout(legend=style.legend_above() | {"title": {"text": ""}})
    line = style.guide(colour=style.ALERT)
    level = f"{outliers.level * 100:g}%"
    limit, name = (outliers.t2_limit_new, "F") if for_new_rows else (outliers.t2_limit, "Beta")
    figure.add_vline(
        limit,
        line=line,
        # Along the line and inside the plot, since the legend lies above it.
        annotation={"text": f"{level} ({name})", "textangle": -90},
        annotation_position="top left",
    )
    if outliers.q_limit:
        figure.add_hline(
            outliers.q_limit,
            line=line,
            # In the margin, where no points can cover it.
            annotation={"text": f"{level} (Box)", "textangle": -90, "xanchor": "left"},
            annotation_position="right",
        ).update_layout(margin_r=24)
    return figure


def point_out(figure: go.Figure, point: Floats, name: str) -> None:
    figure.add_annotation(
        x=point[0], y=point[1], text=text.plotly(name, 30), arrowcolor=style.INK, ax=-30, ay=-24
    )
