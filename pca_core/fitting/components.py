"""The one type of result, whether it comes from a fit, a replicate or a rotation."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.notes import quoted


@dataclass(frozen=True, eq=False)
class Components:
    """k components of p prepared features, largest first. Any rotated ones lead.

    Attributes:
        weights: p by k. The scores are the prepared rows times these.
        variances: What each accounts for. After the first k may come zeros, with no component.
        total_variance: Of all the features together.
        standardised: Whether the scores have the variance 1, and not the `variances`.
        rotated_pattern: p by the rotated components.
        correlations: Of the rotated components. The others are uncorrelated with all.
        labels: What the user calls them, by position. Some may be empty.
    """

    weights: Floats
    variances: Floats
    total_variance: float
    standardised: bool = False
    rotated_pattern: Floats | None = None
    correlations: Floats = field(default_factory=lambda: np.eye(0))
    labels: tuple[str, ...] = ()

    def __len__(self) -> int:
        return int(self.weights.shape[1])

    @property
    def rotated(self) -> int:
        """How many of the leading ones are."""
        return len(self.correlations)

    @property
    def is_oblique(self) -> bool:
        """Whether some of them correlate."""
        return not np.allclose(self.correlations, np.eye(self.rotated), rtol=0, atol=1e-9)

    @property
    def names(self) -> list[str]:
        """One for each of the `variances`."""
        return [self.name(position) for position in range(len(self.variances))]

    @property
    def shares(self) -> Floats:
        """Each of the `variances` as a share of the total."""
        return self.variances / (self.total_variance or 1)

    @property
    def score_variances(self) -> Floats:
        return np.ones_like(self.variances) if self.standardised else self.variances

    def number(self, position: int) -> str:
        """Such as PC1 or, if it is rotated, RC1. `position` counts from 0."""
        return f"{'RC' if position < self.rotated else 'PC'}{position + 1}"

    def label(self, position: int) -> str:
        return self.labels[position] if position < len(self.labels) else ""

    def name(self, position: int) -> str:
        """Its number and any label, for an axis or a heading."""
        return ": ".join(filter(None, (self.number(position), self.label(position))))

    def mention(self, position: int) -> str:
        """The same, for a sentence."""
        label = self.label(position)
        return f"{self.number(position)} {quoted(label)}" if label else self.number(position)

    def pattern(self, positions: Sequence[int]) -> Floats:
        """p by `positions`: what rebuilds each feature from scores that have the variance 1."""
        variances = self.variances[list(positions)]
        pattern = self.weights[:, positions] * (
            variances if self.standardised else np.sqrt(variances)
        )
        return self._with_rotated(pattern, positions, self.rotated_pattern)

    def loadings(self, positions: Sequence[int]) -> Floats:
        """p by `positions`: each feature's covariance with those scores, the structure."""
        if self.rotated_pattern is None:
            return self.pattern(positions)
        structure = self.rotated_pattern @ self.correlations
        return self._with_rotated(self.pattern(positions), positions, structure)

    def directions(self, positions: Sequence[int]) -> Floats:
        """The `pattern`, with columns of length one. Without a rotation, the eigenvectors."""
        if not self.standardised:
            return self.weights[:, positions]
        pattern = self.pattern(positions)
        return np.asarray(pattern / np.linalg.norm(pattern, axis=0))

    def share_of(self, positions: Sequence[int]) -> float:
        """What these hold together. Correlated ones also hold some of the others' variance."""
        turned = [position for position in positions if position < self.rotated and self.is_oblique]
        structure, others = self.loadings(turned), [x for x in positions if x not in turned]
        within = np.linalg.solve(self.correlations[np.ix_(turned, turned)], structure.T @ structure)
        return float(np.trace(within) / self.total_variance + self.shares[others].sum())

    def _with_rotated(self, table: Floats, positions: Sequence[int], own: Floats | None) -> Floats:
        for column, position in enumerate(positions):
            if own is not None and position < self.rotated:
                table[:, column] = own[:, position]
        return table
