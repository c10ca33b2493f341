"""Steps that rewrite or add columns. They see every row, before any is left out."""

import re

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.columns import as_categories, categorical, numeric_names, recode
from pca_core.errors import DataError
from pca_core.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.preparing.recipe import Recipe

YEAR = "year"
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
MONTH_NUMBERS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(MONTH_NAMES, start=1)
    for spelling in (name, name[:3], str(number), f"{number:02}")
}


def derive(frame: pd.DataFrame, recipe: Recipe) -> tuple[pd.DataFrame, Notes]:
    """The table with its labels tidied, its months as numbers and its year, as the Recipe asks."""
    require_columns(frame, recipe.month_columns)
    frame = frame.copy(deep=False)
    notes: list[str] = []
    for name in recipe.month_columns:
        frame[name] = month_numbers(frame[name])
        notes.append(f"Turned the months in {quoted(name)} into numbers.")
    if recipe.tidy_labels:
        numeric = set(numeric_names(frame))
        for name in frame.columns:
            if name not in numeric and name != recipe.id_column:
                frame[name], merged = _tidied(frame[name])
                notes += merged
    if recipe.start_year is not None:
        if not recipe.month_columns:
            raise DataError("A year can only be derived from a month column. Choose one first.")
        if YEAR in frame:
            raise DataError(f"The table already has a column {quoted(YEAR)}. Use that one.")
        years = years_from(frame[recipe.month_columns[0]].to_numpy(), recipe.start_year)
        frame[YEAR] = years
        last = np.nanmax(years, initial=recipe.start_year)
        notes.append(
            f"Derived {quoted(YEAR)} from the order of {quoted(recipe.month_columns[0])}: "
            f"{recipe.start_year} to {last:.0f}. This is right only if the rows are in date order."
        )
    return frame, tuple(notes)


def require_columns(frame: pd.DataFrame, names: tuple[str, ...]) -> None:
    present = set(frame.columns.tolist())
    if absent := [name for name in names if name not in present]:
        raise DataError(
            f"The table lacks {counted(len(absent), 'column')} that the analysis needs: "
            f"{named(absent)}. Columns are matched by name."
        )


def tidy_label(label: str) -> str:
    return re.sub(r"\W", "_", label.removesuffix(".")) or label


def derived_label(label: str, column: pd.Series, recipe: Recipe) -> str:
    """How a label of the original table is spelled in the derived `column`."""
    if column.name in recipe.month_columns:
        return str(MONTH_NUMBERS.get(_month_key(label), label))
    tidied = recipe.tidy_labels and column.dtype.kind not in "iuf"
    return tidy_label(label) if tidied and column.name != recipe.id_column else label


def holds_month_names(column: pd.Series) -> bool:
    levels = as_categories(column)[1]
    return bool(levels) and all(_month_key(level) in MONTH_NUMBERS for level in levels)


def month_numbers(column: pd.Series) -> Floats:
    codes, levels = as_categories(column)
    if unknown := [level for level in levels if _month_key(level) not in MONTH_NUMBERS]:
        raise DataError(
            f"{quoted(column.name)} holds values that are not English month names or 1 to 12: "
            f"{named(unknown)}. Do not treat it as months."
        )
    return np.array([*(MONTH_NUMBERS[_month_key(level)] for level in levels), np.nan])[codes]


def years_from(months: Floats, start_year: int) -> Floats:
    """The year goes up when the month goes down. A row with no month has no year."""
    known = ~np.isnan(months)
    years = np.full(len(months), np.nan)
    years[known] = start_year + np.cumsum(np.diff(months[known], prepend=0) < 0)
    return years


def _month_key(label: str) -> str:
    return label.lower().removesuffix(".")


def _tidied(column: pd.Series) -> tuple[pd.Categorical, Notes]:
    codes, levels = as_categories(column)
    tidy = [tidy_label(level) for level in levels]
    spellings: dict[str, list[str]] = {}
    for before, after in zip(levels, tidy, strict=True):
        spellings.setdefault(after, []).append(before)
    merged = joined(f"({named(same)})" for same in spellings.values() if len(same) > 1)
    note = Caution(f"Tidying made one label of several in {quoted(column.name)}: {merged}.")
    return categorical(*recode(codes, tidy)), (note,) if merged else ()
