"""What every format is reduced to: a sample of rows as text, and a way to get the columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from typing_extensions import TypeIs

from pca_core.base.arrays import Floats
from pca_core.reading.numbers import MISSING_SPELLINGS, other_mark

Row = list[str]
# Numbers where that was quick to tell, else Arrow text that is still to be typed.
RawColumn: TypeAlias = Floats | pa.Array

SAMPLE_ROWS = 500


@dataclass(frozen=True)
class BodyPlan:
    """Where the data starts, and which columns seem to be plain numbers.

    Most rows have `usual_width` fields. The header may name more, up to `len(numeric)`.
    """

    start: int
    usual_width: int
    numeric: Sequence[bool]
    decimal: str


@dataclass
class Body:
    columns: list[RawColumn]
    # Rows with too few fields: position in the body, and line in the file.
    short_rows: dict[int, int] = field(default_factory=dict)
    comment_lines: list[int] = field(default_factory=list)


class Grid(Protocol):
    """`head` is the first rows: any that are to be skipped, and up to SAMPLE_ROWS more."""

    head: list[Row]

    def rows(self) -> Iterable[Row]:
        """All of them, from the top. It is slow, and asked for only where a file needs it."""

    def body(self, plan: BodyPlan) -> Body: ...


class RowsGrid:
    """Rows of stripped cells, of any lengths, that are all in memory."""

    def __init__(self, rows: list[Row], skipped: int = 0):
        self._rows = rows
        self.head = rows[: skipped + SAMPLE_ROWS]

    def rows(self) -> Iterable[Row]:
        return self._rows

    def body(self, plan: BodyPlan) -> Body:
        width = len(plan.numeric)
        rows = (row[:width] + [""] * (width - len(row)) for row in self._rows[plan.start :])
        return Body(columns_of(rows, plan))


def columns_of(rows: Iterable[Row], plan: BodyPlan) -> list[RawColumn]:
    """Turn rows of the full width into columns, a batch at a time to bound the memory."""
    width, rows = len(plan.numeric), iter(rows)
    batches = []
    while batch := list(islice(rows, 1 + 500_000 // width)):
        batches.append(pa.array([cell for row in batch for cell in row], pa.large_string()))
    cells = pa.concat_arrays(batches) if batches else pa.array([], pa.large_string())
    return with_quick_numbers((cells[column::width] for column in range(width)), plan)


def with_quick_numbers(columns: Iterable[pa.Array], plan: BodyPlan) -> list[RawColumn]:
    return [
        quick_numbers(column, plan.decimal) if numeric else column
        for column, numeric in zip(columns, plan.numeric, strict=False)
    ]


_MISSING = pa.array(MISSING_SPELLINGS)


def quick_numbers(cells: pa.Array, decimal: str) -> RawColumn:
    """The cells as numbers if all are plain numbers or missing; else the cells as they are."""
    numbers = pc.if_else(pc.is_in(cells, _MISSING), None, cells)
    if decimal == ",":
        if pc.any(pc.match_substring(numbers, other_mark(decimal))).as_py():
            return cells
        numbers = pc.replace_substring(numbers, ",", ".")
    try:
        return as_floats(numbers)
    except pa.ArrowInvalid:
        return cells


def as_floats(array: pa.Array) -> Floats:
    return np.asarray(array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def is_numbers(column: RawColumn) -> TypeIs[Floats]:
    return isinstance(column, np.ndarray)


def filled(row: Row) -> int:
    """How many of its cells are not empty."""
    return len(row) - row.count("")


def distinct(row: Row) -> int:
    """How many different texts it holds."""
    return len(set(row) - {""})
