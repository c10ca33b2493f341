"""What the report draws for each further result."""

from collections.abc import Callable
from typing import Any

from pca_ui.charts.figure import Figure
from pca_ui.charts.further import (
    by_group,
    clusters,
    descriptions,
    groups,
    heat_map,
    rows,
    time,
)
from pca_ui.state.study import Study

# Each takes the Finding of its own kind.
FIGURES: dict[str, Callable[[Study, Any], list[Figure]]] = {
    "descriptions": descriptions.figures,
    "groups": groups.figures,
    "by_group": by_group.figures,
    "clusters": clusters.figures,
    "heat_map": heat_map.figures,
    "rows": rows.figures,
    "time": time.figures,
}
