"""The p-values of a column against the components, after an effect was removed.

A kept column helped to shape the components, and a removed one was taken out of them, so neither
gets a p-value. Any other must also pass an F test with both in the model.
"""

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import special
from pca_core.base.notes import named, quoted
from pca_core.fitting.adjusted import kept_design, removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.linear_model import basis_of, with_intercept
from pca_core.results.variables.column_tests import Scores


def allowing_for_adjustment(
    analysis: Analysis, scores: Scores, name: str, values: Floats | Ints, p_values: Floats
) -> Floats:
    """Raise the `p_values` of the column `name`, one for each component, as far as is needed.

    Its `values` are floats, or else the codes of groups with -1 for a missing one.
    """
    if not (adjust := analysis.recipe.adjust):
        return p_values
    if name in adjust.columns:
        return np.full(np.shape(p_values), np.nan)
    if values.dtype.kind == "f":
        own = values[known := np.isfinite(values), np.newaxis]
        own = (own - own.mean()) / own.std()
    else:
        known = values >= 0
        own = values[known, np.newaxis] == np.unique(values[known])[1:]
    scores = scores.at(known)
    root = np.sqrt(scores.weights)[:, np.newaxis]
    given = with_intercept(removed_design(analysis), kept_design(analysis))[known]
    bases = [basis_of(root * x) for x in (given, np.hstack([given, own]))]
    used, spare = bases[1].shape[1] - bases[0].shape[1], len(root) - bases[1].shape[1]
    if not (used and spare):
        return np.full(np.shape(p_values), np.nan)
    y = root * scores.values.T
    before, after = (((y - basis @ (basis.T @ y)) ** 2).sum(axis=0) for basis in bases)
    left = np.divide(after, before, out=np.ones_like(after), where=before > 0).clip(max=1)
    return np.asarray(np.maximum(p_values, special.betainc(spare / 2, used / 2, left)))


def adjustment_note(analysis: Analysis) -> str:
    """Say what became of the p-values. Empty where no effect was removed."""
    if not (adjust := analysis.recipe.adjust):
        return ""
    return (
        f"There is no p-value for {named(adjust.columns)}, which the adjustment used. Every other "
        "column's p-value is the larger of its own and that of a partial F test."
    )


def adjusted_column_sentence(analysis: Analysis, name: str) -> str:
    """Say why the adjusted rows are no evidence about the column `name`, if they are none."""
    adjust = analysis.recipe.adjust
    if adjust and name in adjust.remove:
        return (
            f"The effect of {quoted(name)} was removed, so the adjusted data say nothing about it."
        )
    if adjust and name in adjust.keep:
        return (
            f"{quoted(name)} was kept while another effect was removed, so it can look stronger "
            "here than it is, even in noise. The test of groups allows for that."
        )
    return ""
