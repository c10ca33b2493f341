"""A Figure as Plotly draws it, on screen and in the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.base.arrays import Floats
from pca_ui.charts import style
from pca_ui.charts.figure import (
    Arrow,
    Axis,
    ColourKey,
    Density,
    Figure,
    Guide,
    Line,
    Mark,
    Panel,
    Points,
    Tag,
)
from pca_ui.charts.plotly_annotations import annotations_of, guide_label, guide_line
from pca_ui.charts.plotly_traces import Surface, plain, traces_of

_CROWD = 2_000
# The shares of x and y that are added at either end.
_LABEL_MARGINS = (0.18, 0.06)
_LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
# As a title it gets a line of its own, and covers nothing.
_DOUBT_STAMP = {
    **{"text": "In doubt", "font": {"color": style.ALERT, "size": 13}, "automargin": True},
    **{"x": 0, "xanchor": "left", "y": 1, "yanchor": "top", "pad": {"t": 4, "l": 4, "b": 4}},
}


def draw(
    figure: Figure, ink: str = style.DARK_TEXT, *, in_doubt: bool = False, **layout: Any
) -> go.Figure:
    """`ink` is the colour of the page's text. `layout` is for Plotly, about the page it is on.

    A figure that is `in_doubt` says so, also once it is saved. With no template in the layout,
    that page decides the fonts and the background.
    """
    # Plotly checks a whole figure several times faster than it does the same changes one by one.
    traces, shapes, annotations = [], [], annotations_of(figure.marks)
    axes = _frame(figure.panels[0]) if len(figure.panels) == 1 else _grid(figure)
    marks = (mark for panel in figure.panels if panel.z is None for mark in panel.marks)
    rows = sum(len(m.at) for m in marks if isinstance(m, Points) and m.row_numbers is not None)
    for panel in figure.panels:
        number = _axis_number(figure, *panel.cell)
        own = _traces(panel, ink, is_large=rows > style.MOST_VECTOR_POINTS)
        for trace in own if len(figure.panels) > 1 else ():
            trace.xaxis, trace.yaxis = f"x{number}", f"y{number}"
        guides = [mark for mark in panel.marks if isinstance(mark, Guide)]
        traces += own
        shapes += [guide_line(guide, number) for guide in guides]
        annotations += [guide_label(guide, number) for guide in guides if guide.label]
    label_in_margin = any(isinstance(m, Guide) and m.axis == "y" and m.label for m in figure.marks)
    settings = {
        "template": {},
        "height": figure.height,
        "margin": {"l": 10, "r": 24 if label_in_margin else 10, "t": 34, "b": 10},
        "legend": _legend(figure),
        "showlegend": figure.legend != "none",
        "hoverlabel": {"namelength": -1},
        "hovermode": "x unified" if figure.hover_along_x else "closest",
        "annotations": annotations,
        "shapes": shapes,
    }
    if any(trace.type == "scatter" and trace.marker.maxdisplayed for trace in traces):
        # Plotly's own picture would lack the painted points.
        settings["modebar"] = {"remove": ["toImage"]}
    if in_doubt or figure.in_doubt:
        settings["title"] = _DOUBT_STAMP
    return go.Figure(traces, axes | settings | layout)


def _legend(figure: Figure) -> dict[str, Any]:
    legend = {"itemsizing": "constant", "tracegroupgap": 0, "title": plain(figure.legend_title, 28)}
    legend |= _LEGEND_ABOVE if figure.legend == "above" else {}
    keys = sum(isinstance(mark, ColourKey) and bool(mark.title) for mark in figure.marks)
    if keys and figure.legend == "above" and len(figure.panels) > 1:
        # One runs along a line. Several need a column each, to keep their titles.
        legend["traceorder"] = "normal" if keys == 1 else "grouped"
        legend |= {"itemclick": False, "itemdoubleclick": False}
    return legend


def _traces(panel: Panel, ink: str, *, is_large: bool) -> list[Any]:
    has_open = any(isinstance(mark, Points) and mark.is_open for mark in panel.marks)
    drawn = sum(len(m.at) for m in panel.marks if isinstance(m, Points) and not m.is_open)
    is_crowded = drawn > _CROWD or any(isinstance(mark, Density) for mark in panel.marks)
    surface = Surface(ink, is_large, panel.z is not None, has_open, is_crowded, panel.x.of_dates)
    return [trace for mark in panel.marks for trace in traces_of(mark, surface)]


def _frame(panel: Panel) -> dict[str, Any]:
    if panel.z is not None:
        axes = zip("xyz", (panel.x, panel.y, panel.z), strict=True)
        titles = {f"{name}axis": {"title": {"text": plain(axis.title)}} for name, axis in axes}
        camera = {"eye": {"x": 1.5, "y": -1.7, "z": 0.9}}
        return {"scene": titles | {"aspectmode": "data", "camera": camera}}
    equal = {"scaleanchor": "x"} if panel.equal_units else {}
    x, y = _room_for_labels(panel)
    return {"xaxis": _x_axis(panel.x) | x, "yaxis": _axis(panel.y) | y | equal}


def _room_for_labels(panel: Panel) -> list[dict[str, Any]]:
    """Set where the automatic ranges of x and y end.

    Left to make that room by itself, Plotly would shrink a narrow plot to nothing. Fixed ranges
    would grow at each change of the plot's shape, to keep the units equal.
    """
    if not any(isinstance(mark, Arrow | Tag) for mark in panel.marks):
        return [{}, {}]
    drawn = np.vstack([np.zeros((1, 2)), *map(_places, panel.marks)])
    margin = np.ptp(drawn, axis=0) * _LABEL_MARGINS
    low, high = drawn.min(axis=0) - margin, drawn.max(axis=0) + margin
    ends = zip(low, high, strict=True)
    return [{"autorangeoptions": {"minallowed": a, "maxallowed": b}} for a, b in ends]


def _places(mark: Mark) -> Floats:
    """Points by two axes, which span the `mark`."""
    match mark:
        case Points() | Line():
            return mark.at
        case Arrow() | Tag():
            return np.array([mark.tip])
        case Density():
            return np.column_stack([mark.x[[0, -1]], mark.y[[0, -1]]])
    return np.empty((0, 2))


def _grid_shape(figure: Figure) -> tuple[int, int]:
    rows, columns = (1 + max(side) for side in zip(*(p.cell for p in figure.panels), strict=True))
    return rows, columns


def _axis_number(figure: Figure, row: int, column: int) -> str:
    """What follows "x" and "y" in the names of a cell's axes. The first have no number."""
    place = row * _grid_shape(figure)[1] + column
    return str(place + 1) if place and len(figure.panels) > 1 else ""


