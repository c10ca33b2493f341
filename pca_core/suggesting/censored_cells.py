"""Rules about cells that count as missing, though they say that the value is high, low or zero."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from pca_core.base.columns import number_strips, numeric_names
from pca_core.base.notes import counted, joined, named
from pca_core.reading.cell_options import StandIn
from pca_core.reading.cell_signs import NO_CYCLE, NOT_DETECTED, Censored
from pca_core.reading.numbers import upper_limit
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting.suggestion import Suggestion, Weight

_CYCLE_NAME = re.compile(r"(?<![a-z])c[tqpт](?![a-z])", re.IGNORECASE)
# A qPCR run has 40 cycles, or else 45 or 50.
_USUAL_CYCLES, _MOST_CYCLES = 40, 50
_FEWEST_SPECIES, _FEWEST_BLANKS = 4, 0.1
_SAMPLE_CELLS = 200_000


def below_limit(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Ask only where the options overrule the default, as those of an older study do."""
    if cells := table.signs.cells.below_limit:
        yield Suggestion(
            Weight.CORRECTION,
            "Cells below a detection limit are the lowest values, but count as missing.",
            f"They are {joined(cells, 3)}. The usual substitute is half the limit, or half the "
            "lowest value where no limit is stated.",
            "Use half the limit",
            {"below_limit": "half"},
        )


def above_limit(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    columns, cells = _where(table, lambda cell, *_: upper_limit(cell, ".") is not None)
    if columns:
        yield Suggestion(
            Weight.CORRECTION,
            f"Cells above a limit in {named(columns)} are high, but are not read as numbers.",
            f"{_written(cells)} The usual substitute is the limit itself.",
            "Use the limit",
            {"above_limit": "limit"},
        )


def undetermined_cycles(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    columns, cells = _where(table, _is_no_cycle)
    if columns:
        highest = max(table.signs.cells.censored[name].high for name in columns)
        last = max(_USUAL_CYCLES, 5 * math.ceil(highest / 5))
        yield Suggestion(
            Weight.CORRECTION,
            f"The numbers in {named(columns)} seem to be qPCR cycles, and some wells never "
            "amplified. Those are the highest values, but are not read as numbers.",
            f"{_written(cells)} The usual substitute is the run's last cycle.",
            f"Treat them as {last}",
            {"stand_ins": _stand_ins(table, columns, cells, last)},
        )


def not_detected(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    columns, cells = _where(table, _is_too_low)
    if columns:
        yield Suggestion(
            Weight.CORRECTION,
            f"Some cells in {named(columns)} may mean that there was too little to measure. Those "
            "would be the lowest values, but are not read as numbers.",
            f"{_written(cells)} If that means “not determined”, they should stay missing.",
            "Use half the lowest value",
            {"stand_ins": _stand_ins(table, columns, cells, None), "below_limit": "half"},
        )


def blank_counts(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    frame = table.frame
    if len(names := numeric_names(frame)) < _FEWEST_SPECIES:
        return
    strips = number_strips(frame, names)
    step = 1 + len(frame) // max(_SAMPLE_CELLS // len(names), 50)
    values = np.concatenate([strip[:, ::step] for strip in strips], dtype=float)
    blank = np.isnan(values)
    are_counts = (blank | ((values >= 1) & (values == np.floor(values)))).all(axis=1)
    gappy = blank.any(axis=1) & ~blank.all(axis=1)
    species = are_counts & gappy
    # Where zeros are written in other such columns, a blank is something else.
    if species.sum() < max(_FEWEST_SPECIES, 0.8 * gappy.sum()):
        return
    columns = tuple(np.array(names)[species].tolist())
    if blank[species].mean() < _FEWEST_BLANKS or not _thin_out(values[species][~blank[species]]):
        return
    if (frame[list(columns)] == 0).any(axis=None):
        return
    # The fill reaches every feature, and a column that is mostly empty would be none.
    fill_will_do = given.pivot or (species[gappy].all() and blank.mean(axis=1).max() <= 0.5)
    own = () if species[gappy].all() and are_counts.all() else columns
    yield Suggestion(
        Weight.CORRECTION,
        "These seem to be counts in which an empty cell means none, but it counts as missing.",
        f"{counted(len(columns), 'column')} of whole numbers have empty cells and not one zero: "
        f"{named(columns, 4)}.",
        "Treat empty cells as 0",
        {} if fill_will_do else {"stand_ins": (StandIn(cell="", value=0, columns=own),)},
        {"missing": "zero"} if fill_will_do else {},
    )


def _thin_out(counts: np.ndarray) -> bool:
    """Tell counts and ticks, which crowd towards 1, from answers on a scale and measurements."""
    ones, twos, threes = (np.mean(counts == n) for n in (1, 2, 3))
    # No scale runs so far beyond its median.
    long_tail = counts.max() > max(10, 5 * np.median(counts)) and ones + twos + threes >= 0.1
    return bool(long_tail or (ones >= 0.4 and ones > twos >= threes and counts.max() != 2))


def _is_no_cycle(cell: str, name: str, column: Censored) -> bool:
    said = NO_CYCLE.fullmatch(cell) or (NOT_DETECTED.fullmatch(cell) and _CYCLE_NAME.search(name))
    return (
        bool(said) and not column.is_whole and column.low > 0 and 15 < column.high <= _MOST_CYCLES
    )


def _is_too_low(cell: str, name: str, column: Censored) -> bool:
    # Among years, n.d. is "no date".
    are_years = column.is_whole and column.low >= 1000 and column.high <= 2100
    are_amounts = column.low >= 0 and column.high > 0 and not are_years
    is_said = bool(NOT_DETECTED.fullmatch(cell))
    return is_said and are_amounts and not _is_no_cycle(cell, name, column)


def _where(
    table: Table, test: Callable[[str, str, Censored], bool]
) -> tuple[tuple[str, ...], Counter[str]]:
    """Find the columns with cells that pass the `test`, and count those cells."""
    columns, cells = [], Counter[str]()
    for name, column in table.signs.cells.censored.items():
        if own := {cell: n for cell, n in column.cells.items() if test(cell, name, column)}:
            columns.append(name)
            cells.update(own)
    return tuple(columns), cells


def _written(cells: Counter[str]) -> str:
    return f"The file has {named(cells, 3)} in {counted(cells.total(), 'cell')}."


def _stand_ins(
    table: Table, columns: tuple[str, ...], cells: Counter[str], value: float | None
) -> tuple[StandIn, ...]:
    """Confine them only where needed, since new rows may have the word in another column."""
    everywhere = _where(table, lambda cell, *_: cell in cells)[0] == columns
    return tuple(StandIn(cell=x, value=value, columns=() if everywhere else columns) for x in cells)
