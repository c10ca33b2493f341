"""Solving other rows by a Model's own steps, for a resampling that must test that very model."""

from contextlib import suppress
from functools import partial

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.deferred import Sparse
from pca_core.base.weights import weights_at
from pca_core.fitting import lanczos
from pca_core.fitting.column_statistics import StatisticsOfMatrix
from pca_core.fitting.covariances import covariance_for
from pca_core.fitting.model import Model
from pca_core.fitting.solver import MatrixSample, Solution, solve
from pca_core.fitting.sparse_sample import SparseSample, sparse_of
from pca_core.preparing.steps.correlations import Spearman
from pca_core.preparing.steps.step import Batch

_FEWEST_SPARSE_FEATURES = 300
_MOST_DENSE_SHARE = 0.15


def solve_again(
    model: Model,
    features: Floats,
    *,
    indicators: Sparse | None = None,
    gaps: Mask | None = None,
    weights: Floats | None = None,
    rescale: bool = True,
    axes: bool = True,
    leading: int | None = None,
) -> Solution:
    """Solve other rows as the model's own were.

    Args:
        model: Its steps and convention are used.
        features: Unscaled, features by rows.
        indicators: The rest of the features, where they are already `split`.
        gaps: The cells of `features` that were missing. They are treated afresh.
        weights: Of those rows.
        rescale: False keeps the model's divisors, and any ranks.
        axes: False gives only the variances.
        leading: How many components are needed. The others may be left out.
    """
    scaling = model.pipeline.scaling if rescale else model.scaling
    solved = partial(solve, scaling=scaling, convention=model.convention, axes=axes)
    covariance = covariance_for(model.encoder, gaps is not None)
    if indicators is None:
        features, indicators, gaps = split(model, features, gaps)
    if rescale:
        features = _ranked_afresh(model, features, gaps, weights)
    if gaps is not None:
        refill = partial(refilled, model, features, gaps, weights=weights)
        features = covariance.treat_gaps(features, gaps, refill)
    if indicators is not None:
        p, n = model.n_features, features.shape[1]
        few = leading if lanczos.is_faster(p, leading) else None
        with suppress(lanczos.TiedError):
            return solved(
                SparseSample(features, indicators, weights, n > p and not few), leading=few
            )
        features, leading = np.vstack([features, indicators.toarray()]), None
    moments = covariance.of_matrix(features, weights, model.encoder)
    return solved(MatrixSample(features, model.n_numbers, moments, weights), leading=leading)


def split(
    model: Model, features: Floats, gaps: Mask | None
) -> tuple[Floats, Sparse | None, Mask | None]:
    """Give the numbers, the indicators as a sparse matrix, and the numbers' gaps.

    Where that would not be faster, the `features` stay whole, and the indicators are None.
    """
    count, p = model.n_numbers, len(features)
    if (
        p < _FEWEST_SPARSE_FEATURES
        or count + len(model.categories) > _MOST_DENSE_SHARE * p
        or not covariance_for(model.encoder, gaps is not None).is_plain
    ):
        return features, None, gaps
    return features[:count], sparse_of(features[count:]), None if gaps is None else gaps[:count]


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
