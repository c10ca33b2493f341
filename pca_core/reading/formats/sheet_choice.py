"""Choose among a workbook's sheets, or a web page's tables."""

from collections.abc import Mapping, Sequence

from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, named, quoted

# Two names, and two rows under them.
_CELLS_IN_A_TABLE = 6


def likely_sheet(filled_cells: Mapping[str, int]) -> str:
    """The first one, unless it is a cover page: tiny beside another, or too small for a table."""
    most = max(filled_cells.values())
    enough = max(most / 4, min(most, _CELLS_IN_A_TABLE))
    return next(name for name, count in filled_cells.items() if count >= enough)


def require_sheet(wanted: str, sheets: Sequence[str], noun: str) -> None:
    """Raise DataError unless `wanted` is among `sheets`. `noun` is what the file calls one."""
    if wanted not in sheets:
        raise DataError(f"There is no {noun} {quoted(wanted)}, only {named(sheets)}.")


def choice_notes(chosen: str, sheets: Sequence[str], noun: str) -> Notes:
    """Say which was read, where there are others."""
    others = [name for name in sheets if name != chosen]
    return (f"Read the {noun} {quoted(chosen)}, not {named(others)}.",) if others else ()
