"""Ward's method and k-means on points, which are rows by axes."""

import numpy as np
from threadpoolctl import threadpool_limits

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import hierarchy, sklearn_cluster


def rounded(points: Floats) -> Floats:
    """To ten digits of the largest, so that no tie is settled by the machine's rounding."""
    return np.round(points, 10 - int(np.ceil(np.log10(np.abs(points).max()))))


def cut(tree: Floats, count: int) -> Ints:
    """Each leaf's cluster, from 0, before the last `count` - 1 merges."""
    in_order = np.column_stack([tree[:, :2], np.arange(len(tree)), tree[:, 3]])
    if count > len(tree):
        return np.arange(count)
    return np.asarray(hierarchy.fcluster(in_order, len(tree) - count + 0.5, "distance") - 1)


def by_size(codes: Ints) -> Ints:
    """Numbered from 1: the largest cluster first, and among equals the one that starts first."""
    _, first, places, sizes = np.unique(codes, True, True, True)
    return np.asarray(np.argsort(np.lexsort((first, -sizes)))[places] + 1)


def centres_of(points: Floats, codes: Ints) -> Floats:
    """The mean of each of the `codes` that occurs, in their order."""
    sizes = np.bincount(codes)
    sums = np.column_stack([np.bincount(codes, axis) for axis in points.T])
    return np.asarray(sums[sizes > 0] / sizes[sizes > 0, None])


def nearest(points: Floats, centres: Floats) -> Ints:
    """Each point's nearest centre, worked out for a few points at a time."""
    half, step = (centres**2).sum(axis=1) / 2, max(2**17 // len(centres), 1)
    parts = (points[start : start + step] for start in range(0, len(points), step))
    return np.concatenate([(half - part @ centres.T).argmin(axis=1) for part in parts])


def k_means(points: Floats, count: int, starts: int, rounds: int, most: int, seed: int) -> Floats:
    """Find the best centres from k-means++ `starts`, for a sample of at `most` so many points.

    There are fewer than `count` where there are fewer distinct points.
    """
    rng = np.random.default_rng(seed)
    if len(points) > most:
        points = points[np.sort(rng.choice(len(points), most, replace=False))]
    count = min(count, len(np.unique(points, axis=0)))

    def start(centred: Floats, count: int, random_state: object) -> Floats:
        # scikit-learn's own k-means++ draws other starts, which would change saved clusters.
        chosen, squares = [int(rng.integers(len(points)))], np.full(len(points), np.inf)
        while len(chosen) < count:
            gaps = points - points[chosen[-1]]
            squares = np.minimum(squares, np.einsum("ij,ij->i", gaps, gaps))
            chosen.append(int(rng.choice(len(points), p=squares / squares.sum())))
        return centred[chosen]

    k_means = sklearn_cluster.KMeans(count, init=start, n_init=starts, max_iter=rounds, tol=0)
    # Threads would add up the centres in an order that differs from run to run.
    with threadpool_limits(1, "openmp"):
        return np.asarray(k_means.fit(points).cluster_centers_)


def ward_of_groups(points: Floats, groups: Ints) -> Floats:
    """Ward's tree, in SciPy's form, whose leaves are the `groups` of the points: 0, 1, 2..."""
    centres, sizes = centres_of(points, groups), np.bincount(groups).astype(float)
    count = len(sizes)
    # The square of a merge's height is twice what it adds to the sum of squares.
    costs = np.array([((centres - centre) ** 2).sum(axis=1) for centre in centres])
    costs *= 2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    np.fill_diagonal(costs, np.inf)
    nodes, leaves, tree = np.arange(count), np.ones(count), np.empty((count - 1, 4))
    for step in range(count - 1):
        a, b = divmod(int(costs.argmin()), count)
        tree[step] = nodes[a], nodes[b], np.sqrt(max(costs[a, b], 0)), leaves[a] + leaves[b]
        merged = (sizes + sizes[a]) * costs[a] + (sizes + sizes[b]) * costs[b] - sizes * costs[a, b]
        costs[a] = costs[:, a] = merged / (sizes + sizes[a] + sizes[b])
        costs[b] = costs[:, b] = np.inf
        nodes[a], leaves[a], sizes[a] = count + step, tree[step, 3], sizes[a] + sizes[b]
    return tree
