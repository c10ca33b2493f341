"""Which rows are outliers: each is judged as a new row, by a fit of the clean ones."""

from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.stopping import checkpoint
from pca_core.fitting.analysis import Analysis
from pca_core.results.outliers.clean_core import (
    CORE_SHARE,
    CoreFit,
    Units,
    least_outlying,
    tail_limit,
)
from pca_core.results.outliers.small_groups import among_other_groups, lying_together
from pca_core.results.resampling import SEED

_FEWEST_ROWS = 10
_MOST_COMPONENTS = 10
# A small table gets more folds: there each row matters to the fit, and a fit is quick.
_FOLDS, _FOLDS_IF_SMALL, _SMALL_CELLS = 5, 10, 20_000
_MOST_ROUNDS = 5
# Times a limit of the features as they are.
_WILD = 10
# The core is sought among so many rows: as many as fit in these cells, within these bounds.
_SAMPLE_CELLS, _SAMPLE_ROWS = 60_000, (250, 2_000)


@dataclass(frozen=True, eq=False)
class RobustCheck:
    """The verdict on the fitted rows.

    Attributes:
        places: Of the outliers, worst first.
        together: Whether nearly all of them lie together, as a small group does.
        obstacle: Why no row could be judged. Empty if they were.
        unjudged: Where none was found, the features passed over for being mostly one value.
    """

    places: Ints = field(default_factory=lambda: np.array([], dtype=np.intp))
    together: bool = False
    obstacle: str = ""
    unjudged: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class _Cells:
    """Some fitted rows by the features that are judged, unscaled."""

    values: Floats
    gaps: Mask | None

    @classmethod
    def of(cls, analysis: Analysis, places: Ints, features: Ints) -> "_Cells":
        """Read the rows at `places`, in that order."""
        rows, order = analysis.fitted.at(np.sort(places)), places.argsort().argsort()
        gaps = rows.gaps()[features].T[order] if analysis.filled_share else None
        return cls(rows.matrix()[features].T[order], gaps)

    def with_median_fill(self, features: Ints) -> "_Cells":
        """Keep the `features`, and fill their gaps afresh: outliers have shaped the fit's fill."""
        values = self.values[:, features]
        if self.gaps is None:
            return _Cells(values, None)
        gaps = self.gaps[:, features]
        medians = np.nanmedian(np.where(gaps, np.nan, values), axis=0)
        return _Cells(np.where(gaps, medians, values), gaps)

    def distances(self, fit: CoreFit, part: slice = slice(None)) -> Floats:
        return fit.distances(self.values[part], None if self.gaps is None else self.gaps[part])


