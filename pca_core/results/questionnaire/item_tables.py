"""A questionnaire's whole tables. Only those that apply are offered."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.results.questionnaire.adequacy import MOST_ITEMS, Adequacy, feature_correlations
from pca_core.results.questionnaire.items import Items
from pca_core.results.sheet import Sheet


def item_sheets(items: Items) -> dict[str, Sheet]:
    """By their files' names. The loadings are sorted as in the printed table."""
    analysis, names, sheets = items.analysis, items.names, {}
    p, components = analysis.n_features, analysis.components
    features = np.array(analysis.features, dtype=object)[items.order].tolist()

    def add(title: str, meaning: str, table: pd.DataFrame) -> None:
        sheets[title.lower().replace(" ", "_")] = Sheet.of(title, meaning, table)

    def by_item(values: Floats, columns: list[str]) -> pd.DataFrame:
        return _labelled(values[items.order], "feature", features, columns)

    if found := items.adequacy:
        meaning = (
            "The overall KMO, from 0 to 1, is high where items correlate in groups and not only in "
            "pairs. Bartlett's test asks whether they correlate at all."
        )
        add("Adequacy", meaning, _adequacy(found))
        meaning = "An item below .50 has little in common with the others as a group."
        add("KMO by item", meaning, found.per_feature.reset_index())
    if p <= MOST_ITEMS:
        sheets["correlation_matrix"] = Sheet(
            "Correlation matrix",
            "Each item's correlation with each other, of the kind that was analysed.",
            (p, 1 + p),
            lambda: _labelled(feature_correlations(analysis), "feature", *[analysis.features] * 2),
        )
    meaning = "The share of each item's variance that the kept components hold."
    add("Communalities", meaning, by_item(items.communalities, ["communality"]))
    correlated = "Each item's correlation with each component."
    if components.is_oblique:
        meaning = "Each component's weight in each standardised item, with the others held fixed."
        add("Pattern matrix", meaning, by_item(items.pattern, names))
        add("Structure matrix", correlated, by_item(items.structure, names))
        table = _labelled(components.correlations, "component", names, names)
        add("Component correlations", "How the rotated components' scores correlate.", table)
    else:
        add("Loading matrix", correlated, by_item(items.pattern, names))
    if components.rotated:
        meaning = "The variance that the kept components hold, shared out among the rotated ones."
        add("Variance after rotation", meaning, _variance(items))
    if items.scales:
        meaning = (
            "How consistently each component's items measure one thing. Items that were grouped "
            "on these same rows make it somewhat optimistic."
        )
        add("Alpha", meaning, _alphas(items))
    if any(len(scale.items) for scale in items.scales):
        meaning = (
            "Each component's alpha without one item. Reversed is 1 where the item's answers, as "
            "the table has them, count in reverse."
        )
        add("Alpha if dropped", meaning, _dropped(items))
    return sheets


def _labelled(values: Floats, heading: str, rows: list[str], columns: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(values, columns=columns)
    while heading in columns:
        heading += "_"
    table.insert(0, heading, rows)
    return table


def _adequacy(found: Adequacy) -> pd.DataFrame:
    values = [found.kmo, found.bartlett_chi2, found.bartlett_df, found.bartlett_p, found.n or None]
    table = pd.DataFrame([values], columns=["KMO", "Bartlett chi2", "df", "p", "n"], dtype=float)
    return table.astype({"df": int})


def _variance(items: Items) -> pd.DataFrame:
    values = np.column_stack([items.variances, items.shares, items.shares.cumsum()])
    return _labelled(values, "component", items.names, ["variance", "share", "cumulative share"])


def _alphas(items: Items) -> pd.DataFrame:
    rows = [
        (name, len(scale.items), scale.alpha, scale.standardised_alpha)
        for name, scale in zip(items.names, items.scales, strict=True)
    ]
    return pd.DataFrame(rows, columns=["component", "items", "alpha", "standardised alpha"])


def _dropped(items: Items) -> pd.DataFrame:
    features = items.analysis.features
    rows = [
        (name, features[item], int(turned), alpha)
        for name, scale in zip(items.names, items.scales, strict=True)
        for item, turned, alpha in zip(
            scale.items, scale.reversed, scale.alpha_if_dropped, strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["component", "feature", "reversed", "alpha if dropped"])
