"""The permutation test of a difference between the centres of groups."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from itertools import permutations as orders
from math import exp, lgamma, log

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.stopping import checkpoint
from pca_core.results.groups.group_sums import by_chance
from pca_core.results.resampling import Progress

# Up to both of these, every arrangement of the labels is tried.
MOST_ARRANGEMENTS = 5_000
MOST_ARRANGED_ROWS = 200
_LABELS_AT_ONCE = 1_000_000
_FEWEST_PERMUTED_ROWS = 1_000
_MOST_PERMUTED_CELLS = 4_000_000
# In multiplications, which take a few seconds. Shuffling one label is worth many.
_MOST_WORK = 40_000_000_000
_WORK_OF_A_LABEL = 200


@dataclass(frozen=True)
class Permuted:
    """`lowest_p` is the least that groups of these sizes could have given."""

    p_value: float
    lowest_p: float
    # How many arrangements were tried, and whether those are all that there are.
    tried: int
    is_exact: bool


WITHHELD = Permuted(np.nan, np.nan, 0, is_exact=False)
UNTESTABLE = Permuted(1, 1, 1, is_exact=True)


def permutation_test(
    points: Floats,
    codes: Ints,
    permutations: int,
    seed: int,
    progress: Progress | None = None,
    *,
    weights: Floats,
    equal_spreads: bool,
    blocks: Ints | None = None,
) -> Permuted:
    """Count how often shuffled labels separate the groups as well as the true labels do.

    Args:
        points: Rows by coordinates.
        codes: Each row's group.
        permutations: How many are drawn, where there are too many arrangements to try.
        seed: Of those.
        progress: Called with the share that is done.
        weights: They stay with their rows.
        equal_spreads: Whether arrangements are ranked by F, or by F2.
        blocks: Ascending. Labels move only within one, and it has no label twice.
    """
    _, codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    separation = _separation(points, weights, len(sizes), equal_spreads)
    # Arrangements that tie must count, though rounding makes them differ.
    observed = separation(codes[np.newaxis])[0] - 1e-10

    if blocks is None:
        log_count = lgamma(len(codes) + 1) - sum(lgamma(size + 1) for size in sizes.tolist())
        # Groups of one size can swap their names, which changes nothing.
        log_swaps = sum(lgamma(alike + 1) for alike in Counter(sizes.tolist()).values())
    else:
        log_count = sum(lgamma(size + 1) for size in np.bincount(blocks).tolist())
        # So can groups that lie in the same blocks.
        homes = Counter(blocks[codes == code].tobytes() for code in range(len(sizes)))
        log_swaps = sum(lgamma(alike + 1) for alike in homes.values())
    lowest = round(exp(log_swaps - log_count), 12)
    if len(codes) <= MOST_ARRANGED_ROWS and log_count <= log(MOST_ARRANGEMENTS + 0.5):
        every = separation(
            _arrangements(sizes.tolist()) if blocks is None else _arrangements_within(codes, blocks)
        )
        return Permuted(float(np.mean(every >= observed)), lowest, len(every), is_exact=True)

    reached = done = 0
    for labels in shuffles_of(codes, blocks, permutations, seed):
        reached += int(np.count_nonzero(separation(labels) >= observed))
        done += len(labels)
        if progress:
            progress(done / permutations)
    step = 1 / (permutations + 1)
    return Permuted((reached + 1) / (permutations + 1), max(lowest, step), done, is_exact=False)


def most_of_a_group(sizes: Ints, features: int, shuffles: int) -> int:
    """Find the cap on a group's rows that bounds the cost. Small groups stay whole."""
    affordable = _MOST_WORK // (shuffles * (features + _WORK_OF_A_LABEL))
    left = max(min(affordable, _MOST_PERMUTED_CELLS // features), _FEWEST_PERMUTED_ROWS)
    for done, size in enumerate(sorted(sizes.tolist())):
        if size > (share := left // (len(sizes) - done)):
            return share
        left -= size
    return int(sizes.max())


def sample_of_groups(codes: Ints, most: int, seed: int) -> Ints:
    """Draw a random sample of at most `most` rows of each group, and return ascending places."""
    rng, is_drawn = np.random.default_rng(seed), np.ones(len(codes), dtype=bool)
    for code in np.flatnonzero(np.bincount(codes) > most):
        is_drawn[rng.permutation(np.flatnonzero(codes == code))[most:]] = False
    return np.flatnonzero(is_drawn)


def compact(points: Floats) -> Floats:
    """Give the rows at most as many coordinates as there are rows, with the same distances."""
    if points.shape[1] > len(points):
        points = np.asarray(np.linalg.qr(points.T, mode="r")).T
    return np.ascontiguousarray(points)


def _separation(
    points: Floats, weights: Floats, count: int, equal_spreads: bool
) -> Callable[[Ints], Floats]:
    """Return what scores each row of some labels from 0 to 1, in the order of their F or F2.

    It needs only each group's sums, which one product of matrices gives.
    """
    centred = points - weights @ points / weights.sum()
    norms, width = (centred**2).sum(axis=1), points.shape[1]
    total = weights @ norms
    if total <= 1e-20 * (weights @ (points**2).sum(axis=1)):
        return lambda labels: np.zeros(len(labels))
    w = weights[:, np.newaxis]
    parts = [w, w**2, w**2 * norms[:, np.newaxis], w * centred]
    # Under equal weights, Σw²x follows from Σwx.
    is_even = equal_spreads or np.ptp(weights) == 0
    terms = np.hstack(parts if is_even else [*parts, w**2 * centred])
    overall = terms.sum(axis=0)

    def score(labels: Ints) -> Floats:
        rest = np.tile(overall, (len(labels), 1))
        mass, squared, between, heavy = np.empty((4, len(labels), count))
        for code in range(count):
            # The last group has what the others leave.
            sums = (labels == code).astype(float) @ terms if code < count - 1 else rest.copy()
            rest -= sums
            mass[:, code], squared[:, code] = sums[:, 0], sums[:, 1]
            centre = sums[:, 3 : 3 + width] / sums[:, :1]
            length = np.einsum("ij,ij->i", centre, centre)
            cross = sums[:, 1] * length if is_even else (centre * sums[:, -width:]).sum(axis=1)
            between[:, code] = sums[:, 0] * length
            heavy[:, code] = sums[:, 2] - 2 * cross + sums[:, 1] * length
        found = between.sum(axis=1)
        if equal_spreads:
            return np.asarray(found / total)
        return np.asarray(found / (found + by_chance(mass, squared, heavy.clip(0))))

    return score


def shuffles_of(codes: Ints, blocks: Ints | None, count: int, seed: int) -> Iterator[Ints]:
    """Draw `count` shuffles in batches, within any ascending `blocks`."""
    rng, at_once = np.random.default_rng(seed), max(_LABELS_AT_ONCE // len(codes), 1)
    for start in range(0, count, at_once):
        checkpoint()
        labels = np.tile(codes, (min(at_once, count - start), 1))
        if blocks is None:
            yield rng.permuted(labels, axis=1, out=labels)
        else:
            yield codes[np.argsort(blocks + rng.random(labels.shape), axis=1)]


def _arrangements_within(codes: Ints, blocks: Ints) -> Ints:
    each = (orders(codes[blocks == block].tolist()) for block in np.unique(blocks))
    return np.array([sum(parts, ()) for parts in product(*each)])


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
