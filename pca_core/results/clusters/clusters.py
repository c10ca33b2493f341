"""Clusters of the fitted rows, on their kept principal scores."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import unique_names
from pca_core.base.deferred import hierarchy
from pca_core.base.errors import DataError
from pca_core.base.notes import counted, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.steps.averaging import labels_of_replicates
from pca_core.results.clusters.cluster_count import clear_count
from pca_core.results.clusters.partitions import (
    by_size,
    cut,
    k_means,
    nearest,
    rounded,
    ward_of_groups,
)
from pca_core.results.resampling import SEED, Progress

Method = Literal["ward", "kmeans"]
METHOD_NAMES = {"ward": "Ward's method", "kmeans": "k-means"}
MOST_CLUSTERS = 20
# Ward's method holds a distance for each pair. With more rows, it merges small groups of them.
MOST_LEAVES = 5_000
SMALL_GROUPS, GROUPING_ROUNDS = 400, 10
STARTS, ROUNDS = 10, 100
# k-means finds its centres, and the number is judged, from at most so many rows.
MOST_SAMPLED = 20_000


@dataclass(frozen=True, eq=False)
class Clustering:
    """Each row counts once, whatever its weight.

    Attributes:
        labels: For each fitted row, its cluster: from 1, the largest first.
        suggested: The number of clear clusters, or None where there are none.
        method: "ward" or "kmeans".
        components: How many were used.
        tree: Ward's, as SciPy's `linkage` gives it. k-means uses it only for `suggested`.
        leaves: For each fitted row, its leaf in the tree.
    """

    labels: Ints
    suggested: int | None
    method: Method
    components: int
    tree: Floats
    leaves: Ints

    @property
    def count(self) -> int:
        """The number of clusters."""
        return int(self.labels.max())

    @property
    def sizes(self) -> Ints:
        """Each cluster's number of rows."""
        return np.bincount(self.labels)[1:]

    @property
    def is_grouped(self) -> bool:
        """Whether a leaf is a small group of rows from k-means, and not one row."""
        return len(self.labels) > MOST_LEAVES

    def as_column(self, analysis: Analysis, name: str = "cluster") -> AddedColumn:
        """The labels, for the Recipe's `added_columns`. A row that was not fitted has none.

        Args:
            analysis: The one that was clustered.
            name: Of the column. It is numbered where the table has one of that name.
        """
        codes = np.full(len(analysis.frame), -1)
        codes[analysis.rows] = self.labels - 1
        # Filters act before averaging, so a mean's cluster must be on all its replicates.
        codes = labels_of_replicates(analysis.frame, analysis.recipe.average_by, codes)
        origin = (
            f"{counted(self.count, 'cluster')} that {METHOD_NAMES[self.method]} gave for "
            f"{counted(len(self.labels), 'row')}, on "
            f"{counted(self.components, 'principal component')} of "
            f"{counted(analysis.n_features, 'feature')}"
        )
        name = unique_names([*analysis.frame.columns.tolist(), name])[0][-1]
        levels = [str(number + 1) for number in range(self.count)]
        return AddedColumn.of(name, "clusters", origin, levels, codes)

    def kept_as(self, analysis: Analysis) -> str | None:
        """Name the added column that holds these very clusters, if one does."""
        added = [one for one in analysis.recipe.added_columns if one.kind == "clusters"]
        ours = self.as_column(analysis) if added else None
        same = (x for x in added if ours and (x.levels, x.packed) == (ours.levels, ours.packed))
        return next((one.name for one in same), None)

    def name_in(self, analysis: Analysis) -> str:
        """Name these clusters as every page and file does: never as another column is named."""
        return self.kept_as(analysis) or self.as_column(analysis).name


def cluster(
    analysis: Analysis,
    components: int | None = None,
    clusters: int | None = None,
    method: Method = "ward",
    *,
    progress: Progress | None = None,
) -> Clustering:
    """Cluster the fitted rows by their distances on the principal axes. It is seeded.

    Args:
        analysis: The result. A rotation changes nothing here.
        components: How many, from the first. None means all.
        clusters: How many. None means the suggested number, or 1 where there are no clear ones.
            There are fewer where fewer rows differ.
        method: "ward", as R's ward.D2, or "kmeans".
        progress: Called with the share of the work that is done.
    """
    if method not in get_args(Method):
        raise DataError(f"There is no method {quoted(method)}. Choose ward or kmeans.")
    points = principal_points(analysis, kept := analysis.checked_count(components))
    most = most_clusters(analysis)
    if clusters is not None and not (
        isinstance(clusters, int | np.integer) and 1 <= clusters <= most
    ):
        raise DataError(
            f"The number of clusters must be a whole number from 1 to {most}; got {clusters}."
        )
    tell = progress or (lambda done: None)
    tell(0.1)
    tree, leaves = _ward(points)
    tell(0.6)
    distinct = 1 + int(np.count_nonzero(tree[:, 2] > 0))
    rng = np.random.default_rng(SEED)
    some = rng.choice(len(points), min(len(points), MOST_SAMPLED), replace=False)
    suggested = clear_count(points[some], lambda k: cut(tree, k)[leaves[some]], distinct, rng)
    tell(0.8)
    count = min(int(clusters or suggested or 1), distinct)
    if method == "ward":
        codes = cut(tree, count)[leaves]
    else:
        codes = nearest(points, k_means(points, count, STARTS, ROUNDS, MOST_SAMPLED, SEED))
    return Clustering(by_size(codes), suggested, method, kept, tree, leaves)


def most_clusters(analysis: Analysis) -> int:
    """The largest number that may be asked for."""
    return min(len(analysis.fitted), MOST_CLUSTERS)


def principal_points(analysis: Analysis, components: int) -> Floats:
    """Fitted rows by the first `components`, unrotated and of their natural size."""
    return rounded(np.ascontiguousarray(analysis.unrotated.score_columns(range(components))))


def _ward(points: Floats) -> tuple[Floats, Ints]:
    if len(points) <= MOST_LEAVES:
        return hierarchy.linkage(points, "ward"), np.arange(len(points))
    centres = k_means(points, SMALL_GROUPS, 1, GROUPING_ROUNDS, MOST_SAMPLED, SEED)
    leaves = by_size(nearest(points, centres)) - 1
    return ward_of_groups(points, leaves), leaves
