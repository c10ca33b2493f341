"""How many clusters there clearly are: as many as have a valley of few rows between each two.

Any cloud can be cut into compact parts, and a long or a flat one into very compact ones. So
compactness is not asked about. A single cloud, of whatever shape, does not thin out between them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import distance, hierarchy, special
from pca_core.base.stopping import checkpoint
from pca_core.results.clusters.partitions import centres_of, cut, nearest

MOST_SUGGESTED = 10
# A smaller cluster is a few stray rows. It neither counts nor stands in the way.
FEWEST_ROWS = 3
DRAWS = 39
_MOST_DRAWN_ROWS = 300
# The rows in a valley are at most this dense, as a share of those around either centre.
_DEPTH = 0.6
_LOWEST_BAR = 2.5
# Once there clearly are clusters, more of them need only this, and a better silhouette.
_HINT = 1.5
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
        rng: Draws the uniform data, whose deepest valley a real one must beat.
    """
    counts = range(2, min(most, MOST_SUGGESTED) + 1)
    splits = [_Split.of(points, partition(count), _HINT) for count in counts]
    if not any(split.valley > _LOWEST_BAR for split in splits):
        return None
    bar = max(_by_chance(points, rng), _LOWEST_BAR)
    if not (clear := [split for split in splits if split.valley > bar]):
        return None
    # The most clusters of some size, with as few stray rows split off as that needs.
    surest = max(clear, key=lambda split: split.large)
    # A silhouette flatters a cluster of one or two rows, so a finer split may make none.
    finer = (
        split
        for split in splits
        if split.large > surest.large and split.strays <= surest.strays and split.valley > _HINT
    )
    return len(max([surest, *finer], key=lambda split: split.silhouette(points)).centres)


@dataclass(frozen=True, eq=False)
class _Split:
    """Some centres, how many of them have rows enough, and the faintest valley between those."""

    centres: Floats
    large: int
    valley: float

    @classmethod
    def of(cls, points: Floats, partition: Ints, floor: float) -> "_Split":
        """Once a valley is at or below `floor`, no fainter one is looked for."""
        centres = centres_of(points, partition)
        codes = nearest(points, centres)
        large = np.flatnonzero(np.bincount(codes) >= max(FEWEST_ROWS, len(points) / 100))
        pairs = list(combinations(large, 2))
        faintest = np.inf if pairs else 0.0
        for pair in np.argsort(distance.pdist(centres[large])):
            a, b = pairs[pair]
            between = _clearness(points[(codes == a) | (codes == b)], centres[a], centres[b])
            if (faintest := min(faintest, between)) <= floor:
                break
        return cls(centres, len(large), faintest)

    @property
    def strays(self) -> int:
        """How many of the clusters are too small to count."""
        return len(self.centres) - self.large

    def silhouette(self, points: Floats) -> float:
        """The simplified one: how much nearer a row is to its centre than to the next."""
        own, other = np.sort(distance.cdist(points, self.centres), axis=1)[:, :2].T
        return float(np.mean(1 - own / other))


def _by_chance(points: Floats, rng: np.random.Generator) -> float:
    """Return the 95th percentile of the valley depth in uniform data, the hardest single cloud."""
    rows, spread = min(len(points), _MOST_DRAWN_ROWS), points.std(axis=0)
    counts, clearest = range(2, min(rows, MOST_SUGGESTED) + 1), []
    for _ in range(DRAWS):
        checkpoint()
        even = rng.uniform(-1, 1, (rows, len(spread))) * spread
        tree = hierarchy.linkage(even, "ward")
        clearest.append(max(_Split.of(even, cut(tree, k), _LOWEST_BAR).valley for k in counts))
    return sorted(clearest)[-(DRAWS + 1) // 20]


def _clearness(points: Floats, first: Floats, second: Floats) -> float:
    """Score the clearest valley between two centres: the root of a likelihood ratio, like a z."""
    line = second - first
    along = np.sort((points - first) @ line) * _STEPS / (line @ line)

    def rows(start: Ints, end: Ints) -> Ints:
        return np.searchsorted(along, end) - np.searchsorted(along, start)

    peak = np.minimum(rows(-_REACH, _REACH), rows(_STEPS - _REACH, _STEPS + _REACH))
    valley, width = rows(_START, _END), (_END - _START) / (2 * _REACH)
    level = (peak + valley) / (1 + width)
    ratio = 2 * (special.rel_entr(peak, level) + special.rel_entr(valley, level * width))
    return float(np.sqrt(ratio[valley <= _DEPTH * width * peak].max(initial=0)))
