"""Questionnaire."""

from pca_core.exporting.further.request import Finding
from pca_ui.charts.figure import Figure
from pca_ui.state.study import Study


def figures(study: Study, finding: Finding) -> list[Figure]:
    """For the report."""
    raise NotImplementedError
