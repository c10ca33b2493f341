"""Each kind of mark as Matplotlib draws it. Labels wait for the layout, in `labels.py`."""

import re
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, LogNorm, Normalize, to_rgb
from matplotlib.path import Path

from pca_ui.charts import style
from pca_ui.charts.figure import (
    Arrow,
    Bars,
    Callout,
    Cells,
    Density,
    Gradient,
    Guide,
    Intervals,
    Line,
    Points,
    Tag,
)
from pca_ui.charts.printing.fonts import Lettering

Colour = tuple[float, float, float]
INK = "#404040"
DASHES: dict[str, Any] = {"solid": "-", "dash": (0, (4, 2)), "dot": (0, (1, 1.6))}

_HOURGLASS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1), (-1, -1)], dtype=float)
# For each of `style.SHAPES`: Matplotlib's marker, and the size at which it weighs as a circle does.
_MARKERS: tuple[tuple[Any, float], ...] = (
    *(("o", 1), ("s", 0.9), ("D", 0.85), ("^", 1.15), ("P", 1.2), ("X", 1.2), ("v", 1.15)),
    *(("*", 1.6), ("p", 1.15), (Path(_HOURGLASS, closed=True), 1.05)),
    *((Path(_HOURGLASS[:, ::-1], closed=True), 1.05), ("<", 1.15), (">", 1.15)),
)
_OWN_MARKERS = {"new": ("*", 1.4), "ring": ("o", 1), "centre": ((6, 1, 0), 1.4)}
# Printed points for one pixel of the screen, at a font of 7 pt.
_POINTS_A_PIXEL = 0.4
_MOST_VECTOR_CELLS = 2_000


@dataclass(frozen=True)
class Pen:
    """What a chart is drawn with. `is_crowded` means that its points are too many for vectors."""

    lettering: Lettering
    point_size: float
    is_crowded: bool

    def points(self, pixels: float) -> float:
        """A length of the screen, in print."""
        return pixels * _POINTS_A_PIXEL * self.lettering.size / 7

    def diameter(self, mark: Points) -> float:
        return self.points(mark.size) * self.point_size


def on_white(colour: str) -> Colour:
    """Opaque, since some journals' presses lose transparency."""
    if colour == style.INK:
        colour = "#6b6b6b"
    if not colour.startswith("rgba"):
        return to_rgb(colour)
    *channels, opacity = map(float, re.findall(r"[\d.]+", colour))
    red, green, blue = (1 - opacity * (1 - channel / 255) for channel in channels)
    return red, green, blue


def scale_of(gradient: Gradient) -> tuple[Colormap, Normalize]:
    stops = [(share, on_white(colour)) for share, colour in gradient.colours]
    known = gradient.values[np.isfinite(gradient.values)]
    low, high = gradient.limits or ((known.min(), known.max()) if known.size else (0, 1))
    return LinearSegmentedColormap.from_list("", stops, 1024), Normalize(low, high)


def density_scale(mark: Density) -> tuple[Colormap, Normalize]:
    colours = scale_of(Gradient(mark.counts, style.SEQUENTIAL, None))[0]
    return colours, LogNorm(1, max(mark.counts.max(), 2))


def marker_of(shape: int | str) -> tuple[Any, float]:
    """Matplotlib's marker, and a factor for its size."""
    return _OWN_MARKERS[shape] if isinstance(shape, str) else _MARKERS[shape % len(_MARKERS)]


def is_hollow(mark: Points) -> bool:
    return mark.is_open or (isinstance(mark.shape, str) and mark.shape != "centre")


@singledispatch
def draw_mark(mark: object, axes: Axes, pen: Pen) -> None:
    """Nothing for a key, which the legend draws."""


@draw_mark.register
def _points(mark: Points, axes: Axes, pen: Pen) -> None:
    if isinstance(mark.colour, Gradient):
        colours, norm = scale_of(mark.colour)
        faces = colours(norm(mark.colour.values))[:, :3]
    else:
        given = [mark.colour] if isinstance(mark.colour, str) else mark.colour
        faces = np.array(
            [to_rgb("black") if isinstance(mark.shape, str) else on_white(x) for x in given]
        )
    faces = np.broadcast_to(faces, (len(mark.at), 3))
    shapes = np.broadcast_to(np.asarray(mark.shape), len(mark.at))
    for shape in np.unique(shapes).tolist():
        marker, factor = marker_of(shape)
        own = faces[shapes == shape]
        # One colour for all lets a vector file define the marker once.
        own = own[:1] if (own == own[0]).all() else own
        look: dict[str, Any] = {"facecolors": own, "edgecolors": 0.6 * own, "linewidths": 0.25}
        if is_hollow(mark):
            look = {"facecolors": "none", "edgecolors": own, "linewidths": pen.points(1.5)}
        elif pen.is_crowded:
            look |= {"linewidths": 0, "alpha": mark.opacity}
        x, y = mark.at[shapes == shape].T
        size = (pen.diameter(mark) * factor) ** 2
        axes.scatter(x, y, size, marker=marker, rasterized=pen.is_crowded, zorder=2, **look)


