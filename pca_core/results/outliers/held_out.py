"""The Q of rows that the fit has not seen. A fitted row's is smaller: it drew the axes its way."""

from dataclasses import replace

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.resample_fit import refilled
from pca_core.results.independent_units import units_of
from pca_core.results.resampling import (
    SEED,
    Sampled,
    refit_work,
    sample_rows,
    solve_fold,
    weights_at,
)
from pca_core.results.weighted_statistics import mean_of

FEWEST_ROWS = 8
# In multiplications: about a second of refitting.
_MOST_WORK = 4e9
_FEWEST_REFITS, _MOST_REFITS = 5, 20


def held_out_q(analysis: Analysis, components: int, fitted_q: Floats) -> tuple[Floats, Floats]:
    """Some fitted rows' Q, each under a refit without it.

    Args:
        analysis: It needs `FEWEST_ROWS` rows.
        components: How many are kept.
        fitted_q: Each fitted row's Q under `analysis` itself.

    Returns:
        One for each row, or for each of a seeded sample where the table is large. Then
        those rows' weights.
    """
    rng, n = np.random.default_rng(SEED), analysis.n_rows
    sample = sample_rows(analysis, rng)
    if len(sample) == n:
        # A draw is spent all the same: the folds, and so the limits, must be those of saved files.
        rng.choice(n, n, replace=False)
    # New rows are of new subjects, or from another time.
    units = units_of(analysis).at(sample.places)
    count = units.max() + 1
    shares = np.array_split(rng.permutation(count), min(_refits(analysis, len(sample)), count))
    folds = [np.flatnonzero(np.isin(units, share)) for share in shares]
    order, held, optimism = np.concatenate(folds), [], []
    for fold in folds:
        if sample.gaps is not None:
            # Our own fill has seen the held-out rows.
            filled = refilled(analysis, sample.features, sample.gaps, fold, sample.weights)
            sample = replace(sample, features=filled)
        outside, inside = _refitted_q(analysis, sample, fold, components)
        held.append(outside)
        optimism.append(outside.mean() - inside)
    q, weights = np.concatenate(held), sample.row_weights[order]
    if len(sample) == n or not q.any():
        return q, weights
    # A fit of a sample suits new rows worse than ours does. That gap shrinks as 1 / rows.
    refitted_rows = sample.effective_rows * (1 - 1 / len(held))
    # The held-out rows count by their weights, as the others did.
    gap = np.mean(optimism) + mean_of(q, weights) - q.mean()
    fitted = mean_of(fitted_q[sample.places], sample.row_weights)
    mean = fitted + max(gap, 0) * refitted_rows / analysis.effective_rows
    return np.asarray(q * mean / mean_of(q, weights)), weights


def _refits(analysis: Analysis, n: int) -> int:
    """One for each row where they are few, since only then does each row matter to the fit."""
    return min(n, int(np.clip(_MOST_WORK // refit_work(analysis, n), _FEWEST_REFITS, _MOST_REFITS)))


def _refitted_q(
    analysis: Analysis, sample: Sampled, fold: Ints, components: int
) -> tuple[Floats, float]:
    """Under a fit without the rows at `fold`: their Q, and the mean Q of the others."""
    features, gaps = sample.features, sample.gaps
    others = np.delete(features, fold, axis=1)
    kept = np.delete(np.arange(len(sample)), fold)
    # A fit leaves out a feature that does not vary, and a level that it has not seen.
    idle = np.ptp(others, axis=1) <= 8 * np.finfo(float).eps * np.abs(others).max(axis=1)
    if idle.all():
        return np.zeros(len(fold)), 0.0
    others[idle] = 0
    unfilled = None if gaps is None else np.delete(gaps, fold, axis=1)
    solution = solve_fold(
        analysis, others, unfilled, weights_at(sample.weights, kept), components, pairwise=True
    )
    prepared = solution.scaling.apply(features[:, fold])
    prepared[idle] = 0
    vectors = solution.components.weights[:, :components]
    residuals = prepared - vectors @ (vectors.T @ prepared)
    inside = solution.scaling.apply(others)
    inside -= vectors @ (vectors.T @ inside)
    fitted_q = np.einsum("ij,ij->j", inside, inside)
    return np.einsum("ij,ij->j", residuals, residuals), mean_of(fitted_q, sample.row_weights[kept])
