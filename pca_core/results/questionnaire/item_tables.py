"""A questionnaire's whole tables. Only those that apply are offered."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.results.questionnaire.adequacy import MOST_ITEMS, Adequacy, feature_correlations
from pca_core.results.questionnaire.items import Items
from pca_core.results.sheet import Sheet


def item_sheets(items: Items) -> dict[str, Sheet]:
    """By their files' names. The loadings are sorted as in the printed table."""
    analysis, names, sheets = items.analysis, items.names, {}
    p, k, components = analysis.n_features, items.count, analysis.components
    features = np.array(analysis.features, dtype=object)

    def add(
        title: str, meaning: str, shape: tuple[int, int], build: Callable[[], pd.DataFrame]
    ) -> None:
        sheets[title.lower().replace(" ", "_")] = Sheet(title, meaning, shape, build)

    def add_sorted(title: str, meaning: str, values: Floats, columns: list[str]) -> None:
        def build() -> pd.DataFrame:
            return _labelled(
                values[items.order], "feature", features[items.order].tolist(), columns
            )

        add(title, meaning, (p, 1 + len(columns)), build)

    if found := items.adequacy:
        add(
            "Adequacy",
            "The overall KMO, from 0 to 1, is high where items correlate in groups and not only in "
            "pairs. Bartlett's test asks whether they correlate at all.",
            (1, 5),
            lambda: _adequacy(found),
        )
        add(
            "KMO by item",
            "An item below .50 has little in common with the others as a group.",
            (p, 2),
            found.per_feature.reset_index,
        )
    if p <= MOST_ITEMS:
        add(
            "Correlation matrix",
            "Each item's correlation with each other, of the kind that was analysed.",
            (p, 1 + p),
            lambda: _labelled(feature_correlations(analysis), "feature", *[analysis.features] * 2),
        )
    add_sorted(
        "Communalities",
        "The share of each item's variance that the kept components hold.",
        items.communalities,
        ["communality"],
    )
    correlated = "Each item's correlation with each component."
    if components.is_oblique:
        meaning = "Each component's weight in each standardised item, with the others held fixed."
        add_sorted("Pattern matrix", meaning, items.pattern, names)
        add_sorted("Structure matrix", correlated, items.structure, names)
        add(
            "Component correlations",
            "How the rotated components' scores correlate.",
            (k, 1 + k),
            lambda: _labelled(components.correlations, "component", names, names),
        )
    else:
        add_sorted("Loading matrix", correlated, items.pattern, names)
    if components.rotated:
        add(
            "Variance after rotation",
            "The variance that the kept components hold, shared out among the rotated ones.",
            (k, 4),
            lambda: _variance(items),
        )
    if items.scales:
        add(
            "Alpha",
            "How consistently each component's items measure one thing. Items that were grouped "
            "on these same rows make it somewhat optimistic.",
            (k, 4),
            lambda: _alphas(items),
        )
    if count := sum(len(scale.items) for scale in items.scales):
        add(
            "Alpha if dropped",
            "Each component's alpha without one item. Reversed is 1 where the item's answers, as "
            "the table has them, count in reverse.",
            (count, 4),
            lambda: _dropped(items),
        )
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
