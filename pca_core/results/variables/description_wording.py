"""The components' descriptions in words."""

import pandas as pd

from pca_core.base.limits import MAX_LEVELS
from pca_core.base.notes import named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.variables.adjusted_tests import adjustment_note
from pca_core.results.variables.descriptions import SUPPLEMENTARY, ComponentDescriptions
from pca_core.results.wording import p_value_text

LEVEL = 0.05
CAVEAT = (
    "A feature helped to make the component, so its p-value is only descriptive. The p-values are "
    "not adjusted for the number of tests: about one unrelated column in 20 falls below 0.05."
)


def outside_sentence(analysis: Analysis, found: ComponentDescriptions, component: int) -> str:
    """Which of the columns that were not fitted goes most with `component`."""
    name, mention = analysis.components.name(component), analysis.components.mention(component)
    numbers = found.correlations.assign(r2=found.correlations["correlation"] ** 2)
    both = pd.concat([numbers, found.columns], ignore_index=True)
    outside = both[(both["component"] == name) & (both["role"] == SUPPLEMENTARY)]
    if outside.empty:
        return f"No label or supplementary column describes {mention}, so only the features do."
    if found.dependence.in_time and outside["r2"].notna().any():
        best = outside.sort_values("r2", ascending=False).iloc[0]
        return (
            f"Of the columns that were not fitted, {quoted(best['column'])} has the highest R² "
            f"with {mention}: {best['r2']:.3f}."
        )
    if (outside := outside.dropna(subset="p_value")).empty:
        if analysis.recipe.adjust:
            return (
                f"No other column can be tested against {mention}, apart from those removed or "
                "kept."
            )
        return (
            f"There are too few rows to test any label or supplementary column against {mention}."
        )
    best = outside.sort_values(["p_value", "r2"], ascending=[True, False]).iloc[0]
    if best["p_value"] >= LEVEL:
        tested = "tested" if analysis.recipe.adjust else "label or supplementary"
        return f"No {tested} column is associated with {mention} at p < {LEVEL}."
    r, p = best["correlation"], best["p_value"]
    which = "tested" if analysis.recipe.adjust else "not fitted"
    figure = f"R² = {best['r2']:#.2g}" if pd.isna(r) else f"r = {r:#.2g}".replace(" -", " −")
    return (
        f"Of the columns that were {which}, {quoted(best['column'])} is most clearly associated "
        f"with {mention} ({figure}, unadjusted {p_value_text(p)})."
    )


def descriptions_note(analysis: Analysis, found: ComponentDescriptions) -> str:
    """What the figures rest on. Empty in a plain analysis."""
    notes = [phrases.DESCRIBED_FEATURES(analysis), found.dependence.sentence_on_columns()]
    notes.append(adjustment_note(analysis))
    if found.dependence.subjects is not None or analysis.recipe.adjust:
        notes.append("The features have no p-values.")
    if analysis.filled_share:
        notes.append("A feature's imputed values are treated as measured.")
    notes.append(phrases.DESCRIBED_WEIGHTS(analysis))
    if found.left_out:
        notes.append(
            f"Not described, because they have one value or over {MAX_LEVELS} categories in the "
            f"fitted rows: {named(found.left_out)}."
        )
    return " ".join(filter(None, notes))
