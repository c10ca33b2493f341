"""How much of the variance went with a removed effect."""

import numpy as np

from pca_core.base.notes import named
from pca_core.fitting.adjusted import removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.column_statistics import observed_cells
from pca_core.fitting.resample_fit import solve_again
from pca_core.preparing.linear_model import rank_of
from pca_core.preparing.observed import observed_mean


def removed_share(analysis: Analysis) -> float:
    """Find the share of the observed cells' variance that went, as they would have been scaled.

    It can be negative, where the removed effect had been masking a kept one.
    """
    effects = analysis.encoder.adjustment_of_features.learned["effects"]
    shift = np.zeros((analysis.n_features, len(analysis.fitted)))
    shift[: analysis.n_numbers] = effects @ removed_design(analysis).T
    filled, weights = analysis.fitted.matrix() + shift, analysis.weights
    scale = solve_again(analysis, filled, weights=weights, axes=False).scaling.scale
    cells = observed_cells(analysis.fitted)
    after, before = (
        observed_mean((x - observed_mean(x, weights)[:, np.newaxis]) ** 2, weights) @ scale**-2
        for x in (cells, cells + shift)
    )
    return float(1 - after / before)


def removal_sentence(analysis: Analysis) -> str:
    """Say how much variance went. Empty where no effect was removed."""
    if not (step := analysis.encoder.adjustment):
        return ""
    share, removing = removed_share(analysis), f"Removing the effect of {named(step.asked.remove)}"
    if share < 0:
        return (
            f"{removing} added {-share:.1%} to the variance, because it was offsetting the effect "
            "that is kept."
        )
    said = f"{removing} took {share:.1%} of the variance."
    if step.asked.keep or analysis.is_weighted or analysis.encoder.categorical:
        return said
    chance = rank_of(removed_design(analysis)) / (analysis.n_rows - 1)
    return f"{said} Chance alone gives about {chance:.1%}."
