"""Scores, T² and Q along a date or the run order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories, unique_names
from pca_core.fitting.analysis import Analysis
from pca_core.results.outliers.distances import Outliers, find_outliers
from pca_core.results.resampling import Progress
from pca_core.results.trends.timeline import Timeline, timeline_of, usual_order

MOST_TRENDS = 10


@dataclass(frozen=True, eq=False)
class InOrder:
    """The fitted rows that have a time, earliest first. Ties keep the file's order.

    Attributes:
        analysis: The result.
        kept: How many components are.
        timeline: What sets the order.
        places: Of those rows, among the fitted.
        outliers: Of all the fitted rows, with the limits.
        trends: The rank correlation with the order of each of the first ten kept scores, within
            any series. NaN where either does not vary.
    """

    analysis: Analysis
    kept: int
    timeline: Timeline
    places: Ints
    outliers: Outliers
    trends: pd.Series

    @property
    def rows(self) -> Ints:
        """Their positions in the table."""
        return self.analysis.rows[self.places]

    @cached_property
    def times(self) -> Floats:
        return self.timeline.times[self.rows]

    @cached_property
    def flagged(self) -> Mask:
        """Whether each lies beyond a limit."""
        return (self.outliers.excess() > 1)[self.places]

    @property
    def table(self) -> pd.DataFrame:
        """Their kept scores, t2 and q, under the table's own index."""
        scores = self.analysis.scores(self.kept)
        names = unique_names(["t2", "q", *scores.columns])[0]
        values = np.column_stack([scores, self.outliers.distances])[self.places]
        return pd.DataFrame(values, scores.index[self.places], [*names[2:], *names[:2]])


def follow_rows(
    analysis: Analysis,
    components: int,
    column: str | None = None,
    *,
    level: float = 0.95,
    day_first: bool | None = None,
) -> InOrder:
    """The rows' scores, T² and Q in order.

    Args:
        analysis: The result.
        components: How many are kept.
        column: Dates or numbers. "" is the file's order. None takes the date role, else a column
            that looks like dates or a run order, else the file's order.
        level: The share of clean rows that stays within each limit.
        day_first: What 03/04/2020 means, where nothing else settles that.
    """
    kept = analysis.checked_count(components)
    column = usual_order(analysis) if column is None else column
    return follow(analysis, kept, timeline_of(analysis, column, day_first), level)


def follow(
    analysis: Analysis,
    kept: int,
    timeline: Timeline,
    level: float,
    progress: Progress | None = None,
) -> InOrder:
    """As `follow_rows`, along a `timeline`."""
    times = timeline.times[analysis.rows]
    known = np.flatnonzero(np.isfinite(times))
    places = known[np.argsort(times[known], kind="stable")]
    outliers = find_outliers(analysis, kept, level)
    series = series_codes(analysis, analysis.rows[places])
    when, count, trends = _centred_ranks(times[places], series), min(kept, MOST_TRENDS), []
    for done, scores in enumerate(analysis.score_columns(range(count)).T, 1):
        if progress:
            progress(done / (count + 1))
        ranks = _centred_ranks(scores[places], series)
        size = np.sqrt((ranks @ ranks) * (when @ when))
        trends.append(ranks @ when / size if size else np.nan)
    named = pd.Series(trends, analysis.components.names[:count], name="rank correlation")
    return InOrder(analysis, kept, timeline, places, outliers, named)


def series_codes(analysis: Analysis, positions: Ints) -> Ints:
    """A number for the series of each of the table's rows at `positions`."""
    if (column := analysis.recipe.series_column) is None:
        return np.zeros(len(positions), dtype=np.int8)
    return as_categories(analysis.frame[column])[0][positions]


def thin_in_order(values: Floats, most: int, limit: float | None = None) -> Ints:
    """The ascending places of up to `most` of the ordered `values`.

    A third are the highest and lowest of each stretch, a third are the farthest beyond any
    `limit`, and a third are random. So no stretch that passes the limit seems to keep it.
    """
    if (n := len(values)) <= most:
        return np.arange(n)
    edges = np.linspace(0, n, most // 6 + 1).astype(int)
    chosen: list[Sequence[int] | Ints] = [
        [start + values[start:end].argmin(), start + values[start:end].argmax()]
        for start, end in pairwise(edges)
    ]
    chosen.append(np.random.default_rng(0).choice(n, most // 3, replace=False))
    if limit is not None:
        highest = np.argpartition(values, -(most // 3))[-(most // 3) :]
        chosen.append(highest[values[highest] > limit])
    return np.unique(np.concatenate(chosen))


def _centred_ranks(values: Floats, series: Ints) -> Floats:
    """Within each series, and over its length, so that each row counts alike."""
    groups = pd.Series(values).groupby(series)
    return np.asarray(groups.rank() / (groups.transform("size") + 1) - 0.5)
