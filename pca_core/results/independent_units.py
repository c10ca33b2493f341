"""What a resampling draws or holds out together: a row, a subject, or a block of time."""

from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results.groups.dependence import FEWEST_UNITS, dependence_of, leading_scores
from pca_core.results.groups.subject_cells import renumbered
from pca_core.results.trends.timeline import column_times

# A block this many times as long as the series' memory loses about a tenth of a variance.
_MEMORIES_IN_A_BLOCK = 4
_MOST_STEPS = 4_096


@dataclass(frozen=True, eq=False)
class Units:
    """Each array has an entry for each fitted row, and counts from 0.

    Attributes:
        codes: The row's unit.
        column: The subjects or the times. None for independent rows.
        time_ranks: The row's place in time. None unless the rows are a series.
    """

    codes: Ints
    column: str | None = None
    time_ranks: Ints | None = None

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def drifts(self) -> bool:
        """Whether the rows are a series that changes too slowly to hold enough blocks."""
        return self.time_ranks is not None and self.count < FEWEST_UNITS

    def at(self, places: Ints) -> Ints:
        """Number the units of the rows at `places`, so that there are enough to resample.

        Too few blocks of time are cut shorter. Too few subjects count as fixed groups of rows.
        """
        own = renumbered(self.codes[places])
        if own.max() + 1 >= FEWEST_UNITS:
            return own
        if self.time_ranks is None:
            return np.arange(len(places))
        return _blocks(renumbered(self.time_ranks[places]), FEWEST_UNITS)

    def sentence(self) -> str:
        """Say how the resampling allowed for dependent rows. Empty if it did not."""
        if self.time_ranks is not None:
            return f"The resampling kept neighbours in time together, by {quoted(self.column)}."
        if self.column and self.count >= FEWEST_UNITS:
            return f"The resampling kept rows with the same {quoted(self.column)} together."
        return ""


_FOUND: WeakKeyDictionary[Analysis, Units] = WeakKeyDictionary()


def units_of(analysis: Analysis) -> Units:
    if (units := _FOUND.get(analysis)) is None:
        units = _FOUND[analysis] = _find(analysis)
    return units


def _find(analysis: Analysis) -> Units:
    found, order = dependence_of(analysis), np.arange(len(analysis.rows))
    if found.column is None:
        return Units(order)
    if found.subjects is not None:
        return Units(found.subjects, found.column)
    # A recognised time runs in the file's order, and may start again, as the day of a month does.
    if analysis.recipe.date_column:
        # Dates that cannot be read leave the file's order, as they do in the plot.
        with suppress(DataError):
            order = column_times(analysis, found.column)[analysis.rows].argsort(kind="stable")
    ranks = order.argsort()
    return Units(_blocks(ranks, _block_count(leading_scores(analysis), order)), found.column, ranks)


def _blocks(ranks: Ints, count: int) -> Ints:
    return ranks * min(count, len(ranks)) // len(ranks)


def _block_count(scores: Floats, order: Ints) -> int:
    """Count the blocks of time that are long enough to be nearly independent."""
    n, step = len(order), 1 + len(order) // _MOST_STEPS
    length = _MEMORIES_IN_A_BLOCK * step * _memory(scores[order[::step]])
    # Calm and wild spells last, even where the values themselves have no memory.
    most = max(n ** (2 / 3), 2 * FEWEST_UNITS)
    return max(int(min(n / max(length, 1), most)), 1)


def _memory(series: Floats) -> float:
    """Sum the squared autocorrelations on both sides, for the column where that is most.

    By Bartlett's formula, a covariance's variance is larger by that share. The sum ends where the
    autocorrelation first reaches zero, since only noise follows.
    """
    n = len(series)
    power = np.abs(np.fft.rfft(series - series.mean(axis=0), 2 * n, axis=0)) ** 2
    covariances = np.fft.irfft(power, axis=0)[:n]
    lagged = covariances[1:] / np.where(covariances[0] > 0, covariances[0], 1)
    return float(2 * (lagged**2 * (lagged > 0).cumprod(axis=0)).sum(axis=0).max())
