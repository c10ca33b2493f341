"""Where a table's gaps are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.notes import counted, quoted
from pca_core.preparing.pipeline import Pipeline

_MOST_COLUMNS = 25
_MOST_BANDS = 100


@dataclass(frozen=True, eq=False)
class GapMap:
    """`shares` is the emptiest columns by bands of rows, which are named by their row numbers."""

    shares: pd.DataFrame
    sentence: str


def gap_map(frame: pd.DataFrame, pipeline: Pipeline) -> GapMap | None:
    """For the features and the chosen rows, before any is left out for its gaps.

    Args:
        frame: Every row, with the derived columns.
        pipeline: It chooses the rows and names the features.

    Returns:
        None where there is no gap.
    """
    rows = np.flatnonzero(pipeline.choose_rows(frame)[0])
    gaps = pipeline.gaps_in(frame, *pipeline.split_features(frame))
    if not (counts := gaps.counts(rows)):
        return None
    shown = sorted(counts, key=lambda name: -counts[name])[:_MOST_COLUMNS]
    bands = np.array_split(rows, min(len(rows), _MOST_BANDS))
    shares = pd.DataFrame(
        [[gaps.by_column[name][band].mean() for band in bands] for name in shown],
        shown,
        [f"{b[0] + 1:,}" if len(b) == 1 else f"{b[0] + 1:,}–{b[-1] + 1:,}" for b in bands],
    )
    by_row = gaps.in_each_row()[rows]
    sentence = (
        f"Missing: {counted(int(by_row.sum()), 'cell')}, in {len(counts):,} of "
        f"{counted(gaps.width, 'column')} and {np.count_nonzero(by_row):,} of "
        f"{counted(len(rows), 'row')}. The emptiest column, {quoted(shown[0])}, lacks "
        f"{counts[shown[0]] / len(rows):.1%}, and the emptiest row {by_row.max() / gaps.width:.1%}."
    )
    if len(shown) < len(counts):
        sentence += f" The {len(shown)} emptiest columns are drawn."
    return GapMap(shares, sentence)
