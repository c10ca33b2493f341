"""The fill from the nearest rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.notes import named, rows_named
from pca_core.preparing.pairwise import observed_mean
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Fill

NEIGHBOURS = 5
# Rows with a gap, times all rows, times the features or 20 at least.
_MOST_NEIGHBOUR_WORK = 4e9


@dataclass(frozen=True, eq=False)
class Neighbours(Fill):
    """scikit-learn's `KNNImputer` with its defaults. `donors` are the fitted rows, by columns."""

    unmergeable = "Finding neighbours needs every row. Fill with the mean"
    mixes_columns = True
    is_slow = True
    keeps_rows = True
    unweighted = "the fill from the nearest rows"
    source = f"with the mean of the {NEIGHBOURS} nearest rows"
    donors: Floats | None = None
    breaks_ties_as_sklearn: bool = True

    def roughly(self) -> Self:
        return replace(self, breaks_ties_as_sklearn=False)

    def fit(self, statistics: ColumnStatistics) -> Self:
        donors = statistics.matrix().T
        (n, p), gappy = donors.shape, int(np.isnan(donors).any(axis=1).sum())
        if gappy * n * max(p, 20) > _MOST_NEIGHBOUR_WORK:
            raise DataError(
                f"To find neighbours for {gappy:,} rows among {n:,} would take too long. Use "
                "pairwise covariances or iterative PCA."
            )
        return replace(self, donors=donors)

    def apply(self, batch: Batch) -> Batch:
        from sklearn.impute import KNNImputer  # Slow to import.

        gaps = np.isnan(batch.values)
        if not len(gappy := np.flatnonzero(gaps.any(axis=0))):
            return batch
        if self.donors is None:
            columns = named(batch.columns[i] for i in np.flatnonzero(gaps.any(axis=1)).tolist())
            raise DataError(
                f"There are gaps in {columns} ({rows_named(batch.positions[gappy])}). This model "
                "fills them from the nearest fitted rows, and it was saved without those. Use a "
                "copy that was saved with its data, or remove the incomplete rows."
            )
        # It expands the squared distance, which loses its digits far from the origin.
        origin = observed_mean(self.donors.T)
        part, donors = batch.values[:, gappy], self.donors - origin
        if self.breaks_ties_as_sklearn:
            imputer = KNNImputer(n_neighbors=NEIGHBOURS, keep_empty_features=True).fit(donors)
            found = imputer.transform(part.T - origin) + origin
        else:
            found = _filled_by_rank(part.T - origin, donors) + origin
        batch.values[:, gappy] = np.where(gaps[:, gappy], found.T, part)
        return batch

    def caveats(self, columns: list[str]) -> list[str]:
        if self.donors is None or len(columns) < 3:
            return []
        variances = np.nanvar(self.donors, axis=0)
        if (share := variances.max() / variances.sum()) < 0.8:
            return []
        return [
            "Nearness is measured before scaling, where "
            f"{named([columns[int(variances.argmax())]])} makes {share:.0%} of it. For columns in "
            "different units, pairwise covariances or iterative PCA suit better."
        ]


def _filled_by_rank(rows: Floats, donors: Floats) -> Floats:
    """What `KNNImputer` gives, apart from ties, without its loop over the columns."""
    from sklearn.metrics.pairwise import nan_euclidean_distances  # Slow to import.

    distances = nan_euclidean_distances(rows, donors)
    total, wanted = np.zeros(rows.shape), np.isnan(rows) * NEIGHBOURS
    for nearest in distances.argsort(axis=1).T:
        if not len(short := np.flatnonzero(wanted.any(axis=1))):
            break
        offered = donors[nearest[short]]
        comparable = np.isfinite(distances[short, nearest[short]])[:, np.newaxis]
        taken = (wanted[short] > 0) & ~np.isnan(offered) & comparable
        total[short] += np.where(taken, offered, 0)
        wanted[short] -= taken
    return np.asarray(total / np.maximum(NEIGHBOURS - wanted, 1))
