"""How much the result would change with another sample of rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, special

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.eigen import Eigenpairs, decompose_covariance, decompose_rows
from pca_core.errors import DataError
from pca_core.interpreting.resampling import SEED, Progress, sampled_features
from pca_core.interpreting.variables import describe_variables, leading
from pca_core.notes import Caution, Notes, joined
from pca_core.preparing.scaling import SCALINGS, Spread, interquartile_range

DRAWS = 200
MOST_COMPONENTS = 10
MOST_FEATURES = 500
FEWEST_ROWS = 10
# A replicate's component may have changed places with one just past those that are kept.
_SPARE_COMPONENTS = 3


@dataclass(frozen=True, eq=False)
class Intervals:
    estimate: pd.DataFrame
    low: pd.DataFrame
    high: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Stability:
    """95% intervals. `shares` has one row; `correlations` has the leading features."""

    shares: Intervals
    correlations: Intervals
    rows: int
    draws: int
    seed: int


def bootstrap(
    analysis: Analysis, components: int, *, seed: int = SEED, progress: Progress | None = None
) -> Stability:
    """Redraw the rows with replacement, scale and decompose again, and match the components."""
    if analysis.n_rows < FEWEST_ROWS:
        raise DataError(f"With fewer than {FEWEST_ROWS} rows, bootstrap intervals would mislead.")
    count = min(analysis.checked_count(components), MOST_COMPONENTS)
    correlations = describe_variables(analysis, count).correlations
    shown = np.sort(leading(correlations.to_numpy(), MOST_FEATURES))
    rng = np.random.default_rng(seed)
    features = sampled_features(analysis, rng)
    rows = features.shape[1]
    shares, strengths = np.zeros((DRAWS, 1, count)), np.zeros((DRAWS, len(shown), count))
    for draw in range(DRAWS):
        pairs, sd = _replicate(analysis, features[:, rng.integers(0, rows, rows)])
        cosines = (
            analysis.pairs.vectors[:, :count].T @ pairs.vectors[:, : count + _SPARE_COMPONENTS]
        )
        ours, theirs = optimize.linear_sum_assignment(np.abs(cosines), maximize=True)
        signed_sd = np.sign(cosines[ours, theirs]) * np.sqrt(pairs.values[theirs])
        shares[draw][:, ours] = pairs.values[theirs] / pairs.values.sum()
        strengths[draw][:, ours] = (
            pairs.vectors[np.ix_(shown, theirs)] * signed_sd / sd[shown, None]
        )
        if progress:
            progress((draw + 1) / DRAWS)
    # Sampling error falls with the root of the number of rows.
    shrink = np.sqrt(rows / analysis.n_rows)
    share = analysis.explained_ratio.iloc[:count].to_frame().T
    return Stability(
        _intervals(share, shares, shrink, floor=0),
        _intervals(correlations.iloc[shown], strengths, shrink, floor=-1),
        rows,
        DRAWS,
        seed,
    )


def close_components(analysis: Analysis, components: int) -> Notes:
    """Anderson's test, at 5%, of each kept eigenvalue against the next."""
    values = analysis.pairs.values[: min(components + 1, analysis.rank)]
    ratio = values[1:] / values[:-1]
    statistic = (analysis.n_rows - 1) * np.log((1 + ratio) ** 2 / (4 * ratio))
    close = np.flatnonzero(statistic < special.chdtri(2, 0.05))
    if not len(close):
        return ()
    pairs = joined((f"PC{i + 1} from PC{i + 2}" for i in close), 4)
    return (
        Caution(
            f"The eigenvalues are too close to tell {pairs}. Another sample could swap or mix "
            "such neighbours, so read them together, not one by one."
        ),
    )


def _replicate(analysis: Analysis, features: Floats) -> tuple[Eigenpairs, Floats]:
    """A replicate's eigenpairs, and its prepared features' standard deviations."""
    convention, (p, n) = analysis.convention, features.shape
    mean, extent = features.mean(axis=1), np.ptp(features, axis=1)
    features -= mean[:, np.newaxis]
    # A rare value may be absent from a replicate. Rounding must not be scaled up in its place.
    features[extent == 0] = 0
    squares = np.einsum("ij,ij->i", features, features)
    sd = np.sqrt(squares / (n - convention.sd_ddof))
    spread = Spread(sd, extent, lambda: interquartile_range(features))
    scale = SCALINGS[analysis.recipe.scaling].divisor(spread).copy()
    if analysis.recipe.encoding == "famd":
        scale[len(analysis.encoder.kept) :] = np.sqrt(mean[len(analysis.encoder.kept) :])
    scale[scale == 0] = 1
    features /= scale[:, np.newaxis]
    divisor = n - convention.covariance_ddof
    if n > p:
        pairs = decompose_covariance(features @ features.T / divisor, n, convention)
    else:
        pairs = decompose_rows(features.T, convention)
    return pairs, np.where(squares > 0, np.sqrt(squares / divisor) / scale, 1)


def _intervals(estimate: pd.DataFrame, replicates: Floats, shrink: float, floor: int) -> Intervals:
    """The replicates' spread about their median, laid round the estimate on Fisher's z scale.

    Plain percentiles would count the upward bias of a leading eigenvalue twice.
    """

    def z(values: Floats) -> Floats:
        return np.asarray(np.arctanh(values.clip(-1 + 1e-12, 1 - 1e-12)))

    low, middle, high = np.quantile(z(replicates), [0.025, 0.5, 0.975], axis=0)
    ends = (np.tanh(z(estimate.to_numpy()) + shrink * (end - middle)) for end in (low, high))
    return Intervals(
        estimate, *(pd.DataFrame(e.clip(floor), estimate.index, estimate.columns) for e in ends)
    )
