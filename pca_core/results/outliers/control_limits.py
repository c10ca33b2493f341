"""The limits of Hotelling's T² and of Q, also for weights, files and polychoric scores."""

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.deferred import optimize, special
from pca_core.fitting.analysis import Analysis

# So many rows, evenly spaced by weight, stand for all.
_MOST_WEIGHTS = 1_000


def t2_limits(analysis: Analysis, components: int, level: float) -> tuple[float, float]:
    """For the fitted rows, and for new ones. A share `level` of clean rows stays within each."""
    n, size = analysis.n_rows, analysis.effective_rows
    k, stretch = _shape(analysis, components)
    if not analysis.is_weighted or analysis.whole:
        # Files have so many rows that no one of them draws the axes its way.
        n = max(round(size), components + 1)
        # With n - 1 components, every row has the same T².
        quantile = special.betaincinv(k / 2, (n - k - 1) / 2, level) if k < n - 1 else 1
        fitted = (n - 1) ** 2 / n * quantile
        new = k * (n - 1) * (n + 1) / (n * (n - k)) * special.fdtri(k, n - k, level)
    else:
        fitted = (n - 1) / n * _common_limit(analysis.row_weights / n, k, level)
        new = (n - 1) / n * float(_new_row_limit(np.array(size), k, level))
    return float(stretch * fitted), float(stretch * new)


def box_limit(analysis: Analysis, components: int, q: Floats, level: float) -> float:
    """Bound the fitted rows' `q` by Box's scaled chi-square, with each row counted once.

    The eigenvalues overstate Q's variance in wide data, and the rows' own Q does where one
    is wild, so the smaller of the two is used.
    """
    q, left_over = q[analysis.typical_places], analysis.solved.variances[components:]
    if analysis.is_weighted or analysis.covariance.is_latent:
        # Light rows, and answers as against latent variables, leave more than the eigenvalues.
        left_over = left_over * q.mean() / left_over.sum()
    relative_variance = min((q / q.mean()).var(ddof=1), 2 * ((left_over / q.mean()) ** 2).sum())
    return box_quantile(q.mean(), relative_variance, level)


def box_quantile(mean: float, relative_variance: float, level: float) -> float:
    freedom = 2 / max(relative_variance, 1e-12)
    return float(mean * special.chdtri(freedom, 1 - level) / freedom)


def _shape(analysis: Analysis, components: int) -> tuple[float, float]:
    """T² behaves as that of so many components, times a factor (Box).

    Polychoric scores are neither uncorrelated nor of the eigenvalues' variance.
    """
    if not analysis.covariance.is_latent:
        return components, 1.0
    scores = analysis.unrotated.score_columns(range(components))
    scores = scores / np.sqrt(analysis.solved.variances[:components])
    weighted = scores.T * analysis.row_weights
    spread = weighted @ scores / (analysis.n_rows - analysis.convention.covariance_ddof)
    stretch = float((spread**2).sum() / np.trace(spread))
    return float(np.trace(spread)) / stretch, stretch


def _common_limit(shares: Floats, k: float, level: float) -> float:
    """The distance that the rows pass at the right rate, on average over their `shares`.

    To the other rows, each is a new one. A light row is nearly that in the whole fit too.
    """
    sizes = _size_of_the_others(shares)
    if (n := len(shares)) > _MOST_WEIGHTS:
        spaced = np.argsort(shares)[(2 * np.arange(_MOST_WEIGHTS) + 1) * n // (2 * _MOST_WEIGHTS)]
        shares, sizes = shares[spaced], sizes[spaced]
    factor, spare = _f_terms(sizes, k)

    def excess_rate(distance: float) -> float:
        ratios = _without_own_pull(distance, shares) / factor
        return float(special.fdtrc(k, spare, ratios).mean() - (1 - level))

    highest = 2 * float(_new_row_limit(sizes, k, level).max())
    return float(optimize.brentq(excess_rate, 0, highest, maxiter=500))


def _without_own_pull(distance: Floats | float, shares: Floats) -> Floats:
    """A row's squared Mahalanobis distance, from the mean and covariance of the other rows."""
    return np.asarray(distance / np.maximum(1 - shares - shares * distance, 1e-9))


def _size_of_the_others(shares: Floats) -> Floats:
    """For each row, the effective number of the other rows."""
    squares = np.maximum(shares @ shares - shares**2, 1e-300)
    return np.asarray(((1 - shares) ** 2 / squares).clip(1, len(shares) - 1))


def _new_row_limit(sizes: Floats, k: float, level: float) -> Floats:
    """Bound a new row's squared Mahalanobis distance from fits of these effective `sizes`."""
    factor, spare = _f_terms(sizes, k)
    return np.asarray(factor * special.fdtri(k, spare, level))


def _f_terms(sizes: Floats, k: float) -> tuple[Floats, Floats]:
    """That distance is the first times F(k, the second)."""
    spare = np.maximum(sizes - k, 1)
    return k * (sizes + 1) / spare, spare
