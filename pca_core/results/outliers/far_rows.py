"""Rows that chance cannot explain, also where the data is far from one normal cloud."""

from functools import partial

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.fitting.analysis import Analysis
from pca_core.results.outliers.distances import Outliers, distances, find_outliers
from pca_core.results.outliers.t2_limits import among_the_others, hidden_by_weight
from pca_core.results.resampling import SEED, resampled_row_count

# For T² and for Q, so that a clean table has no far row 19 times in 20.
_RISK = 0.025
_TAIL_ROWS = 30
_MOST_APART = 20
# Ties, as among counts, make a tail look tighter than it is. A real gap is at least this ratio.
_NARROWEST_GAP = 1.5
# In standard deviations. One normal cell in 12 billion is this far out.
_WILD_CELL = 6.5
_FEWEST_TO_SEE_A_SHAPE = 40
_MOST_SKEW, _MOST_KURTOSIS = 0.6, 4


def strict_outliers(analysis: Analysis, components: int) -> Outliers:
    """With limits that no row of a clean normal table passes, 19 times in 20."""
    return find_outliers(analysis, components, 1 - _RISK / analysis.n_rows)


def far_rows(analysis: Analysis, components: int, strict: Outliers | None = None) -> Ints:
    """The rows beyond the strict limits that skew or rare levels cannot explain either.

    Such a row stands apart from the other rows' own tail, or is far out in a normal feature.

    Args:
        analysis: Its fitted rows are judged.
        components: How many are kept.
        strict: Its `strict_outliers`, if they are at hand.

    Returns:
        Their places among the fitted rows, worst first.
    """
    strict = strict or strict_outliers(analysis, components)
    # A rare level is far from the rest by its nature, so only measurements can count.
    ignored = _two_valued(analysis)
    excess = strict.excess()
    hidden = hidden_by_weight(analysis, strict.table["t2"].to_numpy(), components, strict.level)
    places = np.flatnonzero((excess > 1) | hidden)
    if not len(places) or ignored.all():
        return np.array([], dtype=np.intp)
    table = strict.table
    if ignored.any():
        table = distances(analysis, analysis.fitted, components, ignored)
    t2, q = table.to_numpy().T
    whole = distances(analysis, analysis.fitted, 0, ignored)["q"].to_numpy()
    apart = _apart(among_the_others(analysis, t2)) | _apart(whole)
    if strict.q_limit:
        apart |= _apart(q)
    if analysis.whole:
        # The worst of all the files' rows stand apart from a sample's tail by design.
        apart[:] = False
    apart[_in_a_long_tail(analysis, places[apart[places]], ignored)] = False
    places = places[apart[places] | _has_a_wild_cell(analysis, places)]
    return places[np.argsort(-excess[places], kind="stable")]


def _in_a_long_tail(analysis: Analysis, places: Ints, ignored: Mask) -> Ints:
    """Keep the `places` that owe half their distance to one feature, and fit that one's tail.

    One skewed feature among normal ones has too few rows in the common tail to shape it.
    """
    if not len(places):
        return places
    squares = analysis.prepared(places).to_numpy() ** 2 * ~ignored
    alone = squares.max(axis=1) > squares.sum(axis=1) / 2
    places, features = places[alone], squares.argmax(axis=1)[alone]
    explained = np.zeros(len(places), dtype=bool)
    for feature in np.unique(features):
        values = analysis.fitted.map(partial(np.take, indices=[feature], axis=0))[:, 0]
        own = features == feature
        explained[own] = ~_apart((values - np.median(values)) ** 2)[places[own]]
    return np.compress(explained, places)


def _has_a_wild_cell(analysis: Analysis, places: Ints) -> Mask:
    """For each row at `places`: whether it is far out in a feature that is otherwise normal."""
    others = np.delete(np.arange(len(analysis.fitted)), places)
    if len(others) < _FEWEST_TO_SEE_A_SHAPE:
        return np.zeros(len(places), dtype=bool)
    count = min(len(others), resampled_row_count(analysis))
    sample = np.sort(np.random.default_rng(SEED).choice(others, count, replace=False))
    values = analysis.fitted.at(sample).matrix()
    mean, sd = values.mean(axis=1, keepdims=True), values.std(axis=1, keepdims=True)
    sd[np.ptp(values, axis=1) == 0] = np.inf
    values = (values - mean) / sd
    squares = values * values
    normal = (np.abs((squares * values).mean(axis=1)) < _MOST_SKEW) & (
        (squares * squares).mean(axis=1) < _MOST_KURTOSIS
    )

    def farthest(batch: Floats) -> Floats:
        return np.asarray(np.abs((batch - mean) / sd)[normal].max(axis=0, initial=0)[np.newaxis])

    return analysis.fitted.at(places).map(farthest)[:, 0] > _WILD_CELL


def _two_valued(analysis: Analysis) -> Mask:
    """Only a feature that lies wholly at its two ends has the largest variance they allow."""
    moments = analysis.moments
    largest = (moments.mean - moments.low) * (moments.high - moments.mean)
    return moments.variance(0) >= largest * (1 - 1e-9)


def _apart(values: Floats) -> Mask:
    """The largest `values`, down to the last gap that is too wide for the tail below it.

    In a power-law tail, j times the gap between the logarithms of the j-th and the next largest
    is exponential, with one mean for every j (Rényi). Lighter tails have narrower gaps at the top.
    """
    count = min(len(values) // 2, _TAIL_ROWS + _MOST_APART)
    top = np.sort(np.partition(values, -count - 1)[-count - 1 :])[::-1]
    gaps = -np.diff(np.log(np.maximum(top, 1e-12 * top[0] + 1e-300)))
    scaled, cut = gaps * np.arange(1, count + 1), np.inf
    for j in range(1, min(count // 2, _MOST_APART) + 1):
        below = scaled[j : j + _TAIL_ROWS]
        # The F(2, 2m) quantile. The risks of all j together stay below `_RISK`.
        critical = len(below) * ((_RISK / (j * (j + 1))) ** (-1 / len(below)) - 1)
        if scaled[j - 1] > critical * below.mean() and gaps[j - 1] > np.log(_NARROWEST_GAP):
            cut = top[j - 1]
    return values >= cut
