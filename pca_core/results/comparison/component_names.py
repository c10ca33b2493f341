"""A name belongs to a component and not to its place, so it follows it through any new fit."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from pca_core.base.arrays import Floats
from pca_core.base.settings import Settings
from pca_core.fitting.analysis import Analysis
from pca_core.results.component_matching import cosines, match_components

# Tucker's congruence from which two components are commonly taken as fairly similar.
_SAME = 0.85
_SPARE_CANDIDATES = 5
# Of a wide table, so many of the largest loadings are kept, and as many evenly spaced ones.
_MOST_LOADINGS = 150


class KnownComponent(Settings):
    """A component that was named or reversed, with its loadings as they then pointed."""

    name: str
    # As it was then called, such as RC4 “Warmth”.
    mention: str
    position: NonNegativeInt
    features: tuple[str, ...]
    loadings: tuple[float, ...]

    @classmethod
    def at(cls, analysis: Analysis, position: int) -> Self:
        loadings, shown = _loadings(analysis, [position])[:, 0], analysis.components
        spaced = np.linspace(0, len(loadings) - 1, _MOST_LOADINGS).astype(int)
        kept = np.union1d(np.argsort(-np.abs(loadings))[:_MOST_LOADINGS], spaced)
        return cls(
            name=shown.label(position),
            mention=shown.mention(position),
            position=position,
            features=tuple(analysis.encoder.names[place] for place in kept),
            loadings=loadings[kept].round(4).tolist(),
        )


class _Match(NamedTuple):
    known: KnownComponent
    points_alike: bool


def remembered(known: Sequence[KnownComponent], analysis: Analysis) -> tuple[KnownComponent, ...]:
    """Bring the `known` components in line with the names and reversals that `analysis` has."""
    shown, turned = analysis.components, analysis.recipe.reversed_components
    matches = _matches(known, analysis)
    agreeing = {i for i, x in matches.items() if x.points_alike and x.known.name == shown.label(i)}
    marked = (i for i in range(analysis.rank) if shown.label(i) or i in turned)
    new = [KnownComponent.at(analysis, i) for i in marked if i not in agreeing]
    stale = [x.known for i, x in matches.items() if i not in agreeing]
    taken = {one.name for one in new} - {""}
    return (*(one for one in known if one not in stale and one.name not in taken), *new)


def names_in(known: Sequence[KnownComponent], analysis: Analysis) -> dict[str, Any]:
    """Give the Recipe fields that name the `known` components, and point them as they did."""
    matches, turned = _matches(known, analysis), analysis.recipe.reversed_components
    places = range(max(matches, default=-1) + 1)
    return {
        "component_names": [matches[i].known.name if i in matches else "" for i in places],
        "reversed_components": [i for i, x in matches.items() if x.points_alike == (i in turned)],
    }


def absent_from(known: Sequence[KnownComponent], analysis: Analysis) -> list[KnownComponent]:
    """List those to which no component of `analysis` is close."""
    found = [match.known for match in _matches(known, analysis).values()]
    return [one for one in known if one not in found]


def _matches(known: Sequence[KnownComponent], analysis: Analysis) -> dict[int, _Match]:
    if not known:
        return {}
    last = max(analysis.components.rotated, *(one.position for one in known))
    candidates = _loadings(analysis, range(min(last + _SPARE_CANDIDATES, analysis.rank)))
    names = pd.Index(analysis.encoder.names)
    congruence = np.zeros((len(known), candidates.shape[1]))
    for row, one in zip(congruence, known, strict=True):
        places, loadings = names.get_indexer(pd.Index(one.features)), np.array(one.loadings)
        shared = loadings[places >= 0]
        # A few features that hardly defined it would agree with anything.
        if 4 * shared @ shared > loadings @ loadings:
            row[:] = cosines(shared[:, np.newaxis], candidates[places[places >= 0]])[0]
    return {
        int(j): _Match(known[i], bool(sign > 0))
        for i, j, sign in zip(*match_components(congruence), strict=True)
        if abs(congruence[i, j]) >= _SAME
    }


def _loadings(analysis: Analysis, positions: Sequence[int]) -> Floats:
    spreads = np.sqrt(analysis.variances)[:, np.newaxis]
    return np.asarray(analysis.components.pattern(positions) / spreads)
