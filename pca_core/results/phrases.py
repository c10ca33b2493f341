"""The words that vary with the kind of fit, in one table."""

from collections.abc import Callable
from typing import cast

import numpy as np

from pca_core.base.notes import counted
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.preparing.steps.averaging import N_AVERAGED
from pca_core.results.groups.dependence import dependence_of
from pca_core.results.independent_units import units_of

_KINDS: dict[str, Callable[[Model], bool]] = {
    "plain": lambda fit: True,
    "matrix": lambda fit: fit.recipe.matrix,
    "polychoric": lambda fit: fit.pipeline.correlation.is_latent,
    "spearman": lambda fit: fit.recipe.correlation == "spearman",
}
# A Model alone is of none of these.
_KINDS_WITH_DATA: dict[str, Callable[[Analysis], bool]] = {
    "files": lambda fit: fit.whole is not None,
    "sampled": lambda fit: fit.n_held < fit.n_rows,
    "weighted": lambda fit: fit.is_weighted,
    "series": lambda fit: not fit.recipe.matrix and dependence_of(fit).in_time,
    "drifting": lambda fit: not fit.recipe.matrix and units_of(fit).drifts,
    "em": lambda fit: fit.covariance.name == "em",
    # It holds for em and polychoric fits too, so their wordings come first.
    "pairwise": lambda fit: fit.moments.skips_gaps,
    "gaps": lambda fit: fit.filled_share > 0,
    "unit_diagonal": lambda fit: np.allclose(fit.moments.variance(0), 1),
}


class Phrase:
    """Called with a fit, it gives the first of its wordings that suits, or nothing.

    Each keyword names a kind of fit, or several, as `weighted_and_gaps` does. A wording that
    holds the fit's figures is a function of its analysis.
    """

    def __init__(self, **wordings: str | Callable[[Analysis], str]):
        self._wordings = [(kinds.split("_and_"), text) for kinds, text in wordings.items()]

    def __call__(self, fit: Model) -> str:
        suited = (text for kinds, text in self._wordings if all(_is(fit, x) for x in kinds))
        text = next(suited, "")
        return text if isinstance(text, str) else text(cast(Analysis, fit))


def _is(fit: Model, kind: str) -> bool:
    if kind in _KINDS:
        return _KINDS[kind](fit)
    return isinstance(fit, Analysis) and _KINDS_WITH_DATA[kind](fit)


def sentences(analysis: Analysis, *phrases: Phrase) -> list[str]:
    """Word each of the `phrases` that has something to say of `analysis`."""
    return [text for phrase in phrases if (text := phrase(analysis))]


def _share_of_table(analysis: Analysis) -> str:
    rows = analysis.whole.table_rows if analysis.whole else len(analysis.frame)
    if analysis.recipe.average_by:
        averaged = analysis.frame[N_AVERAGED].to_numpy()[analysis.rows].sum()
        return f"{counted(analysis.n_rows, 'mean')} of {counted(averaged, 'row')}"
    part = "all" if analysis.n_rows == rows else f"{analysis.n_rows:,} of the"
    return f"{part} {counted(rows, 'row')}"


def _what_is_sampled(analysis: Analysis) -> str:
    worst = analysis.n_held - len(analysis.typical_places)
    extra = f", and the {counted(worst, 'worst outlier')}, which tests and outlines leave out"
    return (
        f"The components, their shares and their loadings are exact, from all {analysis.n_rows:,} "
        f"fitted rows. Plots, lists and tests of rows use a random sample of {analysis.n_held:,}, "
        f"numbered from 1. It holds extra rows of rare groups{extra if worst else ''}."
    )


# Files beyond memory.
SAMPLE_OF_FILES = Phrase(sampled=_what_is_sampled)
IN_PARTS = Phrase(
    files="The files were read in parts, whose means and cross-products were merged exactly."
)

# Words within a sentence.
FITTED_ROWS = Phrase(matrix="", plain=_share_of_table)
ROWS_AND = Phrase(matrix="", plain="{} and ")
ROW = Phrase(files="sampled row", plain="row")
WEIGHTED = Phrase(weighted="weighted ")
ROWS_OR_WEIGHT = Phrase(weighted="weight", plain="rows")
CHANCE_DRAWS = Phrase(
    matrix="random normal tables",
    series="surrogates that keep each column's autocorrelation",
    plain="column permutations",
)
OF_RANKS = Phrase(spearman=" of ranks")

