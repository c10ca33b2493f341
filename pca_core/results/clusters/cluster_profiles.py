"""What sets each cluster apart. It is described and never tested: the rows were split to differ."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_core.results.clusters.clusters import Clustering, principal_points
from pca_core.results.clusters.partitions import centres_of, rounded
from pca_core.results.groups.group_codes import group_rows, is_discrete

TYPICAL_ROWS = 3
_MOST_LABEL_GROUPS = 12


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each row counts once.

    Attributes:
        differences: Features by clusters: the cluster's mean less the other rows', in standard
            deviations of the prepared feature. It has no column for a single cluster.
        distances: Of each fitted row from its cluster's centre, on the components.
        typical: For each cluster, the places of the rows nearest to its centre.
        overlap: Clusters by the label's groups: counts of rows. None without such a label.
    """

    differences: pd.DataFrame
    distances: Floats
    typical: list[Ints]
    overlap: pd.DataFrame | None


def profile_clusters(analysis: Analysis, found: Clustering) -> Profiles:
    """Describe the clusters that were `found` in `analysis`."""
    points, codes = principal_points(analysis, found.components), found.labels - 1
    distances = np.linalg.norm(points - centres_of(points, codes)[codes], axis=1)
    typical = []
    for code in range(found.count):
        places = np.flatnonzero(codes == code)
        # The two rows of a pair are equally near, whatever rounding says.
        order = np.argsort(rounded(distances[places] + np.abs(points).max()), kind="stable")
        typical.append(places[order[:TYPICAL_ROWS]])
    return Profiles(_differences(analysis, found), distances, typical, _overlap(analysis, found))


def _differences(analysis: Analysis, found: Clustering) -> pd.DataFrame:
    features = pd.Index(analysis.features, name="feature")
    if found.count == 1:
        return pd.DataFrame(index=features)
    sums, squares, done = np.zeros((len(features), found.count)), np.zeros(len(features)), 0
    for batch in analysis.fitted.batches():
        values = analysis.standardise(batch.values)
        sums += values @ np.eye(found.count)[found.labels[done : done + values.shape[1]] - 1]
        squares += np.einsum("ij,ij->i", values, values)
        done += values.shape[1]
    total = sums.sum(axis=1, keepdims=True)
    sd = np.sqrt((squares[:, np.newaxis] - total**2 / done) / (done - 1))
    gaps = sums / found.sizes - (total - sums) / (done - found.sizes)
    name = found.name_in(analysis)
    name = name if name == "cluster" else f"{name} ="
    return pd.DataFrame(gaps / sd, features, [f"{name} {n + 1}" for n in range(found.count)])


def _overlap(analysis: Analysis, found: Clustering) -> pd.DataFrame | None:
    label = analysis.recipe.label
    if label is None or label in made_from_the_data(analysis.recipe) or found.count == 1:
        return None
    if not is_discrete(analysis, label):
        return None
    groups = group_rows(analysis, label, _MOST_LABEL_GROUPS)
    width = len(groups.levels)
    cells = np.bincount((found.labels - 1) * width + groups.codes, minlength=found.count * width)
    table = pd.DataFrame(cells.reshape(-1, width), range(1, found.count + 1), groups.levels)
    return table.loc[:, table.any().to_numpy()]
