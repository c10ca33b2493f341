"""The values of the Recipe fields that repair a table: cell edits, recodes and derived columns."""

from contextlib import suppress
from math import isfinite
from typing import Literal, Self

from pydantic import Field, FiniteFloat, NonNegativeInt, field_validator, model_validator

from pca_core.base.columns import clean_text, label_of
from pca_core.base.errors import DataError
from pca_core.base.notes import joined, named, quoted
from pca_core.base.settings import Settings

# A number, a label, or None for a missing value.
Cell = FiniteFloat | str | None
Operation = Literal["ratio", "difference", "sum", "mean", "product"]
OF_TWO = {"ratio": "divided by", "difference": "minus"}


def typed_cell(text: str) -> Cell:
    """Read what a person typed: a number, a label, or nothing for a missing value."""
    with suppress(ValueError):
        if "_" not in text and isfinite(number := float(text)):
            return number
    return clean_text(text) or None


def cell_in_words(cell: Cell) -> str:
    if cell is None:
        return "missing"
    return quoted(cell) if isinstance(cell, str) else f"{cell:.10g}"


class CellEdit(Settings):
    """Put `value` in one cell. The `row` is a position in the table, from 0."""

    row: NonNegativeInt
    column: str
    value: Cell

    @property
    def place(self) -> str:
        return f"{quoted(self.column)} in row {self.row + 1}"

    def describe(self) -> str:
        return f"{self.place} to {cell_in_words(self.value)}"


class Recode(Settings):
    """Replace each key of `values` with its value, wherever it stands in the `columns`."""

    columns: tuple[str, ...] = Field(min_length=1)
    values: dict[str, Cell] = Field(min_length=1)

    def __hash__(self) -> int:
        return hash((self.columns, frozenset(self.values.items())))

    def describe(self, most: int = 6) -> str:
        pairs = (f"{quoted(old)} as {cell_in_words(new)}" for old, new in self.values.items())
        return f"{joined(pairs, most)} in {named(self.columns, most)}"

    @field_validator("values", mode="before")
    @classmethod
    def _by_label(cls, values: object) -> object:
        return {label_of(k): v for k, v in values.items()} if isinstance(values, dict) else values


class Derived(Settings):
    """Add the column `name`, as the `operation` on the `columns` in their order."""

    name: str
    operation: Operation
    columns: tuple[str, ...]

    def describe(self) -> str:
        if word := OF_TWO.get(self.operation):
            return f"{quoted(self.name)} as {f' {word} '.join(map(quoted, self.columns))}"
        return f"{quoted(self.name)} as the {self.operation} of {named(self.columns, 20)}"

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.name.strip():
            raise DataError("A derived column needs a name.")
        if self.operation in OF_TWO and len(self.columns) != 2:
            raise DataError(f"A {self.operation} takes exactly two columns.")
        if len(self.columns) < 2:
            raise DataError(f"A {self.operation} takes at least two columns.")
        return self