# Resampling.
ROWS_KEPT_TOGETHER = Phrase(matrix="", plain=lambda analysis: units_of(analysis).sentence())
NO_CROSS_VALIDATION = Phrase(matrix="Cross-validation holds rows out, and a matrix has none.")
GAPS_REDRAWN = Phrase(
    polychoric="The rows were resampled with their missing values. Only observed answers "
    "were used.",
    em="The rows were resampled with their missing values, and the likelihood was maximised again.",
    pairwise="The rows were resampled with their missing values, and the pairwise matrix was "
    "recomputed.",
)

# Outliers.
OUTLIERS_COUNTED = Phrase(weighted="Each row counts once here, whatever its weight.")
_BOUNDED = "Ranks and answers are bounded, so fewer rows may reach the T² limit."
LIMITS = (
    Phrase(
        weighted="A row with a large weight pulls the components towards itself, so it is less "
        "likely to be flagged. The Q limit counts each row once."
    ),
    Phrase(polychoric="The T² limit is scaled to the scores' own spread, not to the eigenvalues."),
    Phrase(polychoric=_BOUNDED, spearman=_BOUNDED),
)

# The table of rows.
_AS_SCORED = (
    "cos² and contributions come from the scored rows, with any missing values imputed, and not "
    "from the matrix that was decomposed."
)
ROW_MEASURES = (
    Phrase(weighted="A row's weight counts in its contribution, but not in its cos², T² or Q."),
    Phrase(polychoric=_AS_SCORED, pairwise=_AS_SCORED),
)
RANKS = Phrase(weighted="Ranks and the scale do not use the weights.")

# Groups and clusters.
BOXES = Phrase(weighted="The boxes and the means use the rows' weights.")
CLUSTERS = Phrase(
    weighted="The row weights shape the components, but each row counts once in clustering."
)
HEAT_MAP = Phrase(
    weighted="Each row counts once in the picture and its clustering, whatever its weight."
)

# Prediction.
REGRESSIONS = Phrase(weighted="The regressions and their scores use the row weights.")

