"""What the components mean, in terms of the features."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import axis_numbers
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model

_FEWEST_CURVE_POINTS = 10
# The unit follows the number. "item 1" and "x1" only count the columns.
_UNIT = re.compile(r"\s*[-+]?\d[\d.,]*\s*(\D*(?:-1)?\W?)")


@dataclass(frozen=True, eq=False)
class Variables:
    """Each table is features by components. Rotated `eigenvectors` are the pattern's directions."""

    eigenvectors: pd.DataFrame
    correlations: pd.DataFrame
    cos2: pd.DataFrame
    # In percent. Each column sums to 100.
    contributions: pd.DataFrame
    # The `correlations`, unless the components correlate. It is then the weight in the feature.
    pattern: pd.DataFrame


def describe_variables(analysis: Analysis, components: int | None = None) -> Variables:
    """Each feature's part in the components, as tables of features by components.

    Args:
        analysis: The result.
        components: How many, from the first. None means all.
    """
    count = analysis.checked_count(components)
    vectors = analysis.components.directions(range(count))
    sd = np.sqrt(analysis.variances)[:, np.newaxis]
    correlations = (analysis.components.loadings(range(count)) / sd).clip(-1, 1)
    oblique = analysis.components.is_oblique
    pattern = analysis.components.pattern(range(count)) / sd if oblique else correlations
    tables = (vectors, correlations, correlations**2, 100 * vectors**2, pattern)
    return Variables(*map(analysis.by_feature, tables))


def recovered_share(analysis: Analysis, components: int) -> pd.Series:
    """How much of each feature's variance the first components give back."""
    return describe_variables(analysis.unrotated, components).cos2.sum(axis=1).clip(upper=1)


def reconstruction(analysis: Analysis, components: int) -> pd.DataFrame:
    """The features from the first components alone, with scaling and any logarithm undone."""
    analysis = analysis.unrotated
    prepared = (
        analysis.components.weights[:, :components] @ analysis.score_columns(range(components)).T
    )
    values = analysis.in_original_units(prepared).T
    return pd.DataFrame(values, analysis.fitted.index, analysis.features, copy=False)


def leading(values: Floats, most: int) -> Ints:
    """The positions of the `most` longest rows of `values`, longest first."""
    return np.argsort(-np.einsum("ij,ij->i", values, values), kind="stable")[:most]


def leading_by_turns(values: Floats, most: int) -> Ints:
    """The positions of `most` rows of `values`: each column's largest in size, then its next.

    Unlike `leading`, it does not lose a column whose weight is spread over many rows.
    """
    ranked = np.argsort(-np.abs(values), axis=0, kind="stable")[:most]
    return pd.unique(ranked.ravel())[:most]


def feature_positions(model: Model) -> Floats | None:
    """Where each feature lies on an axis, if all are named by numbers, as wavelengths are.

    The numbers may all have one unit after them, as in "1100 nm".
    """
    names = model.encoder.names
    numbers = pd.to_numeric(pd.Series(names).str.replace(",", "."), errors="coerce")
    positions = numbers.to_numpy(dtype=float)
    if np.isnan(positions).all() and (first := _UNIT.fullmatch(names[0])):
        unit = first[1]
        if all((found := _UNIT.fullmatch(name)) and found[1] == unit for name in names):
            positions = axis_numbers([name.removesuffix(unit) for name in names])
    usable = len(positions) >= _FEWEST_CURVE_POINTS and np.isfinite(positions).all()
    return positions if usable else None
