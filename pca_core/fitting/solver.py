"""Scale, then decompose. The fit, the bootstrap and parallel analysis all call `solve`."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.weights import indicator_quantile, weight_array, weighted_quantiles
from pca_core.fitting import lanczos
from pca_core.fitting.components import Components
from pca_core.fitting.eigen import (
    Eigenpairs,
    covariance_of,
    decompose_covariance,
    decompose_gappy_rows,
    decompose_rows,
    repaired,
)
from pca_core.fitting.moments import Moments
from pca_core.fitting.sparse_sample import SparseSample
from pca_core.preparing.conventions import Convention
from pca_core.preparing.steps.scaling import Scaling, Spread
from pca_core.preparing.wide_gaps import row_products


class Sample(Protocol):
    """Rows of unscaled features: `n_numbers` numeric ones, then 0/1 indicators."""

    @property
    def moments(self) -> Moments: ...

    @property
    def n_numbers(self) -> int: ...

    @property
    def weights(self) -> Floats | None: ...

    def matrix(self) -> Floats:
        """A copy, features by rows. It has NaN in the gaps that the moments skip."""

    def quartiles(self) -> Floats:
        """The lower and the upper one, by the numeric features."""


@dataclass(frozen=True, eq=False)
class MatrixSample:
    """A Sample that is held whole, as `features` by rows."""

    features: Floats
    n_numbers: int
    moments: Moments
    weights: Floats | None = None

    def matrix(self) -> Floats:
        return self.features.copy()

    def quartiles(self) -> Floats:
        return weighted_quantiles(self.features[: self.n_numbers], [0.25, 0.75], self.weights)


@dataclass(frozen=True, eq=False)
class Solution:
    scaling: Scaling
    components: Components
    # Of each prepared feature.
    variances: Floats
    # The share of the total that was taken to repair pairwise covariances.
    repair: float = 0.0


def solve(
    sample: Sample,
    scaling: Scaling,
    convention: Convention,
    *,
    axes: bool = True,
    leading: int | None = None,
) -> Solution:
    """The principal components of a sample.

    Args:
        sample: The rows.
        scaling: It is fitted to the sample. One that is fitted already keeps its divisors.
        convention: The divisors of variances, and the rule for signs.
        axes: False gives only the variances, and sooner.
        leading: How many components are needed. The others may be left out.
    """
    moments = sample.moments
    divisors = scaling.scale if scaling.learned else scaling.divisors(_spread(sample, convention))
    scaling = scaling.fitted_to(moments.mean, divisors)
    variances, repair = moments.variance(convention.covariance_ddof) / scaling.scale**2, 0.0
    if moments.skips_gaps:
        # The repair needs every eigenvalue.
        leading = None
    if moments.has_cross_products:
        covariance = covariance_of(moments, scaling.scale, convention)
        pairs = decompose_covariance(covariance, moments.n, convention, axes=axes, leading=leading)
    elif leading and isinstance(sample, SparseSample):
        times = sample.covariance_times(scaling.scale, convention.covariance_ddof)
        values, vectors = lanczos.leading_pairs(times, len(variances), leading)
        pairs = Eigenpairs(values, vectors * convention.signs(vectors))
    else:
        prepared = scaling.apply(sample.matrix())
        pairs = _by_rows(prepared, sample, convention, variances, axes=axes, leading=leading)
    if moments.skips_gaps:
        pairs, excess = repaired(pairs, trace := float(variances.sum()))
        repair = excess / trace
    total = float((variances if leading else pairs.values).sum())
    return Solution(scaling, Components(pairs.vectors, pairs.values, total), variances, repair)


def _by_rows(
    prepared: Floats,
    sample: Sample,
    convention: Convention,
    variances: Floats,
    *,
    axes: bool,
    leading: int | None,
) -> Eigenpairs:
    weights = weight_array(sample.weights, prepared.shape[1])
    roots = np.sqrt(weights / weights.mean())
    if not sample.moments.skips_gaps:
        if sample.weights is not None:
            prepared *= roots
        return decompose_rows(prepared.T, convention, axes=axes, leading=leading)
    seen = np.isfinite(prepared)
    prepared[~seen] = 0
    products = row_products(prepared, seen, sample.weights) * roots * roots[:, np.newaxis]
    # So that the eigenvalues sum to the features' variances, as they do with no gap.
    products *= variances.sum() * (len(products) - convention.covariance_ddof) / np.trace(products)
    return decompose_gappy_rows((prepared * roots).T, products, convention, axes=axes)


def _spread(sample: Sample, convention: Convention) -> Spread:
    moments, count = sample.moments, sample.n_numbers

    def interquartile_range() -> Floats:
        shares = moments.mean[count:]
        indicators = [
            indicator_quantile(shares, q, moments.n, sample.weights) for q in (0.25, 0.75)
        ]
        lower, upper = np.hstack([sample.quartiles(), indicators])
        return np.asarray(upper - lower)

    sd, extent = np.sqrt(moments.variance(convention.sd_ddof)), moments.high - moments.low
    return Spread(moments.mean, sd, extent, interquartile_range, len(sd) - count)
