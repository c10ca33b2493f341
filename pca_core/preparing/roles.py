"""What each column is for. Every rule about roles is here, and in docs/preparing.md."""

import re
from enum import StrEnum

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import (
    ANNOTATIONS,
    as_categories,
    as_numbers,
    is_date,
    number_strips,
    numeric_names,
)
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.partitions import for_strips


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    CODE = "class code"
    ANNOTATION = "sample information"
    ID = "id"
    INDEX = "running index"
    DATE = "date or time"
    TEXT = "free text"
    CONSTANT = "constant"
    SPARSE = "more than half empty"
    EMPTY = "empty"


GROUPING = (Kind.CATEGORY, Kind.CODE)
# The best name for a label comes first.
CLASS_WORDS = (
    *("class", "target", "label", "species", "diagnosis", "condition", "group", "treatment"),
    *("cultivar", "variety", "outcome", "cluster", "category", "type", "batch", "sex", "gender"),
)
_ID_NAME = re.compile(r"(.* )?(id|ids|uuid|identifier|zip|postcode)|id \D.*|row ?names?")
_COUNTER_NAME = re.compile(
    r"((sample|subject|patient|participant|respondent|case|record|row|obs|observation|serial|run)"
    r" ?)?(no|nr|num|number|code|index|idx|)|unnamed( \d+)?|index level \d|key"
)
_DATE_NAME = re.compile(r"(.* )?(date|datetime|timestamp)|date .*")
# With fewer rows, 1, 2, 3... or a few repeated integers may well be measurements.
_ROWS_FOR_A_PATTERN = 20
_MOST_CLASSES = 30


def column_kinds(frame: pd.DataFrame) -> dict[str, Kind]:
    numeric = numeric_names(frame)
    kinds = _number_kinds(frame, numeric)
    for name in frame.attrs.get(ANNOTATIONS, ()):
        if kinds.get(name) is Kind.NUMBER:
            kinds[name] = Kind.ANNOTATION
    return {name: kinds.get(name) or _text_kind(frame[name]) for name in frame.columns.tolist()}


def likely_label(frame: pd.DataFrame, kinds: dict[str, Kind]) -> str | None:
    """The grouping column with the best name; else the last column; else the first that groups."""
    groupings = [name for name, kind in kinds.items() if kind in GROUPING]

    def rank(name: str) -> tuple[int, bool, bool]:
        words = _words(name).split()
        by_name = next((i for i, w in enumerate(CLASS_WORDS) if w in words), len(CLASS_WORDS))
        crowded = frame[name].head(10_000).nunique() > _MOST_CLASSES
        return by_name, crowded, name != frame.columns[-1]

    return min(groupings, key=rank, default=None)


def likely_id(kinds: dict[str, Kind]) -> str | None:
    ranked = (Kind.ID, Kind.TEXT, Kind.INDEX)
    return next((name for wanted in ranked for name in kinds if kinds[name] is wanted), None)


def _words(name: str) -> str:
    """'SampleID' and 'sample_id' are both 'sample id'."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _number_kinds(frame: pd.DataFrame, names: list[str]) -> dict[str, Kind]:
    if not names or frame.empty:
        return dict.fromkeys(names, Kind.EMPTY)
    strips = number_strips(frame, names)
    present, low, high = np.hstack(for_strips(_extent, strips))
    head = np.vstack([strip[:, :1000] for strip in strips]).astype(float)
    whole = ((head == np.round(head)) | np.isnan(head)).all(axis=1)
    with np.errstate(invalid="ignore"):
        counting = (np.diff(head, axis=1) == 1).sum(axis=1) >= 0.9 * (head.shape[1] - 1)
        few_values = whole & (high - low < 10) & (high > low)

    kinds, half = {}, len(frame) / 2
    about = zip(names, present.tolist(), (low == high).tolist(), strict=True)
    for i, (name, count, is_constant) in enumerate(about):
        if count == 0:
            kinds[name] = Kind.EMPTY
        elif is_constant:
            kinds[name] = Kind.CONSTANT
        elif count < half:
            kinds[name] = Kind.SPARSE
        elif whole[i]:
            kinds[name] = _integer_kind(frame, name, counting=bool(counting[i]))
        elif name.lower() in ("id", "sample", "sample id", "sample_id"):
            kinds[name] = Kind.ID
        else:
            kinds[name] = Kind.DATE if _is_date_name(name) else Kind.NUMBER

    measured = [i for i, name in enumerate(names) if kinds[name] is Kind.NUMBER]
    if len(measured) > 2 and len(frame) >= _ROWS_FOR_A_PATTERN:
        # A class stands last, or first and sorted into blocks. Likert items have company; a class
        # is alone. With no header to go by, either sign is enough.
        alone = few_values[measured].sum() == 1
        for i in (measured[0], measured[-1]):
            if few_values[i]:
                blocks, unnamed = _is_sorted(frame[names[i]]), names[i].startswith("column ")
                if (alone or blocks) if unnamed else (alone and (blocks or i == measured[-1])):
                    kinds[names[i]] = Kind.CODE
    return kinds


def _extent(strip: Floats) -> Floats:
    """Each column's count of values, its lowest and its highest."""
    finite = np.isfinite(strip)
    present = np.full(len(strip), strip.shape[1]) if finite.all() else finite.sum(axis=1)
    return np.array([present, np.fmin.reduce(strip, axis=1), np.fmax.reduce(strip, axis=1)])


def _is_date_name(name: str) -> bool:
    lower = name.lower()
    return ("date" in lower or "stamp" in lower) and bool(_DATE_NAME.fullmatch(_words(name)))


def _is_sorted(column: pd.Series) -> bool:
    return bool((np.diff(as_numbers(column)) >= 0).all())


def _integer_kind(frame: pd.DataFrame, name: str, *, counting: bool) -> Kind:
    words = _words(name)
    named_counter = _COUNTER_NAME.fullmatch(words)
    if counting and (named_counter or len(frame) >= _ROWS_FOR_A_PATTERN):
        return Kind.INDEX
    # "NO" is nitric oxide.
    if _ID_NAME.fullmatch(words) or (named_counter and name != "NO" and frame[name].is_unique):
        return Kind.ID
    if _is_date_name(name):
        return Kind.DATE
    if words.rpartition(" ")[2] in CLASS_WORDS:
        levels = frame[name].nunique()
        if levels <= _MOST_CLASSES and levels < len(frame):
            return Kind.CODE
    return Kind.NUMBER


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
    many = distinct > MAX_LEVELS or (distinct > present / 2 and present >= _ROWS_FOR_A_PATTERN)
    words = _words(str(column.name))
    named_id = _ID_NAME.fullmatch(words) or words in ("name", "sample")
    if distinct == present or (named_id and distinct > present / 2):
        return Kind.TEXT if np.mean([len(level) for level in sample]) > 60 else Kind.ID
    return Kind.TEXT if many else Kind.CATEGORY
