"""How many clusters there clearly are: as many as have a valley of few rows between each two.

Any cloud can be cut into compact parts, and a long or a flat one into very compact ones. So
compactness is not asked about. A single cloud, of whatever shape, does not thin out between them.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.cluster import hierarchy
from scipy.special import rel_entr

from pca_core.base.arrays import Floats, Ints
from pca_core.interpreting.partitioning import centres_of, cut, nearest

MOST_SUGGESTED = 10
# A smaller cluster is a few stray rows. It neither counts nor stands in the way.
FEWEST_ROWS = 3
DRAWS = 39
_MOST_DRAWN_ROWS = 300
# The rows in a valley are at most this dense, as a share of those around either centre.
_DEPTH = 0.6
_LOWEST_BAR = 2.5
# The line from one centre to the other has so many steps.
_STEPS = 16
# How far a peak reaches to either side of its centre, and where a valley starts and ends.
_REACH, _START, _END = np.array(
    [
        (reach, start, end)
        for reach in (1, 2, 4)
        for start in sorted({reach, 4, 6, 8})
        for end in sorted({8, 10, 12, _STEPS - reach})
        if end - start >= 4
    ]
).T


def clear_count(
    points: Floats, partition: Callable[[int], Ints], most: int, rng: np.random.Generator
) -> int | None:
    """The number of clusters to suggest, or None where there are no clear ones.

    Args:
        points: Rows by principal axes.
        partition: For a count up to `most`, the cluster of each of the points.
        most: The largest count that can be had.
        rng: Draws the even clouds, whose deepest valley a real one must beat.
    """
    found = _valleys(points, partition, most, _LOWEST_BAR)
    if found:
        bar = _by_chance(points, rng)
        found = [one for one in found if one[2] > bar]
    # The most clusters of some size, with as few stray rows split off as that needs.
    return min(found, key=lambda one: (-one[1], one[0]))[0] if found else None


def _by_chance(points: Floats, rng: np.random.Generator) -> float:
    """An even cloud is the single one that comes nearest to having a valley."""
    shape, bar = (min(len(points), _MOST_DRAWN_ROWS), points.shape[1]), _LOWEST_BAR
    spread = points.std(axis=0)
    for _ in range(DRAWS):
        even = rng.uniform(-1, 1, shape) * spread
        tree = hierarchy.linkage(even, "ward")
        found = _valleys(even, lambda count, tree=tree: cut(tree, count), len(even), bar)  # type: ignore[misc]
        bar = max([bar, *(clearness for _, _, clearness in found)])
    return bar


def _valleys(
    points: Floats, partition: Callable[[int], Ints], most: int, bar: float
) -> list[tuple[int, int, float]]:
    """Each count whose faintest valley is above `bar`, its clusters of some size, and that one."""
    found = []
    for count in range(2, min(most, MOST_SUGGESTED) + 1):
        centres = centres_of(points, partition(count))
        codes = nearest(points, centres)
        large = np.flatnonzero(np.bincount(codes) >= max(FEWEST_ROWS, len(points) / 100))
        pairs = sorted(
            combinations(large, 2), key=lambda x: np.linalg.norm(centres[x[0]] - centres[x[1]])
        )
        faintest = np.inf if pairs else 0.0
        for a, b in pairs:
            between = _clearness(points[(codes == a) | (codes == b)], centres[a], centres[b])
            if (faintest := min(faintest, between)) <= bar:
                break
        if faintest > bar:
            found.append((count, len(large), faintest))
    return found


def _clearness(points: Floats, first: Floats, second: Floats) -> float:
    """Of the clearest valley between two centres: the root of a likelihood ratio, like a z."""
    line = second - first
    along = np.sort((points - first) @ line) * _STEPS / (line @ line)

    def rows(start: Ints, end: Ints) -> Ints:
        return np.searchsorted(along, end) - np.searchsorted(along, start)

    peak = np.minimum(rows(-_REACH, _REACH), rows(_STEPS - _REACH, _STEPS + _REACH))
    valley, width = rows(_START, _END), (_END - _START) / (2 * _REACH)
    level = (peak + valley) / (1 + width)
    ratio = 2 * (rel_entr(peak, level) + rel_entr(valley, level * width))
    return float(np.sqrt(ratio[valley <= _DEPTH * width * peak].max(initial=0)))
