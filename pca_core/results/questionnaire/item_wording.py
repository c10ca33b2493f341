"""A questionnaire's results in words, with their numbers as APA style writes them."""

import numpy as np

from pca_core.base.notes import counted, joined, named
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.results import phrases
from pca_core.results.groups.dependence import dependence_of
from pca_core.results.optional import only_with
from pca_core.results.questionnaire.adequacy import Adequacy
from pca_core.results.questionnaire.items import Items, is_of_correlations
from pca_core.results.questionnaire.reliability import why_no_alpha
from pca_core.results.wording import p_value_text

NOT_FACTOR_ANALYSIS = (
    "PCA is not factor analysis. Components sum up all of the items' variance, error included, so "
    "their loadings tend to be higher than a factor's. Report them as components."
)
_LOWEST_KMO = 0.5
_GRADES = {0.9: "excellent", 0.8: "good", 0.7: "fair", 0.6: "mediocre", _LOWEST_KMO: "poor"}
_ROWS_FOR_EACH_FEATURE = 3


def apa_number(value: float, *, leading_zero: bool = False) -> str:
    """Such as −.45. What is not a number is a dash."""
    if np.isnan(value):
        return "—"
    digits = f"{abs(value):,.2f}"
    sign = "−" if round(value, 2) < 0 else ""
    return sign + (digits if leading_zero else digits.removeprefix("0"))


def cutoff_text(cutoff: float) -> str:
    """With every digit that was given."""
    return apa_number(cutoff) if round(cutoff, 2) == cutoff else f"{cutoff:g}".removeprefix("0")


def verdict(items: Items) -> str:
    """The adequacy in one sentence, or why there is none."""
    if (found := items.adequacy) is None:
        return items.why_no_adequacy
    grade = next((word for low, word in _GRADES.items() if round(found.kmo, 2) >= low), "too low")
    opening = f"Sampling adequacy is {grade} (KMO = {apa_number(found.kmo)})"
    if len(found.per_feature) == 2:
        opening = "KMO says nothing about two items (it is always .50)"
    if found.bartlett_p is None:
        return f"{opening}."
    finds = "that the items are" if found.bartlett_p < 0.05 else "no clear sign that the items are"
    return f"{opening}; Bartlett's test finds {finds} correlated, {_bartlett(found)}."


def adequacy_methods(found: Adequacy) -> str:
    """Name the measures of adequacy with their values, for the methods paragraph."""
    kmo = f"the Kaiser-Meyer-Olkin measure (KMO = {apa_number(found.kmo)})"
    test = (
        ""
        if found.bartlett_p is None
        else f" and Bartlett's test of sphericity, {_bartlett(found)}"
    )
    return f"Sampling adequacy was assessed with {kmo}{test}."


def basis(items: Items) -> str:
    """Which correlations and which n the adequacy rests on, and how far to trust the test."""
    analysis, found = items.analysis, items.adequacy
    if found is None:
        return ""
    source = f"the {_kind(analysis)} correlations"
    if found.bartlett_p is None:
        cause = (
            f"a sample larger than the number of features, and n is {_size(found)}"
            if found.n
            else "the matrix's sample size, which was not given"
        )
        return f"KMO is based on {source}. Bartlett's test needs {cause}."
    causes = {
        "the correlations are not Pearson's": analysis.recipe.correlation != "pearson",
        phrases.BARTLETT_WEIGHTS(analysis): True,
        "the rows are not independent": _dependent_on(analysis),
        "there are gaps in the answers": analysis.filled_share > 0,
        "there are few rows for each item": found.n < _ROWS_FOR_EACH_FEATURE * analysis.n_features,
    }
    rough = joined(cause for cause, holds in causes.items() if cause and holds)
    text = (
        f"KMO and Bartlett's test are based on {source}. The test uses n = {_size(found)}, "
        f"{phrases.BARTLETT_N(analysis)}."
    )
    if rough:
        text += f" Its p-value is only rough, because {rough}."
    return text + phrases.BARTLETT_BIAS(analysis)


def weak_items(items: Items) -> str:
    """Name the items whose own KMO is too low, if there are any."""
    if items.adequacy is None or len(each := items.adequacy.per_feature) == 2:
        return ""
    weak = each[each.fillna(0).round(2) < _LOWEST_KMO].sort_values().index
    return f"KMO is below .50 for {named(weak)}." if len(weak) else ""


def on_alpha(items: Items) -> str:
    """How the alphas were made, or why there are none."""
    analysis = items.analysis
    if not items.scales:
        return why_no_alpha(analysis)
    source = phrases.ALPHA_SOURCE(analysis)
    if adjust := analysis.recipe.adjust:
        source += f", after removing the effect of {named(adjust.remove)}"
    reach = f", if that is at least {cutoff_text(items.cutoff)} in size" if items.cutoff else ""
    text = (
        f"For Cronbach's alpha, each item counts in the component of its largest loading{reach}, "
        f"and is keyed in reverse where that loading is negative. Alpha is from {source}."
    )
    return text if analysis.n_numbers == analysis.n_features else f"{text} Categories are left out."


def alphas(items: Items) -> str:
    """Each component's, where it has one."""
    each = [
        f"{apa_number(scale.alpha)} for {items.analysis.components.mention(position)} "
        f"({counted(len(scale.items), 'item')})"
        for position, scale in enumerate(items.scales)
        if not np.isnan(scale.alpha)
    ]
    return f"Alpha is {joined(each, 10)}." if each else ""


def extraction(analysis: Analysis) -> str:
    """The extraction, the rotation and its normalisation, for a table's note."""
    matrix = f"the {_kind(analysis)} correlation matrix"
    if not is_of_correlations(analysis):
        scaled = "" if analysis.recipe.scaling == "none" else " of the scaled features"
        matrix = f"the covariance matrix{scaled}"
        matrix += ", with loadings rescaled by each item's standard deviation"
    text = f"The extraction method was principal component analysis of {matrix}."
    if not (analysis.components.rotated and (rotation := analysis.recipe.rotation)):
        return f"{text} The components were not rotated."
    kind = "orthogonal" if rotation.method == "varimax" else "oblique"
    normalised = "with" if rotation.kaiser else "without"
    return f"{text} The rotation was {rotation.method} ({kind}), {normalised} Kaiser normalisation."


def _kind(analysis: Analysis) -> str:
    name = phrases.CORRELATION_NAME(analysis) or analysis.pipeline.correlation.title
    return phrases.CORRELATION_KIND(analysis).format(name)


def _size(found: Adequacy) -> str:
    return f"{found.n:,.1f}".removesuffix(".0")


def _bartlett(found: Adequacy) -> str:
    p = p_value_text(found.bartlett_p or 0, apa=True)
    return f"χ²({found.bartlett_df}) = {found.bartlett_chi2:,.2f}, {p}"


@only_with(Need.ROWS)
def _dependent_on(analysis: Analysis) -> str | None:
    return dependence_of(analysis).column
