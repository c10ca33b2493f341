"""What the View lays over the 2D projection."""

import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.interpreting.outlines import outline_groups
from pca_core.interpreting.variables import loadings
from pca_ui.charts.arrows import add_biplot
from pca_ui.charts.cloud import Cloud
from pca_ui.charts.projection import add_outlines
from pca_ui.view import View


def add_layers(
    figure: go.Figure, analysis: Analysis, cloud: Cloud, axes: tuple[int, ...], view: View
) -> str:
    """Outlines, from every row, and arrows. Returns their caption."""
    captions = []
    if len(axes) == 2 and view.outline != "none":
        outlines = outline_groups(analysis.score_columns(axes), cloud.groups, view.outline)
        add_outlines(figure, cloud, outlines)
        captions.append(outlines.caption)
    if len(axes) == 2 and view.biplot:
        arrows = analysis.by_feature(loadings(analysis, max(axes) + 1)[:, axes])
        captions.append(add_biplot(figure, arrows, cloud.points, view))
    return " ".join(captions)
