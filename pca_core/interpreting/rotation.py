"""Varimax: turn the kept components so that each feature goes with as few as possible."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.components import Components
from pca_core.interpreting.variables import leading

MOST_ROTATED = 30
_MOST_SWEEPS = 500


@dataclass(frozen=True, eq=False)
class Rotation:
    """`correlations` is features by the rotated `components` (RC1...), largest first."""

    components: Components
    correlations: pd.DataFrame
    converged: bool

    @property
    def explained_ratio(self) -> pd.Series:
        """Each rotated component's share of the variance."""
        return pd.Series(self.components.shares, self.components.names, name="share")

    def in_blocks(self, most: int) -> pd.DataFrame:
        """The leading features, grouped by the component that each goes with most."""
        table = self.correlations.iloc[leading(self.correlations.to_numpy(), most)]
        size = table.abs().to_numpy()
        return table.iloc[np.lexsort((-size.max(axis=1), size.argmax(axis=1)))]


def varimax(analysis: Analysis, components: int) -> Rotation:
    """With Kaiser normalisation: every feature has the same say in the rotation.

    Args:
        analysis: The fit.
        components: How many of the leading components to rotate, at most 30.
    """
    count = analysis.checked_count(components)
    if count > MOST_ROTATED:
        raise DataError(f"At most {MOST_ROTATED} components can be rotated. Keep fewer.")
    unrotated = analysis.components.loadings(range(count))
    sd = np.sqrt(analysis.variances)[:, np.newaxis]
    length = np.linalg.norm(unrotated, axis=1, keepdims=True)
    # A feature outside the kept components has no direction, only rounding.
    length = np.maximum(length, 1e-8 * sd)
    axes = np.ascontiguousarray((unrotated / length).T)
    converged = any(_sweep(axes) < 1e-10 for _ in range(_MOST_SWEEPS))

    rotated = axes.T * length
    variances = (rotated**2).sum(axis=0)
    order = np.argsort(-variances, kind="stable")
    rotated, variances = rotated[:, order], variances[order]
    rotated *= analysis.convention.signs(rotated / np.sqrt(variances))
    # These give scores that are the standardised principal ones, turned alike and stretched again.
    weights = rotated @ np.linalg.pinv(rotated.T @ rotated) * np.sqrt(variances)
    turned = Components(weights, variances, analysis.components.total_variance, "RC", rotated)
    correlations = analysis.by_feature(rotated / sd).set_axis(turned.names, axis=1)
    return Rotation(turned, correlations, converged)


def _sweep(axes: Floats) -> float:
    """Turn each pair of axes by Kaiser's best angle, in place. Returns the largest angle."""
    largest = 0.0
    for first, second in combinations(range(len(axes)), 2):
        points = axes[first] + 1j * axes[second]
        squares = points**2
        criterion = (squares**2).mean() - squares.mean() ** 2
        angle = np.angle(criterion) / 4 if abs(criterion) > 1e-14 else 0.0
        points *= np.exp(-1j * angle)
        axes[first], axes[second] = points.real, points.imag
        largest = max(largest, abs(angle))
    return largest
