"""Numbers that stand for a missing value, such as -200 or 99. All arrays are columns by rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.columns import label_of
from pca_core.base.notes import Hint, Notes, counted, joined, named, quoted, rows_named
from pca_core.base.partitions import extremes
from pca_core.reading.column_types import ColumnTyper, Finding
from pca_core.reading.numbers import parse_number

_TYPICAL_CODE = re.compile(
    r"-?(9+[6-9]|8{2,}|7{2,}|6{2,}|9+8{2,}|9+7{2,})(\.9+)?|-[1-9]|-[1-9]0{2,}|-32768"
)
_NINES = re.compile(r"-?9+[789]?(\.9+)?|-\d{3,}")
_LONG_NINES = re.compile(r"(-99+|999+)(\.9+)?")
# Surveys end a short scale's answers at 5, and code the non-answers 7, 8 and 9.
_SCALE_TOP, _DIGIT_CODES = 5, {7.0, 8.0, 9.0}
_FEWEST_SCALE_ITEMS = 3
_MOST_CODES = 6
# A lone value is surely a code when it lies this many of the others' ranges away.
_SURE_RANGES = 5
# Values that come this near to a code may well reach it, as ages reach 99.
_WITHIN_REACH = 4
# As a share of the code. After 92 and 95, 99 is a year, and after 985, 999 is a pressure.
_LEAST_GAP = 0.15
_TAIL_VALUES = 5
# Among thousands of short columns, a few end on 99 by chance.
_COLUMNS_FOR_EACH_SUSPECT = 200


@dataclass(frozen=True)
class Suspect:
    """`codes` that lie apart from the other values in `columns`, in this many `cells`."""

    codes: tuple[str, ...]
    columns: tuple[str, ...]
    cells: int
    # Whether it can hardly be anything but a code for a missing value.
    sure: bool
    # Whether chance cannot have made it either, so that it needs no click.
    certain: bool = False

    @property
    def note(self) -> Hint:
        return Hint(
            f"Beyond the other values in {named(self.columns)}: {joined(self.codes)}. That "
            "counts as a number until it is set as a missing code."
        )


def blank_out_codes(numbers: Floats, names: Sequence[str], typer: ColumnTyper) -> Notes:
    """Replace the codes that the options give by NaN."""
    options, notes = typer.options, []
    for code in options.every_code:
        if value := parse_number(code, ".") or parse_number(code, options.decimal or "."):
            hits = numbers == value[0]
            hits[[code not in options.codes_in(name) for name in names]] = False
            numbers[hits] = np.nan
            notes.append(f"Took {quoted(code)} as missing in {counted(hits.sum(), 'cell')}.")
    return tuple(notes)


def find_suspects(numbers: Floats, names: Sequence[str], typer: ColumnTyper) -> list[Suspect]:
    """The values that look like codes. Infinities are replaced by NaN on the way."""
    if not numbers.size:
        return []
    low, high = extremes(numbers)
    for i in np.flatnonzero(np.isinf(low) | np.isinf(high)).tolist():
        rows = np.flatnonzero(np.isinf(numbers[i]))
        numbers[i, rows] = np.nan
        typer.record(Finding.INFINITE, f"{quoted(names[i])}, {rows_named(rows, 4)}")

    found: dict[int, tuple[list[float], bool]] = {}
    for i in np.flatnonzero(_may_be_typical(low) | _may_be_typical(high)).tolist():
        is_likely = (low[i] <= -1 or high[i] >= 66) and any(map(is_typical_code, (low[i], high[i])))
        if is_likely and (apart := _codes_apart(numbers[i]))[0]:
            found[i] = apart
    found |= _digit_codes(numbers, low, high)
    if len(found) * _COLUMNS_FOR_EACH_SUSPECT < len(names):
        found = {}
    # Long nines that are a code in one column are no measurement in the next.
    far = {code for codes, is_far in found.values() if is_far for code in codes}
    for code in (x for x in sorted(far) if _LONG_NINES.fullmatch(label_of(x))):
        for i in _ending_on(code, numbers, low, high):
            found.setdefault(i, ([code], False))
    suspects = _judged(found, numbers, names)
    # A code that was set for some columns may have been overlooked in others.
    for label in filter(_TYPICAL_CODE.fullmatch, typer.options.every_code):
        ends = [i for i in _ending_on(float(label), numbers, low, high) if i not in found]
        if count := int((numbers[ends] == float(label)).sum()):
            suspects.append(Suspect((label,), tuple(names[i] for i in ends), count, sure=True))
    return suspects


def _judged(
    found: dict[int, tuple[list[float], bool]], numbers: Floats, names: Sequence[str]
) -> list[Suspect]:
    """Group the columns in which codes were `found`, and say how sure each group is."""
    cells = {i: {code: int((numbers[i] == code).sum()) for code in found[i][0]} for i in found}
    totals = sum(map(Counter, cells.values()), Counter())
    suspects = []
    for codes, columns in _sharing_codes({i: set(codes) for i, (codes, _) in found.items()}):
        count = sum(sum(cells[i].values()) for i in columns)
        labels = tuple(map(label_of, sorted(codes)))
        alone = any(found[i][1] for i in columns) and any(map(_NINES.fullmatch, labels))
        # Small negative numbers among measurements are as likely to be measurements.
        often = max(totals[code] for code in codes) > 2 and all(
            max(map(abs, codes)) >= 7 or np.nanmax(numbers[i] % 1) == 0 for i in columns
        )
        # A value in most rows, such as "never contacted", says something.
        rare = count < len(columns) * numbers.shape[1] / 2
        sure = (alone or often) and rare
        # One 99 may be a count, and -2 a temperature.
        repeats = count > len(columns) and min(map(abs, codes)) >= 7
        certain = sure and (repeats or all(map(_LONG_NINES.fullmatch, labels)))
        suspects.append(Suspect(labels, tuple(names[i] for i in columns), count, sure, certain))
    return suspects


def _ending_on(code: float, numbers: Floats, low: Floats, high: Floats) -> list[int]:
    """Find the columns whose extreme is the `code`, with no other value close to it."""
    places = np.flatnonzero(((high if code > 0 else low) == code) & (low < high))
    gaps = np.abs(numbers[places] - code)
    return list(map(int, places[~((gaps > 0) & (gaps <= _WITHIN_REACH)).any(axis=1)]))


def _may_be_typical(values: Floats) -> Mask:
    """A quick sieve: a code is whole, or goes on in nines."""
    with np.errstate(invalid="ignore"):
        fraction = np.abs(values) % 1
    return np.asarray((fraction == 0) | (fraction > 0.89))


def is_typical_code(value: float) -> bool:
    return bool(_TYPICAL_CODE.fullmatch(label_of(value)))


def _codes_apart(column: Floats) -> tuple[list[float], bool]:
    """The typical codes at the column's ends that lie apart from the rest, and whether far apart.

    Neighbours such as 98 and 99 would hide each other, so the ends are peeled off together.
    """
    values = np.unique(column[~np.isnan(column)]).tolist()
    lows = _leading_codes([value for value in values[:_MOST_CODES] if value < 0])
    highs = _leading_codes([value for value in values[: -_MOST_CODES - 1 : -1] if value > 0])
    while lows or highs:
        rest = values[len(lows) : len(values) - len(highs)]
        if not rest or np.count_nonzero((column >= rest[0]) & (column <= rest[-1])) < 3:
            return [], False
        span = rest[-1] - rest[0]
        # Among values that are never negative, a negative code needs no wide gap.
        is_signed = rest[0] < (1 if lows and lows[-1] == -1 else 0)
        foreign = bool(lows) and not (is_signed or _ends_a_tail(lows[-1], rest, column))
        if (lows and not (foreign or rest[0] - lows[-1] > span)) or _runs_on(lows, rest):
            lows.pop()
        elif highs and highs[-1] - rest[-1] <= max(span, _LEAST_GAP * highs[-1]):
            highs.pop()
        else:
            gap = min(abs(code - end) for code in lows + highs for end in (rest[0], rest[-1]))
            return lows + highs, gap > _SURE_RANGES * span > 0
    return [], False


def _leading_codes(values: list[float]) -> list[float]:
    count = next((i for i, value in enumerate(values) if not is_typical_code(value)), len(values))
    return values[:count]


def _runs_on(lows: list[float], rest: list[float]) -> bool:
    """Whether small negative numbers are only the other side of a scale, as in -3 to 3."""
    return bool(lows) and lows[-1] > -7 and -lows[-1] >= rest[-1] / 2


def _ends_a_tail(code: float, rest: list[float], column: Floats) -> bool:
    """Whether the lowest values thin out towards a small negative one, as in -1, 2, 7, 8."""
    tail = rest[:_TAIL_VALUES]
    is_thin = np.count_nonzero(column <= tail[0]) == 2
    return is_thin and code > -7 and tail[0] - code <= np.diff(tail).max(initial=0)


def _digit_codes(numbers: Floats, low: Floats, high: Floats) -> dict[int, tuple[list[float], bool]]:
    items = np.flatnonzero((low >= 0) & (high <= 9) & np.isin(high, list(_DIGIT_CODES))).tolist()
    found = {}
    for i in items if len(items) >= _FEWEST_SCALE_ITEMS else ():
        values = set(np.unique(numbers[i][~np.isnan(numbers[i])]).tolist())
        if not values <= {*range(_SCALE_TOP + 1), *_DIGIT_CODES}:
            return {}
        found[i] = (sorted(values & _DIGIT_CODES), False)
    answers = np.count_nonzero(numbers[list(found)] == _SCALE_TOP)
    codes = np.isin(numbers[list(found)], list(_DIGIT_CODES)).sum()
    # Counts thin out towards their largest values. Answers stop short, with the top one in use.
    return found if answers >= max(10, codes / 2) else {}


def _sharing_codes(found: dict[int, set[float]]) -> list[tuple[set[float], list[int]]]:
    """The columns in groups, so that one click settles a whole questionnaire."""
    groups: dict[frozenset[float], list[int]] = {}
    for column, codes in sorted(found.items(), key=lambda item: -len(item[1])):
        home = next((known for known in groups if codes <= known and _alike(known)), None)
        groups.setdefault(home or frozenset(codes), []).append(column)
    return [(set(codes), sorted(columns)) for codes, columns in groups.items()]


def _alike(codes: frozenset[float]) -> bool:
    """Where 99 lies apart from a column's values, so does 98; 9 or -1 might be among them."""
    return len({(code > 0, len(label_of(code))) for code in codes}) == 1
