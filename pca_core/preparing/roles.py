"""What kind of column each is: a measurement, or something that describes the rows."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import (
    ANNOTATIONS,
    as_categories,
    is_date,
    number_strips,
    numeric_names,
)
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.partitions import for_strips
from pca_core.preparing import column_names as named
from pca_core.preparing.column_names import words_of
from pca_core.preparing.number_column import ROWS_FOR_A_PATTERN, NumberColumn


class Kind(StrEnum):
    """Each value is the reason that is shown where such a column is no feature."""

    NUMBER = "number"
    CATEGORY = "category"
    CODE = "class code"
    DESIGN = "design code"
    CALENDAR = "calendar"
    COORDINATE = "coordinate"
    BOOKKEEPING = "a form's bookkeeping"
    ERROR = "error of another column"
    ANNOTATION = "sample information"
    ID = "id"
    INDEX = "running index"
    DATE = "date or time"
    TEXT = "free text"
    CONSTANT = "constant"
    SPARSE = "more than half empty"
    EMPTY = "empty"


# Numbers that are read as categories.
CODES = (Kind.CODE, Kind.DESIGN)
GROUPING = (Kind.CATEGORY, *CODES)
# Numbers that are no measurements. They are supplementary unless they are chosen.
SET_ASIDE = (*CODES, Kind.CALENDAR, Kind.COORDINATE, Kind.BOOKKEEPING, Kind.ERROR)
MOST_CLASSES = 30
_FIRST_ROWS = 1_000
# A wider table is of genes or wavelengths, among which "LAT" or "Day" is a name like any other.
_MOST_NAMED_COLUMNS = 1_000
MOST_BESIDE_A_CLASS = 50


def column_kinds(frame: pd.DataFrame, names: Sequence[str] | None = None) -> dict[str, Kind]:
    """Judge every column, or only the `names`. A class with no telling name needs them all."""
    return judge_columns(frame, names)[0]


def likely_id(frame: pd.DataFrame, kinds: dict[str, Kind]) -> str | None:
    """Choose the column of `kinds` that best names the rows. A date must not repeat."""

    def names_rows(name: str) -> bool:
        if kinds[name] is not Kind.DATE:
            return True
        first = frame[name].head(_FIRST_ROWS)
        return first.dtype.kind not in "iuf" and first.is_unique

    ranked = (Kind.ID, Kind.TEXT, Kind.DATE, Kind.INDEX)
    offered = (name for wanted in ranked for name in kinds if kinds[name] is wanted)
    return next(filter(names_rows, offered), None)


def judge_columns(
    frame: pd.DataFrame, names: Sequence[str] | None
) -> tuple[dict[str, Kind], list[NumberColumn]]:
    """Give the `column_kinds`, and the numeric columns that vary."""
    every_number = numeric_names(frame)
    wanted = frame.columns.tolist() if names is None else list(names)
    asked = set(wanted)
    kinds, numbers = _surveyed(frame, [name for name in every_number if name in asked])
    is_named = bool(numbers) and len(every_number) <= _MOST_NAMED_COLUMNS
    others = set(map(words_of, every_number)) if is_named else set()
    for column in numbers:
        by_name = _set_aside(column, others) if is_named else None
        kinds[column.name] = by_name or _identifying(column)
    for first in (x for x in numbers[:1] if x.name == every_number[0]):
        if kinds[first.name] is Kind.NUMBER and _counts_with_holes(first):
            kinds[first.name] = Kind.INDEX
    if names is None and len(frame) >= ROWS_FOR_A_PATTERN:
        measured = [x for x in numbers if kinds[x.name] is Kind.NUMBER]
        kinds |= dict.fromkeys(_unnamed_classes(measured), Kind.CODE)
    for name in frame.attrs.get(ANNOTATIONS, ()):
        if kinds.get(name) is Kind.NUMBER:
            kinds[name] = Kind.ANNOTATION
    return {name: kinds.get(name) or _text_kind(frame[name]) for name in wanted}, numbers


def _surveyed(frame: pd.DataFrame, names: list[str]) -> tuple[dict[str, Kind], list[NumberColumn]]:
    """Give the kinds of the numeric columns that have too little in them, and list the others."""
    if not names or frame.empty:
        return dict.fromkeys(names, Kind.EMPTY), []
    strips = number_strips(frame, names)
    extents = np.hstack(for_strips(_extent, strips)).T.tolist()
    head = np.vstack([strip[:, :_FIRST_ROWS] for strip in strips]).astype(float)
    whole = ((head == np.round(head)) | np.isnan(head)).all(axis=1)
    with np.errstate(invalid="ignore"):
        counting = whole & ((np.diff(head, axis=1) == 1).sum(axis=1) >= 0.9 * (head.shape[1] - 1))
    kinds, numbers, half = {}, [], len(frame) / 2
    for name, (count, low, high), *signs in zip(
        names, extents, whole.tolist(), counting.tolist(), strict=True
    ):
        if count == 0 or low == high:
            kinds[name] = Kind.CONSTANT if count else Kind.EMPTY
        elif count < half:
            kinds[name] = Kind.SPARSE
        else:
            numbers.append(NumberColumn(frame, name, low, high, *signs))
    return kinds, numbers


def _extent(strip: Floats) -> Floats:
    """Find each column's count of values, its lowest and its highest."""
    finite = np.isfinite(strip)
    present = np.full(len(strip), strip.shape[1]) if finite.all() else finite.sum(axis=1)
    return np.array([present, np.fmin.reduce(strip, axis=1), np.fmax.reduce(strip, axis=1)])


