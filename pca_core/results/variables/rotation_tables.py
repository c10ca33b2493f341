"""A rotation, reversals and standardised scores, in the methods paragraph and the tables."""

import pandas as pd

from pca_core.base.notes import joined, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.presentation import METHODS
from pca_core.results import phrases
from pca_core.results.sheet import Sheet
from pca_core.results.variables.rotation import Rotated


def presenting_sentences(analysis: Analysis, kept: int) -> list[str]:
    """To follow the sentence on the `kept` components."""
    recipe, components, sentences = analysis.recipe, analysis.components, []
    if rotation := recipe.rotation:
        kaiser = "with" if rotation.kaiser else "without"
        kaiser += " Kaiser normalisation" + (
            " of its target" if rotation.method == "promax" else ""
        )
        sentences.append(f"They were rotated by {METHODS[rotation.method].wording}, {kaiser}.")
    if turned := [components.number(i) for i in recipe.reversed_components if i < kept]:
        sentences.append(f"We reversed the direction of {joined(turned, 30)}.")
    labelled = (i for i in range(kept) if components.label(i))
    if names := [f"{components.number(i)} {quoted(components.label(i))}" for i in labelled]:
        sentences.append(f"We named {joined(names, 30)}.")
    if components.standardised and (said := phrases.STANDARDISED_SCORES(analysis)):
        sentences.append(said)
    return sentences


def rotation_sheets(analysis: Analysis) -> dict[str, Sheet]:
    """By their files' names. None without a rotation."""
    if not (k := analysis.components.rotated):
        return {}
    weights = analysis.components.weights[:, :k]
    return {
        "rotated_components": Sheet.of(
            "Rotated components",
            "Each rotated component's variance and share, and its correlations with the others.",
            rotated_components(analysis).reset_index(),
        ),
        "score_weights": Sheet.of(
            "Score weights",
            "The coefficients that turn the prepared data into the rotated scores.",
            analysis.by_feature(weights).reset_index(),
        ),
    }


def rotated_components(analysis: Analysis) -> pd.DataFrame:
    """Each one's variance and share, then its correlations with the others."""
    rotated = Rotated(analysis)
    shares = rotated.explained_ratio
    variances = (shares * analysis.components.total_variance).rename("variance")
    table = pd.concat([variances, shares, rotated.component_correlations], axis=1)
    return table.rename_axis("component")
