"""Decide, from all of a column's cells, whether it holds numbers or text, and what is missing."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import categorical, clean_text, label_of, recode
from pca_core.base.notes import Caution, Notes, joined, named, quoted, rows_named
from pca_core.reading import numbers as spelling
from pca_core.reading.grid import RawColumn, as_floats, is_numbers
from pca_core.reading.options import ReadOptions

_REGION = re.compile(r"[A-Z]{2}|APAC|EMEA|LATAM")
_CELLS_TO_RULE_OUT_NUMBERS = 2000


class Finding(Enum):
    """Each is one note, however many columns it concerns."""

    STRAY = Caution("Cells that are not numbers count as missing: {}.")
    INFINITE = Caution("Infinite values count as missing: {}.")
    UNPARSED = Caution(
        "These look like numbers, but have mixed units, extra text or too many other cells, so "
        "they were read as text: {}. Clean them, or have them read as numbers."
    )
    OTHER_MARK = Caution("Read with the other decimal mark than the rest of the file: {}.")
    THOUSANDS = Caution("The mark was taken as a thousands mark, not a decimal one: {}.")
    SOME_UNIT = Caution("Only some numbers carry the unit or flag. All were read as written: {}.")
    UNIT = "Read as numbers without their unit: {}."
    BRACKETS = "Numbers in brackets were read as negative in {}."
    CODES = "Digits that are codes, not amounts, were kept as text in {}."
    TOKEN = "Taken as missing among text: {}."
    LITERAL_NA = "NA was kept as a label, since it stands among similar codes, in {}."


@dataclass
class _Parsed:
    """Of a column's distinct cells: the value (NaN if none), and any unit."""

    values: Floats
    units: dict[int, str]
    # Cells that a program would not write as a number, by position.
    others: dict[int, str]


