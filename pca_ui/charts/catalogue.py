"""The charts that can be asked for by name, each as the study's View has it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import pca_core as pc
from pca_core.base.notes import quoted
from pca_core.results.clusters.cluster_request import FoundClusters
from pca_core.results.variables.feature_order import feature_order
from pca_core.results.variables.loadings import leading_by_turns
from pca_core.results.variables.rotation import in_blocks
from pca_ui.charts.clusters import cluster_charts, heat_map_chart
from pca_ui.charts.figure import Figure
from pca_ui.charts.groups import box_chart
from pca_ui.charts.outliers.distance_chart import outlier_chart
from pca_ui.charts.prediction import score_curve
from pca_ui.charts.retention import scree
from pca_ui.charts.rows import projection
from pca_ui.charts.trends import trend_chart
from pca_ui.charts.variables.feature_charts import association_map, curves, heat_map
from pca_ui.state import further, retention_tests
from pca_ui.state.study import Study

MOST_FEATURES = 30
MOST_COMPONENTS = 8
# What the report draws for each further result, from the Finding of its own kind.
FIGURES: dict[str, Callable[[Study, Any], list[Figure]]] = {
    "by_group": lambda _, x: [box_chart.box_plots(x)],
    "clusters": cluster_charts.figures,
    "features": lambda _, x: [box_chart.feature_boxes(x, 0)],
    "heat_map": lambda study, x: [heat_map_chart.figure(study, x)],
    "other_columns": lambda _, x: [association_map(x.found)] if x.found.measures else [],
    "prediction": lambda _, x: [score_curve.figure(x.prediction)],
    "time": lambda study, x: [trend_chart.figure(study, x)],
}


@dataclass(frozen=True)
class Chart:
    """`build` raises DataError where the study has no such chart."""

    title: str
    build: Callable[[Study], Figure]


def leading_features(study: Study) -> list[str]:
    """List the features that a short table of the kept components lists, in its order."""
    variables = pc.describe_variables(study.analysis, min(study.kept, MOST_COMPONENTS))
    if study.recipe.rotation:
        return list(in_blocks(variables.pattern, MOST_FEATURES).index)
    places = np.sort(leading_by_turns(variables.eigenvectors.to_numpy(), MOST_FEATURES))
    return list(variables.eigenvectors.index[places])


def loadings(study: Study) -> Figure:
    """The features' correlations: as curves where they have an order, and otherwise as cells."""
    analysis, alt = study.analysis, "Each feature's correlation with each component."
    correlations = pc.describe_variables(analysis, min(study.kept, MOST_COMPONENTS)).correlations
    cuts = []
    if study.kept > MOST_COMPONENTS:
        cuts.append(f"Showing the first {MOST_COMPONENTS} of {study.kept} kept components.")
    if order := feature_order(analysis, regardless=study.view.curves):
        figure = curves(order, correlations, "Correlation", alt)
    else:
        shown = correlations.loc[leading_features(study)]
        figure = heat_map(shown, "Correlation", alt, signed=True, limit=1)
        if len(shown) < len(correlations):
            cuts.append(f"These are the leading {len(shown)} of {analysis.n_features:,} features.")
    return replace(figure, caption=" ".join([alt, *cuts])) if cuts else figure


def _scree(study: Study) -> Figure:
    return scree.scree(study, retention_tests.wanted_parallel(study))


def _cross_validation(study: Study) -> Figure:
    return scree.error_curve(study.analysis, retention_tests.cross_validation(study))


def _pairs(study: Study) -> Figure:
    if study.analysis.rank < 3:
        raise pc.DataError("Pairs need at least three components.")
    return projection.pairs(study)


def _of_finding(name: str, draw: Callable[[Study, Any], Figure]) -> Callable[[Study], Figure]:
    def build(study: Study) -> Figure:
        if reason := further.in_force(study, name).obstacle(study.analysis, study.kept):
            raise pc.DataError(reason)
        return draw(study, further.finding(study, name))

    return build


def _first_of(name: str) -> Callable[[Study], Figure]:
    return _of_finding(name, lambda study, finding: FIGURES[name](study, finding)[0])


def _dendrogram(study: Study, finding: FoundClusters) -> Figure:
    if finding.clustering.method != "ward":
        raise pc.DataError("Only Ward's method gives a dendrogram.")
    return cluster_charts.dendrogram(finding)


CHARTS = {
    "projection": Chart("Projection", projection.projection),
    "biplot": Chart("Biplot", lambda study: projection.projection(study.with_view(biplot=True))),
    "scree": Chart("Scree", _scree),
    "circle": Chart("Correlation circle", projection.circle),
    "loadings": Chart("Loadings", loadings),
    "pairs": Chart("Pairs of components", _pairs),
    "outliers": Chart("Outliers", outlier_chart),
    "cross_validation": Chart("Cross-validation", _cross_validation),
    "prediction": Chart("Prediction", _first_of("prediction")),
    "box_plots": Chart("Box plots", _first_of("by_group")),
    "clusters": Chart("Clusters", _of_finding("clusters", cluster_charts.coloured_rows)),
    "dendrogram": Chart("Dendrogram", _of_finding("clusters", _dendrogram)),
    "heat_map": Chart("Heat map", _first_of("heat_map")),
    "in_order": Chart("The rows in order", _first_of("time")),
}


def chart_named(study: Study, name: str) -> Figure:
    """Raises DataError for a name that is not in CHARTS, or a chart that `study` cannot give."""
    if name not in CHARTS:
        raise pc.DataError(f"There is no chart {quoted(name)}. Choose from {', '.join(CHARTS)}.")
    return CHARTS[name].build(study)
