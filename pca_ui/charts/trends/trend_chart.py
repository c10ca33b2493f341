"""Scores, T² and Q along the rows' order, one under the other."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.notes import quoted
from pca_core.results.groups.group_codes import Grouping, group_column
from pca_core.results.outliers.distances import distances
from pca_core.results.trends.trend_request import TimeFinding
from pca_core.results.trends.trends import InOrder, series_codes, thin_in_order
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, ColourKey, Figure, Guide, Line, Mark, Panel, Points
from pca_ui.charts.rows.cloud import group_colour, hover_names
from pca_ui.charts.rows.column_scales import is_a_scale
from pca_ui.state.study import Study

_MOST_POINTS, _MOST_SUPPLEMENTARY = 3_000, 600
_PANEL_HEIGHT = 135


@dataclass(frozen=True, eq=False)
class _Track:
    """Rows in order: their positions in the table, and their drawn scores, T² and Q."""

    rows: Ints
    values: Floats
    most: int
    is_open: bool = False


def figure(study: Study, finding: TimeFinding) -> Figure:
    found, analysis = finding.found, study.analysis
    timeline, outliers = found.timeline, found.outliers
    drawn = [number - 1 for number in finding.request.drawn_of(found.kept)]
    measures: list[tuple[str, float | None]] = [(analysis.components.name(i), None) for i in drawn]
    measures.append(("T²", outliers.t2_limit))
    measures += [] if outliers.q_limit is None else [("Q", outliers.q_limit)]
    tracks, groups = _tracks(found, drawn), _groups(study)
    across = f"{timeline.column} (hours)" if timeline.of_hours else timeline.column or "Row"
    panels = []
    for i, (title, limit) in enumerate(measures):
        marks = [
            mark
            for track in tracks
            for mark in _marks(found, track, track.values[:, i], limit, groups)
        ]
        if limit is not None:
            marks.append(Guide("y", limit, f"{outliers.level * 100:g}%", style.ALERT))
        x = Axis(across if i == len(measures) - 1 else "", of_dates=timeline.of_dates)
        y = Axis(title, from_zero=limit is not None, zero_line=True, grid=False)
        panels.append(Panel(marks, x, y, cell=(i, 0)))
    panels = _with_legend(panels, groups, has_open=len(tracks) > 1)
    height = 130 + _PANEL_HEIGHT * len(panels)
    alt, caption = "The scores, T² and Q in order", _caption(found, tracks)
    legend: Literal["above", "none"] = "above" if groups or len(tracks) > 1 else "none"
    return Figure(panels, alt, height, caption, legend, groups.column if groups else "")


def _tracks(found: InOrder, drawn: list[int]) -> list[_Track]:
    analysis = found.analysis
    scores = [analysis.score_columns(drawn)] if drawn else []
    values = np.column_stack([*scores, found.outliers.distances])[found.places]
    tracks = [_Track(found.rows, values, _MOST_POINTS)]
    if aside := analysis.supplementary:
        scores = [analysis.project(aside, drawn)] if drawn else []
        values = np.column_stack([*scores, distances(analysis.unrotated, aside, found.kept)])
        times = found.timeline.times[aside.positions]
        known = np.flatnonzero(np.isfinite(times))
        if len(order := known[np.argsort(times[known], kind="stable")]):
            tracks.append(_Track(aside.positions[order], values[order], _MOST_SUPPLEMENTARY, True))
    return tracks


def _groups(study: Study) -> Grouping | None:
    """Group every row of the table by its series, or else as the projection is coloured."""
    analysis = study.analysis
    if (column := analysis.recipe.series_column) is None:
        column = study.view.colour_column(analysis)
        if column is None or is_a_scale(study, column, study.view.gradient):
            return None
    every = np.arange(len(analysis.frame))
    return group_column(analysis.frame[column], column, every, style.MOST_GROUPS)


def _marks(
    found: InOrder, track: _Track, values: Floats, limit: float | None, groups: Grouping | None
) -> list[Mark]:
    analysis, places = found.analysis, thin_in_order(values, track.most, limit)
    rows = track.rows[places]
    at = np.column_stack([found.timeline.times[rows], values[places]])
    codes = np.zeros(len(rows), dtype=int) if groups is None else groups.codes[rows]
    size = (6 if len(rows) <= 300 else 3) + 2 * track.is_open
    series, has_series = series_codes(analysis, rows), analysis.recipe.series_column is not None
    lines: list[Mark] = [] if has_series or track.is_open else _line(at, series, style.FAINT, None)
    points: list[Mark] = []
    # Large groups first, so that small ones are not buried.
    for code in sorted(np.unique(codes).tolist(), key=lambda code: -np.sum(codes == code)):
        own, colour = codes == code, group_colour(groups, code) if groups else style.ACCENT
        if has_series and not track.is_open:
            lines += _line(at[own], series[own], colour, code)
        mark = Points(
            at[own],
            colour,
            size,
            group=code,
            shape=code,
            names=hover_names(analysis, rows[own]),
            row_numbers=rows[own] + 1,
            detail=f"{groups.column}: {groups.levels[code]}" if groups else "",
            is_open=track.is_open,
        )
        points.append(mark)
    return [*lines, *points]


def _line(at: Floats, series: Ints, colour: str, group: int | None) -> list[Mark]:
    """It breaks between series. Rows that mostly share their times get none."""
    order = np.argsort(series, kind="stable")
    at, starts = at[order], np.diff(series[order]) != 0
    if len(at) < 2 or np.mean((np.diff(at[:, 0]) == 0) & ~starts) > 0.1:
        return []
    path = np.insert(at, np.flatnonzero(starts) + 1, np.nan, axis=0)
    return [Line(path, colour, group=group, width=1)]


def _with_legend(panels: list[Panel], groups: Grouping | None, *, has_open: bool) -> list[Panel]:
    """Each group's first points give its entry, in whichever panel they are."""
    unnamed = dict(enumerate(groups.levels if groups else ()))

    def named(mark: Mark) -> Mark:
        if isinstance(mark, Points) and mark.group in unnamed:
            return replace(mark, name=unnamed.pop(mark.group))
        return mark

    first, *others = (replace(x, marks=list(map(named, x.marks))) for x in panels)
    key = [ColourKey("", {"Supplementary": style.INK}, is_open=True)] if has_open else []
    return [replace(first, marks=[*first.marks, *key]), *others]


def _caption(found: InOrder, tracks: list[_Track]) -> str:
    outliers = found.outliers
    parts = [
        f"T² is a row's distance within the kept components; its limit is {outliers.t2_limit:.4g}."
    ]
    if outliers.q_limit is not None:
        parts.append(f"Q is its distance from them; its limit is {outliers.q_limit:.4g}.")
    parts.append("The limits assume independent rows, which a time series often lacks.")
    if (series := found.analysis.recipe.series_column) is not None:
        parts.append(f"Each {quoted(series)} is a separate series.")
    if any(len(track.rows) > track.most for track in tracks):
        total = sum(len(track.rows) for track in tracks)
        parts.append(
            f"Each panel shows only some of the {total:,} rows: the highest and lowest of each "
            "stretch, the farthest beyond its limit, and a random sample. So extremes look "
            "more common than they are."
        )
    if len(tracks) > 1:
        parts.append(
            "Open markers are supplementary rows. They are left out of counts and correlations. "
            "The limits are set for fitted rows, so other rows exceed them more often."
        )
    return " ".join(parts)
