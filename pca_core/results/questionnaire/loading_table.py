"""The sorted table of loadings that a paper prints."""

from collections.abc import Iterable

import numpy as np

from pca_core.results.apa_table import ApaTable, Cell, Row
from pca_core.results.questionnaire.item_wording import (
    apa_number,
    cutoff_text,
    extraction,
    on_alpha,
)
from pca_core.results.questionnaire.items import TIE_DECIMALS, Items

MOST_ROWS = 200


def loading_table(items: Items, number: int) -> ApaTable:
    """Table `number`, of at most MOST_ROWS items: those with the largest loadings."""
    components, features = items.analysis.components, items.analysis.features
    sizes, communalities = np.abs(items.pattern).round(TIE_DECIMALS), items.communalities
    largest = np.argsort(-sizes.max(axis=1), kind="stable")[:MOST_ROWS]

    reversed_items = set(items.analysis.recipe.reversed_items)

    def item_row(item: int) -> Row:
        loadings = (
            Cell(apa_number(loading), bold=bool(position == items.home[item]))
            if sizes[item, position] >= items.cutoff
            else Cell("")
            for position, loading in enumerate(items.pattern[item].tolist())
        )
        name = features[item] + (" (R)" if features[item] in reversed_items else "")
        return [Cell(name), *loadings, Cell(apa_number(communalities[item]))]

    def foot_row(name: str, texts: Iterable[str]) -> Row:
        return [Cell(name), *map(Cell, texts), Cell("")]

    foot = [
        foot_row("Eigenvalue", map(_variance, items.variances)),
        foot_row("% of variance", (apa_number(100 * x, leading_zero=True) for x in items.shares)),
    ]
    if items.scales:
        foot.append(foot_row("Cronbach's α", (apa_number(scale.alpha) for scale in items.scales)))
    if components.is_oblique:
        foot += [
            foot_row(f"Correlation with {name}", (_above_diagonal(row, place)))
            for place, (name, row) in enumerate(
                zip(items.names[:-1], components.correlations.tolist(), strict=False)
            )
        ]
    rotation = items.analysis.recipe.rotation if components.rotated else None
    return ApaTable(
        number,
        f"{'Pattern' if components.is_oblique else 'Component'} Loadings From a Principal "
        "Component Analysis" + (f" With {rotation.method.title()} Rotation" if rotation else ""),
        [Cell("Item"), *map(Cell, items.names), Cell("h²", italic=True)],
        [item_row(item) for item in items.order[np.isin(items.order, largest)].tolist()],
        foot,
        _note(items),
    )


def _above_diagonal(correlations: list[float], place: int) -> list[str]:
    return [apa_number(r) if other > place else "" for other, r in enumerate(correlations)]


def _variance(value: float) -> str:
    """That of unscaled features can be far below the second decimal."""
    return f"{value:.2f}" if value >= 0.005 else f"{value:.2g}".replace("-", "−")


def _note(items: Items) -> str:
    analysis = items.analysis
    sentences = [f"N = {analysis.n_rows:,}."] if analysis.n_rows else []
    sentences.append(extraction(analysis))
    if analysis.n_features > MOST_ROWS:
        sentences.append(
            f"Of {analysis.n_features:,} items, the {MOST_ROWS} that load most are listed."
        )
    if items.cutoff:
        sentences.append(f"Loadings below {cutoff_text(items.cutoff)} in size are not shown.")
    sentences.append("Each item's largest loading is in bold. h² = communality.")
    if not set(analysis.recipe.reversed_items).isdisjoint(analysis.features):
        sentences.append("(R) = reverse-scored before the analysis.")
    if analysis.components.rotated:
        sentences.append("Eigenvalues and percentages are those after rotation.")
    if items.scales:
        sentences.append(on_alpha(items))
    if any(np.isnan(scale.alpha) for scale in items.scales):
        sentences.append("A dash means that there is no alpha, as with fewer than two items.")
    return " ".join(sentences)
