"""The rule for features that are paths in a hierarchy, as a taxonomy's ranks are."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pca_core.base.columns import numeric_names
from pca_core.base.notes import counted, quoted
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting.suggestion import Suggestion, Weight

_LAST_STEP = re.compile(r"(.*[^|;/>:. ]) ?[|;/>:.]+[^|;/>:.]+;?")
_ROWS_LOOKED_AT, _PARENTS_LOOKED_AT = 200, 50
_ROUNDING = 0.02


def nested_ranks(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Find features whose names start others' names, and whose values are those others' sums."""
    names = numeric_names(table.frame)
    known, children = set(names), defaultdict(list)
    for name in names:
        path = name
        while (step := _LAST_STEP.fullmatch(path)) and (path := step[1]) not in known:
            pass
        if step:
            children[path].append(name)
    if len(children) < 2:
        return
    rows = table.frame.head(_ROWS_LOOKED_AT)
    sums = [
        parent
        for parent in list(children)[:_PARENTS_LOOKED_AT]
        if np.allclose(rows[children[parent]].sum(axis=1), rows[parent].fillna(0), rtol=_ROUNDING)
    ]
    if len(sums) >= max(2, min(len(children), _PARENTS_LOOKED_AT) / 2):
        yield Suggestion(
            Weight.CORRECTION,
            "The features are nested ranks, so each amount is counted once at every rank.",
            f"{quoted(sums[0])} is the sum of the {counted(len(children[sums[0]]), 'feature')} "
            f"under it, and {len(children):,} features in all have others under them.",
            "Analyse only the deepest rank",
            former_features=tuple(children),
        )
