"""The table of all rows, with an index and clusters where they are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd
from pydantic import Field, PositiveInt

from pca_core.base.notes import Notes, counted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.steps.averaging import N_AVERAGED
from pca_core.results import phrases
from pca_core.results.clusters.cluster_request import Clusters
from pca_core.results.clusters.clusters import MOST_CLUSTERS, Method
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.row_ids import beside_ids, id_count
from pca_core.results.rows.ranks import Ranking, rank_rows
from pca_core.results.rows.row_columns import (
    ClusterColumn,
    Column,
    Scored,
    after_the_data,
    as_table,
    cluster_column,
    scored_rows,
)
from pca_core.results.rows.row_wording import index_sentences, measures_note, rows_sentence
from pca_core.results.sheet import Sheet

MOST_GROUPS = 100


class RowTable(Request):
    title = "Table of rows"
    # Whether a `component`, counted from 1, is an index, with so many quantile `groups`.
    index: bool = False
    component: PositiveInt = 1
    groups: int = Field(default=5, ge=2, le=MOST_GROUPS)
    # Whether there is a column of clusters, under the options that Clusters takes.
    clusters: bool = False
    cluster_method: Method = "ward"
    cluster_count: int | None = Field(default=None, ge=1, le=MOST_CLUSTERS)
    # Whether the tables also have the file's every column. Some may not be meant for sharing.
    with_data: bool = False

    def with_clusters(self, asked: Clusters) -> "RowTable":
        return self.replace(clusters=True, cluster_method=asked.method, cluster_count=asked.count)

    @property
    def cluster_request(self) -> Clusters:
        return Clusters(method=self.cluster_method, count=self.cluster_count)

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if self.index and self.component > kept:
            return (
                f"The index is to be component {self.component}, but only "
                f"{counted(kept, 'component')} would be kept. Keep more, or choose another."
            )
        return ""

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        return self.replace(component=1) if self.index and self.component > kept else self

    def for_script(self, analysis: Analysis) -> Self:
        return self.replace(with_data=False)

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> "RowsFinding":
        scored, ranking = scored_rows(analysis, kept, progress), None
        if self.index:
            scores = scored.of_kind("score")[self.component - 1].to_numpy()
            ranking = rank_rows(scores, scored.is_fitted, analysis.row_weights, self.groups)
        clusters = ClusterColumn([], "")
        if self.clusters:
            clusters = cluster_column(analysis, scored, self.cluster_request, progress)
        return RowsFinding(self, analysis, scored, ranking, clusters)


@dataclass(frozen=True, eq=False)
class RowsFinding(Finding):
    request: RowTable
    analysis: Analysis
    scored: Scored
    ranking: Ranking | None
    clusters: ClusterColumn

    @property
    def added(self) -> list[str]:
        """The names of the columns that the data gained: earlier results, and any count of rows."""
        recipe = self.analysis.recipe
        # A mean's results stand beside its first replicate, and this column says so.
        counts = [N_AVERAGED] if recipe.average_by else []
        return [*(column.name for column in recipe.added_columns), *counts]

    @cached_property
    def columns(self) -> list[Column]:
        """The columns of results, in order."""
        analysis, scored, leading = self.analysis, self.scored, []
        if self.ranking:
            name = analysis.components.name(self.request.component - 1)
            endings = {"rank": "rank", "group": "group", "scale": "0 to 100"}
            ranked = self.ranking.rows
            leading += [Column.of(x, ranked[x], f"{name} {end}") for x, end in endings.items()]
        return [*self.clusters.columns, *leading, *scored.columns]

    def table(self) -> pd.DataFrame:
        """Each scored row's number and ids, then the `columns`."""
        analysis, positions = self.analysis, self.scored.positions
        return beside_ids(as_table(self.columns), analysis.frame, positions, analysis.recipe)

    def with_data(self) -> pd.DataFrame:
        """Every row and column as it was read, then the results."""
        analysis = self.analysis
        source = analysis.source.assign(**{name: analysis.frame[name] for name in self.added})
        return after_the_data(source, as_table(self.columns), self.scored.positions)

    def lead(self) -> str:
        scored = self.scored
        cos2, first = (
            scored.of_kind(x)[0][scored.is_fitted] for x in ("kept cos2", "contribution")
        )
        return rows_sentence(self.analysis, scored.kept, cos2, first)

    def note(self) -> str:
        return f"{measures_note(self.analysis)} {self.clusters.note}".strip()

    def index_reading(self) -> list[str]:
        if not self.ranking:
            return []
        asked = self.request
        return index_sentences(self.analysis, asked.component - 1, asked.groups, self.ranking)

    def reading(self) -> Notes:
        notes = (self.lead(), self.note(), *self.index_reading())
        return tuple(filter(None, notes))

    def methods(self) -> str:
        weighted = phrases.WEIGHTED(self.analysis)
        axis = "unrotated component" if self.analysis.components.rotated else "component"
        text = (
            f"A row's cos² is the share of its squared distance from the centre that lies along "
            f"each {axis}, and its contribution is its share of a component's {weighted}sum of "
            f"squared scores. {self.clusters.note if self.clusters.columns else ''}"
        ).strip()
        if not self.ranking:
            return text
        return (
            f"{text} The scores on {self.analysis.components.mention(self.request.component - 1)} "
            f"served as an index: they were ranked, cut into {self.request.groups} groups at their "
            f"{weighted}quantiles with ties kept together, and rescaled from 0 (the lowest fitted "
            "row) to 100 (the highest)."
        )

    def sheets(self) -> dict[str, Sheet]:
        length, width = self.analysis.source.shape
        shape = len(self.scored.positions), id_count(self.analysis) + len(self.columns)
        meaning = "Every scored row's scores, cos², contributions (%), T² and Q."
        sheets = {"rows": Sheet("Rows", meaning, shape, self.table)}
        if self.request.with_data:
            sheets["data_with_results"] = Sheet(
                "Data with results",
                "Every row and column as it was read, with the rows' results appended.",
                (length, width + len(self.added) + len(self.columns)),
                self.with_data,
            )
        return sheets

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        if not self.ranking:
            return {}
        headings = {
            "percent": f"% of the {phrases.ROWS_OR_WEIGHT(self.analysis)}",
            "lowest": "lowest score",
            "highest": "highest score",
        }
        return {"The index's groups": self.ranking.groups.rename(columns=headings)}
