"""What the components mean, in terms of the features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Ints
from pca_core.model import Model
from pca_core.preparing.transforms import undo_logarithm

_FEWEST_CURVE_POINTS = 10


@dataclass(frozen=True, eq=False)
class Variables:
    """Each table is features by components."""

    eigenvectors: pd.DataFrame
    correlations: pd.DataFrame
    cos2: pd.DataFrame
    # In percent. Each column sums to 100.
    contributions: pd.DataFrame


def describe_variables(analysis: Analysis, components: int | None = None) -> Variables:
    """Each feature's part in the first `components` (all, if not given)."""
    count = analysis.checked_count(components)
    vectors = analysis.pairs.vectors[:, :count]
    correlations = loadings(analysis, count) / np.sqrt(analysis.variances)[:, np.newaxis]
    correlations = correlations.clip(-1, 1)
    tables = (vectors, correlations, correlations**2, 100 * vectors**2)
    return Variables(*map(analysis.by_feature, tables))


def loadings(model: Model, components: int) -> Floats:
    """Eigenvectors times √eigenvalue. Their inner products approximate the covariances."""
    return model.pairs.vectors[:, :components] * np.sqrt(model.pairs.values[:components])


def recovered_share(analysis: Analysis, components: int) -> pd.Series:
    """How much of each feature's variance the first components give back."""
    return describe_variables(analysis, components).cos2.sum(axis=1).clip(upper=1)


def reconstruction(analysis: Analysis, components: int) -> pd.DataFrame:
    """The features from the first components alone, with scaling and any logarithm undone."""
    weights = analysis.pairs.vectors[:, :components].T * analysis.scale
    values = analysis.score_columns(range(components)) @ weights + analysis.centre
    numbers = values[:, : len(analysis.encoder.kept)]
    numbers[:] = undo_logarithm(numbers, analysis.recipe)
    return pd.DataFrame(values, analysis.frame.index[analysis.rows], analysis.features, copy=False)


def leading(values: Floats, most: int) -> Ints:
    """The positions of the `most` longest rows of `values`, longest first."""
    return np.argsort(-np.einsum("ij,ij->i", values, values), kind="stable")[:most]


def feature_positions(model: Model) -> Floats | None:
    """Where each feature lies on an axis, if all are named by numbers, as wavelengths are."""
    names = pd.Series(model.features).str.replace(",", ".")
    positions = pd.to_numeric(names, errors="coerce").to_numpy(dtype=float)
    usable = len(positions) >= _FEWEST_CURVE_POINTS and np.isfinite(positions).all()
    return positions if usable else None
