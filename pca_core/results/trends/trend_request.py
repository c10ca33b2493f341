"""The rows in order, as a further result."""

from dataclasses import dataclass
from typing import Self

import pandas as pd
from pydantic import Field, PositiveInt

from pca_core.base.columns import unique_names
from pca_core.base.errors import DataError, RemediableError
from pca_core.base.notes import Caution, Notes, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.row_ids import identifying, row_sheet
from pca_core.results.sheet import Sheet
from pca_core.results.trends.timeline import FILE_ORDER, cannot_order, timeline_of, usual_order
from pca_core.results.trends.trend_wording import order_reading
from pca_core.results.trends.trends import InOrder, follow

_DRAWN_UNASKED = 3


class OverTime(Request):
    """`column`, `level` and `day_first` are those of `follow_rows`."""

    title = "The rows in order"

    column: str | None = None
    level: float = Field(default=0.95, gt=0, lt=1)
    day_first: bool | None = None
    # The components that are drawn, from 1. None is the first three.
    drawn: tuple[PositiveInt, ...] | None = None

    def drawn_of(self, kept: int) -> list[int]:
        """The numbers of the drawn components, of those that are `kept`."""
        wanted = range(1, _DRAWN_UNASKED + 1) if self.drawn is None else self.drawn
        return sorted({number for number in wanted if number <= kept})

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if (last := max(self.drawn or (1,))) > kept:
            return f"Component {last} is not among the {kept} kept. Draw another, or keep more."
        return cannot_order(analysis, self.column)

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        is_gone = self.drawn and max(self.drawn) > kept
        return self.replace(
            column=None if cannot_order(analysis, self.column) else self.column,
            drawn=(self.drawn_of(kept) or None) if is_gone else self.drawn,
        )

    def for_script(self, analysis: Analysis) -> Self:
        return self.replace(column=usual_order(analysis)) if self.column is None else self

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> "TimeFinding":
        column, problem = usual_order(analysis) if self.column is None else self.column, None
        try:
            timeline = timeline_of(analysis, column, self.day_first)
        except DataError as error:
            # Reading every date is too slow for `obstacle`.
            timeline, problem = timeline_of(analysis, FILE_ORDER), error.with_traceback(None)
        return TimeFinding(self, follow(analysis, kept, timeline, self.level, progress), problem)


@dataclass(frozen=True, eq=False)
class TimeFinding(Finding):
    """`problem` is why the file's order stands in for the column, if it does."""

    request: OverTime
    found: InOrder
    problem: DataError | None

    @property
    def needs_day_first(self) -> bool:
        return isinstance(self.problem, RemediableError)

    def reading(self) -> Notes:
        if self.problem is None:
            return order_reading(self.found)
        caution = Caution(f"{self.problem} Until then, the rows are in the file's order.")
        return (*order_reading(self.found), caution)

    def methods(self) -> str:
        series = self.found.analysis.recipe.series_column
        within = "" if series is None else f" within each {quoted(series)}"
        return (
            f"The scores and their distances were followed along {self.found.timeline.mention}, "
            f"with {self.request.level * 100:g}% limits. Trends were described by unweighted rank "
            f"correlations{within}, and not tested."
        )

    def sheets(self) -> dict[str, Sheet]:
        found, analysis = self.found, self.found.analysis
        column, ids = found.timeline.column, identifying(analysis.recipe)
        adds_column = bool(column) and column not in ids

        def build() -> pd.DataFrame:
            table = found.table
            if adds_column:
                name = unique_names([*table.columns, column])[0][-1]
                table.insert(0, name, analysis.frame[column].iloc[found.rows].array)
            return table

        width = adds_column + found.kept + 2
        meaning = "The fitted rows' kept scores, T² and Q, from the earliest to the latest."
        return {"in_order": row_sheet("In order", meaning, analysis, found.rows, width, build)}
