"""A column of dates, as times that can be compared."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_categories, as_numbers, is_date
from pca_core.base.errors import DataError, RemediableError, Remedy
from pca_core.base.notes import named, quoted

Dates = NDArray[np.datetime64]

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d)\b")
_YEAR_FIRST = re.compile(r"\d{4}[-/.]\d")
_QUARTER = re.compile(r"(\d{4})[- ]?Q([1-4])|Q([1-4])[- /](\d{4})", re.IGNORECASE)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def as_dates(column: pd.Series, day_first: bool | None = None) -> Dates:
    """Each row's date and time, or NaT. Any time zone becomes UTC.

    Args:
        column: Dates, or their texts.
        day_first: What 03/04/2020 means, where no date in the column settles that.

    Raises:
        DataError: A cell is no date, or the order of day and month is open.
    """
    if column.dtype.kind == "M":
        return _plain(pd.DatetimeIndex(pd.to_datetime(column, utc=True)))
    codes, levels = as_categories(column)
    if _are_quarters(levels):
        quarters = [_QUARTER.sub(r"\1\4Q\2\3", text) for text in levels]
        dates = pd.PeriodIndex(quarters, freq="Q").to_timestamp()
    else:
        dates = _parsed(column, levels, day_first)
    return np.append(_plain(dates), np.datetime64("NaT", "s"))[codes]


def times_of(column: pd.Series, day_first: bool | None = None) -> Floats:
    """Numbers as they are, and dates as seconds since 1970. NaN in a gap."""
    if column.dtype.kind in "iuf":
        return as_numbers(column)
    return np.asarray(
        (as_dates(column, day_first) - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    )


def has_day_first(column: pd.Series, day_first: bool | None) -> bool | None:
    """As the dates of `column` show it, and otherwise `day_first`."""
    if column.dtype.kind in "iufM":
        return day_first
    found = _order_of(column, as_categories(column)[1], day_first)
    return day_first if found is None else found


def date_text(date: np.datetime64) -> str:
    """As 2020-01-31, with the time unless that is midnight."""
    return str(pd.Timestamp(date)).removesuffix(" 00:00:00")


def date_texts(seconds: Floats) -> list[str]:
    """As `date_text`, for what `times_of` gives, all to one precision. A gap is empty."""
    known = np.isfinite(seconds)
    moments = np.round(np.where(known, seconds, 0) * 1000).astype("datetime64[ms]")
    units: tuple[Any, ...] = ("D", "m", "s", "ms")
    unit = next(x for x in units if (moments == moments.astype(f"datetime64[{x}]")).all())
    start = len("1900-01-01 ") if unit != "D" and are_clock_times(seconds) else 0
    texts = np.where(known, np.datetime_as_string(moments, unit), "").tolist()
    return [text.replace("T", " ")[start:] for text in texts]


def are_clock_times(seconds: Floats) -> bool:
    """Whether these were read from times with no day, which all fall on the first of 1900."""
    days = seconds[np.isfinite(seconds)] // 86_400
    return bool(len(days) and (days == np.datetime64("1900-01-01").astype(int)).all())


def round_dates(low: float, high: float) -> tuple[Floats, list[str]]:
    """Up to seven ticks from `low` to `high`, in seconds since 1970, and their texts."""
    ends = np.array([np.ceil(low), np.floor(high)]).astype("datetime64[s]")
    for unit in "YMDhms":
        first, last = ends.astype(f"datetime64[{unit}]")
        ticks = np.arange(first, last + np.timedelta64(1, unit))  # type: ignore[call-overload]
        if len(ticks := ticks[ticks >= ends[0]]) >= 3:
            ticks = ticks[:: -(-len(ticks) // 7)]
            seconds = ticks.astype("datetime64[s]").astype(float)
            return seconds, ticks.astype(str).tolist() if unit in "YM" else date_texts(seconds)
    seconds = np.unique([low, high])
    return seconds, date_texts(seconds)


def looks_like_dates(column: pd.Series) -> bool:
    """By its type or its first cells, which is quick. `as_dates` may still refuse it."""
    if column.dtype.kind != "O":
        return bool(column.dtype.kind == "M")
    first = column.array[:20].tolist()
    # Dropping gaps copies the column, which costs more than all the rest.
    first = first if all(isinstance(x, str) for x in first) else column.dropna().head(20).tolist()
    cells = [str(cell).strip() for cell in first]
    return bool(cells) and all(is_date(text) or _QUARTER.fullmatch(text) for text in cells)


def _are_quarters(levels: list[str]) -> bool:
    return bool(levels) and all(map(_QUARTER.fullmatch, levels))


def _plain(dates: pd.DatetimeIndex) -> Dates:
    return dates.tz_localize(None).to_numpy("datetime64[us]")


def _parsed(column: pd.Series, levels: list[str], day_first: bool | None) -> pd.DatetimeIndex:
    wrong = [text for text in levels if not is_date(text)]
    order = None if wrong else _order_of(column, levels, day_first)
    for form in [] if wrong else _formats(levels, order):
        with suppress(ValueError):
            is_day_first = bool(order) and form == "mixed"
            return pd.to_datetime(pd.Index(levels), format=form, utc=True, dayfirst=is_day_first)
    example = f", such as {named(wrong[:3])}" if wrong else ""
    kind, model = (
        ("times", "14:30") if ":" in levels[len(levels) // 2][:3] else ("dates", "2020-01-31")
    )
    raise DataError(
        f"{quoted(column.name)} holds cells that cannot be read as {kind}{example}. Write them all "
        f"in one way, such as {model}."
    )


def _formats(levels: list[str], day_first: bool | None) -> list[str]:
    """Strict ones first. pandas' "mixed" reads each date alone, so it would mix the orders."""
    parts = [_DAY_AND_MONTH.match(text) for text in levels]
    if not any(parts):
        return ["ISO8601", "%H:%M", "%H:%M:%S", "%b-%y", "%b %y", "mixed"]
    if not (first := parts[0]) or any(map(_YEAR_FIRST.match, levels)):
        return []
    fields = [*(("%d", "%m") if day_first else ("%m", "%d")), "%Y" if first[4][2:] else "%y"]
    return [*(first[2].join(fields) + clock for clock in _CLOCKS), "mixed"]


def _order_of(column: pd.Series, levels: list[str], day_first: bool | None) -> bool | None:
    """Whether the day comes first. None where the dates are of another form."""
    if not (parts := list(filter(None, map(_DAY_AND_MONTH.match, levels)))):
        return None
    first, second = (max(int(part[group]) for part in parts) > 12 for group in (1, 3))
    if first and second:
        raise DataError(
            f"In {quoted(column.name)}, some dates start with the day and others with the month. "
            "Write them all in one way, such as 2020-01-31."
        )
    if first or second:
        return first
    if day_first is not None:
        return day_first
    if parts[0][2] == "." or all(int(part[1]) == int(part[3]) for part in parts):
        return True
    example = next(part[0] for part in parts if int(part[1]) != int(part[3]))
    raise RemediableError(
        f"In {quoted(column.name)}, {quoted(example)} could start with the day or with the month, "
        "and no date settles it. Say which comes first.",
        (
            Remedy("The day comes first", {"day_first": True}),
            Remedy("The month comes first", {"day_first": False}),
        ),
    )
