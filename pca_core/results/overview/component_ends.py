"""What lies at each end of a component, in words."""

from bisect import bisect

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.notes import joined, quoted
from pca_core.fitting.model import Model

# A feature is named if it weighs this much beside the heaviest.
_NOTABLE = 0.6
_LONGEST_END = 34


def ends_sentence(model: Model, component: int) -> str:
    """The features that weigh most at each end."""
    components = model.components
    return (
        f"{components.mention(component)} ({components.shares[component]:.1%}): rows at its "
        f"positive end {positive_end(model, component)}; those at its negative end, the reverse."
    )


def positive_end(model: Model, component: int) -> str:
    """What rows with a high score have, as in "have high “a”, with low “b”"."""
    (order, weights), names = _leading(model, component), model.features

    def ends(features: Ints, up: str, down: str) -> list[str]:
        sides = {up: features[weights[features] > 0], down: features[weights[features] < 0]}
        return [
            f"{word} {joined((_label(model, names, i) for i in side.tolist()), 4)}"
            for word, side in sides.items()
            if len(side)
        ]

    numbers = ends(order[order < model.n_numbers], "high", "low")
    parts = [f"have {', with '.join(numbers)}"] if numbers else []
    parts += ends(order[order >= model.n_numbers], "more often have", "less often have")
    return ", and ".join(parts)


def axis_ends(model: Model, component: int) -> tuple[str, str] | None:
    """A few words for its negative end and its positive one, from its heaviest feature.

    None where that name is too long for an axis.
    """
    order, weights = _leading(model, component)
    label = _label(model, model.features, order[0]).replace("“", "").replace("”", "")
    if len(label) > _LONGEST_END:
        return None
    words = ("low", "high") if order[0] < model.n_numbers else ("seldom", "often")
    negative, positive = words if weights[order[0]] > 0 else words[::-1]
    return f"{negative} {label}", f"{positive} {label}"


def _label(model: Model, names: list[str], place: int) -> str:
    """Name a feature in a sentence. An indicator is its column and its level."""
    if place >= model.n_numbers:
        number = bisect(model.category_spans, place, key=lambda span: span.stop)
        category = model.categories[number]
        level = category.levels[place - model.category_spans[number].stop]
        return f"{quoted(category.column)} = {quoted(level)}"
    label = quoted(names[place])
    # "High A1" would say the opposite of a reversed item, and too much of a difference.
    if model.encoder.numbers[place] in model.recipe.reversed_items:
        label += " (reversed)"
    return label if model.recipe.differences == "none" else f"changes in {label}"


def _leading(model: Model, component: int) -> tuple[Ints, Floats]:
    """The notable features' places, heaviest first, and every feature's weight."""
    components = model.components
    weights = components.pattern([component])[:, 0]
    # Where components correlate, a feature's weight can point against its correlation.
    weights[weights * components.loadings([component])[:, 0] < 0] = 0
    size = np.abs(weights)
    return np.argsort(-size, kind="stable")[
        : np.count_nonzero(size >= _NOTABLE * size.max())
    ], weights
