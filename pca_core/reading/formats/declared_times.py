"""SPSS and Stata store dates and durations as numbers. Only the display format tells them."""

import re

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats

_SPSS_DATE = re.compile(r"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)[\d.]*")
_SPSS_DURATION = re.compile(r"[DM]?TIME[\d.]*")
_STATA_TIME = re.compile(r"%-?t[cC](?!.*(CC|YY|DD|dd|NN|nn|[Mm]on|JJJ|jjj)).*(HH|Hh|hH|hh|MM|mm).*")
_STATA_DATE = re.compile(r"%-?(?:t([cCdwmqh])|d).*")
_CALENDAR_PART = re.compile(r"(WKDAY|MONTH)\d*|%-?t[ybg].*")
_SPSS_EPOCH, _STATA_EPOCH = np.datetime64("1582-10-14", "ms"), np.datetime64("1960-01-01", "ms")
_MONTHS_IN = {"m": 1, "q": 3, "h": 6}
_DAY = 86_400_000
# In milliseconds: some 30,000 years. Anything beyond is no date, and would overflow.
_FARTHEST = 1e15


def duration_unit(display: str) -> float | None:
    """Return the seconds in one stored unit, where `display` is the format of a duration."""
    if _SPSS_DURATION.fullmatch(display):
        return 1
    return 0.001 if _STATA_TIME.fullmatch(display) else None


def is_calendar_part(display: str) -> bool:
    """Tell whether it shows a weekday, a month's name, a year or a calendar of the user's own."""
    return bool(_CALENDAR_PART.fullmatch(display))


def as_dates(numbers: Floats, display: str) -> pd.Series | None:
    """Write the `numbers` as ISO dates, if `display` is a date's. A period is its first day."""
    if _SPSS_DATE.fullmatch(display):
        dates = _SPSS_EPOCH + _after(numbers * 1000, "ms")
    elif not (stata := _STATA_DATE.fullmatch(display)):
        return None
    elif (unit := stata[1] or "d") in _MONTHS_IN:
        dates = np.datetime64("1960-01") + _after(np.floor(numbers) * _MONTHS_IN[unit], "M")
    elif unit == "w":
        # Stata's year has 52 weeks, of which the last is longer.
        years, weeks = np.divmod(np.floor(numbers), 52)
        dates = np.datetime64("1960") + _after(years, "Y") + _after(weeks * 7, "D")
    else:
        dates = _STATA_EPOCH + _after(np.floor(numbers) * _DAY if unit == "d" else numbers, "ms")
    known = ~np.isnat(dates := dates.astype("M8[ms]"))
    ticks = dates[known].astype(np.int64)
    precision = "ms" if (ticks % 1000).any() else "s" if (ticks % _DAY).any() else "D"
    texts = pd.Series(np.datetime_as_string(dates.astype(f"M8[{precision}]")))
    return texts.str.replace("T", " ").where(known)


def _after(amounts: Floats, unit: str) -> np.ndarray:
    return np.where(np.abs(amounts) < _FARTHEST, amounts.round(), np.nan).astype(f"m8[{unit}]")
