"""Each kind of mark as Plotly's traces."""

import html
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.base.arrays import Floats
from pca_core.base.dates import date_texts, round_dates
from pca_ui.charts import style
from pca_ui.charts.figure import (
    Arrow,
    Bars,
    Cells,
    ColourKey,
    Density,
    Gradient,
    Intervals,
    Line,
    Points,
    ShapeKey,
)

# Plotly's numbers for `style.SHAPES`, which it checks far sooner than names.
_SHAPE_NUMBERS = np.array([0, 1, 2, 5, 3, 4, 6, 17, 13, 25, 26, 7, 8])
# Added to a shape's number, it leaves only the outline.
_OPEN = 100
# In three dimensions, the only shapes that can be both filled and open.
_OPENING_3D = ("circle", "square", "diamond")
_OWN_SYMBOLS = {"new": "star-open", "ring": "circle-open", "centre": "hexagram"}
_FEWEST_PAINTED = 200
_UNSEEN = {"opacity": 0, "hoverinfo": "skip", "showlegend": False}
_ONLY_CUSTOM = "%{customdata}<extra></extra>"


@dataclass(frozen=True)
class Surface:
    """What a mark is drawn on. `ink` is the colour of the page's text."""

    ink: str
    # Whether there are too many points to draw them all as vectors.
    is_large: bool
    in_3d: bool
    # Whether an open shape has a meaning of its own here.
    has_open: bool = False
    # Whether the points lie so thick that an outline alone would be lost in them.
    is_crowded: bool = False
    dates_along_x: bool = False

    @property
    def paper(self) -> str:
        """Close to the colour of the page."""
        return style.LIGHT_TEXT if self.ink == style.DARK_TEXT else style.DARK_TEXT


