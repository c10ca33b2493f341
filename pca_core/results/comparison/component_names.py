"""A name belongs to a component and not to its place, so it follows it through a new fit."""

from typing import Any

import numpy as np
import pandas as pd

from pca_core.fitting.analysis import Analysis
from pca_core.results.component_matching import cosines, match_components

# Tucker's congruence from which two components are commonly taken as fairly similar.
_SAME = 0.85
_SPARE_CANDIDATES = 5


def names_carried(before: Analysis, after: Analysis) -> tuple[dict[str, Any], list[str]]:
    """The names and directions of `before`, as Recipe fields for `after`. Then those with no match.

    A component that was named or reversed goes on pointing the way it did.
    """
    old, new, recipe = before.components, after.components, before.recipe
    marked = [i for i in range(before.rank) if old.label(i) or i in recipe.reversed_components]
    candidates = range(min(max([*marked, new.rotated]) + _SPARE_CANDIDATES, after.rank))
    found = pd.Index(after.encoder.names).get_indexer(pd.Index(before.encoder.names))
    ours = (old.pattern(marked) / np.sqrt(before.variances)[:, np.newaxis])[found >= 0]
    theirs = (new.pattern(candidates) / np.sqrt(after.variances)[:, np.newaxis])[found[found >= 0]]
    congruence = cosines(ours, theirs)

    names, turned, lost = [""] * len(candidates), [], set(marked)
    for i, j, sign in zip(*match_components(congruence), strict=True):
        if abs(congruence[i, j]) >= _SAME:
            lost.remove(marked[i])
            names[j] = old.label(marked[i])
            if (sign < 0) != (j in after.recipe.reversed_components):
                turned.append(int(j))
    changes = {"component_names": names, "reversed_components": turned}
    return changes, [old.mention(position) for position in sorted(lost)]