@draw_mark.register
def _line(mark: Line, axes: Axes, pen: Pen) -> None:
    colour, width = on_white(mark.colour), pen.points(mark.width)
    if mark.filled:
        axes.fill(*mark.at.T, color=0.88 + 0.12 * np.array(colour), linewidth=0, zorder=1)
    if pen.is_crowded:
        # It would be lost among points of its own colour.
        axes.plot(*mark.at.T, color="white", linewidth=2.4 * width, zorder=2)
        colour = (0.65 * colour[0], 0.65 * colour[1], 0.65 * colour[2])
    marker = "o" if mark.dotted_with_points else None
    look: dict[str, Any] = {"color": colour, "linewidth": width, "linestyle": DASHES[mark.dash]}
    size = pen.points(5) * pen.point_size
    axes.plot(*mark.at.T, marker=marker, markersize=size, markeredgewidth=0, zorder=2, **look)


@draw_mark.register
def _bars(mark: Bars, axes: Axes, pen: Pen) -> None:
    bars = axes.barh if mark.horizontal else axes.bar
    bars(mark.positions, mark.lengths, 0.75, color=list(map(on_white, mark.colours)), zorder=1.5)


@draw_mark.register
def _intervals(mark: Intervals, axes: Axes, pen: Pen) -> None:
    places, colour = np.arange(len(mark.estimates)), style.IN_PRINT[style.ACCENT]
    axes.hlines(places, mark.low, mark.high, colour, linewidth=pen.points(2))
    axes.plot(mark.estimates, places, "o", color=colour, markersize=pen.points(7) * pen.point_size)


@draw_mark.register
def _cells(mark: Cells, axes: Axes, pen: Pen) -> None:
    values, (colours, norm) = mark.fill.values, scale_of(mark.fill)
    y, x = (np.arange(count + 1) - 0.5 for count in values.shape)
    is_table, is_large = mark.printed is not None, values.size > _MOST_VECTOR_CELLS
    # An edge in the cell's own colour closes the seams that viewers leave between cells.
    edge: dict[str, Any] = {"edgecolors": "white" if is_table else "face"}
    edge["linewidth"] = 0.5 if is_table else 0 if is_large else 0.1
    axes.pcolormesh(x, y, values, cmap=colours, norm=norm, rasterized=is_large, **edge)


@draw_mark.register
def _density(mark: Density, axes: Axes, pen: Pen) -> None:
    colours, norm = density_scale(mark)
    counts = np.ma.masked_equal(mark.counts, 0)
    axes.pcolormesh(mark.x, mark.y, counts, cmap=colours, norm=norm, rasterized=True)


@draw_mark.register
def _arrow(mark: Arrow, axes: Axes, pen: Pen) -> None:
    colour = INK if mark.colour == style.INK else on_white(mark.colour)
    look: dict[str, Any] = {"color": colour, "linewidth": pen.points(1.3)}
    tip = np.array(mark.tip)
    axes.plot(
        [0, tip[0]], [0, tip[1]], linestyle=DASHES["dash" if mark.dashed else "solid"], **look
    )
    head = look | {
        "arrowstyle": "-|>",
        "shrinkA": 0,
        "shrinkB": 0,
        "mutation_scale": pen.points(14),
    }
    axes.annotate("", mark.tip, tuple(0.98 * tip), arrowprops=head).set_in_layout(False)


@draw_mark.register
def _labelled(mark: Tag | Callout, axes: Axes, pen: Pen) -> None:
    axes.update_datalim([mark.tip if isinstance(mark, Tag) else mark.at])


@draw_mark.register
def _guide(mark: Guide, axes: Axes, pen: Pen) -> None:
    colour, upright = on_white(mark.colour), mark.axis == "x"
    rule = axes.axvline if upright else axes.axhline
    rule(mark.at, color=colour, linestyle=DASHES[mark.dash], linewidth=pen.points(1.4))
    if mark.label:
        # In the margin, where no point can lie under it.
        axes.annotate(
            pen.lettering.line(mark.label),
            (mark.at, 1) if upright else (1, mark.at),
            (0, 2) if upright else (2, 0),
            axes.get_xaxis_transform() if upright else axes.get_yaxis_transform(),
            "offset points",
            ha="center" if upright else "left",
            va="bottom" if upright else "center",
            rotation=0 if upright else 90,
            fontproperties=pen.lettering.font(0.9 * pen.lettering.size),
        )
