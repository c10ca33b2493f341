"""The permutation test of a difference between the centres of groups."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import exp, lgamma, log

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.results.resampling import Progress

# Up to both of these, every arrangement of the labels is tried.
MOST_ARRANGEMENTS = 5_000
MOST_ARRANGED_ROWS = 200
_LABELS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Permuted:
    """`lowest_p` is the least that groups of these sizes could have given."""

    p_value: float
    lowest_p: float
    # How many arrangements were tried, and whether those are all that there are.
    tried: int
    is_exact: bool


def permutation_test(
    points: Floats, codes: Ints, permutations: int, seed: int, progress: Progress | None = None
) -> Permuted:
    """Count how often shuffled labels separate the groups as well as the true labels do.

    The total sum of squares is the same for any labels, so the part between the groups ranks them
    as F does, and that needs only each group's sum.

    Args:
        points: Rows by coordinates.
        codes: Each row's group.
        permutations: How many are drawn, where there are too many arrangements to try.
        seed: Of those.
        progress: Called with the share that is done.
    """
    _, codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    centred = points - points.mean(axis=0)
    # Arrangements that tie must count, though rounding makes them differ.
    slack = 1e-10 * np.vdot(centred, centred) + 1e-20 * np.vdot(points, points)
    observed = _between(centred, codes[np.newaxis], sizes)[0] - slack

    log_count = lgamma(len(codes) + 1) - sum(lgamma(size + 1) for size in sizes.tolist())
    # Groups of one size can swap their names, which changes nothing.
    log_swaps = sum(lgamma(alike + 1) for alike in Counter(sizes.tolist()).values())
    lowest = round(exp(log_swaps - log_count), 12)
    if len(codes) <= MOST_ARRANGED_ROWS and log_count <= log(MOST_ARRANGEMENTS + 0.5):
        every = _between(centred, _arrangements(sizes.tolist()), sizes)
        return Permuted(float(np.mean(every >= observed)), lowest, len(every), is_exact=True)

    reached = done = 0
    for labels in _shuffles(codes, permutations, seed):
        reached += int(np.count_nonzero(_between(centred, labels, sizes) >= observed))
        done += len(labels)
        if progress:
            progress(done / permutations)
    step = 1 / (permutations + 1)
    return Permuted((reached + 1) / (permutations + 1), max(lowest, step), done, is_exact=False)


def _between(centred: Floats, labels: Ints, sizes: Ints) -> Floats:
    """The sum of squares between the groups, for each row of `labels`."""
    squares, others = np.zeros(len(labels)), np.zeros((len(labels), centred.shape[1]))
    for code, size in enumerate(sizes[:-1]):
        sums = (labels == code).astype(float) @ centred
        squares += (sums**2).sum(axis=1) / size
        others += sums
    # The rows sum to zero, so the last group's sum is minus the others'.
    return np.asarray(squares + (others**2).sum(axis=1) / sizes[-1])


def _shuffles(codes: Ints, count: int, seed: int) -> Iterator[Ints]:
    rng, at_once = np.random.default_rng(seed), max(_LABELS_AT_ONCE // len(codes), 1)
    for start in range(0, count, at_once):
        labels = np.tile(codes, (min(at_once, count - start), 1))
        yield rng.permuted(labels, axis=1, out=labels)


def _arrangements(sizes: list[int]) -> Ints:
    """Arrangements by rows: every way to label groups of these `sizes`."""
    count, last = sum(sizes), len(sizes) - 1
    if not last:
        return np.zeros((1, count), dtype=int)
    earlier = _arrangements(sizes[:-1])
    places = np.array(list(combinations(range(count), count - sizes[-1])))
    labels = np.full((len(earlier), len(places), count), last)
    labels[:, np.arange(len(places))[:, np.newaxis], places] = earlier[:, np.newaxis]
    return labels.reshape(-1, count)
