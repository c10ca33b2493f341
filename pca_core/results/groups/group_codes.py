"""A column as groups of the fitted rows, and a fair sample of too many rows to draw."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories
from pca_core.base.random_rows import row_draws
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.steps.encoding import MISSING_LEVEL

_MOST_INTEGER_GROUPS = 10
# More of the farthest points would stand round a thinned cloud as a ring that is not in the data.
_MOST_EXTREMES = 50


@dataclass(frozen=True, eq=False)
class Grouping:
    """`levels` come from the whole table, so a group keeps its place when rows are left out.

    The first `named` are real groups. After them may come "other" and the missing.
    """

    column: str
    levels: list[str]
    codes: Ints
    named: int

    @property
    def folding(self) -> str:
        """Say which groups are merged, if any are."""
        if not set(self.levels[self.named :]) - {MISSING_LEVEL}:
            return ""
        return f"Groups beyond the {self.named} largest in the whole table are merged as “other”."


def is_discrete(analysis: Analysis, name: str) -> bool:
    """Text, declared categories and a few whole numbers are groups. Other numbers are a scale."""
    column = analysis.frame[name]
    if column.dtype.kind not in "iuf" or name in analysis.recipe.categorical:
        return True
    return has_few_whole_numbers(column)


def has_few_whole_numbers(column: pd.Series) -> bool:
    values = pd.Series(column.unique()).dropna()
    few = len(values) <= min(_MOST_INTEGER_GROUPS, len(column) - 1)
    return few and bool((values % 1 == 0).all())


def group_rows(analysis: Analysis, name: str, most: int | None = None) -> Grouping:
    """Past `most` groups, the smallest fold into one."""
    return group_column(analysis.frame[name], name, analysis.rows, most)


def group_column(column: pd.Series, name: str, positions: Ints, most: int | None) -> Grouping:
    """As `group_rows`, for the cells of any `column` at these `positions`."""
    codes, labels = as_categories(column)
    missing, sizes = np.split(
        np.bincount(codes.astype(np.intp) + 1, minlength=len(labels) + 1), [1]
    )
    shown = used = np.flatnonzero(sizes)
    if most is not None and len(used) > most:
        shown = np.sort(np.argsort(-sizes, kind="stable")[: most - 1])
    levels = [labels[i] for i in shown]
    lookup = np.full(len(labels) + 1, len(shown), dtype=np.int32)
    lookup[shown] = np.arange(len(shown))
    if len(shown) < len(used):
        levels.append(f"other ({len(used) - len(shown):,} groups)")
    if missing[0]:
        lookup[-1] = len(levels)
        levels.append(MISSING_LEVEL)
    return Grouping(name, levels, lookup[codes[positions]], len(shown))


def density(points: Floats, bins: int = 150) -> tuple[Floats, Floats, Floats]:
    """Counts on a grid (y by x), and the cells' centres along x and y."""
    counts, x, y = np.histogram2d(points[:, 0], points[:, 1], bins)
    return counts.T, (x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2


def thin(points: Floats, groups: Ints | None, most: int) -> Ints:
    """Pick `most` rows, ascending: the extremes, some of each group, and the rest at random."""
    n = len(points)
    if n <= most:
        return np.arange(n)
    # The lowest priorities are drawn, so lowering a row's priority makes sure of it.
    priority = row_draws().random(n, dtype=np.float32)
    if groups is not None:
        sizes = np.bincount(groups)
        quota = max(most // 5 // np.count_nonzero(sizes), 1)
        priority[priority < (quota / np.maximum(sizes, 1)).astype(np.float32)[groups]] = -1
    distance = np.zeros(n)
    for axis in points.T:
        distance += ((axis - axis.mean()) / (axis.std() or 1)) ** 2
        priority[[axis.argmin(), axis.argmax()]] = -3
    count = min(most // 20, _MOST_EXTREMES)
    farthest = np.argpartition(distance, -count)[-count:]
    priority[farthest] = np.minimum(priority[farthest], -2)
    return np.sort(np.argpartition(priority, most)[:most])
