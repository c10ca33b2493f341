"""What every format is reduced to: a sample of rows as text, and a way to get the columns."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from typing_extensions import TypeIs

from pca_core.base.arrays import Floats, Mask
from pca_core.base.columns import label_of
from pca_core.base.partitions import in_threads
from pca_core.base.stopping import checkpoint
from pca_core.reading.numbers import MISSING_SPELLINGS, parse_number, plain_pattern

Row = list[str]
# Numbers where that was quick to tell, else Arrow text that is still to be typed.
RawColumn: TypeAlias = Floats | pa.Array


SAMPLE_ROWS = 500
BATCH_CELLS = 250_000
_MISSING = pa.array(MISSING_SPELLINGS)
_PLAIN = f"^{plain_pattern('.')}$"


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
    while batch := list(islice(rows, 1 + BATCH_CELLS // width)):
        checkpoint()
        batches.append(pa.array([cell for row in batch for cell in row], pa.large_string()))
    return columns_from_cells(batches, plan.numeric, plan.decimal)


def columns_from_cells(
    batches: Sequence[pa.Array], numeric: Sequence[bool], decimal: str
) -> list[RawColumn]:
    """Each of the `batches` holds some rows' cells, row after row. No work is done by column."""
    width, wanted = len(numeric), np.array(numeric, dtype=bool)
    starts = np.cumsum([0, *(len(cells) // width for cells in batches)])
    matrix = np.empty((wanted.sum(), starts[-1]))

    def convert(number: int) -> Mask:
        cells = batches[number]
        values, plain = plain_numbers(cells, decimal, np.tile(wanted, len(cells) // width))
        matrix[:, starts[number] : starts[number + 1]] = values.reshape(-1, width).T[wanted]
        return np.asarray(plain.reshape(-1, width).all(axis=0))

    is_plain = np.all([wanted, *in_threads(convert, range(len(batches)))], axis=0)
    texts = np.flatnonzero(~is_plain)
    taken = [
        cells.take((np.arange(0, len(cells), width)[:, np.newaxis] + texts).ravel())
        for cells in batches
    ]
    cells = pa.concat_arrays(taken) if taken else pa.array([], pa.large_string())
    columns: dict[int, RawColumn] = dict(zip(np.flatnonzero(wanted).tolist(), matrix, strict=True))
    columns |= {column: cells[place :: len(texts)] for place, column in enumerate(texts.tolist())}
    return [columns[column] for column in range(width)]


def plain_numbers(cells: pa.Array, decimal: str, wanted: Mask | None = None) -> tuple[Floats, Mask]:
    """The `wanted` cells as numbers, and which are plain numbers or missing. Others are NaN."""
    plain = np.ones(len(cells), dtype=bool) if wanted is None else wanted
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            return as_floats(_only(cells, plain)), plain
    cells = pc.ascii_trim(cells, " \t")
    missing = np.asarray(pc.is_in(cells, _MISSING))
    if decimal == ",":
        plain = plain & (missing | ~np.asarray(pc.match_substring(cells, ".")))
        cells = pc.replace_substring(cells, ",", ".")
    with suppress(pa.ArrowInvalid):
        return as_floats(_only(cells, plain & ~missing)), plain
    plain = plain & (missing | np.asarray(pc.match_substring_regex(cells, _PLAIN)))
    return as_floats(_only(cells, plain & ~missing)), plain


def _only(cells: pa.Array, wanted: Mask) -> pa.Array:
    """The other cells as nulls, with no text copied."""
    valid = pa.py_buffer(np.packbits(np.r_[np.zeros(cells.offset, bool), wanted], None, "little"))
    buffers = [valid, *cells.buffers()[1:]]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def as_matrix(columns: Sequence[Floats], rows: int) -> Floats:
    """The `columns` as columns by rows. Long ones that are a matrix already are not copied."""
    whole = columns[0].base if columns else None
    if (
        isinstance(whole, np.ndarray)
        and whole.shape == (len(columns), rows)
        and rows > len(columns)
    ):
        pairs = zip(columns, whole, strict=True)
        if all(x.__array_interface__ == y.__array_interface__ for x, y in pairs):
            return whole
    return np.array(columns).reshape(len(columns), rows)


def as_floats(array: pa.Array) -> Floats:
    floats = array if array.type == pa.float64() else array.cast(pa.float64(), safe=False)
    return np.asarray(floats.to_numpy(zero_copy_only=False))


def is_numbers(column: RawColumn) -> TypeIs[Floats]:
    return isinstance(column, np.ndarray)


def cell_texts(column: RawColumn, decimal: str = ".") -> list[str]:
    """Spell the cells, with numbers as they would be written and a gap as nothing."""
    if not is_numbers(column):
        return list(column.to_pylist())
    return ["" if np.isnan(x) else label_of(x).replace(".", decimal) for x in column.tolist()]


def trimmed(column: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(column.cast(pa.large_string()))


def numbers_of(column: RawColumn, decimal: str) -> Floats:
    """Take each cell as a number, or as NaN if it is none."""
    if is_numbers(column):
        return column
    cells = column.cast(pa.large_string())
    values, plain = plain_numbers(cells, decimal)
    # Such as 1,234, which is no gap.
    if len(odd := np.flatnonzero(~plain)):
        values = values.copy()
        parsed = (parse_number(cell.strip(), decimal) for cell in cells.take(odd).to_pylist())
        values[odd] = [number[0] if number else np.nan for number in parsed]
    return values


def labels_of(values: pd.Series) -> pa.Array:
    """Values of any type as a column of text, in which a missing one is empty."""
    codes, distinct = pd.factorize(values)
    texts = pa.array([*map(label_of, distinct.tolist()), ""], pa.large_string())
    return pa.DictionaryArray.from_arrays(np.where(codes < 0, len(distinct), codes), texts)


def filled(row: Sequence[object]) -> int:
    """How many of its cells are not empty."""
    return len(row) - row.count("")


def distinct(row: Row) -> int:
    """How many different texts it holds."""
    return len(set(row) - {""})
