"""Features whose names put them in an order: maturities, months, days, ages or years."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.dates import looks_like_dates, times_of
from pca_core.base.errors import DataError
from pca_core.fitting.model import Model
from pca_core.results.variables.loadings import feature_positions

_FEWEST, _FEWEST_IN_MIXED_UNITS = 5, 3
# Past this many, an axis of numbers reads better than a tick for each name.
_MOST_EVENLY_SPACED = 20
_MOST_NAMES = 2_000
_NUMBER = r"\d+(?:[.,]\d+)?"
_DAYS_IN = {
    "s|secs?|seconds?": 1 / 86_400,
    "mins?|minutes?": 1 / 1440,
    "h|hrs?|hours?": 1 / 24,
    "d|days?": 1,
    "w|wks?|weeks?": 7,
    "m|mos?|mths?|months?": 365.25 / 12,
    "y|yrs?|years?": 365.25,
}
_DURATION = re.compile(rf"(\D*)({_NUMBER})[ _-]?({'|'.join(_DAYS_IN)})((?:[\W_]\D*)?)")
# The Federal Reserve's names, in which years have no unit.
_TREASURY = re.compile(r"(?:dgs|sveny)\d+")
_BAND = re.compile(r"(\D*)(\d+)(?: ?(?:-|–|to|_) ?\d+| ?\+)(\D*)")
_NUMBERED = re.compile(rf"(\D*?)((?:(?<![^\s(])-)?{_NUMBER})(\D*)")
_ORDERING_WORD = re.compile(
    r"(?<![a-z])(minute|hour|hr|day|week|wk|month|quarter|year|yr|age|time|visit|wave|lag|depth)s?"
    r"(?![a-z])"
)
_CALENDARS = (
    "january february march april may june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
)


class FeatureOrder(NamedTuple):
    """Each feature's place along a curve. With `names`, those stand in order at 0, 1, 2..."""

    positions: Floats
    names: list[str] | None


def feature_order(model: Model, *, regardless: bool = False) -> FeatureOrder | None:
    """The order that the features' names show, if any. `regardless` falls back on the table's."""
    if (positions := feature_positions(model)) is not None:
        return FeatureOrder(positions, None)
    if model.n_numbers == model.n_features:
        names = [name.strip().lower() for name in model.encoder.names]
        for rule in (_durations, _numbers, _bands, _calendar, _dates):
            values = rule(names)
            if values is None or len(np.unique(values)) < len(names):
                continue
            if rule is _numbers and len(names) > _MOST_EVENLY_SPACED:
                return FeatureOrder(values, None)
            return _evenly(model, values)
    return _evenly(model, np.arange(model.n_features, dtype=float)) if regardless else None


def _evenly(model: Model, values: Floats) -> FeatureOrder:
    order, names = np.argsort(values), model.features
    places = np.argsort(order).astype(float)
    if len(names) > _MOST_NAMES:
        return FeatureOrder(places + 1, None)
    return FeatureOrder(places, [names[i] for i in order])


def _parts(pattern: re.Pattern[str], names: Sequence[str]) -> list[tuple[str, ...]]:
    """Each name's groups, if all match and share the first and the last. Otherwise none."""
    found = [match.groups() for name in names if (match := pattern.fullmatch(name))]
    is_one_form = len({(parts[0], parts[-1]) for parts in found}) == 1
    return found if is_one_form and len(found) == len(names) else []


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _durations(names: Sequence[str]) -> Floats | None:
    """In several units, as from "1 Mo" to "30 Yr". Those in one unit are `_numbers`."""
    spelled = [f"{name}y" if _TREASURY.fullmatch(name) else name for name in names]
    found = _parts(_DURATION, spelled)
    units = {
        unit: next(days for form, days in _DAYS_IN.items() if re.fullmatch(form, unit))
        for _, _, unit, _ in found
    }
    if "m" in units and min(units.values()) < 1:
        # Beside hours or seconds it is a minute.
        units["m"] = 1 / 1440
    is_mixed = len(set(units.values())) > 1
    if len(found) < (_FEWEST_IN_MIXED_UNITS if is_mixed else _FEWEST):
        return None
    if not is_mixed and _numbers(names) is not None:
        return None
    return np.array([_number(number) * units[unit] for _, number, unit, _ in found])


def _numbers(names: Sequence[str]) -> Floats | None:
    """As "Day 3", "gdp_1990" or "20 cm". Those like "x1" and "item 2" only count the columns."""
    # The World Bank writes "1990 [YR1990]".
    found = _parts(_NUMBERED, [re.sub(r" \[yr\d{4}\]$", "", name) for name in names])
    if len(found) < _FEWEST:
        return None
    (before, _, after), values = found[0], np.array([_number(parts[1]) for parts in found])
    are_whole = (values % 1 == 0).all()
    are_years = are_whole and values.min() >= 1800 and values.max() <= 2100
    is_a_count = are_whole and values.min() <= 1 and np.ptp(values) == len(values) - 1
    has_unit = not before and bool(after) and not is_a_count
    return values if are_years or has_unit or _ORDERING_WORD.search(f"{before} {after}") else None


def _bands(names: Sequence[str]) -> Floats | None:
    """As "0-4", "5-9" and "85+": each starts where the last has ended."""
    if len(found := _parts(_BAND, names)) < _FEWEST:
        return None
    ends = np.array(sorted([int(n) for n in (re.findall(r"\d+", x) * 2)[:2]] for x in names))
    follow = np.isin(ends[1:, 0] - ends[:-1, 1], (0, 1)).all() and (ends[:, 1] >= ends[:, 0]).all()
    return np.array([float(parts[1]) for parts in found]) if follow else None


def _calendar(names: Sequence[str]) -> Floats | None:
    """Months or weekdays. A year that the table starts in October stays so."""
    for calendar in map(str.split, _CALENDARS):
        words = "|".join([*calendar, "sept", *(word[:3] for word in calendar)])
        found = _parts(re.compile(rf"((?:.*[\W_])?)({words})((?:[\W_].*)?)"), names)
        places = {word[:3]: place for place, word in enumerate(calendar)}
        if len(found) >= _FEWEST and all(parts[1][:3] in places for parts in found):
            values = np.array([places[parts[1][:3]] for parts in found], dtype=float)
            turned = (values - values[0]) % len(calendar)
            return turned if (np.diff(turned) > 0).all() else values
    return None


def _dates(names: Sequence[str]) -> Floats | None:
    column = pd.Series([name.upper() for name in names])
    if len(names) >= _FEWEST and looks_like_dates(column):
        with suppress(DataError):
            return times_of(column)
    return None