@dataclass
class ColumnTyper:
    options: ReadOptions
    findings: dict[Finding, list[str]] = field(default_factory=dict)

    def notes(self) -> Notes:
        found = ((finding.value, items) for finding, items in self.findings.items())
        return tuple(type(text)(text.format(joined(items))) for text, items in found)

    def typed(self, name: str, column: RawColumn) -> Floats | pd.Categorical:
        if is_numbers(column):
            if name not in self.options.text_columns:
                return column
            column = pa.array(["" if np.isnan(value) else label_of(value) for value in column])
        encoded = column.dictionary_encode()
        codes, cells = np.asarray(encoded.indices), encoded.dictionary
        counts = np.bincount(codes, minlength=len(cells))
        numbers = None
        if name not in self.options.text_columns:
            numbers = self._as_numbers(name, cells, codes, counts)
        return self._as_text(name, cells, codes, counts) if numbers is None else numbers

    def missing_codes(self, name: str) -> tuple[str, ...]:
        applies = name in self.options.missing_code_columns or not self.options.missing_code_columns
        return self.options.missing_codes if applies else ()

    def record(self, finding: Finding, item: str) -> None:
        self.findings.setdefault(finding, []).append(item)

    def _as_numbers(self, name: str, cells: pa.Array, codes: Ints, counts: Ints) -> Floats | None:
        forced = name in self.options.number_columns
        step = 1 + len(cells) // _CELLS_TO_RULE_OUT_NUMBERS
        sample = [clean_text(cell) for cell in cells[::step].to_pylist()]
        sample = [cell for cell in sample if cell.lower() not in spelling.MISSING_AMONG_NUMBERS]
        if not forced and not any(map(spelling.parse_either, sample)):
            failed = sum(map(spelling.is_failed_measurement, sample))
            if failed < len(sample) and spelling.look_like_numbers(sample):
                self.record(Finding.UNPARSED, f"{quoted(name)} (such as {quoted(sample[0])})")
            return None
        if not forced and spelling.are_codes(sample):
            self.record(Finding.CODES, quoted(name))
            return None

        decimal = self.options.decimal or "."
        parsed = _parse(cells, decimal)
        absent = _where(parsed.others, len(cells), self.missing_codes(name)) | (counts == 0)
        other_mark = False
        if (np.isnan(parsed.values) & ~absent).any():
            second = _parse(cells, spelling.other_mark(decimal))
            # Only where the other mark reads all that this one does, and more.
            gained = np.isnan(parsed.values).astype(int) - np.isnan(second.values)
            if other_mark := gained.min() >= 0 and gained.max() > 0:
                parsed = second
        is_number = ~np.isnan(parsed.values) & ~absent

        unit = _common_unit(parsed, counts * is_number)
        is_number[[i for i, own in parsed.units.items() if own != unit]] = False
        stray = ~is_number & ~absent
        failures = {i for i, cell in parsed.others.items() if spelling.is_failed_measurement(cell)}
        against = [i for i in np.flatnonzero(stray) if i not in failures]
        support, dissent = counts[is_number].sum(), counts[against].sum()
        mixed_units = unit and len(set(parsed.units.values())) > 1
        if not forced and (support <= dissent or mixed_units):
            if support * 4 >= dissent > 0 or spelling.look_like_numbers(sample):
                example = quoted(cells[int(against[0])].as_py() if against else sample[0])
                self.record(Finding.UNPARSED, f"{quoted(name)} (such as {example})")
            return None

        if other_mark:
            self.record(Finding.OTHER_MARK, quoted(name))
        numbers = np.flatnonzero(is_number)
        if unit:
            bare = any(i not in parsed.units and parsed.values[i] for i in numbers.tolist())
            self.record(
                Finding.SOME_UNIT if bare else Finding.UNIT, f"{quoted(name)} ({quoted(unit)})"
            )
        if (
            not other_mark
            and all(spelling.is_ambiguous(parsed.others.get(i, "")) for i in map(int, numbers))
            and len(numbers)
        ):
            self.record(
                Finding.THOUSANDS, f"{quoted(parsed.others[int(numbers[0])])} in {quoted(name)}"
            )
        if any(is_number[i] and cell.startswith("(") for i, cell in parsed.others.items()):
            self.record(Finding.BRACKETS, quoted(name))
        if stray.any():
            rows = np.flatnonzero(stray[codes])
            texts = named((cells[int(i)].as_py() for i in np.flatnonzero(stray)[:50]), 3)
            self.record(Finding.STRAY, f"{texts} in {quoted(name)}, {rows_named(rows, 4)}")
        return np.where(is_number, parsed.values, np.nan)[codes]

    def _as_text(self, name: str, cells: pa.Array, codes: Ints, counts: Ints) -> pd.Categorical:
        labels = [
            clean_text(cell) if count else ""
            for cell, count in zip(cells.to_pylist(), counts.tolist(), strict=True)
        ]
        own_codes = self.missing_codes(name)
        tokens = {label for label in labels if label.lower() in spelling.MISSING_AMONG_TEXT}
        tokens -= {"", "Na", "Nan", *self.options.literal_cells}
        if "NA" in tokens - set(own_codes) and any(
            label != "NA" and _REGION.fullmatch(label) for label in labels[:1000]
        ):
            tokens.remove("NA")
            self.record(Finding.LITERAL_NA, quoted(name))
        tokens |= set(own_codes).intersection(labels)
        if tokens:
            self.record(Finding.TOKEN, f"{named(sorted(tokens))} in {quoted(name)}")
        return categorical(*recode(codes, ["" if label in tokens else label for label in labels]))


def _parse(cells: pa.Array, decimal: str) -> _Parsed:
    """Arrow converts the plain numbers. Only the rest pass through Python."""
    trimmed = pc.utf8_trim_whitespace(cells)
    plain = pc.match_substring_regex(trimmed, f"^{spelling.plain_pattern(decimal)}$")
    digits = pc.replace_substring(pc.if_else(plain, trimmed, None), ",", ".")
    parsed = _Parsed(as_floats(digits).copy(), {}, {})
    rest = np.flatnonzero(~np.asarray(plain))
    for i, cell in zip(rest.tolist(), trimmed.take(rest).to_pylist(), strict=True):
        parsed.others[i] = cell = clean_text(cell)
        if number := spelling.parse_number(cell, decimal):
            parsed.values[i] = number[0]
            if number[1]:
                parsed.units[i] = number[1]
    return parsed


def _where(cells: dict[int, str], size: int, codes: tuple[str, ...]) -> Mask:
    """Which cells say that the value is missing."""
    mask = np.zeros(size, dtype=bool)
    for i, cell in cells.items():
        mask[i] = cell.lower() in spelling.MISSING_AMONG_NUMBERS or cell in codes
    return mask


def _common_unit(parsed: _Parsed, counts: Ints) -> str:
    """The commonest unit, if most of the numbers have one."""
    units: Counter[str] = Counter()
    for i, unit in parsed.units.items():
        units[unit] += counts[i]
    return units.most_common(1)[0][0] if units.total() * 2 > counts.sum() else ""
