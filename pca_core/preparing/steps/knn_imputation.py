"""The fill from the nearest rows."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.deferred import sklearn_impute, sklearn_pairwise
from pca_core.base.errors import DataError
from pca_core.base.notes import named, rows_named
from pca_core.base.stopping import checkpoint
from pca_core.preparing.observed import observed_mean
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, Fill

NEIGHBOURS = 5
# Rows with a gap, times all rows, times the features or 20 at least.
_MOST_NEIGHBOUR_WORK = 4e9
# Squared distances this close, beside the squares that they were computed from, are equal.
_ROUNDING = 1e-12
_DISTANCES_AT_ONCE = 2**22


@dataclass(frozen=True, eq=False)
class Neighbours(Fill):
    """scikit-learn's `KNNImputer`, but for ties. `donors` are the fitted rows, by columns."""

    unmergeable = "Finding neighbours needs every row. Fill with the mean"
    mixes_columns = True
    is_slow = True
    keeps_rows = True
    unweighted = "the fill from the nearest rows"
    source = f"with the mean of the {NEIGHBOURS} nearest rows"
    donors: Floats | None = None
    # "any" is the quickest. It and "sklearn" depend on the rows' order.
    ties: Literal["shared", "sklearn", "any"] = "shared"

    def roughly(self) -> Self:
        return replace(self, ties="any")

    def in_version_1(self) -> Self:
        return replace(self, ties="sklearn")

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
        fill = {
            "shared": _filled_sharing_ties,
            "sklearn": _filled_by_sklearn,
            "any": _filled_by_rank,
        }
        found = fill[self.ties](part.T - origin, donors) + origin
        batch.values[:, gappy] = np.where(gaps[:, gappy], found.T, part)
        return batch

    def sentence(self, facts: Facts) -> str:
        said = super().sentence(facts)
        tied = " Rows that tied for the last places shared them equally."
        return said + tied if said and self.ties == "shared" else said

    def caveats(self, columns: list[str]) -> list[str]:
        if self.donors is None or len(columns) < 3:
            return []
        variances = np.nanvar(self.donors, axis=0)
        if (share := variances.max() / variances.sum()) < 0.8:
            return []
        return [
            "Distance is measured before scaling, where "
            f"{named([columns[int(variances.argmax())]])} makes {share:.0%} of it. For columns in "
            "different units, pairwise covariances or iterative PCA suit better."
        ]


def _filled_sharing_ties(rows: Floats, donors: Floats) -> Floats:
    """Fill `rows`. A gap with no comparable donor gets 0, which is its column's mean."""
    found, known = np.zeros(rows.shape), ~np.isnan(donors.T)
    step = max(_DISTANCES_AT_ONCE // len(donors), 1)
    for start in range(0, len(rows), step):
        checkpoint()
        some = rows[start : start + step]
        squares = sklearn_pairwise.nan_euclidean_distances(some, donors, squared=True)
        np.copyto(squares, np.inf, where=np.isnan(squares))
        sizes, gaps = np.nansum(some**2, axis=1), np.isnan(some)
        for column in np.flatnonzero(gaps.any(axis=0) & known.any(axis=1)):
            takers, givers = np.flatnonzero(gaps[:, column]), known[column]
            found[start + takers, column] = _mean_of_nearest(
                squares[takers].compress(givers, axis=1), sizes[takers], donors[givers, column]
            )
    return found


def _mean_of_nearest(squares: Floats, sizes: Floats, values: Floats) -> Floats:
    """Average the nearest `values` over every way to break the ties in each row of `squares`."""
    count = min(NEIGHBOURS, len(values))
    nearest = np.partition(squares, count - 1, axis=1)[:, :count]
    places = (comparable := np.isfinite(nearest)).sum(axis=1)
    last = nearest.max(axis=1, where=comparable, initial=0)
    slack = _ROUNDING * (sizes + last)
    takers, givers = np.nonzero(squares <= (last + slack)[:, np.newaxis])
    tied = squares[takers, givers] >= (last - slack)[takers]
    nearer, level = (np.bincount(takers[x], minlength=len(last)) for x in (~tied, tied))
    weights = np.where(tied, ((places - nearer) / np.maximum(level, 1))[takers], 1)
    totals = np.bincount(takers, weights * values[givers], len(last))
    return np.asarray(totals / np.maximum(places, 1))


def _filled_by_sklearn(rows: Floats, donors: Floats) -> Floats:
    imputer = sklearn_impute.KNNImputer(n_neighbors=NEIGHBOURS, keep_empty_features=True)
    return np.asarray(imputer.fit(donors).transform(rows))


def _filled_by_rank(rows: Floats, donors: Floats) -> Floats:
    """What `KNNImputer` gives, apart from ties, without its loop over the columns."""
    distances = sklearn_pairwise.nan_euclidean_distances(rows, donors)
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
