"""Every further result, in the order of the report."""

from collections.abc import Iterable, Mapping
from typing import Any

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.base.settings import Settings
from pca_core.fitting.analysis import Analysis
from pca_core.results.clusters.cluster_request import Clusters
from pca_core.results.clusters.heat_map_request import HeatMap
from pca_core.results.features.feature_request import DifferingFeatures
from pca_core.results.finding import Finding, Request
from pca_core.results.groups.box_plot_request import ByGroup
from pca_core.results.groups.permanova_request import Groups
from pca_core.results.outliers.outlier_request import OutlierRequest
from pca_core.results.prediction.prediction_request import Predict
from pca_core.results.questionnaire.item_request import Questionnaire
from pca_core.results.retention.bootstrap_request import BootstrapRequest
from pca_core.results.rows.row_request import RowTable
from pca_core.results.trends.trend_request import OverTime
from pca_core.results.variables.association_request import AssociationRequest
from pca_core.results.variables.description_request import Descriptions

# The names of some, or each one's options by its name.
Also = Iterable[str] | Mapping[str, Mapping[str, Any]]


class Further(Settings):
    """The options of each."""

    questionnaire: Questionnaire = Questionnaire()
    stability: BootstrapRequest = BootstrapRequest()
    prediction: Predict = Predict()
    other_columns: AssociationRequest = AssociationRequest()
    descriptions: Descriptions = Descriptions()
    groups: Groups = Groups()
    features: DifferingFeatures = DifferingFeatures()
    by_group: ByGroup = ByGroup()
    clusters: Clusters = Clusters()
    heat_map: HeatMap = HeatMap()
    rows: RowTable = RowTable()
    outliers: OutlierRequest = OutlierRequest()
    time: OverTime = OverTime()

    def request(self, name: str, beside: Iterable[str] = ()) -> Request:
        """`beside` names the others that are asked for. The rows then have those very clusters."""
        if name == "rows" and "clusters" in beside:
            return self.rows.with_clusters(self.clusters)
        if name == "features":
            return self.features.following(self.groups)
        request: Request = getattr(self, name)
        return request


NAMES = tuple(Further.model_fields)


def asked_for(also: Also) -> tuple[Further, tuple[str, ...]]:
    """The options in `also`, and its names in order."""
    names = [also] if isinstance(also, str) else list(also)
    if unknown := [name for name in names if name not in NAMES]:
        raise DataError(f"There is no result {quoted(unknown[0])}. Choose from {', '.join(NAMES)}.")
    further = Further(**also) if isinstance(also, Mapping) else Further()
    return further, tuple(name for name in NAMES if name in names)


def requests_for(analysis: Analysis, kept: int, also: Also) -> dict[str, Request]:
    """List the Requests in `also` by name. One that cannot be had raises DataError."""
    further, names = asked_for(also)
    requests = {name: further.request(name, names) for name in names}
    for request in requests.values():
        if reason := request.obstacle(analysis, kept):
            raise DataError(reason)
    return requests


def findings_of(analysis: Analysis, kept: int, also: Also) -> list[Finding]:
    return [x.run(analysis, kept) for x in requests_for(analysis, kept, also).values()]