def _grid(figure: Figure) -> dict[str, Any]:
    """A column shares the x axis of its last row, and a row the y axis of its first column."""
    rows, columns = _grid_shape(figure)
    heights, widths = figure.sizes or ([1.0] * rows, [1.0] * columns)
    usual_gaps = (0.05 if rows == 1 else 0.02, 0.03)
    x_gap, y_gap = (0.004, 3 / figure.height) if figure.sizes else usual_gaps
    across, up = _domains(widths, x_gap), _domains(heights[::-1], y_gap)[::-1]
    panels, axes = {panel.cell: panel for panel in figure.panels}, dict[str, Any]()
    for row, column in np.ndindex(rows, columns):
        number = _axis_number(figure, row, column)
        x: dict[str, Any] = {"anchor": f"y{number}", "domain": across[column]}
        y: dict[str, Any] = {"anchor": f"x{number}", "domain": up[row]}
        if row < rows - 1:
            x |= {"matches": f"x{_axis_number(figure, rows - 1, column)}", "showticklabels": False}
        if column:
            y |= {"matches": f"y{_axis_number(figure, row, 0)}", "showticklabels": False}
        if panel := panels.get((row, column)):
            x, y = x | _x_axis(panel.x), y | _axis(panel.y)
        axes |= {f"xaxis{number}": x, f"yaxis{number}": y}
    return axes


def _domains(sizes: Sequence[float], gap: float) -> list[list[float]]:
    """Share 0 to 1 out by `sizes`, with a `gap` between neighbours."""
    lengths = np.divide(sizes, sum(sizes)) * (1 - gap * (len(sizes) - 1))
    ends = np.cumsum(lengths + gap) - gap
    return list(np.column_stack([ends - lengths, ends]).clip(0, 1).tolist())


def _axis(axis: Axis) -> dict[str, Any]:
    drawn: dict[str, Any] = {"title": {"text": _title(axis)}, "automargin": True}
    if axis.limits:
        drawn["range"] = axis.limits[::-1] if axis.reversed else axis.limits
    else:
        drawn["autorange"] = "reversed" if axis.reversed else True
    if axis.names is not None:
        # As ticks, since Plotly would read names like 1960 as numbers or dates.
        drawn["tickvals"] = list(range(len(axis.names)))
        drawn["ticktext"] = [plain(name, style.LONGEST_LABEL) for name in axis.names]
        # Plotly would hide a slanted name that reaches past the chart's edge.
        drawn |= {"showgrid": False, "zeroline": False, "ticklabeloverflow": "allow"}
    options: tuple[tuple[bool, dict[str, Any]], ...] = (
        (axis.tick_prefix is not None, {"dtick": 1, "tickprefix": axis.tick_prefix}),
        (axis.in_percent, {"tickformat": ".2~%"}),
        (axis.from_zero, {"rangemode": "tozero"}),
        (axis.zero_line, {"zeroline": True, "zerolinecolor": style.FAINT}),
        (not axis.grid, {"showgrid": False}),
        (axis.on_top, {"side": "top"}),
        (axis.hides_names, {"showticklabels": False, "ticks": ""}),
        (axis.of_dates, {"type": "date"}),
    )
    return drawn | {key: value for on, settings in options if on for key, value in settings.items()}


def _x_axis(axis: Axis) -> dict[str, Any]:
    """A last tick that widens the margin may then vanish, and Plotly would redraw many times."""
    return _axis(axis) | ({"automargin": "height"} if axis.names is None else {})


def _title(axis: Axis) -> str:
    if axis.ends is None:
        return plain(axis.title)
    first, last = map(plain, axis.ends[::-1] if axis.reversed else axis.ends)
    ends = f"← {first}\N{EM SPACE}\N{EM SPACE}{last} →"
    return f'{plain(axis.title)}<br><span style="font-size:0.85em">{ends}</span>'
