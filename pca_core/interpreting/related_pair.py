"""Two features can correlate although no component stands out. This finds the clearest such."""

import numpy as np
import pandas as pd
from scipy import special

from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.resampling import SEED, resampled_row_count

_MOST_FEATURES = 1_000
_WEAKEST = 0.3
_FALSE_FINDS = 0.01


def related_pair(analysis: Analysis) -> tuple[str, str, float] | None:
    """Two numeric features and their rank correlation, if it is clear among so many pairs.

    Only the 1,000 that vary most are searched, and only their known cells count.
    """
    chosen = np.sort(np.argsort(-analysis.variances[: analysis.n_numbers])[:_MOST_FEATURES])
    if len(chosen) < 2:
        return None
    rows, count = analysis.fitted, resampled_row_count(analysis)
    rows = rows.at(np.sort(np.random.default_rng(SEED).choice(len(rows), count, replace=False)))
    table = pd.DataFrame(np.where(rows.gaps()[chosen], np.nan, rows.matrix()[chosen]).T)
    # Ranks, because one extreme row can make two skewed columns correlate.
    ranks = table.rank()
    centred = (ranks - ranks.mean()).fillna(0).to_numpy()
    centred = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    i, j = divmod(int(np.abs(np.triu(centred.T @ centred, 1)).argmax()), len(chosen))
    both = table[[i, j]].dropna()
    if i == j or both.nunique().min() < 2:
        return None
    r = float(both.rank().corr().to_numpy()[0, 1])
    # In columns that are nearly all one value, only the other cells are evidence.
    evidence = len(both) - max(both[k].value_counts().max() for k in (i, j)) + 1
    p_value = special.betainc((evidence - 2) / 2, 0.5, max(1 - r**2, 0)) if evidence > 9 else 1
    if abs(r) < _WEAKEST or p_value * len(chosen) * (len(chosen) - 1) / 2 > _FALSE_FINDS:
        return None
    return analysis.features[chosen[i]], analysis.features[chosen[j]], r
