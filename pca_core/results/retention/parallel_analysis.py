"""Horn's parallel analysis, by permutation: which components exceed what chance would give?"""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.results.resampling import SEED, Progress
from pca_core.results.retention.chance_tables import chance_tables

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

    Gaps and weights stay where they are, and are treated as in the fit. A removed effect is
    removed from each shuffle too. Subjects are shuffled whole, and a time series keeps its
    autocorrelation. Components count until the first that is not above its threshold, so the
    answer may be zero.

    Args:
        analysis: The fit to test.
        draws: How many shuffled tables, at least 100.
        seed: Of the shuffles, and of the sample of a large table's rows.
        progress: Called with the share of the work that is done.
    """
    if draws < DRAWS:
        raise DataError(f"A 95th percentile needs at least {DRAWS} draws; got {draws}.")
    rng = np.random.default_rng(seed)
    chance = chance_tables(analysis, rng)
    observed = chance.observed
    shuffled = np.empty((draws, len(observed)))
    for draw in range(draws):
        shuffled[draw] = chance.draw()
        if progress:
            progress((draw + 1) / draws)
    threshold = np.quantile(shuffled, 0.95, axis=0)
    rounding = 1e-12
    above = np.append(observed > threshold + rounding, False)
    count = min(int(above.argmin()), analysis.rank)
    decisive = bool(observed[0] > shuffled[:, 0].max() + rounding)
    return ParallelAnalysis(count, threshold, decisive, chance.rows, draws, seed)
