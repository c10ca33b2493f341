"""What puts the rows in order: a date, a number such as the run order, or the file itself."""

import re
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.columns import label_of, numeric_names
from pca_core.base.dates import are_clock_times, date_texts, looks_like_dates, times_of
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.roles import Kind, column_kinds

# No column has an empty name.
FILE_ORDER = ""
_ORDER_NAME = re.compile(r"((run|injection|acquisition)[ _.]?)?order|year|time", re.IGNORECASE)
_MOST_LOOKED_AT = 200


@dataclass(frozen=True, eq=False)
class Timeline:
    """`times` has one for each row of the table, or NaN. Dates are seconds since 1970."""

    column: str
    times: Floats
    of_dates: bool = False
    # Times with no day, which are counted in hours.
    of_hours: bool = False

    @property
    def only_counts(self) -> bool:
        """Whether it merely numbers the file's rows, under no name that makes it a time."""
        is_time = self.of_dates or self.of_hours or _ORDER_NAME.fullmatch(self.column)
        return not is_time and bool((np.diff(self.times) == 1).all())

    @property
    def mention(self) -> str:
        return quoted(self.column) if self.column else "the file's order"

    def span(self, start: float, end: float) -> str:
        """Such as "from 2020-01-01 to 2020-03-31"."""
        ends = np.array([start, end])
        texts = date_texts(ends) if self.of_dates else [label_of(float(f"{x:.12g}")) for x in ends]
        first, last = (text if self.column else f"row {text}" for text in texts)
        if self.column and not self.of_dates:
            return f"where {self.mention} is {first}" + ("" if start == end else f" to {last}")
        return f"at {first}" if start == end else f"from {first} to {last}"


def column_times(analysis: Analysis, column: str, day_first: bool | None = None) -> Floats:
    """As `times_of`, where the Recipe may have settled whether the day comes first."""
    return times_of(analysis.frame[column], day_first_in(analysis, column, day_first))


def day_first_in(analysis: Analysis, column: str, day_first: bool | None) -> bool | None:
    """The Recipe's answer for its own date column, and otherwise `day_first`."""
    recipe = analysis.recipe
    is_settled = column == recipe.date_column and recipe.day_first is not None
    return recipe.day_first if is_settled else day_first


def ordering_columns(analysis: Analysis) -> list[str]:
    """List the columns that can order the rows: dates, other numbers, and last the features."""
    frame, features = analysis.frame, set(analysis.numeric_columns)
    numbers = numeric_names(frame)
    texts = frame.columns.difference(numbers, sort=False)
    dates = [name for name in texts if looks_like_dates(frame[name])]
    return [*dates, *sorted(numbers, key=features.__contains__)]


def usual_order(analysis: Analysis) -> str:
    """The date role; else dates; else a run order or a running index; else FILE_ORDER."""
    if analysis.recipe.date_column is not None:
        return analysis.recipe.date_column
    features = set(analysis.numeric_columns)
    names = [name for name in ordering_columns(analysis) if name not in features][:_MOST_LOOKED_AT]
    head = analysis.frame.head(1000)[names]
    kinds = column_kinds(head)
    likely = (
        *(x for x in names if looks_like_dates(head[x]) or kinds[x] is Kind.DATE),
        *(x for x in names if _ORDER_NAME.fullmatch(x)),
        *(x for x in names if kinds[x] is Kind.INDEX),
    )
    return next((name for name in likely if analysis.frame[name].nunique() > 1), FILE_ORDER)


def cannot_order(analysis: Analysis, column: str | None) -> str:
    """Why `column` gives no order, as far as a quick look shows. Empty if it may."""
    if not column:
        return ""
    if column not in analysis.frame:
        return f"The table has no column {quoted(column)} to order the rows by. Choose another."
    cells = analysis.frame[column]
    if cells.dtype.kind in "iuf" or looks_like_dates(cells):
        return ""
    return f"{quoted(column)} holds neither dates nor numbers. Order the rows by another column."


def timeline_of(analysis: Analysis, column: str, day_first: bool | None = None) -> Timeline:
    """Raises DataError where `column` cannot be read, or no fitted row has a value in it."""
    if reason := cannot_order(analysis, column):
        raise DataError(reason)
    if column == FILE_ORDER:
        return Timeline(column, np.arange(1.0, len(analysis.frame) + 1))
    times = column_times(analysis, column, day_first)
    if not np.isfinite(times[analysis.rows]).any():
        raise DataError(f"No fitted row has a value in {quoted(column)}. Choose another column.")
    if analysis.frame[column].dtype.kind in "iuf":
        return Timeline(column, times)
    if are_clock_times(times):
        return Timeline(column, times % 86_400 / 3600, of_hours=True)
    return Timeline(column, times, of_dates=True)
