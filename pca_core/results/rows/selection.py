"""Rows picked out of a plot, and what sets them apart."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.fitting.analysis import Analysis


def rows_inside(points: Floats, polygon: Floats) -> Ints:
    """The ascending places of the points in a polygon: those with an odd number of edges right."""
    boxed = (points >= polygon.min(axis=0)) & (points <= polygon.max(axis=0))
    places = np.flatnonzero(boxed[:, 0] & boxed[:, 1])
    # Sorted by height, each edge meets only one run of the points.
    places = places[np.argsort(points[places, 1])]
    x, y = points[places].T
    inside = np.zeros(len(places), dtype=bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            run = slice(*np.searchsorted(y, sorted((y0, y1))))
            inside[run] ^= x[run] < x0 + (y[run] - y0) * (x1 - x0) / (y1 - y0)
    return np.sort(places[inside])


def differences_from_rest(analysis: Analysis, places: Ints) -> pd.Series:
    """The chosen rows' mean minus the others', in standard deviations, largest in size first."""
    n, rows = len(analysis.fitted), analysis.fitted.at(places)
    weights = analysis.row_weights[places]
    offset = np.zeros(analysis.n_features)
    for batch in rows.batches():
        own = weights[np.searchsorted(rows.positions, batch.positions)]
        offset += ((batch.values - analysis.moments.mean[:, np.newaxis]) * own).sum(axis=1)
    # All rows' offsets sum to zero, so the others' sum is the opposite of this one.
    others = max(n - weights.sum(), 1e-12) if len(places) < n else 1
    gap = offset * (1 / weights.sum() + 1 / others)
    differences = pd.Series(gap / np.sqrt(analysis.moments.variance(1)), analysis.features)
    return differences.sort_values(key=np.abs, ascending=False, kind="stable")