def robust_check(analysis: Analysis, components: int) -> RobustCheck:
    """Find the fitted rows that stand apart, also where they hide each other.

    A row is an outlier if it lies beyond a limit of the clean rows' fit, both as the features are
    and with their long tails drawn in. Each row counts once, whatever its weight.
    """
    if len(analysis.typical_places) < _FEWEST_ROWS:
        return RobustCheck(obstacle=f"that takes at least {_FEWEST_ROWS} rows")
    places = _sample(analysis)
    sample = _Cells.of(analysis, places, np.arange(analysis.n_numbers))
    features, spread = _measurements(sample)
    if not len(features):
        return RobustCheck(
            obstacle="categories and features with few distinct values have no extreme values"
        )
    sample = sample.with_median_fill(features)
    power = analysis.pipeline.scaling.power_of_variance
    units = Units(0.5 if power is None else power, spread[features] / 3)
    k = min(components, _MOST_COMPONENTS, len(places) // 5)
    clean, held_out, fits = _grown_core(sample, k, units)
    if len(places) == analysis.n_held:
        excess = np.empty(len(places))
        excess[places] = _excess(held_out, fits, slice(None), len(places))
    else:
        distances = _of_every_row(analysis, features, fits)
        distances[:, places] = held_out
        excess = _excess(distances, fits, analysis.typical_places, analysis.n_rows)
    found = np.argsort(-excess, kind="stable")[: np.count_nonzero(excess > 1)]
    none_found = RobustCheck(unjudged=tuple(compress(analysis.encoder.names, spread == 0)))
    if not len(found):
        return none_found
    fit = fits[0]
    core = fit.prepared(sample.values[clean & (excess[places] <= 1)])
    # Of very many, an even choice shows how they lie.
    shown = found[:: 1 + len(found) // len(places)]
    far = fit.prepared(_Cells.of(analysis, shown, features).values)
    together = lying_together(far, core)
    ordinary = together & among_other_groups(far, fit.scores(core))
    if ordinary.mean() > 0.9 and len(shown) < len(found):
        return none_found
    found = found[~np.isin(found, shown[ordinary])]
    return RobustCheck(found, bool(together[~ordinary].mean() >= 0.8)) if len(found) else none_found


def _sample(analysis: Analysis) -> Ints:
    """Choose rows by their values alone, so that the table's order cannot matter."""
    places = analysis.typical_places
    direction = np.random.default_rng(SEED).normal(size=(1, analysis.n_features))
    direction /= np.sqrt(analysis.moments.variance(0))
    keys = analysis.fitted.map(lambda values: direction @ values)[places, 0]
    count = min(len(places), int(np.clip(_SAMPLE_CELLS // analysis.n_features, *_SAMPLE_ROWS)))
    return np.asarray(
        places[keys.argsort()[(2 * np.arange(count) + 1) * len(places) // (2 * count)]]
    )


def _measurements(sample: _Cells) -> tuple[Ints, Floats]:
    """Find the features in which a row can be far out, and every one's interquartile range.

    The rarer of two values, or anything beside one that fills the middle half, is far by nature.
    """
    n, values = len(sample.values), sample.values
    if sample.gaps is not None:
        values = np.where(sample.gaps, np.nan, values)
    ordered = np.sort(values, axis=0)
    last = np.maximum(n - 1 - np.isnan(ordered).sum(axis=0), 0)
    quarter, columns = last // 4, np.arange(ordered.shape[1])
    spread = ordered[last - quarter, columns] - ordered[quarter, columns]
    varied = ((ordered > ordered[0]) & (ordered < ordered[last, columns])).any(axis=0)
    return np.flatnonzero(varied & (spread > 0)), spread


def _grown_core(sample: _Cells, k: int, units: Units) -> tuple[Mask, Floats, list[CoreFit]]:
    """Refit the core with every row that fits it, until it stays the same.

    Returns:
        The core. Then two views, plain and unskewed, by rows by held-out T² and Q. Then a fit for
        each view that has seen as many rows as those that gave these distances.
    """
    clean, n = least_outlying(sample.values, units), len(sample.values)
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        views = [_held_out(sample, clean, k, replace(units, unskewed=x)) for x in (False, True)]
        distances, fits = np.array([view[0] for view in views]), [view[1] for view in views]
        ratios = _ratios(distances, fits, slice(None), n)
        # A wild row in the core would make its feature skewed, and the skew would then excuse it.
        excess = np.maximum(ratios.min(axis=0), ratios[0] / _WILD)
        before, clean = clean, excess <= max(1, np.quantile(excess, CORE_SHARE))
        if (clean == before).all() or clean.all():
            break
    return clean, distances, fits


def _held_out(sample: _Cells, clean: Mask, k: int, units: Units) -> tuple[Floats, CoreFit]:
    """Judge each row by a fit of the `clean` rows of the other folds. Return one such fit too."""
    distances = np.empty((len(clean), 2))
    folds = _FOLDS_IF_SMALL if sample.values.size <= _SMALL_CELLS else _FOLDS
    for fold in range(folds):
        checkpoint()
        own, fitted = slice(fold, None, folds), clean.copy()
        fitted[own] = False
        fit = CoreFit(sample.values[fitted], k, units)
        distances[own] = sample.distances(fit, own)
    return distances, fit


def _of_every_row(analysis: Analysis, features: Ints, fits: list[CoreFit]) -> Floats:
    """Return `fits` by the fitted rows by T² and Q."""
    gaps = analysis.fitted.gaps()[features].T if analysis.filled_share else None
    distances, start = np.empty((len(fits), analysis.n_held, 2)), 0
    for batch in analysis.fitted.batches():
        part = slice(start, start := start + len(batch.positions))
        cells = _Cells(batch.values[features].T, None if gaps is None else gaps[part])
        distances[:, part] = [cells.distances(fit) for fit in fits]
    return distances


def _excess(distances: Floats, fits: list[CoreFit], typical: Ints | slice, n_rows: int) -> Floats:
    """Return each row's ratio in the view that is kinder to it.

    Skew does not excuse a wild row that lies farther out than one that it does not excuse.
    """
    plain, unskewed = _ratios(distances, fits, typical, n_rows)
    kinder = np.minimum(plain, unskewed)
    nearest = max(plain[kinder > 1].min(initial=np.inf), _WILD)
    return np.asarray(np.where(plain > nearest, np.maximum(kinder, plain / nearest), kinder))


def _ratios(distances: Floats, fits: list[CoreFit], typical: Ints | slice, n_rows: int) -> Floats:
    """Return the views by each row's larger ratio to its limits."""
    limits = [
        [[tail_limit(view[typical, i], n_rows, freedom) for i, freedom in enumerate(fit.freedoms)]]
        for view, fit in zip(distances, fits, strict=True)
    ]
    return np.asarray((distances / limits).max(axis=2))
