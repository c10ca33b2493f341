"""One component as an index: ranks, quantile groups and a scale from 0 to 100."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Mask

# Equal rows can differ in their scores' last digits. This share of the range is still a tie.
TIE = 1e-12
# So that a share that lies exactly on a cut is not rounded to below it.
ON_A_CUT = 1e-9


@dataclass(frozen=True, eq=False)
class Ranking:
    # For each row: rank (1 is the highest), group (1 is the lowest) and scale.
    rows: pd.DataFrame
    # For each group that has a fitted row: how many, their percent of the weight, and their range.
    groups: pd.DataFrame


def rank_rows(scores: Floats, fitted: Mask, weights: Floats, groups: int) -> Ranking:
    """Place every row among the fitted ones. The others have no rank, and move no cut.

    Args:
        scores: One for each row.
        fitted: Which of the rows were fitted.
        weights: Of the fitted rows. They count in the groups alone.
        groups: How many, such as 5 for quintiles.
    """
    own = scores[fitted]
    order = np.argsort(own)
    ordered, span = own[order], np.ptp(own)
    starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > TIE * span)
    ends = np.append(starts[1:], len(own))
    # Each row's run of tied scores: the first that is not wholly below it.
    run = np.searchsorted(ordered[ends - 1], scores - TIE * span)
    below = np.append(0, np.cumsum(weights[order])[ends - 1]) / weights.sum()
    group = np.minimum((below[run] * groups + ON_A_CUT).astype(int) + 1, groups)
    rank = len(own) + 1 - ends[np.minimum(run, len(ends) - 1)]
    rows = {
        "rank": pd.arrays.IntegerArray(rank, ~fitted),
        "group": group,
        "scale": (scores - ordered[0]) / span * 100,
    }
    members = pd.DataFrame({"group": group[fitted], "score": own, "part": weights / weights.sum()})
    summary = members.groupby("group", as_index=False).agg(
        rows=("score", "size"),
        percent=("part", "sum"),
        lowest=("score", "min"),
        highest=("score", "max"),
    )
    return Ranking(pd.DataFrame(rows), summary.assign(percent=100 * summary["percent"]))
