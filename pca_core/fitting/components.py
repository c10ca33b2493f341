"""The one type of result, whether it comes from a fit, a replicate or a rotation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Components:
    """k components of p prepared features, largest first.

    Attributes:
        weights: p by k. The scores are the prepared rows times these.
        variances: Of the scores. After the first k may come zeros, which have no component.
        total_variance: Of all the features together.
        prefix: With a number, it names a component.
    """

    weights: Floats
    variances: Floats
    total_variance: float
    prefix: str = "PC"
    # Only where they do not follow from the weights, as they do for principal axes.
    rotated_loadings: Floats | None = None

    def __len__(self) -> int:
        return int(self.weights.shape[1])

    @property
    def names(self) -> list[str]:
        """One for each of the `variances`."""
        return [self.name(position) for position in range(len(self.variances))]

    @property
    def shares(self) -> Floats:
        """Each of the `variances` as a share of the total."""
        return self.variances / (self.total_variance or 1)

    def name(self, position: int) -> str:
        """Of the component at `position`, from 0."""
        return f"{self.prefix}{position + 1}"

    def loadings(self, positions: Sequence[int]) -> Floats:
        """p by `positions`: each feature's covariance with each score, scaled to variance one."""
        if self.rotated_loadings is not None:
            return self.rotated_loadings[:, positions]
        return self.weights[:, positions] * np.sqrt(self.variances[list(positions)])
