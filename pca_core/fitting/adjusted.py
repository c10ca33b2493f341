"""What a statistic needs in order to be fair after an effect was removed.

A test of the adjusted table finds too much. Test these rows instead, with `removed_design` in the
model.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.resample_fit import refilled, solve_again


@dataclass(frozen=True, eq=False)
class Unadjusted:
    """`prepared` is rows by features, and `design` is rows by the removed columns' predictors."""

    prepared: Floats
    design: Floats


def unadjusted(analysis: Analysis, places: Ints | None = None) -> Unadjusted:
    """Give the prepared rows with the removed effects still in them, and those effects' design.

    The divisors and fills are those of a fit that keeps nothing, so they favour no group. A filled
    cell has its row's effect added. Without `adjust`, the design has no column.

    Args:
        analysis: The result.
        places: Among the fitted rows. None means all.
    """
    features, design = analysis.fitted.matrix(), removed_design(analysis)
    scaling, encoder = analysis.scaling, analysis.encoder
    if encoder.adjustment:
        numbers, step = np.s_[: analysis.n_numbers], encoder.adjustment_of_features
        features[numbers] += step.learned["effects"] @ design.T
        if step.asked.keep:
            whole, weights = step.learned["whole_effects"] @ design.T, analysis.weights
            features[numbers] -= whole
            features = refilled(analysis, features, gaps := analysis.fitted.gaps(), weights=weights)
            skipped = gaps if analysis.moments.skips_gaps else None
            again = solve_again(analysis, features, gaps=skipped, weights=weights, axes=False)
            scaling = again.scaling
            features[numbers] += whole
    rows = slice(None) if places is None else places
    return Unadjusted(scaling.apply(features).T[rows], design[rows])


def removed_design(analysis: Analysis) -> Floats:
    """Give the fitted rows by the removed columns' centred predictors. There may be none."""
    if step := analysis.encoder.adjustment:
        return step.design(analysis.frame, analysis.rows)
    return np.empty((len(analysis.fitted), 0))


def kept_design(analysis: Analysis) -> Floats:
    """Give the fitted rows by the kept columns' predictors. There may be none."""
    if step := analysis.encoder.adjustment:
        return step.kept_design(analysis.frame[list(step.columns)].iloc[analysis.rows])
    return np.empty((len(analysis.fitted), 0))
