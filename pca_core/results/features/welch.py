"""Each group's mean and spread, and Welch's test of the means, for many features at once."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.results.features.units import sums_by

# Of a sum of squares. Less than this share of the whole is rounding.
NEGLIGIBLE = 1e-20


class FTest(NamedTuple):
    """One entry for each feature. `f` is NaN where there is no test."""

    f: Floats
    df_between: Floats
    df_within: Floats


@dataclass(frozen=True, eq=False)
class GroupMoments:
    """Every array is features by groups. An empty group has the mean 0."""

    counts: Floats
    mass: Floats
    # Kish's count.
    effective: Floats
    means: Floats
    squares: Floats
    # The squared standard error of the mean.
    errors: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats, codes: Ints, count: int) -> Self:
        """Sum up `values`, features by units. A gap has the weight 0."""
        counts, mass, squared_mass = (
            np.broadcast_to(sums_by(x, codes, count), (len(values), count))
            for x in (weights > 0, weights, weights**2)
        )
        means = np.nan_to_num(sums_by(weights * values, codes, count) / mass)
        offsets = weights * (values - means[:, codes]) ** 2
        squares = sums_by(offsets, codes, count)
        varies = squares > NEGLIGIBLE * mass * means**2
        errors = sums_by(weights * offsets, codes, count) / (mass**2 - squared_mass)
        return cls(counts, mass, mass**2 / squared_mass, means, squares * varies, errors * varies)

    @property
    def pooled_variance(self) -> Floats:
        spare = np.nansum(self.mass * (1 - 1 / self.effective), axis=1)
        return np.asarray(self.squares.sum(axis=1) / spare)

    @property
    def eta_squared(self) -> Floats:
        centre = (self.mass * self.means).sum(axis=1) / self.mass.sum(axis=1)
        between = (self.mass * (self.means - centre[:, np.newaxis]) ** 2).sum(axis=1)
        return np.asarray(between / (between + self.squares.sum(axis=1)))


def welch_test(groups: GroupMoments) -> FTest:
    """Run Welch's ANOVA on the groups with two values or more. For two groups, F is his t²."""
    used, pooled = groups.counts > 1, groups.pooled_variance[:, np.newaxis]
    # A few equal values, such as zeros, would otherwise count as a mean that is known exactly.
    errors = np.where(groups.squares > 0, groups.errors, pooled / groups.effective)
    precision = np.where(used, 1 / errors, 0)
    shares = precision / precision.sum(axis=1, keepdims=True)
    centre = (shares * groups.means).sum(axis=1, keepdims=True)
    wald = (precision * (groups.means - centre) ** 2).sum(axis=1)
    doubt = np.where(used, (1 - shares) ** 2 / (groups.effective - 1), 0).sum(axis=1)
    return welch_james(wald, used.sum(axis=1) - 1.0, doubt)


def welch_james(wald: Floats, df: Floats, doubt: Floats) -> FTest:
    """Turn Wald's statistic into an F. `doubt` is Johansen's A: how unsure the variances are."""
    f = wald / (df + 2 * doubt - 6 * doubt / (df + 2))
    return FTest(np.where(df > 0, f, np.nan), df, df * (df + 2) / (3 * doubt))
