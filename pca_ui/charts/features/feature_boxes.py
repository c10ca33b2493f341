"""The box plot of one tested feature."""

from dataclasses import replace

from pca_core.results.features.feature_request import FeaturesFinding
from pca_core.results.features.feature_wording import scale
from pca_ui.charts.figure import Figure
from pca_ui.charts.groups.box_chart import box_plots
from pca_ui.state.study import Study


def figures(study: Study, finding: FeaturesFinding) -> list[Figure]:
    """Draw the clearest feature, for the report."""
    return [feature_boxes(finding, 0)]


def feature_boxes(finding: FeaturesFinding, rank: int) -> Figure:
    """Draw the feature in this row of the ranked table."""
    figure = box_plots(finding.boxes(rank))
    return replace(figure, caption=f"The boxes are {scale(finding.analysis)}. {figure.caption}")
