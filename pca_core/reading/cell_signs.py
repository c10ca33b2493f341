"""Cells that say more than they were read as. The rules about cells are made from them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pca_core.reading import numbers as spelling
from pca_core.reading.column_cells import Cells

_MOST_ANSWERS = 16
NO_CYCLE = re.compile(r"undet(ermined|\.)?|no ?c[tqp]|no amp\w*\.?", re.IGNORECASE)
NOT_DETECTED = re.compile(
    r"n[./]? ?d\.?|n\. ?[nq]\.?|nq|non-?detect\w*|undetect\w*|not? det\w*\.?|traces?|tr\.?",
    re.IGNORECASE,
)


class Censored(NamedTuple):
    """Hold the counts of a column's cells such as >2400 or n.d., and the range of its numbers."""

    cells: dict[str, int]
    low: float
    high: float
    is_whole: bool


@dataclass
class CellSigns:
    """Hold them by the column's name."""

    censored: dict[str, Censored] = field(default_factory=dict)
    # The distinct cells, where they are few and some are written like "(7) Very clear".
    answers: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Which cells below a detection limit count as missing, and where they are.
    below_limit: list[str] = field(default_factory=list)

    def note_answers(self, cells: Cells) -> None:
        if len(cells.distinct) <= _MOST_ANSWERS:
            codes = cells.options.codes_in(cells.name)
            answers = tuple(cell for cell in cells.sample if cell not in codes)
            if any(spelling.stated_score(x) for x in answers if not spelling.are_plain([x], ".")):
                self.answers[cells.name] = answers

    def note_censored(self, cells: Cells, *, is_text: bool) -> None:
        """Note them in a column of numbers, or in one that only they make text."""
        if is_text and not (
            any(map(is_censored, cells.sample)) and any(map(spelling.parse_either, cells.sample))
        ):
            return
        codes = cells.options.codes_in(cells.name)
        found = {
            i: cell
            for i, cell in cells.parsed.others.items()
            if not (cells.is_number[i] or i in cells.limits or cell in codes) and is_censored(cell)
        }
        values = cells.parsed.values[cells.is_number]
        if found and values.size and not (is_text and set(cells.foreign) - found.keys()):
            counts = {cell: int(cells.counts[i]) for i, cell in found.items()}
            is_whole = bool((values == np.round(values)).all())
            self.censored[cells.name] = Censored(counts, values.min(), values.max(), is_whole)


def is_censored(cell: str) -> bool:
    is_word = NO_CYCLE.fullmatch(cell) or NOT_DETECTED.fullmatch(cell)
    return bool(is_word) or spelling.upper_limit(cell, ".") is not None
