"""Time series: levels, such as prices or rates, that each start from the one before."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories
from pca_core.base.dates import looks_like_dates, times_of
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.suggesting.practice.axes import are_maturities
from pca_core.suggesting.practice.numbers import Numbers
from pca_core.suggesting.practice.plan import Plan, Practice

_FEWEST_TIMES = 20
_CELLS_LOOKED_AT, _ROWS_LOOKED_AT = 400_000, 2_000
_MOST_CANDIDATES = 5
# Rates, in percent, stay below this. Prices and indices seldom all do.
_HIGHEST_RATE = 30
_TIME_NAME = re.compile(
    r"(.*[ _.])?(date|datetime|timestamp)|t|(time|year|quarter|month|week|day|period)( ?[(\[].*)?",
    re.IGNORECASE,
)
_RATE_NAME = re.compile(r"yield|rate|spread|percent|pct|%|temp", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Clock:
    """A `column` that gives each row its own time, within any `series`."""

    column: str
    day_first: bool | None
    series: str | None
    # The rows' places in order of series and time, and the series of each in that order.
    order: Ints
    codes: Ints


def _clock(table: Numbers, rows: Ints) -> Clock | None:
    """One that holds for these `rows`."""
    frame, recipe = table.frame, table.analysis.recipe
    for name in _time_columns(table):
        if (found := _times(frame[name].iloc[rows], recipe.day_first)) is None:
            continue
        times, day_first = found
        others = [x for x in table.text_columns if x != name and not looks_like_dates(frame[x])]
        given: list[str | None] = [recipe.series_column] if recipe.series_column else []
        for series in given or [None, *others[:_MOST_CANDIDATES]]:
            codes = as_categories(frame[series].iloc[rows])[0] if series else np.zeros_like(rows)
            order = np.lexsort((times, codes))
            same_series = np.diff(codes[order]) == 0
            repeats = same_series & (np.diff(times[order]) == 0)
            if codes.min() >= 0 and same_series.mean() >= 0.7 and not repeats.any():
                return Clock(name, day_first, series, order, codes[order])
    return None


def _time_columns(table: Numbers) -> Iterator[str]:
    if given := table.analysis.recipe.date_column:
        yield given
        return
    dates = [name for name in table.text_columns if looks_like_dates(table.frame[name])]
    texts = set(table.text_columns)
    counters = (x for x in table.frame.columns.tolist() if _TIME_NAME.fullmatch(x))
    yield from dates[:_MOST_CANDIDATES]
    # "T" or "time" may as well be a measurement. A counter moves by whole or by equal steps.
    for name in (name for name in counters if name not in texts):
        values = np.unique(table.frame[name].head(_ROWS_LOOKED_AT).to_numpy(float, na_value=np.nan))
        steps = np.diff(values[np.isfinite(values)])
        if len(steps) and np.isclose(steps, np.median(steps), rtol=0.05).mean() >= 0.6:
            yield name


def _times(column: pd.Series, day_first: bool | None) -> tuple[Floats, bool | None] | None:
    """Where 03/04/2020 can be read both ways, in the way that spaces the dates more evenly."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.remove_unused_categories()
    readings = []
    for reading in (None, True, False) if day_first is None else (day_first,):
        try:
            times = times_of(column, reading)
        except DataError:
            continue
        if not np.isfinite(times).all():
            return None
        readings.append((times, reading))
        if reading is None:
            break
    return min(readings, key=lambda x: np.diff(np.unique(x[0])).max(initial=0), default=None)


def _recognises(table: Numbers) -> bool:
    rows = table.fitted[: min(_ROWS_LOOKED_AT, max(_CELLS_LOOKED_AT // len(table.names), 50))]
    if len(rows) < _FEWEST_TIMES or (clock := _clock(table, rows)) is None:
        return False
    levels = pd.DataFrame(table.at(rows[clock.order])[:: 1 + len(table.names) // 100].T)
    series = levels.groupby(clock.codes)
    length = len(rows) / series.ngroups
    # About one less the correlation with the row before. A random walk's is near 5 / length.
    change = series.diff().var() / (2 * (levels - series.transform("mean")).var())
    return bool(length >= _FEWEST_TIMES / 2 and change.median() <= np.clip(10 / length, 0.05, 0.35))


def _plan(table: Numbers) -> Plan:
    plan, recipe = Plan(table), table.analysis.recipe
    # The changes are taken before any row is left out, so every row counts here.
    rows = np.arange(len(table.frame))
    clock = _clock(table, rows)
    column, series = (clock.column, clock.series) if clock else (recipe.date_column, None)
    levels = np.array([name != column for name in table.names])
    if series not in [category.column for category in table.analysis.categories]:
        plan.analyse_only(np.ones_like(levels), "series")
    if clock:
        reading = {
            None: "",
            True: ", read with the day first",
            False: ", read with the month first",
        }
        within = f", within each {quoted(series)}" if series else ""
        plan.add(
            f"Order the rows by {quoted(column)}{reading[clock.day_first]}{within}.",
            date_column=column,
            day_first=clock.day_first,
            series_column=series,
        )
    elif not column:
        plan.add("Take the rows in the file's order, since no column gives each its own time.")
    names = table.names_of(levels)
    is_curve = are_maturities(names)
    are_rates = is_curve or np.mean([bool(_RATE_NAME.search(name)) for name in names]) >= 0.5
    high = (table.sample[levels] > _HIGHEST_RATE).any()
    if not are_rates and high and not table.count(lambda x: x <= 0, rows)[levels].any():
        plan.add("Take log returns, as for prices: ln(x / the x before).", differences="log_return")
    else:
        plan.add("Take differences: each value minus the one before.", differences="difference")
    if is_curve:
        plan.centre_only("since the rates of one curve share a unit")
    else:
        plan.add("Standardise, so that each series counts equally.", scaling="standard")
    return plan


TIME_SERIES = Practice(
    title="Time series",
    help="Prices, rates or other levels, with a date in each row.",
    looks_like="time series, in which each value stays near the one before",
    prepared_as="time series",
    why="Series that drift can look correlated even when they are unrelated. Analysing their "
    "changes avoids that.",
    recognises=_recognises,
    plan=_plan,
)
