"""What the report draws for each further result."""

from collections.abc import Callable
from typing import Any

from pca_ui.charts.clusters import cluster_charts, heat_map_chart
from pca_ui.charts.features import feature_boxes
from pca_ui.charts.figure import Figure
from pca_ui.charts.groups import box_chart
from pca_ui.charts.prediction import score_curve
from pca_ui.charts.trends import trend_chart
from pca_ui.charts.variables.feature_charts import association_map
from pca_ui.state.study import Study

# Each takes the Finding of its own kind.
FIGURES: dict[str, Callable[[Study, Any], list[Figure]]] = {
    "by_group": box_chart.figures,
    "clusters": cluster_charts.figures,
    "features": feature_boxes.figures,
    "heat_map": heat_map_chart.figures,
    "other_columns": lambda _, x: [association_map(x.found)] if x.found.measures else [],
    "prediction": lambda _, x: [score_curve.figure(x.prediction)],
    "time": trend_chart.figures,
}
