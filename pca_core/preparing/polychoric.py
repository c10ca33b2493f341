"""Polychoric correlations, by Olsson's (1979) two steps.

Each item is taken as a normal variable, cut at thresholds that its answers' shares give. A pair's
correlation is then the one that makes its table of answers most likely.
"""

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.deferred import special
from pca_core.base.stopping import checkpoint
from pca_core.base.weights import weight_array

MOST_LEVELS = 12
MOST_ITEMS = 150
# Where a pair's answers never disagree, the likelihood rises all the way to 1.
STRONGEST = 0.9999
# Added to each cell's probability, which is a difference and has no digits below this.
LEAST_PROBABILITY = 1e-12
QUADRATURE_POINTS = 32
# No normal variable gets this far.
FARTHEST_CUT = 9
_CELLS_AT_ONCE = 2**21
_MOST_ROUNDS = 60


def polychoric_correlations(values: Floats, weights: Floats | None = None) -> Floats:
    """Items by items. Each pair's comes from the rows that have both, or is 0 if none does.

    Args:
        values: Items by rows, with NaN in a gap.
        weights: Of the rows.
    """
    tables = _cross_tables(values, weight_array(weights, values.shape[1]))
    items = np.arange(len(values))
    margins = np.einsum("iaa->ia", tables[items, items])
    shares = margins / np.maximum(margins.sum(axis=1, keepdims=True), 1e-300)
    cuts = special.ndtri(np.cumsum(shares, axis=1)[:, :-1].clip(0, 1))
    cuts = cuts.clip(-FARTHEST_CUT, FARTHEST_CUT)
    # An item with fewer answers than another has no cuts past its last.
    cuts[np.cumsum(margins[:, ::-1], axis=1)[:, -2::-1] == 0] = FARTHEST_CUT

    varies = np.count_nonzero(margins, axis=1) > 1
    known = np.outer(varies, varies) & (tables.sum(axis=(2, 3)) > 0)
    first, second = np.nonzero(np.triu(known, 1))
    correlations = np.eye(len(values))
    correlations[first, second] = correlations[second, first] = _most_likely(
        tables[first, second],
        shares[first, :, np.newaxis] * shares[second, np.newaxis],
        cuts[first, :, np.newaxis],
        cuts[second, np.newaxis],
    )
    return correlations


def _cross_tables(values: Floats, weights: Floats) -> Floats:
    """Items by items by answers by answers."""
    answers = [np.unique(item[~np.isnan(item)]) for item in values]
    p, levels = len(values), max(2, *map(len, answers))
    padded = np.array([np.pad(x, (0, levels - len(x)), constant_values=np.nan) for x in answers])
    tables, step = np.zeros((p * levels, p * levels)), max(_CELLS_AT_ONCE // (p * levels), 1)
    for start in range(0, values.shape[1], step):
        checkpoint()
        part = slice(start, start + step)
        marks = (values[:, np.newaxis, part] == padded[:, :, np.newaxis]).reshape(p * levels, -1)
        rooted = marks * np.sqrt(weights[part])
        tables += rooted @ rooted.T
    return tables.reshape(p, levels, p, levels).swapaxes(1, 2)


def _most_likely(tables: Floats, independent: Floats, h: Floats, k: Floats) -> Floats:
    """Newton's method on each pair's log-likelihood, within a bracket that closes in."""
    rho = np.zeros(len(tables))
    low, high = rho - STRONGEST, rho + STRONGEST
    open_pairs = np.arange(len(tables))
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        i, now = open_pairs, rho[open_pairs]
        slope, curvature = _derivatives(tables[i], independent[i], h[i], k[i], now)
        low[i], high[i] = np.where(slope > 0, now, low[i]), np.where(slope > 0, high[i], now)
        newton = now - slope / np.where(curvature < 0, curvature, np.nan)
        rho[i] = np.where((newton >= low[i]) & (newton <= high[i]), newton, (low[i] + high[i]) / 2)
        if not len(open_pairs := i[np.abs(rho[i] - now) > 1e-11]):
            break
    return rho


def _derivatives(
    tables: Floats, independent: Floats, h: Floats, k: Floats, rho: Floats
) -> tuple[Floats, Floats]:
    """The first and second of the log-likelihood. `h` and `k` are the two items' cuts.

    The bivariate normal distribution function grows with rho by its own density (Plackett, 1954).
    """
    rho = rho[:, np.newaxis, np.newaxis]
    squares, product = h**2 + k**2, h * k

    def kernel(r: Floats) -> Floats:
        return np.asarray(np.exp((2 * r * product - squares) / (2 * (1 - r**2))) / (2 * np.pi))

    angle = np.arcsin(rho)
    nodes, masses = np.polynomial.legendre.leggauss(QUADRATURE_POINTS)
    parts = (m * kernel(np.sin(angle * (x + 1) / 2)) for x, m in zip(nodes, masses, strict=True))
    probability = independent + _cells(angle / 2 * sum(parts)) + LEAST_PROBABILITY
    density = kernel(rho) / np.sqrt(1 - rho**2)
    growth = rho / (1 - rho**2) + (product * (1 + rho**2) - rho * squares) / (1 - rho**2) ** 2
    first, second = _cells(density) / probability, _cells(density * growth) / probability
    return (tables * first).sum(axis=(1, 2)), (tables * (second - first**2)).sum(axis=(1, 2))


def _cells(corners: Floats) -> Floats:
    """From a cumulative quantity at the cuts, which is 0 at infinity, to each cell's part."""
    return np.diff(np.diff(np.pad(corners, ((0, 0), (1, 1), (1, 1))), axis=1), axis=2)
