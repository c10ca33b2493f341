"""The outliers, as a Finding."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from pydantic import Field

from pca_core.base.arrays import Ints
from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Finding, Request
from pca_core.results.imputed_cells import FILLED, filled_counts
from pca_core.results.outliers.distances import Outliers, find_outliers
from pca_core.results.outliers.outlier_wording import outlier_reading, t2_distribution
from pca_core.results.resampling import Progress
from pca_core.results.row_ids import beside_ids
from pca_core.results.sheet import Sheet

_WORST_ROWS = 10


class OutlierRequest(Request):
    """`level` is the share of clean rows that stays within each limit."""

    title = "Outliers"

    level: float = Field(default=0.95, gt=0, lt=1)

    def run(
        self, analysis: Analysis, kept: int, progress: Progress | None = None
    ) -> "OutlierFinding":
        return OutlierFinding(analysis, find_outliers(analysis, kept, self.level))


@dataclass(frozen=True, eq=False)
class OutlierFinding(Finding):
    analysis: Analysis
    outliers: Outliers

    def reading(self) -> Notes:
        return (self._sentence,)

    def methods(self) -> str:
        found = self.outliers
        q = "" if found.q_limit is None else " and the squared residual Q (Box's limit)"
        return (
            f"Rows were judged by Hotelling's T² ({t2_distribution(self.analysis)} limit){q}, at "
            f"the {found.level * 100:g}% level."
        )

    def summaries(self) -> dict[str, pd.DataFrame]:
        """List the worst of the flagged rows, if there are any."""
        analysis, found = self.analysis, self.outliers
        if not found.flag_count:
            return {}
        worst = found.worst(min(found.flag_count, _WORST_ROWS))
        t2, q = found.table.iloc[worst].to_numpy().T
        table = pd.DataFrame({"row": analysis.row_names(analysis.rows[worst]), "T²": t2, "Q": q})
        if self._filled is not None:
            table["Filled cells"] = self._filled[worst]
        return {"The rows farthest beyond a limit": table}

    def sheets(self) -> dict[str, Sheet]:
        meaning = "Each fitted row's T² and Q, and whether it lies beyond a limit."
        shape = (len(self.outliers.table), self._table(slice(0)).shape[1])
        return {"outliers": Sheet("Outliers", meaning, shape, lambda: self._table(slice(None)))}

    @cached_property
    def _sentence(self) -> str:
        return outlier_reading(self.analysis, self.outliers)

    @cached_property
    def _filled(self) -> Ints | None:
        return filled_counts(self.analysis.fitted)

    def _table(self, part: slice) -> pd.DataFrame:
        analysis, found = self.analysis, self.outliers
        values = found.table.iloc[part]
        values = values.assign(flagged=(found.limits.excess(values) > 1).astype(int))
        if self._filled is not None:
            values[FILLED] = self._filled[part]
        return beside_ids(values, analysis.frame, analysis.rows[part], analysis.recipe)
