"""A Figure as Plotly draws it, on screen and in the report."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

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
from pca_ui.charts.plotly_annotations import annotations_of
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
    drawn = go.Figure(layout={"template": {}})
    if len(figure.panels) == 1:
        drawn.add_traces(_traces(figure.panels[0], ink))
        drawn.update_layout(_frame(figure.panels[0]))
    else:
        drawn = _grid(figure, ink)
    legend = {"itemsizing": "constant", "tracegroupgap": 0, "title": plain(figure.legend_title, 28)}
    legend |= _LEGEND_ABOVE if figure.legend == "above" else {}
    keys = sum(isinstance(mark, ColourKey) and bool(mark.title) for mark in figure.marks)
    if keys and figure.legend == "above" and len(figure.panels) > 1:
        # One runs along a line. Several need a column each, to keep their titles.
        legend["traceorder"] = "normal" if keys == 1 else "grouped"
        legend |= {"itemclick": False, "itemdoubleclick": False}
    label_in_margin = any(isinstance(m, Guide) and m.axis == "y" and m.label for m in figure.marks)
    drawn.update_layout(
        height=figure.height,
        margin={"l": 10, "r": 24 if label_in_margin else 10, "t": 34, "b": 10},
        legend=legend,
        showlegend=figure.legend != "none",
        hoverlabel={"namelength": -1},
        hovermode="x unified" if figure.hover_along_x else "closest",
        annotations=annotations_of(figure.marks),
        **layout,
    )
    for panel in figure.panels:
        place = {"row": panel.cell[0] + 1, "col": panel.cell[1] + 1}
        for guide in (mark for mark in panel.marks if isinstance(mark, Guide)):
            _add_guide(drawn, guide, place if len(figure.panels) > 1 else {})
    if any(trace.type == "scatter" and trace.marker.maxdisplayed for trace in drawn.data):
        # Plotly's own picture would lack the painted points.
        drawn.update_layout(modebar_remove=["toImage"])
    if in_doubt or figure.in_doubt:
        drawn.update_layout(title=_DOUBT_STAMP)
    return drawn


def _traces(panel: Panel, ink: str) -> list[Any]:
    rows = (m for m in panel.marks if isinstance(m, Points) and m.row_numbers is not None)
    is_large = panel.z is None and sum(len(mark.at) for mark in rows) > style.MOST_VECTOR_POINTS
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


def _grid(figure: Figure, ink: str) -> go.Figure:
    rows, columns = (1 + max(side) for side in zip(*(p.cell for p in figure.panels), strict=True))
    gaps: dict[str, Any] = {"horizontal_spacing": 0.05 if rows == 1 else 0.02}
    gaps["vertical_spacing"] = 0.03
    if figure.sizes:
        gaps = {"horizontal_spacing": 0.004, "vertical_spacing": 3 / figure.height}
        gaps |= {"row_heights": list(figure.sizes[0]), "column_widths": list(figure.sizes[1])}
    drawn = make_subplots(rows, columns, shared_xaxes=True, shared_yaxes=True, **gaps)
    drawn.layout.template = {}
    for panel in figure.panels:
        row, column = (place + 1 for place in panel.cell)
        drawn.add_traces(_traces(panel, ink), row, column)
        drawn.update_xaxes(_x_axis(panel.x), row=row, col=column)
        drawn.update_yaxes(_axis(panel.y), row=row, col=column)
    return drawn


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


def _add_guide(drawn: go.Figure, guide: Guide, place: dict[str, int]) -> None:
    options: dict[str, Any] = {"line": {"color": guide.colour, "dash": guide.dash, "width": 1}}
    if guide.label:
        label = {"text": plain(guide.label), "textangle": -90}
        if guide.axis == "x":
            # Along the line and inside the plot, since the legend lies above it.
            options |= {"annotation": label, "annotation_position": "top left"}
        else:
            # In the margin, where no points can cover it.
            options |= {"annotation": label | {"xanchor": "left"}, "annotation_position": "right"}
    (drawn.add_vline if guide.axis == "x" else drawn.add_hline)(guide.at, **options, **place)
