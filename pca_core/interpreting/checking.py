"""The steps of the computation laid open, and a second opinion from scikit-learn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.eigen import covariance_of

# Above this many cells, the SVD's copies of a tall matrix cost too much memory.
_LARGEST_SVD = 5_000_000
NO_SECOND_OPINION = (
    "scikit-learn takes no gaps, so it cannot repeat pairwise covariances. The script on Export "
    "repeats them with pandas."
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """scikit-learn's scores, with each axis turned to point the way ours does."""

    scores: Floats
    score_difference: float
    eigenvalue_difference: float
    agrees: bool
    has_ties: bool


def spreads(analysis: Analysis) -> pd.DataFrame:
    """Each feature's mean, its divisor, and its standard deviation before and after."""
    sd = np.sqrt(analysis.moments.variance(analysis.convention.sd_ddof))
    columns = {
        "mean": analysis.moments.mean,
        "divisor": analysis.divisors,
        "SD before": sd,
        "SD after": sd / analysis.divisors,
    }
    table = pd.DataFrame(columns, index=pd.Index(analysis.features, name="feature"))
    return table.drop(columns="mean") if analysis.recipe.matrix else table


def covariance_corner(analysis: Analysis, most: int) -> pd.DataFrame:
    """The covariance matrix of the first `most` prepared features."""
    moments = analysis.moments
    first = np.arange(min(most, analysis.n_features))
    if moments.has_cross_products:
        matrix = covariance_of(moments.take(first), analysis.divisors[first], analysis.convention)
    else:
        prepared = analysis.prepared().to_numpy()[:, first]
        matrix = prepared.T @ prepared / (moments.n - analysis.convention.covariance_ddof)
    names = analysis.features[:most]
    return pd.DataFrame(matrix, names, names)


def compare_with_sklearn(analysis: Analysis, components: int) -> Comparison:
    """Give `sklearn.decomposition.PCA` the same prepared matrix."""
    from sklearn.decomposition import PCA  # Slow to import.

    if analysis.moments.pairwise:
        raise DataError(NO_SECOND_OPINION)
    prepared = analysis.prepared().to_numpy()
    n, p = prepared.shape
    solver = "covariance_eigh" if n > p and n * p > _LARGEST_SVD else "full"
    theirs = PCA(svd_solver=solver).fit(prepared)
    scores = prepared @ theirs.components_[:components].T
    ours = analysis.score_columns(range(components))
    scores *= np.where(np.einsum("ij,ij->j", scores, ours) < 0, -1, 1)

    values = analysis.components.variances
    same_divisor = (n - 1) / (n - analysis.convention.covariance_ddof)
    value_gap = np.abs(theirs.explained_variance_[: len(values)] * same_divisor - values).max()
    score_gap = np.abs(scores - ours).max()
    agrees = value_gap <= 1e-8 * values[0] and score_gap <= 1e-6 * np.abs(ours).max()
    has_ties = (-np.diff(values[: components + 1]) <= 1e-8 * values[0]).any()
    return Comparison(scores, float(score_gap), float(value_gap), bool(agrees), bool(has_ties))
