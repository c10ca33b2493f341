"""Whether the features share enough for components: Kaiser-Meyer-Olkin, and Bartlett's test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.deferred import special
from pca_core.base.errors import DataError
from pca_core.base.notes import counted
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.moments import Moments

# Beyond this, nothing of features by features is formed.
MOST_ITEMS = 1_000
# An eigenvalue of the correlations that is closer to 0 is rounding.
_NO_VARIANCE = 1e-10


@dataclass(frozen=True, eq=False)
class Adequacy:
    """The result of `sampling_adequacy`."""

    kmo: float
    # NaN for a feature that correlates with none.
    per_feature: pd.Series
    # None where `n` is no more than the number of features.
    bartlett_chi2: float | None
    bartlett_p: float | None
    bartlett_df: int
    # The sample size of Bartlett's test. It is 0 for a matrix that came without one.
    n: float


def sampling_adequacy(analysis: Analysis) -> Adequacy:
    """The KMO measure and Bartlett's test of sphericity, of the correlations that were decomposed.

    Args:
        analysis: The result. Its kind of correlation, weights and treatment of gaps all apply.

    Returns:
        `.kmo`, `.per_feature` (one value for each feature), `.bartlett_chi2`, `.bartlett_df`,
        `.bartlett_p`, and the `.n` that the test used.

    Raises:
        DataError: The correlation matrix has no inverse, or the features include categories.
    """
    if cause := _obstacle(analysis):
        raise _refusal(cause)
    correlations, p = feature_correlations(analysis), analysis.n_features
    values = np.linalg.eigvalsh(correlations)
    if values[0] < -_NO_VARIANCE:
        raise _refusal(
            "the correlation matrix has a negative eigenvalue, so no complete data could give it. "
            "Leave out items that nearly repeat others, or that have many gaps."
        )
    if values[0] < _NO_VARIANCE:
        raise _refusal(
            "the correlation matrix is singular, since some feature follows exactly from others. "
            "Leave out any total or copy."
        )
    apart = ~np.eye(p, dtype=bool)
    plain = (correlations**2 * apart).sum(axis=1)
    partial = (as_correlations(np.asarray(np.linalg.inv(correlations))) ** 2 * apart).sum(axis=1)
    if not (related := plain > _NO_VARIANCE**2).any():
        raise _refusal("no two features are correlated at all, so no component can sum them up.")
    each = plain / np.where(related, plain + partial, np.nan)
    n, df = _sample_size(analysis), p * (p - 1) // 2
    chi2 = max(-(n - 1 - (2 * p + 5) / 6) * float(np.log(values).sum()), 0) if n > p else None
    return Adequacy(
        kmo=float(plain.sum() / (plain.sum() + partial.sum())),
        per_feature=pd.Series(each, pd.Index(analysis.features, name="feature"), name="KMO"),
        bartlett_chi2=chi2,
        bartlett_p=None if chi2 is None else float(special.chdtrc(df, chi2)),
        bartlett_df=df,
        n=n,
    )


def feature_correlations(analysis: Analysis) -> Floats:
    """Features by features, as they were decomposed. Only for at most MOST_ITEMS."""
    moments = analysis.moments
    if not moments.has_cross_products:
        moments = Moments.of([(analysis.fitted.matrix(), analysis.row_weights)], cross=True)
    return as_correlations(moments.scatter)


def as_correlations(covariance: Floats) -> Floats:
    sd = np.sqrt(np.diagonal(covariance))
    return np.asarray(covariance / np.outer(sd, sd))


def has_pairwise_gaps(analysis: Analysis) -> bool:
    """Whether each correlation comes from its own rows."""
    return analysis.moments.skips_gaps and analysis.filled_share > 0


def _sample_size(analysis: Analysis) -> float:
    if (shared := analysis.moments.shared_rows) is None or not has_pairwise_gaps(analysis):
        return float(analysis.effective_rows)
    return float(shared.min() * analysis.effective_rows / analysis.n_rows)


def _obstacle(analysis: Analysis) -> str:
    n, p = analysis.n_rows, analysis.n_features
    if analysis.n_numbers < p:
        return "they are for numbers, and some features are categories. Leave those out."
    if p < 2:
        return "they need two features or more."
    if analysis.moments.n <= p:
        return (
            f"they need more rows than features, and there are {counted(n, 'row')} for "
            f"{counted(p, 'feature')}. Keep fewer features."
        )
    if p > MOST_ITEMS:
        return f"they take at most {MOST_ITEMS:,} features, and there are {p:,}. Keep fewer."
    return ""


def _refusal(cause: str) -> DataError:
    return DataError(f"KMO and Bartlett's test cannot be had: {cause}")
