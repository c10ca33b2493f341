"""Decide, from all of a column's cells, whether it holds numbers or text, and what is missing."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import categorical, clean_text, recode
from pca_core.base.notes import Caution, Hint, Notes, joined, named, quoted, rows_named
from pca_core.reading import numbers as spelling
from pca_core.reading.cell_signs import CellSigns
from pca_core.reading.column_cells import Cells
from pca_core.reading.grid import RawColumn, cell_texts, is_numbers
from pca_core.reading.options import ReadOptions

_REGION = re.compile(r"[A-Z]{2}|APAC|EMEA|LATAM")
_MOST_DESIGN_LEVELS = 12
_DESIGN_NAME = re.compile(
    r"time.?point|^time$|dos(e|age)|treatment|condition|group|level|stage|visit", re.IGNORECASE
)
_DESIGN_UNIT = re.compile(
    r"s|sec|min|h|hr|hrs|hours?|hpi|d|dpi|days?|w|wk|weeks?|mo|months?|[pnuμm]?M|[nuμm]g/(kg|m?[lL])"
    r"|Gy|°?C|ppm"
)
_CONTROL = re.compile(
    r"control|ctrl|ctl|vehicle|veh|untreated|mock|sham|placebo|baseline|dmso|pbs|pre", re.IGNORECASE
)


class Finding(Enum):
    """Each is one note, however many columns it concerns."""

    STRAY = Caution("Cells that are not numbers count as missing: {}.")
    BELOW = Hint("Cells below a detection limit count as missing: {}.")
    HALVED = "Cells below a stated detection limit count as half of it: {}."
    INFINITE = Caution("Infinite values count as missing: {}.")
    UNPARSED = Caution(
        "These look like numbers, but have mixed units, extra text or too many other cells, so "
        "they were read as text: {}. Clean them, or have them read as numbers."
    )
    OTHER_MARK = Caution("Read with the other decimal mark than the rest of the file: {}.")
    THOUSANDS = Caution("Read with a thousands mark, not a decimal mark: {}.")
    SOME_UNIT = Caution("Only some numbers carry the unit or flag. All were read as written: {}.")
    UNIT = "Read as numbers without their unit: {}."
    BRACKETS = "Numbers in brackets were read as negative in {}."
    CODES = "Digits that are codes, not amounts, were kept as text in {}."
    DESIGN = "A few repeated times or doses are groups, not measurements, in {}."
    TOKEN = "Taken as missing among text: {}."
    LITERAL_NA = "NA was kept as a label, since it stands among similar codes, in {}."


# What a rule finds: nothing, or a Finding with its item. `_SILENTLY` is a find with no note.
Found = tuple[Finding | None, str] | None
_SILENTLY = (None, "")


class _Levels(NamedTuple):
    """The code of each distinct cell in a column of text, and the `tokens` that are missing."""

    codes: Ints
    dtype: pd.CategoricalDtype
    tokens: list[str]
    has_literal_na: bool


@dataclass
class ColumnTyper:
    options: ReadOptions
    findings: dict[Finding, list[str]] = field(default_factory=dict)
    # For each column that has any, the rows below a limit that they do not state.
    undetected: dict[str, Mask] = field(default_factory=dict)
    signs: CellSigns = field(default_factory=CellSigns)
    # Thousands of columns may have the same few words, as genotypes do. These are judged once.
    _only_words: set[tuple[str, ...]] = field(default_factory=set)
    _levels: dict[tuple[tuple[str, ...], ...], _Levels] = field(default_factory=dict)

    def notes(self) -> Notes:
        found = ((finding.value, items) for finding, items in self.findings.items())
        return tuple(type(text)(text.format(joined(items))) for text, items in found)

    def record(self, finding: Finding | None, item: str) -> None:
        if finding:
            self.findings.setdefault(finding, []).append(item)

    def typed(self, name: str, column: RawColumn) -> Floats | pd.Categorical:
        """The `column` called `name`, as numbers or as categories."""
        as_text = name in self.options.text_columns
        if is_numbers(column):
            if not as_text:
                return self.with_blanks_filled(name, column)
            column = pa.array(cell_texts(column))
        cells = Cells(name, column, self.options)
        if as_text:
            return self._as_text(cells)
        is_scored = name in self.options.scored_columns
        rules = () if is_scored or name in self.options.number_columns else _TEXT_RULES
        if rules and cells.few in self._only_words:
            return self._as_text(cells)
        found = next(filter(None, (rule(cells) for rule in rules)), None)
        self.signs.note_censored(cells, is_text=bool(found))
        if not is_scored:
            self.signs.note_answers(cells)
        if found:
            self.record(*found)
            if _are_only_words(cells):
                self._only_words.add(cells.few)
            return self._as_text(cells)
        for remark in filter(None, (rule(cells) for rule in _NUMBER_REMARKS)):
            self.record(*remark)
        return self.as_numbers(cells)

    def with_blanks_filled(self, name: str, column: Floats) -> Floats:
        """Give the stand-in for empty cells, if any, to a `column` that came as numbers."""
        value = self.options.stand_ins_in(name).get("") if self.options.stand_ins else None
        return column if value is None else np.where(np.isnan(column), value, column)

    def as_numbers(self, cells: Cells) -> Floats:
        """With NaN for whatever is no number."""
        values = np.where(cells.is_number, cells.parsed.values, np.nan)
        if not cells.limits:
            return values[cells.codes]
        if self.options.below_limit == "missing":
            self.record(Finding.BELOW, _where(cells, list(cells.limits)))
            return values[cells.codes]
        if stated := {i: limit for i, limit in cells.limits.items() if not np.isnan(limit)}:
            values[list(stated)] = np.array(list(stated.values())) / 2
            self.record(Finding.HALVED, _where(cells, list(stated)))
        if unstated := list(cells.limits.keys() - stated.keys()):
            self.undetected[cells.name] = np.isin(cells.codes, unstated)
        return values[cells.codes]

    def _as_text(self, cells: Cells) -> pd.Categorical:
        key = cells.few, tuple(self.options.codes_in(cells.name))
        levels = self._levels.get(key) or self._levels_of(cells)
        if cells.few:
            self._levels[key] = levels
        if levels.has_literal_na:
            self.record(Finding.LITERAL_NA, quoted(cells.name))
        if levels.tokens:
            self.record(Finding.TOKEN, f"{named(levels.tokens)} in {quoted(cells.name)}")
        codes = levels.codes.take(cells.codes)
        return pd.Categorical.from_codes(codes, dtype=levels.dtype, validate=False)

    def _levels_of(self, cells: Cells) -> _Levels:
        labels = [
            clean_text(cell) if count else ""
            for cell, count in zip(cells.distinct.to_pylist(), cells.counts.tolist(), strict=True)
        ]
        own_codes = self.options.codes_in(cells.name)
        tokens = {label for label in labels if label.lower() in spelling.MISSING_AMONG_TEXT}
        tokens -= {"", "Na", "Nan", *self.options.literal_cells}
        if has_literal_na := "NA" in tokens - set(own_codes) and has_region_codes(labels):
            tokens.remove("NA")
        tokens |= set(own_codes).intersection(labels)
        labels = ["" if x in tokens else x for x in labels]
        each = categorical(*recode(np.arange(len(labels)), labels))
        return _Levels(each.codes, each.dtype, sorted(tokens), has_literal_na)


def has_region_codes(labels: list[str]) -> bool:
    """Tell whether NA among these `labels` would be Namibia or North America."""
    return any(label != "NA" and _REGION.fullmatch(label) for label in labels[:1000])


def _where(cells: Cells, positions: list[int]) -> str:
    rows = np.flatnonzero(np.isin(cells.codes, positions))
    texts = named(map(cells.text, positions[:50]), 3)
    return f"{texts} in {quoted(cells.name)}, {rows_named(rows, 4)}"


def _such_as(cells: Cells, example: str) -> Found:
    return Finding.UNPARSED, f"{quoted(cells.name)} (such as {quoted(example)})"


# The first of these rules that finds something makes the column text.


def _has_no_number(cells: Cells) -> Found:
    if any(map(spelling.parse_either, cells.sample)):
        return None
    all_failed = all(map(spelling.is_failed_measurement, cells.sample))
    disguised = not all_failed and spelling.look_like_numbers(cells.sample)
    return _such_as(cells, cells.sample[0]) if disguised else _SILENTLY


def _are_only_words(cells: Cells) -> bool:
    """Tell whether a few cells are text and no more, whatever their column's name and counts."""
    return (
        bool(cells.few)
        and _has_no_number(cells) is _SILENTLY
        and not any(map(spelling.stated_score, cells.sample))
    )


