"""The outliers, as a Finding."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from pydantic import Field

from pca_core.base.arrays import Ints
from pca_core.base.notes import Notes, counted
from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Finding, Request
from pca_core.results.imputed_cells import FILLED, filled_counts
from pca_core.results.outliers.distances import Outliers, find_outliers
from pca_core.results.outliers.outlier_wording import limits_reading, t2_distribution, verdict
from pca_core.results.resampling import Progress
from pca_core.results.row_ids import row_sheet
from pca_core.results.sheet import Sheet

_WORST_ROWS, _WORST_OUTLIERS = 10, 30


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
        return self._sentences

    def methods(self) -> str:
        found = self.outliers
        q = "" if found.q_limit is None else " and the squared residual Q (Box's limit)"
        limits = (
            f"Rows were assessed with Hotelling's T² ({t2_distribution(self.analysis)} limit){q}, "
            f"at the {found.level * 100:g}% level."
        )
        if found.check.obstacle:
            return limits
        return (
            f"{limits} Outliers were identified by a robust method similar to ROBPCA (Hubert, "
            "Rousseeuw and Vanden Branden, 2005): each row's held-out T² and Q under a fit to a "
            "clean subset of the rows were compared with limits estimated from that subset's "
            "tail, allowing for skew and for the number of rows. It found "
            f"{counted(len(found.check.places), 'outlier')}."
        )

    def summaries(self) -> dict[str, pd.DataFrame]:
        """List the worst of the outliers or, if there is none, of the flagged rows."""
        analysis, found = self.analysis, self.outliers
        worst, title = found.check.places[:_WORST_OUTLIERS], "The outliers, worst first"
        if not len(worst):
            worst = found.worst(min(found.flag_count, _WORST_ROWS))
            title = "The rows farthest beyond a limit"
        if not len(worst):
            return {}
        t2, q = found.distances.iloc[worst].to_numpy().T
        table = pd.DataFrame({"row": analysis.row_names(analysis.rows[worst]), "T²": t2, "Q": q})
        if self._filled is not None:
            table["Filled cells"] = self._filled[worst]
        return {title: table}

    def sheets(self) -> dict[str, Sheet]:
        meaning = (
            "Each fitted row's T² and Q, whether it is beyond a limit, and whether it is an "
            "outlier."
        )
        analysis, width = self.analysis, 4 if self._filled is None else 5
        sheet = row_sheet("Outliers", meaning, analysis, analysis.rows, width, self._table)
        return {"outliers": sheet}

    @cached_property
    def _sentences(self) -> Notes:
        analysis, found = self.analysis, self.outliers
        return verdict(analysis, found), limits_reading(analysis, found)

    @cached_property
    def _filled(self) -> Ints | None:
        return filled_counts(self.analysis.fitted)

    def _table(self) -> pd.DataFrame:
        found = self.outliers
        marks = {"flagged": found.excess() > 1, "outlier": found.table["outlier"].to_numpy()}
        table = found.distances.assign(**{name: x.astype(int) for name, x in marks.items()})
        return table if self._filled is None else table.assign(**{FILLED: self._filled})