def _set_aside(column: NumberColumn, others: set[str]) -> Kind | None:
    """Tell a number that is no measurement. `others` are the words of every numeric column."""
    is_part = column.whole and any(column.is_named(x, *ends) for x, ends in named.CALENDAR.items())
    if is_part or column.is_named(named.YEAR_WITHIN, 1500, 2200):
        return Kind.CALENDAR
    if _is_coordinate(column, others):
        return Kind.COORDINATE
    if any(column.is_named(x, 0, highest) for x, highest in named.BOOKKEEPING.items()):
        return Kind.BOOKKEEPING
    if column.low >= 0 and named.is_error_of_another(column.words, others):
        return Kind.ERROR
    is_code = column.is_an_id or column.is_named(named.DESIGN) or column.is_named(named.CODE)
    are_codes = is_code and column.whole and column.low >= 0
    if are_codes and not (_has_class_name(column) or column.thins_out):
        levels = len(column.counts)
        if levels <= min(column.counts.sum() / 2, MAX_LEVELS):
            return Kind.DESIGN
        # An amount would leave most of the numbers in its range unused.
        if not column.counting and column.high - column.low < 2 * levels:
            return Kind.ID
    return None


def _is_coordinate(column: NumberColumn, others: set[str]) -> bool:
    if column.is_named(named.LATITUDE, -90, 90) or column.is_named(named.LONGITUDE, -180, 360):
        # Alone, "long" is a length and "lat" a latency.
        has_both = all(any(map(x.fullmatch, others)) for x in (named.LATITUDE, named.LONGITUDE))
        return has_both or "latitud" in column.words or "longitude" in column.words
    # A map's grid has its origin far from the place.
    is_far_off = column.low > max(10_000, 2 * (column.high - column.low))
    is_pair = column.words in ("x", "y") and {"x", "y"} <= others
    return column.is_named(named.GRID) or (is_pair and is_far_off)


def _identifying(column: NumberColumn) -> Kind:
    name = column.name
    if column.whole:
        is_counter = column.is_named(named.COUNTER)
        if column.counting and (is_counter or len(column.frame) >= ROWS_FOR_A_PATTERN):
            return Kind.INDEX
        # "NO" is nitric oxide.
        is_counter = is_counter and name != "NO" and column.frame[name].is_unique
        if is_counter or column.is_an_id:
            return Kind.ID
    elif name.lower() in ("id", "sample", "sample id", "sample_id", "rownames"):
        return Kind.ID
    if ("date" in name.lower() or "stamp" in name.lower()) and column.is_named(named.DATE):
        return Kind.DATE
    return Kind.CODE if column.whole and _has_class_name(column) else Kind.NUMBER


def _counts_with_holes(column: NumberColumn) -> bool:
    """Tell an index that lost some rows. A sorted amount that often steps by 1 also repeats."""
    steps = np.diff(column.values[:_FIRST_ROWS])
    return bool(
        len(steps) >= 2 * ROWS_FOR_A_PATTERN
        and np.mean(steps > 0) >= 0.97
        and np.mean(steps == 1) >= 1 / 3
    )


def _has_class_name(column: NumberColumn) -> bool:
    last = column.words.removesuffix(" code").removesuffix(" id").rpartition(" ")[2]
    return last in named.CLASS_WORDS and len(column.counts) <= min(
        MOST_CLASSES, len(column.frame) - 1
    )


def _unnamed_classes(measured: list[NumberColumn]) -> list[str]:
    """A class has few values and no company, as Likert items have. It needs one more sign."""
    few = [x for x in measured if x.has_few_values and not x.is_named(named.COUNT)]
    if len(measured) < 3:
        return []
    is_alone = sum(x.has_few_values for x in measured) == 1
    # Among many counts, one may well be only ever 0 or 1.
    are_counts = len(measured) > MOST_BESIDE_A_CLASS and all(x.whole for x in measured)

    def is_class(column: NumberColumn) -> bool:
        if is_alone and (column.low, column.high) == (0, 1):
            return not are_counts
        if column not in (measured[0], measured[-1]):
            return False
        in_blocks = bool((np.diff(column.values) >= 0).all())
        # With no header to go by, either sign is enough.
        has_no_name = column.name.startswith("column ")
        return (is_alone or in_blocks) if has_no_name else (is_alone and in_blocks)

    return [column.name for column in few if is_class(column)]


def _text_kind(column: pd.Series) -> Kind:
    if column.dtype.kind in "mM":
        return Kind.DATE
    codes, levels = as_categories(column)
    counts = np.bincount(codes[codes >= 0] if codes.min(initial=0) < 0 else codes)
    present, distinct = int(counts.sum()), np.count_nonzero(counts)
    if present == 0:
        return Kind.EMPTY
    if present < len(column) / 2:
        return Kind.SPARSE
    if distinct == 1:
        return Kind.CONSTANT
    sample = levels[:: 1 + len(levels) // 200]
    if sum(map(is_date, sample)) >= 0.9 * len(sample):
        return Kind.DATE
    if distinct <= min(present / 2, MAX_LEVELS):
        return Kind.CATEGORY
    many = distinct > MAX_LEVELS or (distinct > present / 2 and present >= ROWS_FOR_A_PATTERN)
    words = words_of(str(column.name))
    named_id = named.ID.fullmatch(words) or words in ("name", "sample")
    if distinct == present or (named_id and distinct > present / 2):
        return Kind.TEXT if np.mean([len(level) for level in sample]) > 60 else Kind.ID
    return Kind.TEXT if many else Kind.CATEGORY
