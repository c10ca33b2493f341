"""Cronbach's alpha of a set of items, from the answers as the table has them."""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import number_strips
from pca_core.fitting.adjusted import kept_design, removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.gaps import are_gaps
from pca_core.preparing.linear_model import effects_on
from pca_core.preparing.pairwise import pairwise_covariance
from pca_core.results.optional import only_with
from pca_core.results.questionnaire.adequacy import MOST_ITEMS, as_correlations

# A sum whose variance is a smaller share of its items' is a constant.
NO_VARIANCE = 1e-12
# A fill or a choice of features may mix columns too, but it leaves the answers what they are.
_RESHAPING = ("row_normalisation", "smoothing", "transform")


@dataclass(frozen=True, eq=False)
class Scale:
    """Items that are summed. An alpha is NaN for under two items, or a sum that never varies."""

    # Positions among the features.
    items: Ints
    # For each item, whether its answers in the table count in reverse.
    reversed: Mask
    alpha: float
    standardised_alpha: float
    alpha_if_dropped: Floats


def why_no_alpha(analysis: Analysis) -> str:
    """Empty where `scale_of` can be asked."""
    if analysis.n_numbers < 2:
        return "There is no alpha: it needs two numeric features or more."
    if analysis.n_features > MOST_ITEMS:
        return (
            f"There is no alpha and no correlation matrix: they take at most {MOST_ITEMS:,} "
            f"features, and there are {analysis.n_features:,}."
        )
    if any(x.mixes_columns and x.field in _RESHAPING for x in analysis.pipeline.number_steps):
        return (
            "There is no alpha: once rows are normalised or smoothed, the features are no longer "
            "the answers."
        )
    return ""


def scale_of(analysis: Analysis, items: Ints, negative: Mask) -> Scale:
    """The reliability of the sum of some numeric features.

    Args:
        analysis: Its fitted rows, weights and removed effect are used, but no fill or transform.
        items: Positions among the features.
        negative: For each item, whether the feature counts in reverse.
    """
    names = [analysis.encoder.numbers[item] for item in items.tolist()]
    # A feature that the Recipe reversed already runs against its answers.
    turned = negative ^ np.array([x in analysis.recipe.reversed_items for x in names], dtype=bool)
    if len(items) < 2:
        return Scale(items, turned, np.nan, np.nan, np.full(len(items), np.nan))
    covariance, correlations = _of_answers(analysis, names) or _of_moments(analysis, items)
    keys = np.where(turned, -1, 1)
    covariance, correlations = (x * np.outer(keys, keys) for x in (covariance, correlations))
    own, shared, count = np.diagonal(covariance), covariance.sum(axis=1), len(items)
    return Scale(
        items,
        turned,
        float(_alpha(count, own.sum(), shared.sum())),
        float(_alpha(count, np.trace(correlations), correlations.sum())),
        _alpha(count - 1, own.sum() - own, shared.sum() - 2 * shared + own),
    )


def _of_moments(analysis: Analysis, items: Ints) -> tuple[Floats, Floats]:
    covariance = analysis.moments.scatter[np.ix_(items, items)]
    return covariance, as_correlations(covariance)


@only_with(Need.ROWS)
def _of_answers(analysis: Analysis, names: list[str]) -> tuple[Floats, Floats]:
    """Covariances and correlations, each from the rows that have both. NaN for under two rows."""
    rows = analysis.fitted
    answers = np.vstack([strip[:, rows.positions] for strip in number_strips(rows.frame, names)])
    answers = np.where(gaps := are_gaps(answers, rows.zero_is_missing), np.nan, answers)
    if analysis.recipe.adjust:
        removed = removed_design(analysis)
        answers -= (
            effects_on(answers, removed, kept_design(analysis), analysis.row_weights) @ removed.T
        )
    if not gaps.any():
        covariance = np.cov(answers, aweights=rows.weights)
        return covariance, as_correlations(covariance)
    seen = (~gaps).astype(float)
    known = np.where(seen @ seen.T > 1, 1, np.nan)
    with np.errstate(invalid="ignore"):
        correlations = as_correlations(pairwise_covariance(answers, len(names), rows.weights))
    return pairwise_covariance(answers, 0, rows.weights) * known, correlations * known


def _alpha(count: int, own: Floats, total: Floats) -> Floats:
    """From the sum of the items' `own` variances, and the variance of their `total`."""
    total = np.where((total > NO_VARIANCE * own) & (count > 1), total, np.nan)
    return np.asarray(count / max(count - 1, 1) * (1 - own / total))
