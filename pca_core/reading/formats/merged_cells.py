"""Merged cells, in a sheet or a web page. Only the first cell of each holds the value."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pca_core.base.columns import clean_text
from pca_core.base.notes import Caution, counted, joined
from pca_core.reading.draft import Draft
from pca_core.reading.numbers import parse_either

# How many header rows one merged name may be expected to span.
_MOST_REPEATS = 4


class Span(NamedTuple):
    """Positions from 0. `bottom` and `right` are the first ones outside it."""

    top: int
    left: int
    bottom: int
    right: int
    # How a note refers to it.
    name: str


@dataclass
class Merges:
    """What `fill_merged` did."""

    filled: list[Span] = field(default_factory=list)
    numbers_across: list[Span] = field(default_factory=list)
    texts_down: set[str] = field(default_factory=set)

    def apply_to(self, draft: Draft) -> None:
        """Add the notes, and undo the doubling of a name that is merged down the header."""
        repeats = range(2, _MOST_REPEATS + 1)
        single = {" ".join([text] * n): text for text in self.texts_down for n in repeats}
        draft.names = [single.get(name, name) for name in draft.names]
        if self.filled:
            draft.notes += (
                f"Filled {counted(len(self.filled), 'merged cell')} with the value shown: "
                f"{joined((span.name for span in self.filled), 4)}.",
            )
        first_data_row = (draft.options.skip_lines or 0) + (draft.options.header_rows or 0)
        if in_data := [span.name for span in self.numbers_across if span.top >= first_data_row]:
            draft.notes += (
                Caution(
                    f"One number is merged across several columns in {joined(in_data)}. It counts "
                    "in the first, and the others are missing. If it holds for each, type it in."
                ),
            )


def fill_merged(rows: list[list[Any]], spans: Iterable[Span]) -> Merges:
    """Copy each span's value over it, in `rows`, which are of one length with "" for empty."""
    merges = Merges()
    width = len(rows[0]) if rows else 0
    inside = [s for s in spans if 0 <= s.top < len(rows) and 0 <= s.left < width]
    if not inside:
        return merges
    filled_counts = [width - row.count("") for row in rows]
    margin = next((i for i in range(width) if any(row[i] != "" for row in rows)), 0)
    for span in inside:
        value, right = rows[span.top][span.left], min(span.right, width)
        is_across = right - span.left > 1
        if value == "" or (is_across and _is_banner(span, filled_counts, margin, width)):
            continue
        if is_across and _is_number(value):
            merges.numbers_across.append(span)
            right = span.left + 1
        # A row that holds nothing else is no sample, and must not be made into one.
        below = [i for i in range(span.top + 1, min(span.bottom, len(rows))) if filled_counts[i]]
        for i in (span.top, *below):
            rows[i][span.left : right] = [value] * (right - span.left)
        if below or right - span.left > 1:
            merges.filled.append(span)
        if below and isinstance(value, str):
            merges.texts_down.add(clean_text(value))
    return merges


def _is_banner(span: Span, filled_counts: list[int], margin: int, width: int) -> bool:
    """A title or a footnote: alone in its row, or nearly so and across most of the table."""
    others = filled_counts[span.top] - 1
    is_wide = (span.right - span.left) * 2 > width - margin
    return others == 0 or (others == 1 and span.left <= margin and is_wide)


def _is_number(value: object) -> bool:
    if isinstance(value, str):
        return bool(parse_either(value.strip()))
    return isinstance(value, int | float)