def _holds_codes(cells: Cells) -> Found:
    if not spelling.are_codes(cells.sample):
        too_long = np.flatnonzero(cells.parsed.values >= spelling.LARGEST_EXACT)[:1000]
        if not spelling.are_long_ids([cells.text(i).strip() for i in too_long.tolist()]):
            return None
    return Finding.CODES, quoted(cells.name)


def _is_a_design(cells: Cells) -> Found:
    """0h, 6h, 24h, or Control, 10uM, 50uM: a few levels that were set, each several times."""
    if len(cells.sample) > _MOST_DESIGN_LEVELS or len(cells.sample) < 2:
        return None
    sizes, units = cells.counts[~cells.absent], set(cells.parsed.units.values())
    words = [cells.text(i).strip() for i in cells.foreign if np.isnan(cells.parsed.values[i])]
    if sizes.sum() < 2 * len(sizes) or not all(map(_CONTROL.fullmatch, words)):
        return None
    balanced = sizes.max() <= 2 * sizes.min() and all(map(_DESIGN_UNIT.fullmatch, units))
    is_design = words or (units and (balanced or _DESIGN_NAME.search(cells.name)))
    return (Finding.DESIGN, quoted(cells.name)) if is_design else None


def _has_mixed_units_or_too_few_numbers(cells: Cells) -> Found:
    support, dissent = cells.counts[cells.is_number].sum(), cells.counts[cells.foreign].sum()
    mixed_units = cells.unit and len(set(cells.parsed.units.values())) > 1
    if support > dissent and not mixed_units:
        return None
    if support * 4 >= dissent > 0 or spelling.look_like_numbers(cells.sample):
        return _such_as(cells, cells.text(cells.foreign[0]) if cells.foreign else cells.sample[0])
    return _SILENTLY


