"""Rows in the order of their dates, and each one's change from the row before."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories, label_of, numeric_names, require_columns
from pca_core.base.dates import as_dates, date_text, times_of
from pca_core.base.errors import DataError, RemediableError, Remedy
from pca_core.base.notes import Caution, Notes, counted, named, quoted, rows_named
from pca_core.preparing.steps.step import Facts, NoStep, RowStep, Step, TableStep


@dataclass(frozen=True, eq=False)
class DateRows(TableStep):
    """Changes no cell. It checks that the column can order the rows."""

    field = "date_column"

    column: str
    day_first: bool | None

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def apply(self, frame: pd.DataFrame) -> Notes:
        column = frame[self.column]
        if not column.notna().any():
            raise DataError(f"{quoted(self.column)} is empty, so it cannot order the rows.")
        if column.dtype.kind in "iuf":
            first, last = label_of(column.min()), label_of(column.max())
        else:
            dates = as_dates(column, self.day_first)
            first, last = date_text(np.nanmin(dates)), date_text(np.nanmax(dates))
        return (f"{quoted(self.column)} orders the rows, from {first} to {last}.",)

    def for_new_rows(self, new: pd.DataFrame, needed: set[str], start_year: int | None) -> None:
        return None

    def sentence(self, facts: Facts) -> str:
        return f"Rows were ordered by {quoted(self.column)}."


@dataclass(frozen=True, eq=False, kw_only=True)
class Differences(RowStep):
    """`apply` rewrites the numeric `features` in every row, before any is filtered out.

    So a row that is left out later takes only its own change with it. As a RowStep, it then leaves
    out the rows that have none before them.
    """

    field = "differences"

    of_logarithms: bool
    features: tuple[str, ...] = ()
    date_column: str | None = None
    series_column: str | None = None
    day_first: bool | None = None
    zero_is_missing: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.date_column, self.series_column)))

    def apply(self, frame: pd.DataFrame) -> Notes:
        """Assign the changes to `frame`, and say what needs checking."""
        numeric = set(numeric_names(frame))
        names = [name for name in self.features if name in numeric]
        places = frame.columns.get_indexer(pd.Index(names))
        levels = frame.take(places, axis=1).to_numpy(dtype=float, na_value=np.nan, copy=True).T
        levels[np.isinf(levels) | (self.zero_is_missing & (levels == 0))] = np.nan
        if self.of_logarithms:
            _require_positive(levels, names)
            np.log(levels, out=levels)
        previous, notes = self._previous(frame)
        levels -= levels[:, previous]
        levels[:, previous < 0] = np.nan
        frame.isetitem(places, levels.T)  # type: ignore[arg-type]
        return (f"Took {self._what}.", *notes)

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        first = self._previous(frame)[0] < 0
        if not len(rows := np.flatnonzero(first & chosen)):
            return chosen, ()
        said = f"Left out {counted(len(rows), 'row')} with no earlier row: {rows_named(rows)}."
        return chosen & ~first, (said,)

    def sentence(self, facts: Facts) -> str:
        return f"We took {self._what}."

    @property
    def _what(self) -> str:
        change = "log return" if self.of_logarithms else "difference"
        order = f"by {quoted(self.date_column)}" if self.date_column else "in the file's order"
        within = f", within each {quoted(self.series_column)}" if self.series_column else ""
        return f"each numeric feature's {change} from the previous row {order}{within}"

    def _previous(self, frame: pd.DataFrame) -> tuple[Ints, Notes]:
        """Each row's predecessor, or -1; and what needs checking about that."""
        require_columns(frame, self.columns)
        times: Floats = np.arange(len(frame), dtype=float)
        if self.date_column:
            times = times_of(frame[self.date_column], self.day_first)
        series = np.zeros(len(frame), dtype=int)
        if self.series_column:
            series = as_categories(frame[self.series_column])[0].astype(int)
        order = np.lexsort((times, series))
        order = order[np.isfinite(times[order]) & (series[order] >= 0)]
        follows = np.diff(series[order]) == 0
        later, earlier = order[1:][follows], order[:-1][follows]
        previous = np.full(len(frame), -1)
        previous[later] = earlier
        tied = times[later] == times[earlier]
        return previous, self._on_ties(later[tied], earlier[tied])

    def _on_ties(self, later: Ints, earlier: Ints) -> Notes:
        if not len(later):
            return ()
        said = f"{quoted(self.date_column)} repeats in {counted(len(later), 'row')}"
        remedy = "If the table holds several series, name the column that tells them apart."
        # Neighbours with one date may be hours of a day. Far apart, they are stacked series.
        if np.median(later - earlier) > 1 and not self.series_column:
            raise DataError(f"{said}, so no row is clearly the previous one. {remedy}")
        return (Caution(f"{said}, which are taken in the file's order. {remedy}"),)


def _require_positive(levels: Floats, names: list[str]) -> None:
    lowest = np.fmin.reduce(levels, axis=1, initial=np.inf)
    if blocked := [name for name, low in zip(names, lowest, strict=True) if low <= 0]:
        remedies = [Remedy("Take differences instead", {"differences": "difference"})]
        if lowest.min() == 0:
            remedies.append(Remedy("Zero means missing", {"zero_is_missing": True}))
        raise RemediableError.listing(
            f"There are values of 0 or less in {named(blocked)}, and a log return needs values "
            "above 0.",
            remedies,
        )


DIFFERENCINGS: dict[str, Step] = {
    "none": NoStep(),
    "difference": Differences(
        title="Differences", help="The change from the row before. For rates.", of_logarithms=False
    ),
    "log_return": Differences(
        title="Log returns",
        help="The change in the natural logarithm. For prices.",
        of_logarithms=True,
    ),
}
