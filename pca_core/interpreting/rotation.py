"""Varimax: turn the kept components so that each feature goes with as few as possible."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.errors import DataError
from pca_core.interpreting.variables import leading, loadings
from pca_core.notes import named

MOST_ROTATED = 30
# The usual size from which a correlation ties a feature to a component.
CLEAR = 0.4
_MOST_SWEEPS = 500


@dataclass(frozen=True, eq=False)
class Rotation:
    """Features by rotated components (RC1...), largest first, and each one's share of variance."""

    correlations: pd.DataFrame
    explained_ratio: pd.Series
    converged: bool

    def in_blocks(self, most: int) -> pd.DataFrame:
        """The leading features, grouped by the component that each goes with most."""
        table = self.correlations.iloc[leading(self.correlations.to_numpy(), most)]
        size = table.abs().to_numpy()
        return table.iloc[np.lexsort((-size.max(axis=1), size.argmax(axis=1)))]

    def sentences(self) -> list[str]:
        size = self.correlations.abs()
        homes, sentences = size.idxmax(axis=1), []
        for name, share in self.explained_ratio.items():
            members = size[name][(homes == name) & (size[name] >= CLEAR)]
            values = self.correlations[name][members.sort_values(ascending=False).index]
            sides = (named(side.index) for side in (values[values > 0], values[values < 0]))
            found = ", against ".join(filter(None, sides)) or "no feature clearly"
            sentences.append(f"{name} ({share:.1%}): {found}.")
        return sentences


def varimax(analysis: Analysis, components: int) -> Rotation:
    """With Kaiser normalisation: every feature has the same say in the rotation."""
    count = analysis.checked_count(components)
    if count > MOST_ROTATED:
        raise DataError(f"At most {MOST_ROTATED} components can be rotated. Keep fewer.")
    unrotated = loadings(analysis, count)
    sd = np.sqrt(analysis.variances)[:, np.newaxis]
    length = np.linalg.norm(unrotated, axis=1, keepdims=True)
    # A feature outside the kept components has no direction, only rounding.
    length = np.maximum(length, 1e-8 * sd)
    axes = np.ascontiguousarray((unrotated / length).T)
    converged = any(_sweep(axes) < 1e-10 for _ in range(_MOST_SWEEPS))

    rotated = axes.T * length
    shares = (rotated**2).sum(axis=0) / analysis.pairs.values.sum()
    order = np.argsort(-shares, kind="stable")
    rotated = rotated[:, order]
    rotated *= analysis.convention.signs(rotated / np.linalg.norm(rotated, axis=0))
    names = [f"RC{number}" for number in range(1, count + 1)]
    correlations = analysis.by_feature(rotated / sd).set_axis(names, axis=1)
    return Rotation(correlations, pd.Series(shares[order], names, name="share"), converged)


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
