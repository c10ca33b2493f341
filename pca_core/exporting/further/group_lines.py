"""The script's lines for the comparison of groups, and for their box plots."""

from collections.abc import Sequence

from pca_core.base.literals import literal
from pca_core.fitting.analysis import Analysis

COMPARING_IMPORTS = ("from itertools import combinations", "from math import lgamma")
COMPARING = '''
def f_and_r2(points, codes):
    groups = [points[codes == code] for code in np.unique(codes)]
    within = sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups)
    middle = points.mean(axis=0)
    between = sum(len(group) * ((group.mean(axis=0) - middle) ** 2).sum() for group in groups)
    with np.errstate(divide="ignore", invalid="ignore"):
        f = between / (len(groups) - 1) / (within / (len(points) - len(groups)))
        return f, between / (between + within)


def arrangements(sizes):
    if not sizes:
        yield np.zeros(0, int)
        return
    for earlier in arrangements(sizes[:-1]):
        for places in combinations(range(sum(sizes)), len(earlier)):
            labels = np.full(sum(sizes), len(sizes) - 1)
            labels[list(places)] = earlier
            yield labels


def permutation_p(points, codes, permutations, seed):
    """The sum of squares between the groups ranks the labellings as F does."""
    _, codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    centred = points - points.mean(axis=0)

    def between(labels):
        sums = (labels == np.arange(len(sizes))[:, None]).astype(float) @ centred
        return (sums**2).sum(axis=1) @ (1 / sizes)

    observed = between(codes) - 1e-10 * (centred**2).sum() - 1e-20 * (points**2).sum()
    log_count = lgamma(len(codes) + 1) - sum(lgamma(size + 1) for size in sizes)
    if len(codes) <= {most_rows} and log_count <= np.log({most_arrangements}.5):
        return np.mean([between(labels) >= observed for labels in arrangements(list(sizes))])
    rng = np.random.default_rng(seed)
    reached = sum(between(rng.permutation(codes)) >= observed for _ in range(permutations))
    return (reached + 1) / (permutations + 1)


def compare_groups(levels, codes, permutations, pair_permutations, most_of_a_group, seed):
    points, codes = np.asarray(z)[codes >= 0], codes[codes >= 0]
    sizes = np.bincount(codes)
    if points.shape[1] > len(points):
        # Fewer coordinates, with the same distances.
        points = np.linalg.qr(points.T, mode="r").T
    rng, drawn = np.random.default_rng(seed), np.ones(len(codes), bool)
    for code in np.flatnonzero(sizes > most_of_a_group):
        drawn[rng.permutation(np.flatnonzero(codes == code))[most_of_a_group:]] = False

    def p_value(points, inside, count, seed=seed):
        return permutation_p(points[inside & drawn], codes[inside & drawn], count, seed)

    f, r2 = f_and_r2(points, codes)
    p = p_value(points, drawn, permutations)
    tests = [["centres", f, len(sizes) - 1, len(codes) - len(sizes), r2, p]]

    centres = np.array([points[codes == code].mean(axis=0) for code in range(len(sizes))])
    distances = np.linalg.norm(points - centres[codes], axis=1)
    distances[distances <= 1e-10 * np.linalg.norm(centres, axis=1)[codes]] = 0
    distances *= np.sqrt(sizes / np.maximum(sizes - 1, 1))[codes]
    means, large = np.bincount(codes, distances) / sizes, sizes >= {fewest_for_spread}
    if large.sum() > 1 and means[large].any():
        inside = large[codes]
        f = f_and_r2(distances[inside, None], codes[inside])[0]
        # Distances that share their centre vary less than independent ones.
        widening = np.sqrt((sizes - 1) / np.maximum(sizes - 2, 1))[codes]
        widened = means[codes] + (distances - means[codes]) * widening
        p = p_value(widened[:, None], inside, permutations)
        tests.append(["spreads", f, large.sum() - 1, inside.sum() - large.sum(), np.nan, p])
    save("group_tests", pd.DataFrame(tests, columns={test_columns}))
    spread = np.where(sizes > 1, means, np.nan)
    save("group_spreads", pd.DataFrame(dict(group=levels, rows=sizes, spread=spread)))

    paired, pairs = np.flatnonzero(sizes > 1), []
    if len(sizes) > 2 and 1 < len(paired) <= {most_paired}:
        for first, second in combinations(paired, 2):
            inside = np.isin(codes, [first, second])
            f, r2 = f_and_r2(points[inside], codes[inside])
            p = p_value(points, inside, pair_permutations, seed + 1 + len(pairs))
            pairs.append([levels[first], levels[second], f, r2, p])
        pairs = pd.DataFrame(pairs, columns=["first", "second", "f", "r2", "p_value"])
        holm = pairs["p_value"].sort_values() * np.arange(len(pairs), 0, -1)
        save("group_pairs", pairs.assign(p_adjusted=holm.cummax().clip(upper=1)))

'''

PLAIN_QUARTILES = """
def quartiles(cells, weights):
    return np.quantile(cells, [0.25, 0.5, 0.75])
"""
WEIGHTED_QUARTILES = """
def quartiles(cells, weights):
    order = np.argsort(cells)
    running, levels = np.cumsum(weights[order]) / weights.sum(), np.array([0.25, 0.5, 0.75])
    below, above = (cells[order][running.searchsorted(levels + step)] for step in (-1e-12, 1e-12))
    return (below + above) / 2
"""
BOXING = """
def box_plots(levels, codes, cells):
    boxes, known = [], np.isfinite(cells)
    for code in np.unique(codes[known]):
        own, weights = cells[known & (codes == code)], w[known & (codes == code)]
        low, median, high = quartiles(own, weights)
        reach = 1.5 * (high - low) * (1 + 1e-9)
        near = own[(own >= low - reach) & (own <= high + reach)]
        summary = near.min(initial=low), low, median, high, near.max(initial=high)
        boxes.append([levels[code], len(own), np.average(own, weights=weights), *summary])
    return boxes

"""


def coding_lines(analysis: Analysis, column: str, levels: Sequence[str]) -> list[str]:
    """They set `group_levels`, and `group_codes`, which is -1 for a row in none of them."""
    cells = f"rows[{literal(column)}]"
    if analysis.frame[column].dtype.kind in "iuf":
        codes = f"pd.Index([float(x) for x in group_levels]).get_indexer({cells}.astype(float))"
    else:
        codes = f'pd.Index(group_levels).get_indexer({cells}.map(str, na_action="ignore"))'
    return [f"group_levels = {literal(list(levels))}", f"group_codes = {codes}"]
