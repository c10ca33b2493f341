"""The words that vary with the kind of fit, in one table."""

from collections.abc import Callable

import numpy as np

from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.results.questionnaire.adequacy import has_pairwise_gaps

_KINDS: dict[str, Callable[[Model], bool]] = {
    "matrix": lambda fit: bool(fit.recipe.matrix),
    "unit_diagonal": lambda fit: (
        isinstance(fit, Analysis) and np.allclose(fit.moments.variance(0), 1)
    ),
    "weighted": lambda fit: isinstance(fit, Analysis) and fit.is_weighted,
    "latent": lambda fit: fit.pipeline.correlation.is_latent,
    "ranks": lambda fit: fit.recipe.correlation == "spearman",
    "pairwise": lambda fit: isinstance(fit, Analysis) and fit.moments.pairwise,
    "pairwise_gaps": lambda fit: isinstance(fit, Analysis) and has_pairwise_gaps(fit),
    "gaps": lambda fit: isinstance(fit, Analysis) and fit.filled_share > 0,
}
_AS_SCORED = (
    "The features' correlations are of the rows as they were scored, so they differ from those "
    "that the decomposed matrix gives."
)
_SHARED = "the fewest rows that any two items share"
_PAIRS = ", each pair from the rows that have both"
# A fit gets the first wording whose kinds it has, all of them. So "" suits every fit.
_PHRASES: dict[str, dict[str, str]] = {
    "chance": {"matrix": "random data", "": "shuffled data"},
    "mean": {"weighted": "weighted mean", "": "mean"},
    "check_row": {"weighted": "Check that row and its weight.", "": "Check that row."},
    "correlations_of": {
        "latent": "the latent variables behind the items, not of the answers",
        "ranks": "the features' ranks",
    },
    "rotated_scores": {"matrix": "", "": "The scores are standardised."},
    "standardised_scores": {
        "matrix": "",
        "pairwise": "The scores were standardised to a variance of 1 under the decomposed matrix.",
        "": "The scores were standardised to a variance of 1.",
    },
    # Descriptions of the components.
    "described_features": {
        "latent": _AS_SCORED,
        "pairwise": _AS_SCORED,
        "ranks": "The features' correlations are those of their ranks.",
    },
    "described_weights": {
        "weighted": "Every figure is weighted, and the p-values allow for the weights. A v-test "
        "uses the effective rows: Kish's number, or fewer where the heavy rows carry a category."
    },
    "described_methods": {
        "weighted": " These were weighted, and the t and F tests had a Rao-Scott correction. A "
        "v-test used Kish's effective sample size, or a category's own where that was smaller."
    },
    # Comparisons.
    "compared_weights": {
        "weighted": "In comparing the pictures, each row counts once, whatever its weight."
    },
    "compared_points": {"matrix": "features", "": "different rows"},
    "sketched_points": {"matrix": "Each point is a feature, as a matrix has no rows. "},
    # Questionnaires.
    "correlation_kind": {
        "matrix": "given",
        "weighted pairwise_gaps": "weighted pairwise {}",
        "weighted": "weighted {}",
        "pairwise_gaps": "pairwise {}",
        "": "{}",
    },
    "correlation_name": {"latent": "polychoric"},
    "bartlett_n": {
        "matrix": "the sample size that was given",
        "weighted pairwise_gaps": f"{_SHARED}, times Kish's effective share of rows",
        "pairwise_gaps": _SHARED,
        "weighted": "Kish's effective number of rows",
        "": "the fitted rows",
    },
    "bartlett_weights": {"weighted": "the rows have weights"},
    "bartlett_bias": {"latent": " With polychoric correlations it tends to be too small."},
    "alpha_source": {
        "matrix unit_diagonal": "the correlations, so it is the standardised alpha",
        "matrix": "the covariances",
        "weighted gaps": f"the answers themselves, under the row weights{_PAIRS}",
        "weighted": "the answers themselves, under the row weights",
        "gaps": f"the answers themselves{_PAIRS}",
        "": "the answers themselves",
    },
}


def phrase(fit: Model, name: str) -> str:
    """Return the wording of the phrase `name` that suits `fit`, or nothing if none does."""
    for kinds, words in _PHRASES[name].items():
        if all(_KINDS[kind](fit) for kind in kinds.split()):
            return words
    return ""
