"""What is said of rows, limits, groups and the computation, where that varies by kind of fit."""

from dataclasses import dataclass

from pca_core.fitting.analysis import Analysis


@dataclass(frozen=True)
class Phrase:
    """Called with an analysis, it gives the first wording below that is set and that applies."""

    matrix: str = ""
    files: str = ""
    polychoric: str = ""
    pairwise: str = ""
    spearman: str = ""
    weighted: str = ""
    plain: str = ""

    def __call__(self, analysis: Analysis) -> str:
        wordings = (
            (self.matrix, analysis.recipe.matrix),
            (self.files, analysis.whole),
            (self.polychoric, analysis.covariance.is_latent),
            (self.pairwise, analysis.moments.pairwise),
            (self.spearman, analysis.recipe.correlation == "spearman"),
            (self.weighted, analysis.is_weighted),
        )
        return next((text for text, applies in wordings if text and applies), self.plain)


def sentences(analysis: Analysis, *phrases: Phrase) -> list[str]:
    """Word each of the `phrases` that has something to say of `analysis`."""
    return [text for phrase in phrases if (text := phrase(analysis))]


# Words within a sentence.
ROW = Phrase(files="sampled row", plain="row")
WEIGHTED = Phrase(weighted="weighted ")
ROWS_OR_WEIGHT = Phrase(weighted="weight", plain="rows")
OF_RANKS = Phrase(spearman=" of ranks")

# Resampling.
NO_CROSS_VALIDATION = Phrase(matrix="Cross-validation holds rows out, and a matrix has none.")
GAPS_REDRAWN = Phrase(
    polychoric="The rows were redrawn with their gaps, and only the answers given were used.",
    pairwise="The rows were redrawn with their gaps, and the pairwise matrix was formed again.",
)

# Outliers.
OUTLIERS_COUNTED = Phrase(weighted="Each row counts once here, whatever its weight.")
HIDDEN_OUTLIER = Phrase(
    weighted="It stays within the limits only because its weight draws the axes to it."
)
_BOUNDED = "Ranks and answers are bounded, so fewer rows may reach the T² limit."
LIMITS = (
    Phrase(
        weighted="A heavy row draws the axes its way, so it is flagged less readily than a light "
        "one. The Q limit counts each row once."
    ),
    Phrase(polychoric="The T² limit is scaled to the scores' own spread, not to the eigenvalues."),
    Phrase(polychoric=_BOUNDED, spearman=_BOUNDED),
)

# The table of rows.
_AS_SCORED = (
    "cos² and contributions are of the rows as they were scored, with any gaps filled, and not of "
    "the matrix that was decomposed."
)
ROW_MEASURES = (
    Phrase(weighted="A row's weight counts in its contribution, but not in its cos², T² or Q."),
    Phrase(polychoric=_AS_SCORED, pairwise=_AS_SCORED),
)
RANKS = Phrase(weighted="Ranks and the scale do not use the weights.")

# Groups and clusters.
BOXES = Phrase(weighted="The boxes and the means use the rows' weights.")
PERMANOVA = Phrase(
    weighted="These tests take no notice of the rows' weights: each row counts once."
)
PERMANOVA_METHODS = Phrase(weighted="These tests did not use the row weights.")
CLUSTERS = Phrase(
    weighted="The row weights shape the components, but each row counts once in clustering."
)
HEAT_MAP = Phrase(
    weighted="Each row counts once in the picture and its clustering, whatever its weight."
)

# The steps of the computation, in Markdown.
STEPS = Phrase(
    matrix="A matrix starts at step 2, and ends at step 4, since it has no rows to score."
)
NO_SECOND_OPINION = Phrase(
    files="scikit-learn would need every row to repeat this, and only a sample is here.",
    polychoric="scikit-learn has no polychoric correlations, so it cannot repeat this analysis.",
    pairwise="scikit-learn takes no gaps, so it cannot repeat pairwise covariances.",
)
CELLS = Phrase(spearman="Here $x_{ij}$ is the value's rank in its column, as a share of the rows.")
COVARIANCES = Phrase(
    matrix="$C$ is the matrix that you gave, after the scaling.",
    polychoric="Each entry of $C$ is a polychoric correlation: that of two normal variables which, "
    "cut into levels, best explain the answers of the rows that have both items.",
    pairwise="Each entry of $C$ comes from the rows of $X$ that have both features.",
)
OFF_DIAGONAL = Phrase(polychoric="Every correlation is multiplied by that factor too.")
SCORES = Phrase(
    polychoric="$X$ holds the standardised answers, since the latent variables are not known. So "
    "the scores' variances are not the eigenvalues, and the scores may correlate a little."
)
