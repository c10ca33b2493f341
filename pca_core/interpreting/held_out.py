"""The Q of rows that the fit has not seen. A fitted row's is smaller: it drew the axes its way."""

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.resampling import SEED, resampled_row_count

FEWEST_ROWS = 8
# In multiplications: about a second of refitting.
_MOST_WORK = 4e9
_FEWEST_REFITS, _MOST_REFITS = 5, 20


def held_out_q(analysis: Analysis, components: int, fitted_q: Floats) -> Floats:
    """Some fitted rows' Q, each under a refit without it.

    Args:
        analysis: It needs `FEWEST_ROWS` rows.
        components: How many are kept.
        fitted_q: Each fitted row's Q under `analysis` itself.

    Returns:
        One for each row, or for each of a seeded sample where the table is large.
    """
    rng, n = np.random.default_rng(SEED), analysis.n_rows
    places = np.sort(rng.choice(n, resampled_row_count(analysis), replace=False))
    rows = analysis.fitted.at(places)
    features = rows.matrix()
    gaps = rows.gaps() if analysis.filled_share else None
    refits = _refits(*features.shape, pairwise=analysis.moments.pairwise)
    held, optimism = [], []
    for fold in np.array_split(rng.permutation(len(places)), refits):
        if gaps is not None:
            # Our own fill has seen the held-out rows.
            features = analysis.refilled(features, gaps, unseen=fold)
        outside, inside = _refitted_q(analysis, features, gaps, fold, components)
        held.append(outside)
        optimism.append(outside.mean() - inside)
    q = np.concatenate(held)
    if len(places) == n or not q.any():
        return q
    # A fit of a sample suits new rows worse than ours does. That gap shrinks as 1 / rows.
    refitted_rows = len(places) * (1 - 1 / len(held))
    mean = fitted_q[places].mean() + max(np.mean(optimism), 0) * refitted_rows / n
    return np.asarray(q * mean / q.mean())


def _refits(p: int, n: int, *, pairwise: bool) -> int:
    """One for each row where they are few, since only then does each row matter to the fit."""
    side = p if pairwise else min(n, p)
    work = n * p * (side + 100) + 5 * side**3
    return min(n, int(np.clip(_MOST_WORK // work, _FEWEST_REFITS, _MOST_REFITS)))


def _refitted_q(
    analysis: Analysis, features: Floats, gaps: Mask | None, fold: Ints, components: int
) -> tuple[Floats, float]:
    """Under a fit without the rows at `fold`: their Q, and the mean Q of the others."""
    others = np.delete(features, fold, axis=1)
    # A fit leaves out a feature that does not vary, and a level that it has not seen.
    idle = np.ptp(others, axis=1) <= 8 * np.finfo(float).eps * np.abs(others).max(axis=1)
    if idle.all():
        return np.zeros(len(fold)), 0.0
    others[idle] = 0
    unfilled = None
    if gaps is not None and analysis.moments.pairwise:
        unfilled = np.delete(gaps, fold, axis=1)
    solution = analysis.solve(others, gaps=unfilled)
    prepared = solution.scaling.apply(features[:, fold])
    prepared[idle] = 0
    vectors = solution.components.weights[:, :components]
    residuals = prepared - vectors @ (vectors.T @ prepared)
    inside = solution.scaling.apply(others)
    inside -= vectors @ (vectors.T @ inside)
    return np.einsum("ij,ij->j", residuals, residuals), float((inside**2).sum() / inside.shape[1])
