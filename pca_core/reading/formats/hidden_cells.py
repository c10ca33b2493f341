"""A sheet's hidden rows and columns. A filter hides rows too."""

from dataclasses import dataclass, field
from typing import Any

from pca_core.base.notes import Caution, Notes, counted, joined, quoted
from pca_core.reading.formats.extent import address
from pca_core.reading.grid import filled

Cells = list[list[Any]]
_HEADER_ROWS = 20


@dataclass
class Hidden:
    """Runs of positions in the sheet, from 0."""

    rows: list[range] = field(default_factory=list)
    columns: list[range] = field(default_factory=list)


def visible_cells(
    cells: Cells, corner: tuple[int, int], hidden: Hidden, *, omit: bool
) -> tuple[Cells, Notes]:
    """Name the hidden rows and columns that hold something, and if asked, `omit` them.

    `corner` is the place of the first of the `cells` in the sheet.
    """
    top, left = corner
    rows = [i for i in _within(hidden.rows, top, len(cells)) if filled(cells[i])]
    columns = [
        i for i in _within(hidden.columns, left, len(cells[0])) if any(x[i] != "" for x in cells)
    ]
    if omit and rows and _is_the_only_header(cells, rows):
        del rows[0]
    if not rows and not columns:
        return cells, ()
    parts = []
    if rows:
        numbers = joined(str(top + i + 1) for i in rows)
        parts.append(f"{counted(len(rows), 'hidden row')} ({numbers})")
    if columns:
        names = joined(_column_name(cells, i, left) for i in columns)
        parts.append(f"{counted(len(columns), 'hidden column')} ({names})")
    what = " and ".join(parts)
    if omit:
        gone, staying = set(rows), sorted(set(range(len(cells[0]))).difference(columns))
        visible = [[row[i] for i in staying] for n, row in enumerate(cells) if n not in gone]
        if sum(filled(row) > 0 for row in visible) > 1:
            way_back = "If they are data, have hidden rows and columns read, or unhide them."
            return visible, (Caution(f"Left out the sheet's {what}. {way_back}"),)
        return cells, (Caution(f"Read the sheet's {what}, since it shows no table without them."),)
    return cells, (f"Read the sheet's {what} with the others.",)


def _within(runs: list[range], start: int, count: int) -> list[int]:
    clipped = (range(max(run.start - start, 0), min(run.stop - start, count)) for run in runs)
    return sorted({position for run in clipped for position in run})


def _has_numbers(row: list[Any]) -> bool:
    return any(isinstance(cell, int | float) for cell in row)


def _is_the_only_header(cells: Cells, rows: list[int]) -> bool:
    """Tell whether the first of the hidden `rows` has the names for the numbers that show."""
    gone = set(rows)
    shown = next((i for i, row in enumerate(cells) if i not in gone and filled(row)), None)
    is_above = shown is not None and rows[0] < shown and _has_numbers(cells[shown])
    return is_above and not _has_numbers(cells[rows[0]])


def _column_name(cells: Cells, column: int, left: int) -> str:
    letters = address(0, left + column).removesuffix("1")
    first = next((row[column] for row in cells[:_HEADER_ROWS] if row[column] != ""), None)
    return f"{letters}: {quoted(first)}" if isinstance(first, str) else letters
