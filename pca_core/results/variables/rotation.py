"""A rotation's tables: the pattern, the structure, and how the components correlate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.fitting.analysis import Analysis
from pca_core.results.variables.loadings import describe_variables, leading


@dataclass(frozen=True, eq=False)
class Rotated:
    """The rotated components (RC1...) of `analysis`, largest first.

    The loadings are divided by their feature's standard deviation, whatever the scaling.
    """

    analysis: Analysis

    @cached_property
    def pattern(self) -> pd.DataFrame:
        """Features by components: each one's weight in rebuilding the feature."""
        return describe_variables(self.analysis).pattern

    @cached_property
    def structure(self) -> pd.DataFrame:
        """Features by components: their correlations. Under varimax it is the pattern."""
        return describe_variables(self.analysis).correlations

    @property
    def component_correlations(self) -> pd.DataFrame:
        names = self.pattern.columns
        return pd.DataFrame(self.analysis.components.correlations, names, names)

    @property
    def scores(self) -> pd.DataFrame:
        """Fitted rows by components, standardised."""
        return self.analysis.scores()

    @property
    def explained_ratio(self) -> pd.Series:
        """Each component's share of the variance. They sum to what the unrotated ones held."""
        names = self.pattern.columns
        return pd.Series(self.analysis.components.shares[: len(names)], names, name="share")


def rotate(
    analysis: Analysis, components: int, method: str = "varimax", *, kaiser: bool = True
) -> Rotated:
    """Turn the leading components, so that each feature goes with as few as it can.

    Args:
        analysis: The fit. The result's `.analysis` is the same fit with this rotation.
        components: How many to rotate, at most 30.
        method: "varimax", "promax" or "oblimin". The last two let the components correlate.
        kaiser: Whether every feature has the same say. For promax, that concerns its target.
    """
    rotation = {
        "method": method,
        "components": analysis.checked_count(components),
        "kaiser": kaiser,
    }
    return Rotated(analysis.refit(rotation=rotation, component_names=(), reversed_components=()))


def in_blocks(pattern: pd.DataFrame, most: int) -> pd.DataFrame:
    """The `most` leading features, grouped by the component that each goes with most."""
    table = pattern.iloc[leading(pattern.to_numpy(), most)]
    size = table.abs().to_numpy()
    return table.iloc[np.lexsort((-size.max(axis=1), size.argmax(axis=1)))]
