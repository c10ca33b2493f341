"""A chart's legend, in sections, and its colour bar. Lengths are in points."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure as Page
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pca_ui.charts.figure import (
    Axis,
    Bars,
    Cells,
    ColourKey,
    Density,
    Figure,
    Gradient,
    Line,
    Mark,
    Points,
    ShapeKey,
)
from pca_ui.charts.printing import marks
from pca_ui.charts.printing.apply_style import legend_rank
from pca_ui.charts.printing.fonts import LINE, Lettering
from pca_ui.charts.printing.ticks import Room, numbered

# In units of the font's size.
_HANDLE, _LONG_HANDLE, _HANDLE_PAD, _COLUMN_GAP, _ROW_GAP, _SECTION_GAP = 1, 1.8, 0.4, 1.1, 0.3, 0.6


@dataclass(frozen=True, eq=False)
class _Section:
    title: str
    entries: list[tuple[Artist, str]]
    handle: float = _HANDLE


class Legends:
    """The sections stand one under the other. `width` and `height` are those of the last layout."""

    def __init__(self, page: Page, figure: Figure, lettering: Lettering) -> None:
        self._page, self._lettering = page, lettering
        self._sections = [section for section in _sections(figure, lettering) if section.entries]
        self._drawn: list[Legend] = []
        self.width = self.height = 0.0

    def __bool__(self) -> bool:
        return bool(self._sections)

    def stack(self, width: float, height: float) -> None:
        """In one column, or as few as `height` allows, with names wrapped to `width`."""
        for columns in range(1, 4):
            self._draw([(section, columns) for section in self._sections], width / columns)
            if self.height <= height:
                break

    def spread(self, width: float) -> None:
        """In as many columns as fit in `width`."""
        self._draw([(x, self._most_columns(x, width)) for x in self._sections], width)

    def move(self, left: float, top: float) -> None:
        for legend in self._drawn:
            corner = (left / self._page.bbox.width, top / self._page.bbox.height)
            legend.set_bbox_to_anchor(corner, self._page.transFigure)
            top -= legend.get_window_extent().height + _SECTION_GAP * self._lettering.size

    def _most_columns(self, section: _Section, width: float) -> int:
        lettering = self._lettering
        beside = (section.handle + _HANDLE_PAD + _COLUMN_GAP) * lettering.size
        widths = np.array([lettering.width(lettering.line(x)) + beside for _, x in section.entries])
        for rows in range(1, len(widths)):
            columns = np.array_split(widths, -(-len(widths) // rows))
            if sum(map(max, columns)) - _COLUMN_GAP * lettering.size <= 0.98 * width:
                return len(columns)
        return 1

    def _draw(self, sections: list[tuple[_Section, int]], width: float) -> None:
        lettering = self._lettering
        for legend in self._drawn:
            legend.remove()
        self._drawn = []
        for section, columns in sections:
            room = width - (section.handle + _HANDLE_PAD) * lettering.size
            names = [lettering.wrapped(name, room) for _, name in section.entries]
            title = lettering.wrapped(section.title, width, face="bold")
            legend = self._page.legend(
                [handle for handle, _ in section.entries],
                names,
                title=title or None,
                ncols=columns,
                loc="upper left",
                alignment="left",
                prop=lettering.font(),
                title_fontproperties=lettering.font(face="bold"),
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                handlelength=section.handle,
                handletextpad=_HANDLE_PAD,
                columnspacing=_COLUMN_GAP,
                labelspacing=_ROW_GAP,
            )
            self._drawn.append(legend)
        sizes = np.array([legend.get_window_extent().size for legend in self._drawn])
        self.width = float(sizes[:, 0].max())
        self.height = float(sizes[:, 1].sum()) + _SECTION_GAP * lettering.size * (len(sizes) - 1)


class ColourBar:
    """The bar of a chart's scale."""

    def __init__(self, page: Page, scale: Gradient | Density, lettering: Lettering) -> None:
        self._scale, self._lettering = scale, lettering
        is_density = isinstance(scale, Density)
        colours, norm = (
            marks.density_scale(scale) if isinstance(scale, Density) else marks.scale_of(scale)
        )
        self.axes: Axes = page.add_axes((0, 0, 1, 1))
        self._bar = page.colorbar(ScalarMappable(norm, colours), cax=self.axes)
        self._bar.minorticks_off()
        self._title = "Rows" if is_density else getattr(scale, "title", "")

    @classmethod
    def of(cls, page: Page, figure: Figure, lettering: Lettering) -> "ColourBar | None":
        scales = (_scale(mark) for mark in figure.marks)
        return next((cls(page, scale, lettering) for scale in scales if scale), None)

    def dress(self, length: float) -> None:
        lettering, (low, high) = self._lettering, self.axes.get_ylim()
        if isinstance(self._scale, Density):
            places = 10.0 ** np.arange(int(np.log10(high)) + 1)
            texts = [f"{x:,.0f}" for x in places]
        else:
            axis, room = Axis(of_dates=self._scale.of_dates), Room(length, 0, is_across=False)
            ticks = numbered(axis, low, high, room, lettering)
            places, texts = ticks.places, ticks.texts
        self._bar.set_ticks(places.tolist(), labels=texts, fontproperties=lettering.font())
        self.axes.tick_params(length=0.3 * lettering.size)
        title = lettering.wrapped(self._title, length)
        self._bar.set_label(title, fontproperties=lettering.font(), linespacing=LINE)


