"""The columns of the table of rows, and the two ways to set them beside the data."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints, Mask
from pca_core.base.columns import unique_names
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.rows import Rows
from pca_core.results.clusters.cluster_request import Clusters
from pca_core.results.clusters.clusters import METHOD_NAMES
from pca_core.results.imputed_cells import FILLED
from pca_core.results.resampling import Progress
from pca_core.results.rows.row_measures import measure_rows


@dataclass(frozen=True, eq=False)
class Column:
    """`kind` says what it holds, whatever its `name`, which may be users' text."""

    kind: str
    name: str
    values: pd.Series

    @classmethod
    def of(cls, kind: str, values: Any, name: str = "") -> "Column":
        """`values` has one for each scored row, in the table's order."""
        return cls(kind, name or kind, pd.Series(values, copy=False).reset_index(drop=True))


@dataclass(frozen=True, eq=False)
class ClusterColumn:
    """Each scored row's cluster, with what the exports say of it. None of it holds the Analysis."""

    # Empty where the rows were not divided, or an added column has these clusters.
    columns: list[Column]
    note: str


@dataclass(frozen=True, eq=False)
class Scored:
    """The fitted and the supplementary rows together, in the table's order."""

    kept: int
    positions: Ints
    is_fitted: Mask
    columns: list[Column]
    clusters: dict[Clusters, ClusterColumn] = field(default_factory=dict)

    def of_kind(self, kind: str) -> list[pd.Series]:
        return [column.values for column in self.columns if column.kind == kind]


# Each choice of an index is a Finding of its own. They share these columns, which can be long.
_LATEST: WeakKeyDictionary[Analysis, Scored] = WeakKeyDictionary()


def scored_rows(analysis: Analysis, kept: int, progress: Progress | None = None) -> Scored:
    """Scores, cos², contributions, T², Q and, where there are any, filled cells."""
    if (latest := _LATEST.get(analysis)) and latest.kept == kept:
        return latest
    sets = [analysis.fitted, *([analysis.supplementary] if analysis.supplementary else [])]
    positions = np.concatenate([rows.positions for rows in sets])
    order = np.argsort(positions, kind="stable")
    is_fitted = order < len(analysis.fitted)
    if progress:
        progress(0.1)
    columns = []
    for parts in zip(*(_columns_of(analysis, rows, kept) for rows in sets), strict=True):
        values = np.concatenate([part.values for part in parts])[order]
        if parts[0].kind != FILLED or values.any():
            columns.append(Column.of(parts[0].kind, values, parts[0].name))
    if len(sets) > 1:
        columns.append(Column.of("supplementary", (~is_fitted).astype(int)))
    _LATEST[analysis] = scored = Scored(kept, positions[order], is_fitted, columns)
    return scored


def cluster_column(
    analysis: Analysis, scored: Scored, request: Clusters, progress: Progress | None = None
) -> ClusterColumn:
    """The clusters that `request` finds. A supplementary row has none."""
    if known := scored.clusters.get(request):
        return known
    if reason := request.obstacle(analysis, scored.kept):
        return ClusterColumn([], f"There is no column of clusters. {reason}")
    found = request.run(analysis, scored.kept, progress)
    column = ClusterColumn(
        [], "The rows were not divided into clusters, so there is no such column."
    )
    if (count := found.clustering.count) > 1:
        labels = np.zeros(len(scored.positions), dtype=np.int16)
        labels[scored.is_fitted] = found.clustering.labels
        name = found.clustering.name_in(analysis)
        values = Column.of("cluster", pd.arrays.IntegerArray(labels, ~scored.is_fitted), name)
        where = "" if name == "cluster" else f", in {quoted(name)},"
        column = ClusterColumn(
            # An added column is in the table already.
            [] if found.clustering.kept_as(analysis) else [values],
            f"The table's {count} clusters{where} are of the fitted rows, by "
            f"{METHOD_NAMES[request.method]} on the kept principal components.",
        )
    scored.clusters[request] = column
    return column


def as_table(columns: list[Column]) -> pd.DataFrame:
    """Side by side. Of two with one name, the later is numbered."""
    names = unique_names(column.name for column in columns)[0]
    return pd.concat([column.values for column in columns], axis=1).set_axis(names, axis=1)


def after_the_data(source: pd.DataFrame, results: pd.DataFrame, positions: Ints) -> pd.DataFrame:
    """Every row of `source`, then the `results` of those at `positions`. Its names are kept."""
    whole = dict.fromkeys(results.select_dtypes("integer"), "Int64")
    spread = results.astype(whole).set_axis(positions).reindex(range(len(source)))
    table = pd.concat([source.reset_index(drop=True), spread], axis=1)
    return table.set_axis(unique_names([*source.columns, *results.columns])[0], axis=1)


def _columns_of(analysis: Analysis, rows: Rows, kept: int) -> list[Column]:
    found = measure_rows(analysis, rows, kept)
    scores = analysis.scores(kept) if rows is analysis.fitted else analysis.scores_of(rows, kept)
    return [
        *(Column.of("score", x, str(name)) for name, x in scores.items()),
        *(Column.of("cos2", x, f"{name} cos2") for name, x in found.cos2.items()),
        Column.of("kept cos2", found.cos2.to_numpy().sum(axis=1).clip(max=1)),
        *(
            Column.of("contribution", x, f"{n} contribution")
            for n, x in found.contributions.items()
        ),
        *(Column.of(str(name), x) for name, x in found.distances.items()),
        Column.of(FILLED, rows.filled_counts()),
    ]
