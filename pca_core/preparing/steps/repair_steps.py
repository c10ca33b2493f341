"""Steps that correct cells, recode values and derive columns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import (
    as_categories,
    as_numbers,
    categorical,
    label_of,
    number_label,
    recode,
    with_booleans_as,
)
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted, rows_named
from pca_core.preparing.repairs import (
    Cell,
    CellEdit,
    Derived,
    Operation,
    Recode,
    cell_in_words,
    typed_cell,
)
from pca_core.preparing.steps.step import Facts, TableStep

# It starts the note that quotes the cells as they were, which a file without data must not hold.
CORRECTED = "Corrected by hand: "
_MOST_LISTED = 50
_OPERATIONS: dict[Operation, Callable[[Floats], Floats]] = {
    "ratio": lambda x: x[0] / x[1],
    "difference": lambda x: x[0] - x[1],
    "sum": lambda x: x.sum(axis=0),
    "mean": lambda x: x.mean(axis=0),
    "product": lambda x: x.prod(axis=0),
}


def cell_at(frame: pd.DataFrame, row: int, column: str) -> Cell:
    value = frame[column].iloc[row]
    if pd.isna(value):
        return None
    return float(value) if frame[column].dtype.kind in "iuf" else label_of(value)


def _column_of(codes: Ints, cells: list[Cell], new: Iterable[Cell]) -> Floats | pd.Categorical:
    """Give each row the cell at its code. Numbers stay text only beside a `new` text."""
    as_text = any(isinstance(cell, str) for cell in new)
    used = np.unique(codes[codes >= 0]).tolist()
    labels = [""] * len(cells)
    for code in used:
        labels[code] = "" if cells[code] is None else label_of(cells[code])
    numbers = [] if as_text else list(map(typed_cell, labels))
    if as_text or any(isinstance(number, str) for number in numbers):
        return categorical(*recode(codes, labels))
    return np.array([*numbers, None], dtype=float)[codes]


@dataclass(frozen=True, eq=False)
class EditCells(TableStep):
    unmergeable = "Corrected cells are named by their place in one table. Correct the files"
    field = "cell_edits"
    edits: tuple[CellEdit, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(edit.column for edit in self.edits))

    def apply(self, frame: pd.DataFrame) -> Notes:
        if (last := max(edit.row for edit in self.edits)) >= len(frame):
            raise DataError(
                f"A cell of row {last + 1} is to be corrected, but the table has only "
                f"{counted(len(frame), 'row')}. Remove that correction."
            )
        changes = [
            f"{x.place} from {cell_in_words(cell_at(frame, x.row, x.column))} to "
            f"{cell_in_words(x.value)}"
            for x in self.edits
        ]
        for name in self.columns:
            cells = {edit.row: edit.value for edit in self.edits if edit.column == name}
            frame[name] = self._edited(frame[name], cells)
        return (f"{CORRECTED}{joined(changes, _MOST_LISTED)}.",)

    @staticmethod
    def _edited(column: pd.Series, cells: dict[int, Cell]) -> Floats | pd.Categorical:
        rows = list(cells)
        if column.dtype.kind in "iuf":
            new = [typed_cell(x) if isinstance(x, str) else x for x in cells.values()]
            if texts := [cell for cell in new if isinstance(cell, str)]:
                raise DataError(
                    f"{quoted(column.name)} holds numbers, and {quoted(texts[0])} is not one. "
                    "Give a number such as 2.5, or make the cell missing."
                )
            numbers = as_numbers(column).copy()
            numbers[rows] = np.array(new, dtype=float)
            return numbers
        codes, levels = as_categories(column)
        codes = codes.astype(np.intp)
        codes[rows] = len(levels) + np.arange(len(rows))
        return _column_of(codes, [*levels, *cells.values()], cells.values())

    def for_new_rows(self, new: pd.DataFrame, needed: set[str], start_year: int | None) -> None:
        return None

    def sentence(self, facts: Facts) -> str:
        return f"We corrected {counted(len(self.edits), 'cell')} by hand, in {named(self.columns)}."


@dataclass(frozen=True, eq=False)
class RecodeValues(TableStep):
    field = "recodes"
    rule: Recode

    @property
    def columns(self) -> tuple[str, ...]:
        return self.rule.columns

    def apply(self, frame: pd.DataFrame) -> Notes:
        cautions = self._on_lost_words(frame)
        for name in self.columns:
            is_numeric = frame[name].dtype.kind in "iuf"
            codes, levels = as_categories(frame[name].astype(float) if is_numeric else frame[name])
            olds = self.rule.values
            keys = map(number_label, olds) if is_numeric else with_booleans_as(levels, olds)
            values = dict(zip(keys, olds.values(), strict=True))
            cells = [values.get(level, level) for level in levels]
            frame[name] = _column_of(codes, cells, values.values())
        return (*cautions, f"Recoded {self.rule.describe(_MOST_LISTED)}.")

    def _on_lost_words(self, frame: pd.DataFrame) -> Notes:
        """Warn of text that is to become a number where the reader has left only numbers."""
        texts = [
            old
            for old, new in self.rule.values.items()
            if isinstance(new, float) and isinstance(typed_cell(old), str)
        ]
        names = [x for x in self.columns if frame[x].dtype.kind in "iuf"]
        if not (texts and (names := [name for name in names if frame[name].isna().any()])):
            return ()
        said = (
            f"{named(names)} was read as numbers, so no cell there is {named(texts)} any more. To "
            "give such cells a number, use a stand-in among the reading options."
        )
        return (Caution(said),)

    def relabel(self, label: str, column: pd.Series) -> str:
        values = self.rule.values
        is_final = label in {label_of(new) for new in values.values() if new is not None}
        if column.name not in self.columns or is_final or values.get(label) is None:
            return label
        return label_of(values[label])

    def for_new_rows(
        self, new: pd.DataFrame, needed: set[str], start_year: int | None
    ) -> Self | None:
        present = [name for name in self.columns if name in new]
        return replace(self, rule=self.rule.replace(columns=present)) if present else None

    def sentence(self, facts: Facts) -> str:
        return f"We recoded {self.rule.describe(20)}."


@dataclass(frozen=True, eq=False)
class DeriveColumn(TableStep):
    """A row that lacks one of the inputs has no result."""

    field = "derived"
    rule: Derived
    # New rows may bring a column of this name, which is then worked out again.
    overwrites: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return self.rule.columns

    @property
    def adds(self) -> tuple[str, ...]:
        return (self.rule.name,)

    makes_numbers = adds

    def apply(self, frame: pd.DataFrame) -> Notes:
        rule, name = self.rule, quoted(self.rule.name)
        if rule.name in frame and not self.overwrites:
            raise DataError(f"The table already has a column {name}. Choose another name.")
        others = (x for x in rule.columns if frame[x].dtype.kind not in "iuf")
        if texts := [x for x in others if frame[x].notna().any()]:
            raise DataError(f"{name} is derived from numbers, and {named(texts)} holds text.")
        inputs = np.array([as_numbers(frame[column]) for column in rule.columns])
        inputs[np.isinf(inputs)] = np.nan
        with np.errstate(all="ignore"):
            result = _OPERATIONS[rule.operation](inputs)
        frame[rule.name] = np.where(np.isfinite(result), result, np.nan)
        notes: Notes = (f"Derived {rule.describe()}.",)
        if rule.operation == "ratio" and len(rows := np.flatnonzero(inputs[1] == 0)):
            said = f"Division by zero leaves {name} missing in {rows_named(rows)}."
            notes += (Caution(said),)
        return notes

    def for_new_rows(
        self, new: pd.DataFrame, needed: set[str], start_year: int | None
    ) -> Self | None:
        is_wanted = self.rule.name in needed and self.rule.name not in new
        can_be_made = all(name in new for name in self.columns)
        return replace(self, overwrites=True) if is_wanted or can_be_made else None

    def sentence(self, facts: Facts) -> str:
        rule = self.rule
        by_zero = rule.operation == "ratio" and (facts.frame[rule.columns[1]] == 0).any()
        but = ", and took a division by zero as missing" if by_zero else ""
        return f"We derived {rule.describe()}{but}."
