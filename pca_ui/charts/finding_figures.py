"""What the report draws for each further result."""

from collections.abc import Callable
from typing import Any

from pca_ui.charts.clusters import cluster_charts, heat_map_chart
from pca_ui.charts.figure import Figure
from pca_ui.charts.groups import box_chart
from pca_ui.charts.trends import trend_chart
from pca_ui.state.study import Study

# Each takes the Finding of its own kind.
FIGURES: dict[str, Callable[[Study, Any], list[Figure]]] = {
    "by_group": box_chart.figures,
    "clusters": cluster_charts.figures,
    "heat_map": heat_map_chart.figures,
    "time": trend_chart.figures,
}