def _scale(mark: Mark) -> Gradient | Density | None:
    match mark:
        case Density():
            return mark
        case Points(colour=Gradient() as x) | Cells(fill=x) | ColourKey(scale=Gradient() as x):
            return None if x.title is None else x
    return None


def _sections(figure: Figure, lettering: Lettering) -> list[_Section]:
    size = 0.62 * lettering.size
    named = [x for x in figure.marks if isinstance(x, Points | Line | Bars) and x.name]
    named.sort(key=legend_rank)
    main = _Section(figure.legend_title, [(_handle(mark, size), mark.name) for mark in named])
    # A short swatch could be taken for the square of another legend.
    is_long = any(isinstance(x, ShapeKey) or (isinstance(x, Line) and x.name) for x in figure.marks)
    sections = [replace(main, handle=_LONG_HANDLE) if is_long else main]
    for key in figure.marks:
        if isinstance(key, ColourKey):
            entries = [
                (_marker(0, colour, size, hollow=True) if key.is_open else _swatch(colour), name)
                for name, colour in key.levels.items()
            ]
            sections.append(_Section(key.title, entries))
        elif isinstance(key, ShapeKey):
            shapes = key.shapes or range(len(key.levels))
            markers = [_marker(shape, marks.INK, size) for shape in shapes]
            sections.append(_Section(key.title, list(zip(markers, key.levels, strict=False))))
    return sections


def _handle(mark: Points | Line | Bars, size: float) -> Artist:
    if isinstance(mark, Bars):
        return _swatch(mark.colours[0])
    if isinstance(mark, Line):
        look: dict[str, Any] = {"linestyle": marks.DASHES[mark.dash], "linewidth": 0.2 * size}
        look |= {"marker": "o", "markersize": 0.4 * size} if mark.dotted_with_points else {}
        return Line2D([], [], color=marks.on_white(mark.colour), **look)
    colour = "black" if isinstance(mark.shape, str) else str(mark.colour)
    if isinstance(mark.shape, np.ndarray):
        # Every shape stands for a level of another column.
        return _swatch(colour)
    return _marker(mark.shape, colour, size, hollow=marks.is_hollow(mark))


def _swatch(colour: str) -> Artist:
    return Patch(facecolor=marks.on_white(colour), linewidth=0)


def _marker(shape: int | str, colour: str, size: float, *, hollow: bool = False) -> Artist:
    (marker, factor), face = marks.marker_of(shape), np.array(marks.on_white(colour))
    return Line2D(
        [],
        [],
        linestyle="",
        marker=marker,
        markersize=size * factor,
        markerfacecolor="none" if hollow else tuple(face),
        markeredgecolor=tuple(face if hollow else 0.6 * face),
        markeredgewidth=0.6 if hollow else 0.25,
    )
