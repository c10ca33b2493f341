"""Steps that rewrite or add columns: months as numbers, tidy labels, and a derived year."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import (
    as_categories,
    categorical,
    numeric_names,
    recode,
    require_columns,
    text_names,
)
from pca_core.base.errors import DataError
from pca_core.base.literals import literal
from pca_core.base.notes import Caution, Notes, joined, named, quoted
from pca_core.preparing.steps.step import Facts, TableStep, ToNumbers

YEAR = "year"
_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES, start=1)
    for spelling in (name, name[:3], str(number), f"{number:02}")
}


def _month(label: str) -> int | None:
    return _MONTH_NUMBERS.get(label.lower().removesuffix("."))


def holds_month_names(column: pd.Series) -> bool:
    """Whether every value of `column` is an English month name, or 1 to 12."""
    levels = as_categories(column)[1]
    return bool(levels) and all(map(_month, levels))


@dataclass(frozen=True, eq=False)
class NumberMonths(ToNumbers):
    field = "month_columns"

    def apply(self, frame: pd.DataFrame) -> Notes:
        for name in self.names:
            codes, levels = as_categories(frame[name])
            if unknown := [level for level in levels if not _month(level)]:
                raise DataError(
                    f"{quoted(name)} holds values that are not English month names or 1 to 12: "
                    f"{named(unknown)}. Do not treat it as months."
                )
            frame[name] = np.array([*map(_month, levels), np.nan], dtype=float)[codes]
        return tuple(f"Turned the months in {quoted(name)} into numbers." for name in self.names)

    def relabel(self, label: str, column: pd.Series) -> str:
        return str(_month(label) or label) if column.name in self.names else label

    def for_new_rows(self, new: pd.DataFrame, needed: set[str], start_year: int | None) -> Self:
        return replace(self, names=tuple(name for name in self.names if name in new))

    def sentence(self, facts: Facts) -> str:
        return f"Months in {named(self.names)} were numbered 1 to 12."

    def script(self, facts: Facts) -> list[str]:
        lines = []
        numeric = set(numeric_names(facts.source))
        for name in (name for name in self.names if name not in numeric):
            levels = sorted(as_categories(facts.source[name])[1], key=lambda x: (_month(x), x))
            lines += [
                f"months = {literal({level: _month(level) for level in levels})}",
                f"table[{literal(name)}] = table[{literal(name)}].map(months)",
            ]
        return lines


def _tidy(label: str) -> str:
    return re.sub(r"\W", "_", label.removesuffix(".")) or label


@dataclass(frozen=True, eq=False)
class TidyLabels(TableStep):
    field = "tidy_labels"
    # Ids and dates, whose punctuation means something.
    spared: tuple[str | None, ...]

    def apply(self, frame: pd.DataFrame) -> Notes:
        notes = []
        for name in self._tidied(frame):
            codes, levels = as_categories(frame[name])
            tidy = [_tidy(level) for level in levels]
            frame[name] = categorical(*recode(codes, tidy))
            spellings: dict[str, list[str]] = {}
            for before, after in zip(levels, tidy, strict=True):
                spellings.setdefault(after, []).append(before)
            if merged := joined(f"({named(same)})" for same in spellings.values() if len(same) > 1):
                notes.append(Caution(f"Tidying merged labels in {quoted(name)}: {merged}."))
        return tuple(notes)

    def relabel(self, label: str, column: pd.Series) -> str:
        untouched = column.dtype.kind in "iuf" or column.name in self.spared
        return label if untouched else _tidy(label)

    def sentence(self, facts: Facts) -> str:
        return "Punctuation and spaces in category labels were made uniform."

    def script(self, facts: Facts) -> list[str]:
        if not (names := [name for name in self._tidied(facts.frame) if name in facts.used]):
            return []
        return [
            f"for name in {literal(names)}:",
            "    table[name] = table[name].map(",
            r'        lambda label: re.sub(r"\W", "_", label.removesuffix(".")) or label, '
            'na_action="ignore"',
            "    )",
        ]

    def _tidied(self, frame: pd.DataFrame) -> list[str]:
        return [name for name in text_names(frame) if name not in self.spared]


@dataclass(frozen=True, eq=False)
class DeriveYear(TableStep):
    """The year goes up when the month goes down. A row with no month has no year."""

    unmergeable = "Deriving the year needs all the rows in order. Give it as a column"
    field = "start_year"
    month_column: str | None
    start_year: int

    @property
    def adds(self) -> tuple[str, ...]:
        return (YEAR,)

    makes_numbers = adds

    def apply(self, frame: pd.DataFrame) -> Notes:
        if self.month_column is None:
            raise DataError("A year can only be derived from a month column. Choose one first.")
        if YEAR in frame:
            raise DataError(f"The table already has a column {quoted(YEAR)}. Use that one.")
        require_columns(frame, [self.month_column])
        months: Floats = frame[self.month_column].to_numpy()
        known = ~np.isnan(months)
        years = np.full(len(months), np.nan)
        years[known] = self.start_year + np.cumsum(np.diff(months[known], prepend=0) < 0)
        frame[YEAR] = years
        last = np.nanmax(years, initial=self.start_year)
        return (
            f"Derived {quoted(YEAR)} from the order of {quoted(self.month_column)}: "
            f"{self.start_year} to {last:.0f}. This is right only if the rows are in date order.",
        )

    def for_new_rows(
        self, new: pd.DataFrame, needed: set[str], start_year: int | None
    ) -> Self | None:
        if YEAR in new or YEAR not in needed:
            return None
        if start_year is None:
            raise DataError(
                f"The analysis derived {quoted(YEAR)} from the order of the months. Give the new "
                f"rows their own {quoted(YEAR)} column, or give their start year."
            )
        return replace(self, start_year=start_year)

    def sentence(self, facts: Facts) -> str:
        return f"A year was derived from their order, starting in {self.start_year}."

    def script(self, facts: Facts) -> list[str]:
        return [
            f"month = table[{literal(self.month_column)}].dropna()",
            f"table[{literal(YEAR)}] = {self.start_year} + (month.diff() < 0).cumsum()",
        ]
