"""Solving other rows by a Model's own steps, for a resampling that must test that very model."""

from functools import partial

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.weights import weights_at
from pca_core.fitting.column_statistics import StatisticsOfMatrix
from pca_core.fitting.covariances import covariance_for
from pca_core.fitting.model import Model
from pca_core.fitting.solver import MatrixSample, Solution, solve
from pca_core.preparing.steps.correlations import Spearman
from pca_core.preparing.steps.step import Batch


def solve_again(
    model: Model,
    features: Floats,
    *,
    gaps: Mask | None = None,
    weights: Floats | None = None,
    rescale: bool = True,
    axes: bool = True,
) -> Solution:
    """Solve other rows as the model's own were.

    Args:
        model: Its steps and convention are used.
        features: Unscaled, features by rows.
        gaps: The cells of `features` that were missing. They are treated afresh.
        weights: Of those rows.
        rescale: False keeps the model's divisors, and any ranks.
        axes: False gives only the variances.
    """
    scaling = model.pipeline.scaling if rescale else model.scaling
    if rescale:
        features = _ranked_afresh(model, features, gaps, weights)
    return solve(_sample(model, features, gaps, weights), scaling, model.convention, axes=axes)


def refilled(
    model: Model,
    features: Floats,
    gaps: Mask,
    unseen: Ints | None = None,
    weights: Floats | None = None,
) -> Floats:
    """Unscaled `features` by rows, with any `weights`, with their `gaps` filled afresh.

    The fill is not fitted to the rows at the places `unseen`.
    """
    fill, count = model.pipeline.fill, model.n_numbers
    if not (fill and model.pipeline.fills_last and gaps.any()):
        return features
    features = np.where(gaps, np.nan, features)
    numbers = Batch(features[:count], model.encoder.numbers, np.arange(features.shape[1]))
    seen = numbers.values
    if unseen is not None:
        weights = weights_at(weights, np.delete(numbers.positions, unseen))
        seen = np.delete(seen, unseen, axis=1)
    fill.roughly().fit(StatisticsOfMatrix(seen, numbers.columns, weights)).apply(numbers)
    return features


def _ranked_afresh(
    model: Model, features: Floats, gaps: Mask | None, weights: Floats | None
) -> Floats:
    # Adjusted ranks are ranks no longer.
    if not isinstance(ranks := model.pipeline.correlation, Spearman) or model.recipe.adjust:
        return features
    numbers = np.s_[: model.n_numbers]
    known = features if gaps is None else np.where(gaps, np.nan, features)
    ranked = features.copy()
    afresh = ranks.afresh(known[numbers], weights)
    np.copyto(ranked[numbers], afresh, where=~np.isnan(afresh))
    return ranked


def _sample(
    model: Model, features: Floats, gaps: Mask | None, weights: Floats | None
) -> MatrixSample:
    covariance = covariance_for(model.encoder, gaps is not None)
    if gaps is not None:
        refill = partial(refilled, model, features, gaps, weights=weights)
        features = covariance.treat_gaps(features, gaps, refill)
    moments = covariance.of_matrix(features, weights, model.encoder)
    return MatrixSample(features, model.n_numbers, moments, weights)
