"""Scale, then decompose. The fit, the bootstrap and parallel analysis all call `solve`."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.weights import weighted_quantiles
from pca_core.fitting.components import Components
from pca_core.fitting.eigen import covariance_of, decompose_covariance, decompose_rows, repaired
from pca_core.fitting.moments import Moments
from pca_core.preparing.conventions import Convention
from pca_core.preparing.steps.scaling import Scaling, Spread


class Sample(Protocol):
    """Rows of unscaled features: `n_numbers` numeric ones, then 0/1 indicators."""

    @property
    def moments(self) -> Moments: ...

    @property
    def n_numbers(self) -> int: ...

    @property
    def weights(self) -> Floats | None: ...

    def matrix(self) -> Floats:
        """A copy, features by rows. Only asked where the moments have no cross-products."""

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
    sample: Sample, scaling: Scaling, convention: Convention, *, axes: bool = True
) -> Solution:
    """The principal components of a sample.

    Args:
        sample: The rows.
        scaling: It is fitted to the sample. One that is fitted already keeps its divisors.
        convention: The divisors of variances, and the rule for signs.
        axes: False gives only the variances, and sooner.
    """
    moments = sample.moments
    divisors = scaling.scale if scaling.learned else scaling.divisors(_spread(sample, convention))
    scaling = scaling.fitted_to(moments.mean, divisors)
    repair = 0.0
    if moments.has_cross_products:
        covariance = covariance_of(moments, scaling.scale, convention)
        pairs = decompose_covariance(covariance, moments.n, convention, axes=axes)
        if moments.pairwise:
            pairs, excess = repaired(pairs, trace := float(np.trace(covariance)))
            repair = excess / trace
    else:
        prepared = scaling.apply(sample.matrix())
        if (weights := sample.weights) is not None:
            prepared *= np.sqrt(weights / weights.mean())
        pairs = decompose_rows(prepared.T, convention, axes=axes)
    return Solution(
        scaling,
        Components(pairs.vectors, pairs.values, float(pairs.values.sum())),
        moments.variance(convention.covariance_ddof) / scaling.scale**2,
        repair,
    )


def _spread(sample: Sample, convention: Convention) -> Spread:
    moments, count = sample.moments, sample.n_numbers

    def interquartile_range() -> Floats:
        # A sorted 0/1 column is zeros then ones, so its quartiles follow from its share of ones.
        last_zero = np.round(moments.n * (1 - moments.mean[count:])) - 1
        indicators = [np.clip((moments.n - 1) * q - last_zero, 0, 1) for q in (0.25, 0.75)]
        if sample.weights is not None:
            beyond = (np.round(q - 1 + moments.mean[count:], 12) for q in (0.25, 0.75))
            indicators = [(np.sign(share) + 1) / 2 for share in beyond]
        lower, upper = np.hstack([sample.quartiles(), indicators])
        return np.asarray(upper - lower)

    sd, extent = np.sqrt(moments.variance(convention.sd_ddof)), moments.high - moments.low
    return Spread(moments.mean, sd, extent, interquartile_range, len(sd) - count)
