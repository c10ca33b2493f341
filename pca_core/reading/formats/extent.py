"""Where a sheet's table lies. A sheet loads as a full rectangle, so one far cell is costly."""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Ints, Mask
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, counted, joined

# Cells beyond this many empty rows or columns are no part of the table.
_GAP_ROWS = 1000
_GAP_COLUMNS = 100
# A rectangle of this size is cheap however empty it is. A larger one must be partly filled.
_CHEAP_AREA = 2_000_000
_MOST_AREA_PER_CELL = 200
_MOST_NAMED = 5


def address(row: int, column: int) -> str:
    """(0, 27) is AB1."""
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


@dataclass(frozen=True)
class Extent:
    """The table's rows and columns, and which of the filled cells lie far outside them."""

    rows: range
    columns: range
    is_far: Mask
    notes: Notes


def find_extent(rows: Ints, columns: Ints) -> Extent:
    """From the position of each filled cell. There must be at least one."""
    row_run = _fullest_run(rows, _GAP_ROWS)
    in_rows = (rows >= row_run.start) & (rows < row_run.stop)
    column_run = _fullest_run(columns[in_rows], _GAP_COLUMNS)
    is_near = in_rows & (columns >= column_run.start) & (columns < column_run.stop)
    row_run = range(rows[is_near].min(), rows[is_near].max() + 1)
    filled = int(is_near.sum())
    if len(row_run) * len(column_run) > max(_CHEAP_AREA, filled * _MOST_AREA_PER_CELL):
        raise DataError(
            f"The sheet has only {counted(filled, 'filled cell')}, scattered as far as "
            f"{address(row_run[-1], column_run[-1])}. Choose another sheet, or copy the table to "
            "a new one."
        )
    far = np.flatnonzero(~is_near)
    if not len(far):
        return Extent(row_run, column_run, ~is_near, ())
    shown = [address(int(rows[i]), int(columns[i])) for i in far[:_MOST_NAMED]]
    more = [f"{len(far) - len(shown):,} more"] if len(far) > len(shown) else []
    note = Caution(
        f"Left out {counted(len(far), 'cell')} far from the table: {joined(shown + more)}. "
        "Move any that belong to it."
    )
    return Extent(row_run, column_run, ~is_near, (note,))


def _fullest_run(positions: Ints, gap: int) -> range:
    used, counts = np.unique(positions, return_counts=True)
    starts = np.flatnonzero(np.diff(used, prepend=-gap - 2) > gap + 1)
    best = int(np.add.reduceat(counts, starts).argmax())
    run = np.split(used, starts[1:])[best]
    return range(run[0], run[-1] + 1)
