"""Clusters on the kept components."""

from dataclasses import dataclass

import pandas as pd
from pydantic import Field

from pca_core.base.columns import unique_names
from pca_core.base.notes import Notes, counted, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results.clusters import cluster_wording as sentences
from pca_core.results.clusters import clusters
from pca_core.results.clusters.cluster_profiles import Profiles, profile_clusters
from pca_core.results.clusters.clusters import Clustering, Method
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.row_ids import row_sheet
from pca_core.results.sheet import Sheet


@dataclass(frozen=True, eq=False)
class FoundClusters(Finding):
    analysis: Analysis
    clustering: Clustering
    profiles: Profiles

    def reading(self) -> Notes:
        analysis, found = self.analysis, self.clustering
        said = (
            sentences.verdict(found),
            *sentences.cluster_lines(analysis, found, self.profiles),
            sentences.overlap_sentence(analysis, found, self.profiles),
            sentences.NOT_TESTED if found.count > 1 else "",
            *sentences.limits(analysis, found),
        )
        return tuple(filter(None, said))

    def methods(self) -> str:
        return sentences.methods_sentences(self.analysis, self.clustering)

    def sheets(self) -> dict[str, Sheet]:
        analysis, found, differences = self.analysis, self.clustering, self.profiles.differences
        if found.count == 1:
            return {}
        # An added column is among the ids already.
        labels = {} if found.kept_as(analysis) else {found.name_in(analysis): found.labels}
        table = pd.DataFrame({**labels, "distance to centre": self.profiles.distances})
        of_rows = "Each fitted row's cluster, and its distance from that cluster's centre."
        gaps = "Each cluster's mean minus the mean of the other rows, in standard deviations."
        rows = row_sheet("Clusters", of_rows, analysis, analysis.rows, table.shape[1], table.copy)
        features = Sheet.of("Clusters by feature", gaps, differences.reset_index())
        return {"clusters": rows, "cluster_features": features}

    def summaries(self) -> dict[str, pd.DataFrame]:
        if (overlap := self.profiles.overlap) is None:
            return {}
        name = self.clustering.name_in(self.analysis)
        table = overlap.set_axis(unique_names([name, *overlap.columns])[0][1:], axis=1)
        caption = f"The rows of each cluster, by {quoted(self.analysis.recipe.label)}"
        return {caption: table.rename_axis(name).reset_index()}


class Clusters(Request):
    """With no `count`, the suggested number."""

    title = "Clusters"
    method: Method = "ward"
    count: int | None = Field(default=None, ge=1, le=clusters.MOST_CLUSTERS)

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if (self.count or 1) > (rows := len(analysis.fitted)):
            return f"{counted(rows, 'row')} cannot make {self.count} clusters. Ask for fewer."
        return ""

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> FoundClusters:
        found = clusters.cluster(analysis, kept, self.count, self.method, progress=progress)
        return FoundClusters(analysis, found, profile_clusters(analysis, found))
