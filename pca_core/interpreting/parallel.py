"""Horn's parallel analysis, by permutation: which components exceed what chance would give?"""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.resampling import SEED, Progress, sampled_features

DRAWS = 100


@dataclass(frozen=True, eq=False)
class ParallelAnalysis:
    """`threshold` is each component's 95th percentile in shuffled data, as a share of variance."""

    components: int
    threshold: Floats
    # Whether PC1 was larger than in every single draw.
    decisive: bool
    rows: int
    draws: int
    seed: int


def parallel_analysis(
    analysis: Analysis, *, draws: int = DRAWS, seed: int = SEED, progress: Progress | None = None
) -> ParallelAnalysis:
    """Shuffle each column on its own, which keeps its spread and destroys every relation.

    Components count until the first that is not above its threshold, so the answer may be zero.

    Args:
        analysis: The fit to test.
        draws: How many shuffled tables, at least 100.
        seed: Of the shuffles, and of the sample of a large table's rows.
        progress: Called with the share of the work that is done.
    """
    if draws < DRAWS:
        raise DataError(f"A 95th percentile needs at least {DRAWS} draws; got {draws}.")
    rng = np.random.default_rng(seed)
    features = sampled_features(analysis, rng)

    def shares() -> Floats:
        # Shuffling changes no feature's spread, so the fitted divisors hold.
        return analysis.solve(features, rescale=False, axes=False).components.shares

    # Chance is larger in fewer rows, so a sample's draws are compared with that same sample.
    observed = shares()
    numbers = features[: analysis.n_numbers]
    shuffled = np.empty((draws, len(observed)))
    for draw in range(draws):
        rng.permuted(numbers, axis=1, out=numbers)
        for span in analysis.category_spans:
            features[span] = features[span].take(rng.permutation(features.shape[1]), axis=1)
        shuffled[draw] = shares()
        if progress:
            progress((draw + 1) / draws)
    threshold = np.quantile(shuffled, 0.95, axis=0)
    rounding = 1e-12
    above = np.append(observed > threshold + rounding, False)
    count = min(int(above.argmin()), analysis.rank)
    decisive = bool(observed[0] > shuffled[:, 0].max() + rounding)
    return ParallelAnalysis(count, threshold, decisive, features.shape[1], draws, seed)


def is_far_above_noise(analysis: Analysis) -> bool:
    """Whether PC1 is so large that no shuffling is needed to tell it from chance.

    Unrelated normal columns with variances v give at most about (√max v + √(Σv / n))².
    """
    variances = analysis.variances
    columns = [variances.max(), *(variances[s].sum() for s in analysis.category_spans)]
    bound = (np.sqrt(max(columns)) + np.sqrt(variances.sum() / analysis.n_rows)) ** 2
    return bool(analysis.components.variances[0] > 1.5 * bound)
