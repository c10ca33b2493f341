"""The limits of a printed figure's axes: typed, or taken from a zoom on the screen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_ui.charts.figure import Axis, Density, Figure, Guide, Line, Mark, Panel, Points
from pca_ui.state.figure_style import LIMITS, ChartStyle

# By the fields of a ChartStyle, in the units that the ticks show.
Limits = dict[str, float | None]


def limitable_axes(figure: Figure) -> dict[str, Axis]:
    """Return the axes that can take limits, by "x" and "y": those of one plot that show numbers."""
    panel, *others = figure.panels
    axes = {} if others else {"x": panel.x, "y": panel.y}
    return {side: x for side, x in axes.items() if x.names is None and not x.of_dates}


def zoomed_limits(figure: Figure, ranges: Mapping[str, Sequence[float]]) -> Limits:
    """Convert the `ranges` that the browser's axes are fixed at. With no zoom there are none."""
    limits: Limits = {}
    for side, axis in limitable_axes(figure).items():
        if side not in ranges:
            continue
        low, high = sorted(_unit(axis) * end for end in ranges[side])
        # To a thousandth of the range, which is finer than the pointer.
        digits = 3 - int(f"{high - low:e}".partition("e")[2])
        limits |= zip(LIMITS[side], (round(low, digits), round(high, digits)), strict=True)
    return limits


def with_limits(figure: Figure, chart: ChartStyle) -> Figure:
    """Apply the `chart`'s limits. Raises DataError for an axis that can have none."""
    axes = limitable_axes(figure)
    for side, fields in LIMITS.items():
        ends = [getattr(chart, field) for field in fields]
        if ends == [None, None]:
            continue
        if side not in axes:
            raise DataError(
                f"The {side} axis of this chart takes no limits. They are for a chart of one plot, "
                "on an axis of numbers."
            )
        low, high = (None if end is None else end / _unit(axes[side]) for end in ends)
        (panel,), axis = figure.panels, replace(axes[side], chosen_limits=(low, high))
        marks = [mark for mark in panel.marks if not _is_guide_outside(mark, side, low, high)]
        x, y = (axis, panel.y) if side == "x" else (panel.x, axis)
        figure = replace(figure, panels=[replace(panel, marks=marks, x=x, y=y)])
    return figure


def data_points(panel: Panel) -> Floats:
    """Return the places of the rows that are drawn or, with none, of the features or a curve."""
    points = [mark for mark in panel.marks if isinstance(mark, Points)]
    rows = [mark.at for mark in points if mark.row_numbers is not None]
    rows += [mark.at for mark in panel.marks if isinstance(mark, Density)]
    others = [x.at for x in points if x.names is not None and not isinstance(x.shape, str)]
    others += [x.at for x in panel.marks if isinstance(x, Line) and x.dotted_with_points]
    places = np.vstack(rows or others or [np.empty((0, 2))])
    return places[np.isfinite(places).all(axis=1)]


def _is_guide_outside(mark: Mark, side: str, low: float | None, high: float | None) -> bool:
    """Find a guide whose label would be printed beside the plot."""
    if not isinstance(mark, Guide) or mark.axis != side:
        return False
    return (low is not None and mark.at < low) or (high is not None and mark.at > high)


def _unit(axis: Axis) -> int:
    return 100 if axis.in_percent else 1
