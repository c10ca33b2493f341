"""The components as a questionnaire's are reported: sorted loadings, and a scale for each."""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.results.questionnaire.adequacy import Adequacy, sampling_adequacy
from pca_core.results.questionnaire.reliability import Scale, scale_of, why_no_alpha

# Loadings that agree to this many decimals are tied, and the earlier one wins.
TIE_DECIMALS = 10


@dataclass(frozen=True, eq=False)
class Items:
    """p features on k components. `pattern` and `structure` are p by k, in correlation units."""

    analysis: Analysis
    cutoff: float
    pattern: Floats
    structure: Floats
    # Each feature's component, or k where no loading reaches the cut-off.
    home: Ints
    # The features by their component, and then from the largest loading.
    order: Ints
    # One for each component, or none at all.
    scales: list[Scale]
    adequacy: Adequacy | None
    why_no_adequacy: str

    @property
    def count(self) -> int:
        return int(self.pattern.shape[1])

    @property
    def names(self) -> list[str]:
        return self.analysis.components.names[: self.count]

    @property
    def communalities(self) -> Floats:
        return np.asarray((self.pattern * self.structure).sum(axis=1))

    @property
    def shares(self) -> Floats:
        return self.analysis.components.shares[: self.count]

    @property
    def variances(self) -> Floats:
        """Give them for standardised features, in units of one feature, under any convention."""
        analysis = self.analysis
        unit = analysis.variances.mean() if is_of_correlations(analysis) else 1
        return np.asarray(self.shares * analysis.components.total_variance / unit)


def is_of_correlations(analysis: Analysis) -> bool:
    """Whether the matrix that was decomposed is one of correlations."""
    return analysis.recipe.scaling == "standard" and analysis.n_numbers == analysis.n_features


def describe_items(analysis: Analysis, count: int, cutoff: float) -> Items:
    """Give each feature to the component on which it loads most.

    Args:
        analysis: The result.
        count: How many components, from the first.
        cutoff: A feature whose loadings are all smaller belongs to no component.
    """
    components, sd = analysis.components, np.sqrt(analysis.variances)[:, np.newaxis]
    pattern = components.pattern(range(count)) / sd
    sizes = np.abs(pattern).round(TIE_DECIMALS)
    home = np.where(sizes.max(axis=1) >= cutoff, sizes.argmax(axis=1), count)
    order = np.lexsort((-sizes.max(axis=1), home))
    scales = []
    for position in () if why_no_alpha(analysis) else range(count):
        items = order[(home[order] == position) & (order < analysis.n_numbers)]
        scales.append(scale_of(analysis, items, pattern[items, position] < 0))
    try:
        adequacy, why_not = sampling_adequacy(analysis), ""
    except DataError as error:
        adequacy, why_not = None, str(error)
    structure = components.loadings(range(count)) / sd
    return Items(analysis, cutoff, pattern, structure, home, order, scales, adequacy, why_not)