# The steps of the computation, in Markdown.
STEPS = Phrase(
    matrix="A matrix starts at step 2, and ends at step 4, since it has no rows to score."
)
NO_SECOND_OPINION = Phrase(
    files="scikit-learn would need every row to repeat this, and only a sample is here.",
    polychoric="scikit-learn has no polychoric correlations, so it cannot repeat this analysis.",
    pairwise="scikit-learn's PCA does not accept missing values, so it cannot repeat this.",
)
GIVEN_TO_SKLEARN = Phrase(
    weighted="takes no weights. It was given each prepared row{} times the square root of its "
    "weight, and the negative of that too, which has the same axes.",
    plain="was given the same prepared matrix{}.",
)
CELLS = (
    Phrase(spearman="Here $x_{ij}$ is the value's rank in its column, as a share of the rows."),
    Phrase(
        weighted="Each row counts by its weight $v_i$, in $s_j$ too. The weights sum to $n$, so "
        r"$\bar x_j = \frac{1}{n} \sum_i v_i \, x_{ij}$."
    ),
)
PRODUCTS = Phrase(weighted=r"X^\top V X", plain=r"X^\top X")
_SAME_AXES = "has the same eigenvalues, and each of its eigenvectors $u$ gives"
SMALLER = Phrase(
    weighted=rf"The smaller $ZZ^\top$, with $Z = V^{{1/2}} X$, {_SAME_AXES} $w \propto Z^\top u$.",
    plain=rf"The smaller $XX^\top$ {_SAME_AXES} $w \propto X^\top u$.",
)
PRODUCT_SYMBOLS = Phrase(weighted="$V$ has the rows' weights on its diagonal. They sum to $n$.")
COVARIANCES = Phrase(
    matrix="$C$ is the matrix that you gave, after the scaling.",
    polychoric="Each entry of $C$ is a polychoric correlation: that of two normal variables which, "
    "cut into levels, best explain the answers of the rows that have both items.",
    em="$C$ is the covariance matrix under which the observed cells are most likely, found by EM.",
    pairwise="Each entry of $C$ comes from the rows of $X$ that have both features.",
)
OFF_DIAGONAL = Phrase(polychoric="Every correlation is multiplied by that factor too.")
SCORES = Phrase(
    polychoric="$X$ holds the standardised answers, since the latent variables are not known. So "
    "the scores' variances are not the eigenvalues, and the scores may correlate a little."
)
_AS_SCORED = (
    "The features' correlations come from the scored rows, so they differ from those of the "
    "decomposed matrix."
)
_SHARED = "the fewest rows that any two items share"
_PAIRS = ", each pair from the rows that have both"
HELD = Phrase(sampled="sampled", plain="fitted")
UNDER_WEIGHTS = Phrase(weighted=", using the row weights")
WEIGHTS_USED = Phrase(weighted="Rows count by their weights. {}")
WEIGHTS_UNUSED = Phrase(weighted="{} ignore the row weights.")
# What parallel analysis compares a fit with.
CHANCE = Phrase(matrix="random data", series="unrelated series", plain="shuffled data")
DRIFT = Phrase(
    drifting="Series that drift look correlated even when they are unrelated, so check the "
    "components on their changes."
)
MEAN = Phrase(weighted="weighted mean", plain="mean")
CHECK_ROW = Phrase(weighted="Check that row and its weight.", plain="Check that row.")
CORRELATIONS_OF = Phrase(
    polychoric="the latent variables behind the items, not of the answers",
    spearman="the features' ranks",
)
ROTATED_SCORES = Phrase(matrix="", plain="The scores are standardised.")
STANDARDISED_SCORES = Phrase(
    matrix="",
    pairwise="The scores were standardised to a variance of 1 under the decomposed matrix.",
    plain="The scores were standardised to a variance of 1.",
)
# Descriptions of the components.
DESCRIBED_FEATURES = Phrase(
    polychoric=_AS_SCORED,
    pairwise=_AS_SCORED,
    spearman="The features' correlations are those of their ranks.",
)
DESCRIBED_WEIGHTS = Phrase(
    weighted="Every statistic is weighted, and the p-values allow for the weights. A v-test uses "
    "Kish's effective sample size, or a category's own where that is smaller."
)
DESCRIBED_METHODS = Phrase(
    weighted=" These were weighted, and the t and F tests had a Rao-Scott correction. A "
    "v-test used Kish's effective sample size, or a category's own where that was smaller."
)
# Comparisons.
LONE_AXIS = Phrase(matrix="", plain="Row")
COMPARED_WEIGHTS = Phrase(
    weighted="In comparing the pictures, each row counts once, whatever its weight."
)
COMPARED_POINTS = Phrase(matrix="features", plain="different rows")
SKETCHED_POINTS = Phrase(matrix="Each point is a feature, as a matrix has no rows. ")
# Questionnaires.
CORRELATION_KIND = Phrase(
    matrix="given",
    weighted_and_em="weighted maximum-likelihood {}",
    em="maximum-likelihood {}",
    weighted_and_pairwise_and_gaps="weighted pairwise {}",
    weighted="weighted {}",
    pairwise_and_gaps="pairwise {}",
    plain="{}",
)
CORRELATION_NAME = Phrase(polychoric="polychoric")
BARTLETT_N = Phrase(
    matrix="the sample size that was given",
    weighted_and_pairwise_and_gaps=f"{_SHARED}, times Kish's effective share of rows",
    pairwise_and_gaps=_SHARED,
    weighted="Kish's effective number of rows",
    plain="the fitted rows",
)
BARTLETT_WEIGHTS = Phrase(weighted="the rows have weights")
BARTLETT_BIAS = Phrase(polychoric=" With polychoric correlations it tends to be too small.")
ALPHA_SOURCE = Phrase(
    matrix_and_unit_diagonal="the correlations, so it is the standardised alpha",
    matrix="the covariances",
    weighted_and_gaps=f"the answers themselves, under the row weights{_PAIRS}",
    weighted="the answers themselves, under the row weights",
    gaps=f"the answers themselves{_PAIRS}",
    plain="the answers themselves",
)
