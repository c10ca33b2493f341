"""A chart's panels, as a grid that shares its axes. Lengths are in points."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Page
from matplotlib.transforms import Bbox

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.notes import counted
from pca_ui.charts.axis_limits import data_points
from pca_ui.charts.figure import Arrow, Axis, Bars, Cells, Figure, Panel, Points, Tag
from pca_ui.charts.printing.fonts import LINE
from pca_ui.charts.printing.labels import has_chosen_limits, ink_of, write_labels
from pca_ui.charts.printing.marks import Pen, draw_mark
from pca_ui.charts.printing.ticks import Room, dress

# Shares of the data's span that are added at either end.
_MARGIN, _MARGIN_FOR_LABELS = 0.04, 0.06
# Heights over widths: of a usual plot, and the range of one whose axes have equal units.
_USUAL, _FLATTEST, _TALLEST = 0.68, 0.5, 1.1
# How much wider than its data such a plot may be.
_WIDEST = 1.35
# The flattest that it gets, to end at the limits that were asked for.
_FLATTEST_CHOSEN = 0.15
_MOST_LINES = 4
# With more arrows on one side, their names no longer fit between them.
_MOST_BETWEEN = 10


class Plots:
    """`name_room` is the width that the names along an axis may take."""

    def __init__(
        self, page: Page, figure: Figure, pen: Pen, name_room: float, *, frame: bool
    ) -> None:
        self._page, self._figure, self._pen, self._name_room = page, figure, pen, name_room
        self._drawn = [(panel, self._draw(panel, frame)) for panel in figure.panels]
        self._rows, self._columns = np.max([panel.cell for panel in figure.panels], axis=0) + 1
        self._limits = [(self._span(panel, 0), self._span(panel, 1)) for panel in figure.panels]

    def natural_height(self, width: float) -> float:
        """The height that suits the data, at this `width`."""
        lettering, first = self._pen.lettering, self._figure.panels[0]
        if self._figure.sizes:
            return sum(self._figure.sizes[0]) * lettering.size / 12.5
        if first.y.names is not None:
            names = (lettering.wrapped(name, self._name_room) for name in first.y.names)
            lines = min(_MOST_LINES, 1 + max(name.count("\n") for name in names))
            return len(first.y.names) * lettering.size * (LINE * lines + 0.35)
        if first.equal_units:
            flattest = _FLATTEST_CHOSEN if has_chosen_limits(first) else _FLATTEST
            return width * float(np.clip(self._aspect, flattest, _TALLEST))
        if self._rows > 1 and self._columns > 1:
            return width
        return max(_USUAL * width, self._rows * 9 * lettering.size)

    def natural_width(self, width: float, height: float) -> float:
        """No more than `width`. Less where equal units would leave the frame half empty."""
        if not self._figure.panels[0].equal_units:
            return width
        if has_chosen_limits(self._figure.panels[0]):
            return min(width, height * max(1 / self._aspect, _FLATTEST))
        return min(width, height * max(_WIDEST / self._aspect, 1))

    def move(self, box: Bbox) -> None:
        """Fill this `box` of the page, with ticks and titles that suit it."""
        size, sizes = self._pen.lettering.size, self._figure.sizes
        heights, widths = sizes or ([1] * self._rows, [1] * self._columns)
        xs = _cut(
            box.x0, box.width, widths, 1.5 if sizes else (2.3 if self._rows == 1 else 1.1) * size
        )
        ys = _cut(-box.y1, box.height, heights, 1.5 if sizes else 1.1 * size)
        for (panel, axes), limits in zip(self._drawn, self._limits, strict=True):
            row, column = panel.cell
            own = Bbox.from_extents(xs[column, 0], -ys[row, 1], xs[column, 1], -ys[row, 0])
            axes.set_position(own.transformed(self._page.transFigure.inverted()))
            x, y = _equalised(limits, own) if panel.equal_units else limits
            axes.set_xlim(*x[:: -1 if panel.x.reversed else 1])
            axes.set_ylim(*y[:: -1 if panel.y.reversed else 1])
            cells = [other.cell for other in self._figure.panels]
            is_lowest = not any(r > row and c == column for r, c in cells)
            is_first = not any(r == row and c < column for r, c in cells)
            lettering = self._pen.lettering
            across, upright = (
                Room(own.width, self._name_room, True),
                Room(own.height, self._name_room, False),
            )
            dress(axes.xaxis, panel.x, across, lettering, labelled=is_lowest)
            dress(axes.yaxis, panel.y, upright, lettering, labelled=is_first)
        self._page.align_ylabels([axes for _, axes in self._drawn if self._rows > 1])

    def extent(self) -> Bbox:
        """With the ticks and titles."""
        return Bbox.union([box for _, axes in self._drawn if (box := axes.get_tightbbox())])

    def ink(self) -> Floats:
        """Places on the page that the marks cover."""
        return np.vstack([ink_of(panel, axes, self._pen) for panel, axes in self._drawn])

    def write_labels(self, taken: Floats) -> None:
        for panel, axes in self._drawn:
            write_labels(panel, axes, self._pen, taken)

    def points_outside(self) -> str:
        """Say how many points the chosen limits cut off, once the plots are in place."""
        panel, axes = self._drawn[0]
        if not has_chosen_limits(panel):
            return ""
        places = data_points(panel)
        low, high = np.sort(axes.viewLim.get_points(), axis=0)
        outside = ((places < low) | (places > high)).any(axis=1).sum()
        said = f"The axis limits leave out {outside:,} of {counted(len(places), 'point')}."
        return said if outside else ""

    @property
    def _aspect(self) -> float:
        x, y = self._limits[0]
        return float(np.ptp(y) / np.ptp(x))

    def _draw(self, panel: Panel, frame: bool) -> Axes:
        axes = self._page.add_axes((0, 0, 1, 1))
        for mark in panel.marks:
            draw_mark(mark, axes, self._pen)
        is_bare = bool(self._figure.sizes) or any(isinstance(x, Cells) for x in panel.marks)
        axes.spines[:].set_visible(frame and not self._figure.sizes)
        if not is_bare:
            axes.spines[["left", "bottom"]].set_visible(True)
        if panel.x.on_top:
            axes.xaxis.tick_top()
        return axes

    def _span(self, panel: Panel, side: int) -> Floats:
        """The limits of the `panel`'s x axis, or for `side` 1 its y axis."""
        axis: Axis = (panel.x, panel.y)[side]
        sharing = [(p, axes) for p, axes in self._drawn if p.cell[1 - side] == panel.cell[1 - side]]
        ends = np.array([axes.dataLim.get_points()[:, side] for _, axes in sharing])
        ends = ends[np.isfinite(ends)] if np.isfinite(ends).any() else np.zeros(1)
        marks = [mark for other, _ in sharing for mark in other.marks]
        low, high = ends.min(), ends.max()
        if axis.limits:
            low, high = axis.limits
        elif axis.names and not any(isinstance(x, Points) for x in marks):
            low, high = -0.5, len(axis.names) - 0.5
        else:
            labelled = any(isinstance(x, Arrow | Tag) or getattr(x, "labels", None) for x in marks)
            on_zero = axis.from_zero or any(
                isinstance(x, Bars) and x.horizontal != side for x in marks
            )
            low, high = (min(low, 0), max(high, 0)) if on_zero else (low, high)
            margin = (high - low or abs(high) or 1) * (_MARGIN_FOR_LABELS if labelled else _MARGIN)
            # A dendrogram's leaves touch the panel beside it.
            is_grounded = self._figure.sizes or (on_zero and low == 0)
            low, high = low - (0 if is_grounded else margin), high + margin
            if side == 0 and (is_biplot(panel) or _is_a_fan(panel)):
                low, high = self._with_room_for_names(panel, low, high)
        if axis.chosen_limits:
            start, end = axis.chosen_limits
            low, high = low if start is None else start, high if end is None else end
            if low >= high:
                raise DataError(
                    f"The {'xy'[side]} axis must start below its end. Change or clear its limits."
                )
        if axis.zero_line and low < 0 < high:
            axes = next(axes for other, axes in self._drawn if other is panel)
            (axes.axvline, axes.axhline)[side](0, color="#cccccc", linewidth=0.4, zorder=0.5)
        return np.array([low, high if high > low else low + 1], dtype=float)

    def _with_room_for_names(self, panel: Panel, low: float, high: float) -> tuple[float, float]:
        """Beyond the arrows' tips, or the names would lie on the points."""
        lettering, per_point = self._pen.lettering, (high - low) / (1.7 * self._name_room)
        for arrow in (mark for mark in panel.marks if isinstance(mark, Arrow)):
            width = min(0.9 * lettering.width(lettering.line(arrow.label)), 0.55 * self._name_room)
            end = arrow.tip[0] + np.sign(arrow.tip[0]) * (width + lettering.size) * per_point
            low, high = min(low, end), max(high, end)
        return low, high


def is_biplot(panel: Panel) -> bool:
    """Whether it has arrows over rows."""
    has_rows = any(isinstance(x, Points) and x.row_numbers is not None for x in panel.marks)
    return has_rows and any(isinstance(mark, Arrow) for mark in panel.marks)


def _is_a_fan(panel: Panel) -> bool:
    rightwards = [mark.tip[0] > 0 for mark in panel.marks if isinstance(mark, Arrow)]
    return max(rightwards.count(True), rightwards.count(False)) > _MOST_BETWEEN


def _cut(start: float, length: float, shares: Sequence[float], gap: float) -> Floats:
    """Where each part starts and ends."""
    lengths = np.divide(shares, sum(shares)) * (length - gap * (len(shares) - 1))
    ends = start + np.cumsum(lengths + gap) - gap
    return np.column_stack([ends - lengths, ends])


def _equalised(limits: tuple[Floats, Floats], box: Bbox) -> tuple[Floats, Floats]:
    scale = (np.ptp(limits, axis=1) / box.size).max()
    x, y = np.mean(limits, axis=1)[:, np.newaxis] + np.outer(box.size * scale, (-0.5, 0.5))
    return x, y