_TEXT_RULES: tuple[Callable[[Cells], Found], ...] = (
    _has_no_number,
    _holds_codes,
    _is_a_design,
    _has_mixed_units_or_too_few_numbers,
)


# Each of these may have something to say about a column of numbers.


def _other_mark(cells: Cells) -> Found:
    return (Finding.OTHER_MARK, quoted(cells.name)) if cells.parsed.other_mark else None


def _unit(cells: Cells) -> Found:
    if not cells.unit:
        return None
    numbers, parsed = np.flatnonzero(cells.is_number).tolist(), cells.parsed
    bare = any(i not in parsed.units and parsed.values[i] for i in numbers)
    return (
        Finding.SOME_UNIT if bare else Finding.UNIT,
        f"{quoted(cells.name)} ({quoted(cells.unit)})",
    )


def _thousands(cells: Cells) -> Found:
    numbers, written = np.flatnonzero(cells.is_number), cells.parsed.others
    # Commas between the cells and points for decimals leave a number's comma one meaning.
    is_plain = (cells.options.separator, cells.options.decimal) == (",", ".")
    if is_plain or cells.parsed.other_mark or not len(numbers):
        return None
    if not all(spelling.is_ambiguous(written.get(i, "")) for i in map(int, numbers)):
        return None
    return Finding.THOUSANDS, f"{quoted(written[int(numbers[0])])} in {quoted(cells.name)}"


def _brackets(cells: Cells) -> Found:
    found = any(cells.is_number[i] and x.startswith("(") for i, x in cells.parsed.others.items())
    return (Finding.BRACKETS, quoted(cells.name)) if found else None


def _strays(cells: Cells) -> Found:
    strays = np.flatnonzero(cells.stray).tolist()
    return (Finding.STRAY, _where(cells, strays)) if strays else None


_NUMBER_REMARKS: tuple[Callable[[Cells], Found], ...] = (
    _other_mark,
    _unit,
    _thousands,
    _brackets,
    _strays,
)
