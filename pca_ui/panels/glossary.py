"""The terms in plain words. Help lists them, and static/terms.js explains each where it is."""

import json
from dataclasses import dataclass

from pca_ui.server.locations import STATIC


@dataclass(frozen=True)
class Term:
    """`pattern` finds it in a page's text. Python and JavaScript must read it alike."""

    name: str
    pattern: str
    meaning: str


_BASICS = (
    Term(
        "PCA",
        "principal component analysis",
        "A way to sum up many columns in a few new ones, and lose as little as possible.",
    ),
    Term(
        "Feature",
        "features?",
        "A column that goes into the analysis. A column of categories gives one for each category.",
    ),
    Term(
        "Component",
        "components?|PC[0-9]+",
        "A new axis: a weighted mix of the features. PC1 is the mix along which the rows differ "
        "most. PC2 is the best one at right angles to it, and so on.",
    ),
    Term(
        "Variance",
        "of the variance|variance target",
        "How much the rows differ from each other. A component's share says how much of all the "
        "difference it shows.",
    ),
    Term("Score", "scores?", "A row's place along a component. Two scores make a dot."),
    Term(
        "Eigenvalue",
        "eigenvalues?",
        "The variance along one component. The larger it is, the more that component shows.",
    ),
    Term(
        "Eigenvector",
        "eigenvectors?",
        "A component's recipe: one weight for each feature. The squares add up to 1.",
    ),
    Term(
        "Loading",
        "loadings?",
        "A feature's weight in a component, times that component's standard deviation. For "
        "standardised features it is their correlation with the component.",
    ),
    Term(
        "Correlation",
        "correlations?",
        "From −1 to 1. Near 1, two things rise together. Near −1, one falls as the other rises. "
        "Near 0, they follow no straight line.",
    ),
    Term(
        "Label",
        "the label",
        "A column that names each row's group. It colours the dots, and takes no part in the fit.",
    ),
)
_PREPARING = (
    Term(
        "Scaling",
        "scaling",
        "Putting the features on a common footing, so that one with large numbers does not take "
        "over.",
    ),
    Term(
        "Standardise",
        "standardised?",
        "Take away a column's mean, and divide by its standard deviation. Each then counts the "
        "same.",
    ),
    Term(
        "Standard deviation",
        "standard deviations?",
        "The typical distance of a column's values from their mean: the variance's square root.",
    ),
    Term(
        "Covariance",
        "covariances?",
        "How far two features rise and fall together, in their own units.",
    ),
    Term(
        "Supplementary",
        "supplementary",
        "A row or column that is shown with the result, but takes no part in making it.",
    ),
)
_COUNTING = (
    Term("Scree", "scree", "A bar for each component, from the one that shows most to the least."),
    Term("Cumulative", "cumulative", "The share of this component and all before it, added up."),
    Term(
        "Parallel analysis",
        "parallel analysis",
        "Each column is shuffled, which leaves only chance. A component counts if it is larger "
        "than those of the shuffled data.",
    ),
    Term(
        "Cross-validation",
        "cross-validation",
        "Some rows are held out and their cells predicted. A component counts if it makes the "
        "predictions better.",
    ),
    Term(
        "Reconstruction",
        "reconstruction",
        "The table rebuilt from the kept components alone. It shows what they leave out.",
    ),
)
_READING = (
    Term(
        "Biplot",
        "biplot",
        "The dots, with an arrow for each feature. Dots that lie far along an arrow tend to be "
        "high in that feature.",
    ),
    Term(
        "Correlation circle",
        "correlation circle",
        "Each feature as an arrow. These two components show it well if it nears the circle.",
    ),
    Term(
        "cos²", "cos²", "The share of a feature, or of a row, that a component shows. From 0 to 1."
    ),
    Term(
        "Contribution",
        "contributions?",
        "The share of a component that comes from one feature, or from one row.",
    ),
    Term(
        "Rotation",
        "rotation|rotated|varimax|promax|oblimin",
        "Turning the kept components so that each goes with a few features, and is easier to "
        "name. Varimax keeps them uncorrelated. Promax and oblimin let them correlate.",
    ),
    Term(
        "Bootstrap",
        "bootstrap",
        "The analysis is repeated on rows drawn again at random, to see how much the result moves.",
    ),
    Term(
        "KMO",
        "KMO",
        "From 0 to 1: how far the items' correlations come from what many of them share. Below "
        "0.5 is poor.",
    ),
    Term(
        "Alpha", "Cronbach's alpha", "How consistently a set of items moves together. 1 is perfect."
    ),
)
_TESTING = (
    Term(
        "p-value",
        "p-values?|p [=<]",
        "How often chance alone would give a result at least this strong. It does not say how "
        "large an effect is.",
    ),
    Term(
        "Holm's adjustment",
        "Holm",
        "Raises p-values to allow for the number of tests, which give chance many tries.",
    ),
    Term(
        "PERMANOVA",
        "PERMANOVA",
        "A test of whether groups lie apart. It shuffles the labels to see how far apart chance "
        "would put them.",
    ),
    Term("R²", "R²", "The share of the variation that the groups account for."),
    Term(
        "Cluster", "clusters?", "A set of similar rows, found from the numbers without any label."
    ),
    Term(
        "Dendrogram",
        "dendrogram",
        "A tree of the rows. Those that join at a small distance are alike.",
    ),
    Term("T²", "T²", "How far a row lies from the centre, within the kept components."),
    Term("Q", "Q limit|(?<=its |and )Q", "How much of a row the kept components fail to show."),
)
SECTIONS = {
    "The picture": _BASICS,
    "Preparing": _PREPARING,
    "How many components": _COUNTING,
    "What they mean": _READING,
    "Groups and outliers": _TESTING,
}


def terms_script() -> str:
    """As HTML, for every page."""
    terms = [vars(term) for section in SECTIONS.values() for term in section]
    listed = json.dumps(terms).replace("<", "\\u003c")
    return f"<script>window.terms = {listed};{(STATIC / 'terms.js').read_text('utf-8')}</script>"
