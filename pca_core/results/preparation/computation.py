"""The steps of the computation laid open, and a second opinion from scikit-learn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.deferred import sklearn_decomposition
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.eigen import covariance_of
from pca_core.fitting.needs import Need
from pca_core.results import phrases

# Above this many cells, the SVD's copies of a tall matrix cost too much memory.
_LARGEST_SVD = 5_000_000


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
    return table.drop(columns="mean") if analysis.lacks(Need.ROWS) else table


def covariance_corner(analysis: Analysis, most: int) -> pd.DataFrame:
    """The covariance matrix of the first `most` prepared features."""
    moments = analysis.moments
    first = np.arange(min(most, analysis.n_features))
    if moments.has_cross_products:
        matrix = covariance_of(moments.take(first), analysis.divisors[first], analysis.convention)
    else:
        prepared = _weighed(analysis, analysis.prepared().to_numpy()[:, first])
        matrix = prepared.T @ prepared / (moments.n - analysis.convention.covariance_ddof)
    names = analysis.features[:most]
    return pd.DataFrame(matrix, names, names)


def no_second_opinion(analysis: Analysis) -> str:
    """Why scikit-learn cannot check `analysis`. Empty if it can."""
    return phrases.NO_SECOND_OPINION(analysis)


def compare_with_sklearn(analysis: Analysis, components: int) -> Comparison:
    """Give `sklearn.decomposition.PCA` the same prepared matrix.

    It takes no weights. So it gets each row times the root of its weight, and the negative of that
    too: those rows have a mean of 0 and, but for a factor, the weighted covariance.
    """
    if reason := no_second_opinion(analysis):
        raise DataError(reason)
    prepared = analysis.prepared().to_numpy()
    n, p = prepared.shape
    solver = "covariance_eigh" if n > p and n * p > _LARGEST_SVD else "full"
    given = _weighed(analysis, prepared)
    if analysis.is_weighted:
        given = np.vstack([given, -given])
    theirs = sklearn_decomposition.PCA(svd_solver=solver).fit(given)
    scores = prepared @ theirs.components_[:components].T
    ours = analysis.unrotated.score_columns(range(components))
    scores *= np.where(np.einsum("ij,ij->j", scores, ours) < 0, -1, 1)

    values = analysis.solved.variances
    same_divisor = np.divide(*_divisors_of_both(analysis))
    value_gap = np.abs(theirs.explained_variance_[: len(values)] * same_divisor - values).max()
    score_gap = np.abs(scores - ours).max()
    agrees = value_gap <= 1e-8 * values[0] and score_gap <= 1e-6 * np.abs(ours).max()
    has_ties = (-np.diff(values[: components + 1]) <= 1e-8 * values[0]).any()
    return Comparison(scores, float(score_gap), float(value_gap), bool(agrees), bool(has_ties))


def rescaling_sentence(analysis: Analysis) -> str:
    """Say how scikit-learn's eigenvalues were brought to our divisor, if they had to be."""
    theirs, ours = _divisors_of_both(analysis)
    if theirs == ours:
        return ""
    cause = (
        "was given each row twice"
        if analysis.is_weighted
        else f"divides by n − 1 where {analysis.convention.title} divides by n"
    )
    return (
        f"scikit-learn {cause}, so its eigenvalues were first multiplied by {theirs:,} / {ours:,}."
    )


def _divisors_of_both(analysis: Analysis) -> tuple[int, int]:
    """What scikit-learn divides its rows' cross-products by, and what we would."""
    n, copies = analysis.n_rows, 2 if analysis.is_weighted else 1
    return copies * n - 1, copies * (n - analysis.convention.covariance_ddof)


def _weighed(analysis: Analysis, rows: Floats) -> Floats:
    """Fitted `rows` by features, so that their plain cross-products are the weighted ones."""
    return rows * np.sqrt(analysis.row_weights)[:, np.newaxis] if analysis.is_weighted else rows
