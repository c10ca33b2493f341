"""Two features can correlate although no component stands out. This finds the clearest such."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.deferred import special
from pca_core.base.weights import effective_count
from pca_core.fitting.analysis import Analysis
from pca_core.results.resampling import SEED, sample_rows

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
    sample = sample_rows(analysis, np.random.default_rng(SEED))
    table = pd.DataFrame(np.where(sample.known[chosen], sample.features[chosen], np.nan).T)
    # Ranks, because one extreme row can make two skewed columns correlate.
    centred = _unit_ranks(table, sample.row_weights)
    i, j = divmod(int(np.abs(np.triu(centred.T @ centred, 1)).argmax()), len(chosen))
    both = table[[i, j]].dropna()
    if i == j or both.nunique().min() < 2:
        return None
    weights = sample.row_weights[both.index]
    r = float(_unit_ranks(both, weights).prod(axis=1).sum())
    # In columns that are nearly all one value, only the other cells are evidence.
    varied = len(both) - max(both[k].value_counts().max() for k in (i, j)) + 1
    evidence = varied * (effective_count(weights) / len(both))
    p_value = special.betainc((evidence - 2) / 2, 0.5, max(1 - r**2, 0)) if evidence > 9 else 1
    if abs(r) < _WEAKEST or p_value * len(chosen) * (len(chosen) - 1) / 2 > _FALSE_FINDS:
        return None
    return analysis.features[chosen[i]], analysis.features[chosen[j]], r


def _unit_ranks(table: pd.DataFrame, weights: Floats) -> Floats:
    """Rows by columns whose products sum to rank correlations. A gap gets 0."""
    columns = [_centred_ranks(values, weights) for values in table.to_numpy().T]
    centred = np.column_stack(columns) * np.sqrt(weights)[:, np.newaxis]
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300))


def _centred_ranks(values: Floats, weights: Floats) -> Floats:
    """The weight below each value and half of that at it, less half of all."""
    known, ranks = ~np.isnan(values), np.zeros(len(values))
    codes = np.unique(values[known], return_inverse=True)[1]
    at = np.bincount(codes, weights[known])
    ranks[known] = (np.cumsum(at) - at / 2 - at.sum() / 2)[codes]
    return ranks
