"""One chart on a page: its heading, its plots, its legend and its colour bar. In points."""

import numpy as np
from matplotlib.figure import Figure as Page
from matplotlib.transforms import Bbox

from pca_core.base.errors import DataError
from pca_ui.charts import style
from pca_ui.charts.figure import Figure, Points
from pca_ui.charts.printing.fonts import LINE, Lettering
from pca_ui.charts.printing.legends import ColourBar, Legends
from pca_ui.charts.printing.marks import Pen
from pca_ui.charts.printing.plots import Plots, is_biplot
from pca_ui.state.figure_style import ChartStyle

# Shares of the chart's width: for a legend beside it, by itself and when asked for, and for names.
_NARROW, _BESIDE, _NAMES = 0.2, 0.33, 0.4
_HEADING = 1.15
# One column's width, in units of the font's size. A narrower chart has smaller points.
_USUAL_LETTERS = 34
_TOO_SMALL = "The text leaves no room for the data. Make the figure larger, or its font smaller."


class Block:
    """`above` and `below` are the heights taken round its plots, as last measured."""

    def __init__(
        self,
        page: Page,
        figure: Figure,
        chart: ChartStyle,
        lettering: Lettering,
        width: float,
        letter: str,
    ) -> None:
        self._page, self._lettering, self._width = page, lettering, width
        self._gap = 0.7 * lettering.size
        count = sum(len(mark.at) for mark in figure.marks if isinstance(mark, Points))
        narrowing = min(1, (width / lettering.size / _USUAL_LETTERS) ** 0.6)
        pen = Pen(lettering, chart.point_size * narrowing, count > style.MOST_VECTOR_POINTS)
        self._plots = Plots(page, figure, pen, _NAMES * width, frame=chart.frame)
        self._legends, self._bar = (
            Legends(page, figure, lettering),
            ColourBar.of(page, figure, lettering),
        )
        self._place = self._legend_place(figure, chart)
        self._write_heading(letter, chart.title)
        # What ticks and titles take to the left of the plots, below, to the right and above.
        self._margins = np.array([4, 3, 1, 0.5]) * lettering.size
        self._bar_width = 6 * lettering.size if self._bar else 0
        self._box = Bbox.unit()
        if self._free_width < 2 * lettering.size:
            raise DataError(_TOO_SMALL)

    @property
    def above(self) -> float:
        return self._heading_height + self._legend_room("above") + float(self._margins[3])

    @property
    def below(self) -> float:
        return self._legend_room("below") + float(self._margins[1])

    @property
    def natural_height(self) -> float:
        """Return the height that suits the plots, without the text around them."""
        beside = self._legends.height if self._place == "right" else 0
        return max(self._plots.natural_height(self._free_width), beside)

    def move(self, left: float, top: float, above: float, height: float) -> None:
        """From this corner, with plots of this `height` that start `above` under it."""
        size = self._lettering.size
        if self._place == "right" and self._legends.height > height + self.below:
            self._legends.stack(1.4 * _BESIDE * self._width, height + self.below)
        if min(self._free_width, height) < 2 * size:
            raise DataError(_TOO_SMALL)
        width = self._plots.natural_width(self._free_width, height)
        start = left + self._margins[0] + (self._free_width - width) / 2
        self._box = box = Bbox.from_bounds(start, top - above - height, width, height)
        self._plots.move(box)
        extent = self._plots.extent()
        self._margins = np.maximum(np.subtract(extent.extents, box.extents) * (-1, -1, 1, 1), 0)
        right = self._move_bar(extent.x1)
        for text, indent in self._heading:
            text.set_position(
                ((left + indent) / self._page.bbox.width, top / self._page.bbox.height)
            )
        along = min(box.x0, left + self._width - self._legends.width)
        corners = {
            "right": (right + self._gap, box.y1),
            "above": (along, extent.y1 + self._legend_room("above")),
            "below": (along, extent.y0 - self._gap),
        }
        if self._place in corners:
            self._legends.move(*corners[self._place])

    def finish(self) -> None:
        """Write what must keep clear of the data, now that nothing will move."""
        if self._place == "right" and self._legends.height > self._box.height + self.below + 1:
            raise DataError("The legend does not fit beside the plot. Move it, or add height.")
        taken = [self._put_legend_inside()] if self._place == "inside" else []
        self._plots.write_labels(np.array(taken).reshape(-1, 4))
        self._lettering.cut_off.append(outside := self._plots.points_outside())
        if outside:
            self._lettering.note(outside)

    @property
    def _free_width(self) -> float:
        beside = self._legends.width + self._gap if self._place == "right" else 0
        return float(self._width - self._margins[[0, 2]].sum() - self._bar_width - beside)

    def _legend_room(self, place: str) -> float:
        return self._legends.height + self._gap if self._place == place else 0

    def _legend_place(self, figure: Figure, chart: ChartStyle) -> str:
        place = figure.legend if chart.legend == "auto" else chart.legend
        if place == "none" or not self._legends:
            return "none"
        if place in ("right", "inside"):
            self._legends.stack(_BESIDE * self._width, np.inf)
            # A biplot needs its width for the arrows' names.
            is_small = self._legends.width <= _NARROW * self._width and not is_biplot(
                figure.panels[0]
            )
            if chart.legend != "auto" or (is_small and self._legends.height <= 0.6 * self._width):
                return place
            place = "below"
        self._legends.spread(self._width)
        return place

    def _write_heading(self, letter: str, title: str) -> None:
        lettering, size = self._lettering, _HEADING * self._lettering.size
        indent = 1.4 * size if letter else 0
        title = lettering.wrapped(title, self._width - indent, size, "bold")
        font = lettering.font(size, "bold")
        self._heading = [
            (self._page.text(0, 0, text, va="top", fontproperties=font), at)
            for text, at in ((letter, 0), (title, indent))
            if text
        ]
        lines = title.count("\n") + 1
        self._heading_height = size * (LINE * lines + 0.3) if self._heading else 0

    def _move_bar(self, left: float) -> float:
        """Returns where it ends on the right."""
        if not self._bar:
            return left
        size = self._lettering.size
        length = min(self._box.height - size, 17 * size)
        bottom = self._box.y0 + (self._box.height - length) / 2
        box = Bbox.from_bounds(left + self._gap, bottom, 0.9 * size, length)
        self._bar.axes.set_position(box.transformed(self._page.transFigure.inverted()))
        self._bar.dress(length)
        right = float((self._bar.axes.get_tightbbox() or box).x1)
        self._bar_width = right - left
        return right

    def _put_legend_inside(self) -> list[float]:
        """In the corner with the least ink. Returns its box."""
        box, ink = self._box.padded(-self._gap / 2), self._plots.ink()
        width, height = self._legends.width, self._legends.height
        if width > box.width or height > box.height:
            raise DataError("The legend does not fit inside the plot. Choose another place for it.")
        corners = [
            Bbox.from_bounds(x, y, width, height)
            for y in (box.y1 - height, box.y0)
            for x in (box.x1 - width, box.x0)
        ]
        best = min(corners, key=lambda corner: corner.count_contains(ink))
        if best.count_contains(ink):
            self._lettering.note(
                "The legend lies over some of the data. Choose another place for it."
            )
        self._legends.move(best.x0, best.y1)
        return list(best.extents)
