"""Rules about cells that do not mean what they were read as."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.base.columns import ANNOTATIONS, numeric_names
from pca_core.base.notes import counted, joined, named
from pca_core.reading.cell_options import MissingCodes
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting.suggestion import Suggestion, Weight

_LEADING_COLUMNS = 3
_LONGEST_GROUP_NAME = 40


def missing_codes(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    for suspect in table.signs.suspects:
        codes = joined(suspect.codes)
        verb = "seems" if len(suspect.codes) == 1 else "seem"
        yield Suggestion(
            Weight.CORRECTION if suspect.sure else Weight.WARNING,
            f"{codes} {verb if suspect.sure else 'may be meant'} to stand for a missing value in "
            f"{named(suspect.columns)}.",
            f"That lies beyond the other values, and counts as a number in "
            f"{counted(suspect.cells, 'cell')}.",
            f"Treat {codes} as missing",
            {"column_codes": (MissingCodes(codes=suspect.codes, columns=suspect.columns),)},
            certain=suspect.certain,
        )


def merged_cells(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """A cell that was merged over several rows is saved as its text, and then empty cells."""
    frame = table.frame
    leading = dict.fromkeys((*frame.columns[:_LEADING_COLUMNS], *frame.attrs.get(ANNOTATIONS, ())))
    numeric = set(numeric_names(frame))
    texts = [name for name in leading if name in frame and name not in numeric]
    if not given.pivot and (names := tuple(name for name in texts if _heads_runs(frame[name]))):
        yield Suggestion(
            Weight.CORRECTION,
            f"In {named(names)}, each name seems to hold for the empty cells below it.",
            f"Only {frame[names[0]].count():,} of {counted(len(frame), 'row')} have one, as when "
            "cells are merged.",
            "Fill the names down",
            {"fill_down": names},
        )


def _heads_runs(column: pd.Series) -> bool:
    starts = np.flatnonzero(column.notna())
    if len(starts) < 2 or starts[0] != 0 or len(starts) > len(column) / 2:
        return False
    runs, names = np.diff(starts, append=len(column)), column.iloc[starts].astype(str)
    # Remarks come at random and repeat. A group is named once, unless it nests in another.
    even = runs.max() <= 2 * runs.min()
    likely = even or (names.is_unique and np.mean(runs > 1) >= 0.8)
    return bool(likely and names.str.len().median() <= _LONGEST_GROUP_NAME)