def plain(text: object, longest: int | None = None) -> str:
    """Plotly interprets tags, `%{...}` in templates, and `$...$` as mathematics."""
    line = str(text)
    if longest and len(line) > longest:
        line = f"{line[: longest - 1]}…"
    return html.escape(line, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


@singledispatch
def traces_of(mark: object, surface: Surface) -> list[Any]:
    """None for a mark that Plotly keeps in the layout."""
    return []


@traces_of.register
def _points(mark: Points, surface: Surface) -> list[Any]:
    if not (mark.name and np.ndim(mark.shape) and isinstance(mark.colour, str)):
        return _markers(mark, surface)
    # Every shape stands for a level of another column, so the colour gets a bar.
    entry = _legend_entry(mark.name, mark.group, hidden=mark.hidden)
    swatch = _without_points(surface, **entry, line={"color": mark.colour, "width": 8})
    markers = _markers(mark, surface)
    markers[-1].showlegend = False
    return [*markers, swatch.update(mode="lines")]


def _markers(mark: Points, surface: Surface) -> list[Any]:
    at = _light(mark.at)
    axes = "xyz"[: at.shape[1]]
    names = None if mark.names is None else np.array([plain(n, 60) for n in mark.names], object)
    who = "row %{customdata}" if names is None else "<b>%{text}</b>"
    who += " (row %{customdata})" if names is not None and mark.row_numbers is not None else ""
    symbol = _symbol(mark.shape, surface, is_open=mark.is_open)
    marker = {"size": mark.size, "symbol": symbol, "opacity": mark.opacity}
    # Plotly then draws one point, and static/painting.js the others.
    painted = {"maxdisplayed": 1} if surface.is_large and len(at) > _FEWEST_PAINTED else {}
    marker |= painted
    if mark.is_open and not surface.in_3d:
        marker["line"] = {"width": 1.8 if mark.size > 5 else 1}
    detail = plain(mark.detail, 120)
    dates = None
    if isinstance(mark.colour, Gradient):
        marker |= _shaded(mark.colour)
        dates = date_texts(mark.colour.values) if mark.colour.of_dates else None
        detail += ": %{marker.color:.6~g}" if dates is None else ": %{hovertext}"
    else:
        marker["color"] = surface.ink if isinstance(mark.shape, str) else mark.colour
    filled = "" if mark.filled_cells is None or dates else "Filled cells: %{hovertext}"
    where = ", ".join(f"%{{{axis}:.4~g}}" for axis in axes)
    where = "%{x}, %{y:.4~g}" if surface.dates_along_x else where
    trace = _scatter(surface)(
        **dict(zip(axes, at.T, strict=True)) | _dated(mark.at, surface),
        **_legend_entry(mark.name, mark.group, hidden=mark.hidden),
        mode="markers",
        marker=marker,
        customdata=None if mark.row_numbers is None else mark.row_numbers.astype(np.int32),
        text=names,
        hovertemplate="<br>".join(filter(None, (who, detail, filled, f"({where})<extra></extra>"))),
    )
    if mark.selected is not None:
        # A list, since Plotly's script takes no packed array here.
        trace.update(selectedpoints=mark.selected.tolist(), selected={"marker": {"opacity": 1}})
    if texts := _hover_texts(dates, mark):
        trace.update(hovertext=np.array(texts, object))
    if isinstance(mark.shape, str) and mark.shape == "ring":
        # The point inside it answers the pointer.
        trace.update(hoverinfo="skip", hovertemplate=None)
    if mark.is_open and surface.is_crowded and not surface.in_3d:
        backing = {
            "size": mark.size,
            "symbol": _symbol(mark.shape, surface),
            "color": surface.paper,
        }
        entry = _legend_entry("", mark.group, hidden=mark.hidden)
        plate = _scatter(surface)(x=trace.x, y=trace.y, **entry)
        return [plate.update(mode="markers", marker=backing | painted, hoverinfo="skip"), trace]
    return [trace]


def _hover_texts(dates: list[str] | None, mark: Points) -> list[str] | None:
    """Plotly has one such text for each point, which its date and its filled cells must share."""
    if mark.filled_cells is None:
        return dates
    counts = list(map(str, mark.filled_cells.tolist()))
    if dates is None:
        return counts
    return [f"{date}<br>Filled cells: {count}" for date, count in zip(dates, counts, strict=True)]


def _dated(at: Floats, surface: Surface) -> dict[str, Any]:
    """As texts, since a browser would move numbers into its own time zone."""
    return {"x": np.array(date_texts(at[:, 0]), object)} if surface.dates_along_x else {}


@traces_of.register
def _shape_key(mark: ShapeKey, surface: Surface) -> list[Any]:
    return [
        _without_points(
            surface,
            name=plain(level, 44),
            legendgroup="shape",
            # static/watching.js reads this, as it does a colour's group.
            meta=f"shape {code}",
            visible="legendonly" if code in mark.hidden else None,
            legendgrouptitle={"text": plain(mark.title, 28)},
            marker={"symbol": _symbol(code, surface), "color": style.INK},
        )
        for code, level in enumerate(mark.levels)
    ]


@traces_of.register
def _colour_key(mark: ColourKey, surface: Surface) -> list[Any]:
    look = {"symbol": "circle-open", "line": {"width": 1.8}} if mark.is_open else {}
    traces = [
        _without_points(
            surface,
            name=plain(level, 44),
            showlegend=True,
            legendgroup=f"key {plain(mark.title)}",
            legendgrouptitle={"text": plain(mark.title, 28)},
            marker=look | {"color": colour},
        )
        for level, colour in mark.levels.items()
    ]
    if mark.scale:
        traces.append(_without_points(surface, showlegend=False, marker=_shaded(mark.scale)))
    return traces


@traces_of.register
def _arrow(mark: Arrow, surface: Surface) -> list[Any]:
    shaft = Line(np.array([(0, 0), mark.tip]), mark.colour, dash="dash", width=1.6)
    return _line(shaft, surface) if mark.dashed else []


@traces_of.register
def _line(mark: Line, surface: Surface) -> list[Any]:
    trace = _scatter(surface)(
        **{"x": mark.at[:, 0]} | _dated(mark.at, surface),
        y=mark.at[:, 1],
        **_legend_entry(mark.name, mark.group, hidden=mark.hidden),
        mode="lines+markers" if mark.dotted_with_points else "lines",
        line={"color": mark.colour, "dash": mark.dash, "width": mark.width},
        hoverinfo=None if mark.hover_format else "skip",
        hovertemplate=mark.hover_format and f"%{{y:{mark.hover_format}}}",
    )
    if mark.filled:
        tint = "rgba({}, {}, {}, 0.07)".format(*bytes.fromhex(mark.colour[1:]))
        trace.update(fill="toself", fillcolor=tint)
    if surface.is_crowded and mark.group is not None and not mark.hover_format:
        # An outline would be lost among points of its own colour.
        edge = {"color": surface.paper, "width": mark.width + 2.5}
        return [_scatter(surface)(trace).update(line=edge, showlegend=False), trace]
    return [trace]


@traces_of.register
def _bars(mark: Bars, surface: Surface) -> list[Any]:
    along, across = "xy" if mark.horizontal else "yx"
    return [
        go.Bar(
            **{along: mark.lengths, across: mark.positions},
            **_legend_entry(mark.name, None),
            orientation="h" if mark.horizontal else "v",
            marker_color=list(mark.colours),
            customdata=list(map(plain, mark.hover)),
            hovertemplate="%{customdata}" if mark.name else _ONLY_CUSTOM,
        )
    ]


@traces_of.register
def _intervals(mark: Intervals, surface: Surface) -> list[Any]:
    reach = {"array": mark.high - mark.estimates, "arrayminus": mark.estimates - mark.low}
    return [
        go.Scatter(
            x=mark.estimates,
            y=np.arange(len(mark.estimates)),
            mode="markers",
            marker={"color": style.ACCENT, "size": 8},
            error_x=reach | {"color": style.ACCENT},
            customdata=list(map(plain, mark.hover)),
            hovertemplate=_ONLY_CUSTOM,
        )
    ]


@traces_of.register
def _cells(mark: Cells, surface: Surface) -> list[Any]:
    low, high = mark.fill.limits or (None, None)
    where, texts = "%{y}<br>%{x}", None
    if mark.row_names is not None and mark.column_names is not None:
        columns = list(map(plain, mark.column_names))
        texts = [[f"{plain(row)}<br>{column}" for column in columns] for row in mark.row_names]
        where = "%{customdata}"
    meanings = mark.meanings and [[plain(text, 60) for text in row] for row in mark.meanings]
    gap = int(texts is not None)
    return [
        go.Heatmap(
            z=mark.fill.values if texts or meanings else _light(mark.fill.values),
            zmin=low,
            zmax=high,
            **_scale(mark.fill),
            text=mark.printed,
            texttemplate=None if mark.printed is None else "%{text}",
            # Plotly would colour the text by its cell, which is see-through.
            textfont={"size": 12, "color": surface.ink},
            customdata=texts,
            hovertext=meanings,
            hovertemplate=f"{where}<br>%{{{'hovertext' if meanings else 'z:.4~g'}}}<extra></extra>",
            xgap=gap,
            ygap=gap,
        )
    ]


@traces_of.register
def _density(mark: Density, surface: Surface) -> list[Any]:
    powers = list(range(int(np.log10(mark.counts.max())) + 1))
    ticks = {"tickvals": powers, "ticktext": [f"{10**power:,}" for power in powers]}
    return [
        go.Heatmap(
            x=mark.x,
            y=mark.y,
            z=np.log10(np.where(mark.counts > 0, mark.counts, np.nan)).astype(np.float32),
            customdata=mark.counts.astype(np.int32),
            colorscale=style.SEQUENTIAL,
            colorbar={"title": {"text": "Rows"}, "thickness": 12} | ticks,
            hoverongaps=False,
            hovertemplate="%{customdata:,} rows<extra></extra>",
        ),
        # Plotly offers its lasso only where there are points.
        go.Scatter(x=mark.x[:1], y=mark.y[:1], mode="markers", **_UNSEEN),
    ]


def _light(values: Floats) -> Any:
    """float32 halves the message, where its range is enough."""
    return values.astype(np.float32) if 1e-20 < np.abs(values).max() < 1e30 else values


def _scatter(surface: Surface) -> Any:
    return go.Scatter3d if surface.in_3d else go.Scatter


def _without_points(surface: Surface, **look: Any) -> Any:
    nowhere = {axis: [None] for axis in ("xyz" if surface.in_3d else "xy")}
    return _scatter(surface)(**nowhere, mode="markers", **look)


def _symbol(shape: Any, surface: Surface, *, is_open: bool = False) -> Any:
    if isinstance(shape, str):
        return _OWN_SYMBOLS[shape]
    if not surface.in_3d:
        shapes = _SHAPE_NUMBERS + _OPEN if is_open else _SHAPE_NUMBERS
    elif surface.has_open:
        shapes = np.array([f"{name}-open" if is_open else name for name in _OPENING_3D])
    else:
        shapes = np.array(style.SHAPES_3D)
    chosen = shapes[shape % len(shapes)]
    return chosen if np.ndim(chosen) else chosen.item()


def _shaded(gradient: Gradient) -> dict[str, Any]:
    low, high = gradient.limits or (None, None)
    return {"color": gradient.values, "cmin": low, "cmax": high} | _scale(gradient)


def _scale(gradient: Gradient) -> dict[str, Any]:
    bar = {"title": {"text": plain(gradient.title, 40), "side": "right"}, "thickness": 12}
    if gradient.of_dates and len(gradient.values):
        ticks, texts = round_dates(
            *gradient.limits or (gradient.values.min(), gradient.values.max())
        )
        bar |= {"tickvals": ticks.tolist(), "ticktext": texts}
    shown = gradient.title is not None
    return {"colorscale": gradient.colours, "colorbar": bar, "showscale": shown}


def _legend_entry(name: str, group: int | None, *, hidden: bool = False) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": plain(name, 44), "showlegend": bool(name)}
    entry |= {"visible": "legendonly"} if hidden else {}
    return (
        entry if group is None else entry | {"legendgroup": f"colour {group}", "legendrank": group}
    )
