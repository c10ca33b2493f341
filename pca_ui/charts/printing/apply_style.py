"""A Figure with the texts, colours, shapes and order that its style asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from pca_ui.charts import style
from pca_ui.charts.axis_limits import with_limits
from pca_ui.charts.figure import (
    Arrow,
    Bars,
    Cells,
    ColourKey,
    Figure,
    Key,
    Line,
    Mark,
    Panel,
    Points,
    ShapeKey,
)
from pca_ui.state.figure_style import LIMITS, ChartStyle, GroupStyle


def own_texts(figure: Figure) -> dict[str, str]:
    """Return the texts of `figure` that a ChartStyle can replace, by its fields.

    The text of a limit is the title of its axis.
    """
    keys = (mark.title for mark in _marks(figure) if isinstance(mark, ColourKey))
    texts = {
        "x_title": figure.panels[_titled(figure, "x")].x.title,
        "y_title": figure.panels[_titled(figure, "y")].y.title,
        "legend_title": figure.legend_title or next(filter(None, keys), ""),
    }
    return texts | {end: texts[f"{side}_title"] for side, ends in LIMITS.items() for end in ends}


def legend_entries(figure: Figure) -> list[GroupStyle]:
    """The groups of `figure` in order, with the colours and shapes that they print in."""
    return [
        entry.replace(colour=entry.colour and style.IN_PRINT.get(entry.colour, entry.colour))
        for entry in _entries(figure)
    ]


def styles_for(entries: Sequence[GroupStyle], groups: Sequence[GroupStyle]) -> list[GroupStyle]:
    """List the first of `groups` that is for each of the `entries`, in the order of `groups`."""
    found: dict[GroupStyle, GroupStyle] = {}
    for group in groups:
        for entry in filter(group.is_for, entries):
            found.setdefault(entry, group.replace(column=entry.column))
    return list(found.values())


def restyled(figure: Figure, chart: ChartStyle, groups: Sequence[GroupStyle]) -> Figure:
    """Without its hidden marks. Each named mark's `group` becomes its place in the legend."""
    entries = _entries(figure)
    looks = cache(partial(_Looks.of, figure, entries, styles_for(entries, groups)))
    panels = []
    for panel in figure.panels:
        column = _column_in(figure, panel)
        marks = [
            looks(mark.title if isinstance(mark, Key) else column).on(mark)
            for mark in panel.marks
            if not _is_hidden(mark)
        ]
        panels.append(_boxes_in_order(replace(panel, marks=marks), looks(column)))
    if chart.equal_axes is False:
        panels = [replace(panel, equal_units=False) for panel in panels]
    if chart.x_title is not None:
        panel = panels[place := _titled(figure, "x")]
        panels[place] = replace(panel, x=replace(panel.x, title=chart.x_title))
    if chart.y_title is not None:
        panel = panels[place := _titled(figure, "y")]
        panels[place] = replace(panel, y=replace(panel.y, title=chart.y_title))
    figure = with_limits(replace(figure, panels=panels), chart)
    return figure if chart.legend_title is None else _with_legend_title(figure, chart.legend_title)


@dataclass(frozen=True)
class _Looks:
    """What becomes of one column's names and colours, and of the points' shapes."""

    order: list[str]
    labels: Mapping[str, str]
    colours: Mapping[str, str]
    shapes: Mapping[int, int]
    group_shapes: Mapping[int | None, int]

    @classmethod
    def of(
        cls,
        figure: Figure,
        entries: Sequence[GroupStyle],
        styles: Sequence[GroupStyle],
        column: str,
    ) -> "_Looks":
        own = {entry.name: entry for entry in entries if entry.column == column}
        asked = {group.name: group for group in styles if group.column == column}
        shapes = {(x.column, x.name): x.shape for x in styles if x.shape is not None}
        by_key = {
            code: shapes[key.title, level]
            for key in _marks(figure)
            if isinstance(key, ShapeKey)
            for code, level in enumerate(key.levels)
            if (key.title, level) in shapes
        }
        by_group = {
            mark.group: shapes[column, mark.name]
            for mark in _marks(figure)
            if isinstance(mark, Points)
            and (column, mark.name) in shapes
            and isinstance(mark.shape, int)
        }
        colours = {own[name].colour or "": x.colour for name, x in asked.items() if x.colour}
        labels = {name: x.label for name, x in asked.items() if x.label is not None}
        order = list(dict.fromkeys([*asked, *own]))
        return cls(order, labels, style.IN_PRINT | colours, by_key, by_group)

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def place(self, name: str) -> int:
        return self.order.index(name) if name in self.order else len(self.order)

    def colour(self, colour: str, *, is_group: bool = True) -> str:
        # Rows without a value are grey, and so are guides and arrows, which must stay so.
        return self.colours.get(colour, colour) if is_group or colour != style.INK else colour

    def on(self, mark: Mark) -> Mark:
        match mark:
            case Points():
                return self._points(mark)
            case Line():
                colour = self.colour(
                    mark.colour, is_group=bool(mark.name) or mark.group is not None
                )
                place = self.place(mark.name)
                return replace(mark, colour=colour, name=self.label(mark.name), group=place)
            case Bars():
                colours = [self.colour(colour) for colour in mark.colours]
                return replace(mark, colours=colours, name=self.label(mark.name))
            case Arrow():
                return replace(mark, colour=self.colour(mark.colour, is_group=False))
            case Cells() if mark.fill.title is None:
                stops = [(share, self.colour(colour)) for share, colour in mark.fill.colours]
                return replace(mark, fill=replace(mark.fill, colours=stops))
            case Cells(printed=None) if mark.fill.colours in (style.DIVERGING, style.HEAT):
                return replace(mark, fill=replace(mark.fill, colours=style.SIGNED_IN_PRINT))
            case ColourKey():
                names = sorted(mark.levels, key=self.place)
                levels = {self.label(name): self.colour(mark.levels[name]) for name in names}
                return replace(mark, levels=levels)
            case ShapeKey():
                shown = [code for code in range(len(mark.levels)) if code not in mark.hidden]
                shown.sort(key=lambda code: self.place(mark.levels[code]))
                names = [self.label(mark.levels[code]) for code in shown]
                return ShapeKey(mark.title, names, shapes=[self.shapes.get(x, x) for x in shown])
        return mark

    def _points(self, mark: Points) -> Points:
        colour, shape = mark.colour, mark.shape
        if isinstance(colour, str):
            colour = self.colour(colour, is_group=bool(mark.name) or mark.group is not None)
        elif isinstance(colour, list):
            colour = [self.colour(one) for one in colour]
        if isinstance(shape, np.ndarray):
            shape = np.array([self.shapes.get(x, x) for x in range(shape.max() + 1)])[shape]
        elif isinstance(shape, int) and (mark.group is not None or mark.name):
            shape = self.group_shapes.get(mark.group, shape)
        name, place = self.label(mark.name), self.place(mark.name)
        return replace(mark, colour=colour, shape=shape, name=name, group=place)


def _marks(figure: Figure) -> list[Mark]:
    return [mark for mark in figure.marks if not _is_hidden(mark)]


def _is_hidden(mark: Mark) -> bool:
    return isinstance(mark, Points | Line) and mark.hidden


def _column_in(figure: Figure, panel: Panel) -> str:
    """Name the column whose levels the colours in `panel` stand for."""
    of_points = (mark.column for mark in _marks(figure) if isinstance(mark, Points))
    of_keys = (mark.title for mark in panel.marks if isinstance(mark, ColourKey))
    return next(filter(None, (*of_points, figure.legend_title, *of_keys)), "")


def _entries(figure: Figure) -> list[GroupStyle]:
    """List one for each column and level, with the colours that the marks have."""
    columns = ((panel, _column_in(figure, panel)) for panel in figure.panels)
    marks = [(x, column) for panel, column in columns for x in panel.marks if not _is_hidden(x)]
    first: dict[tuple[str | None, str], GroupStyle] = {}
    for mark, column in sorted(marks, key=lambda pair: legend_rank(pair[0])):
        for entry in _entries_of(mark, column):
            first.setdefault((entry.column, entry.name), entry)
    return list(first.values())


def _entries_of(mark: Mark, column: str) -> list[GroupStyle]:
    entry = partial(GroupStyle, column=mark.title if isinstance(mark, Key) else column)
    match mark:
        case Points(colour=str(colour)) if mark.name and not isinstance(mark.shape, str):
            shape = mark.shape if isinstance(mark.shape, int) else None
            return [entry(name=mark.name, colour=colour, shape=shape)]
        case Line() if mark.name:
            return [entry(name=mark.name, colour=mark.colour)]
        case Bars() if mark.name:
            return [entry(name=mark.name, colour=mark.colours[0])]
        case ColourKey() if mark.title:
            return [entry(name=level, colour=colour) for level, colour in mark.levels.items()]
        case ShapeKey():
            return [entry(name=level, shape=code) for code, level in enumerate(mark.levels)]
    return []


def legend_rank(mark: Mark) -> float:
    """Bars lead, then the groups in their order, then whatever else has an entry."""
    if isinstance(mark, Points | Line) and mark.group is not None:
        return mark.group
    return -1 if isinstance(mark, Bars) else np.inf


def _titled(figure: Figure, axis: str) -> int:
    """The place of the panel whose title stands for the figure's: the last x, or the first y."""
    places = range(len(figure.panels))[:: -1 if axis == "x" else 1]
    return next((i for i in places if getattr(figure.panels[i], axis).title), places[0])


def _with_legend_title(figure: Figure, title: str) -> Figure:
    keys = [mark for mark in _marks(figure) if isinstance(mark, ColourKey) and mark.title]
    if figure.legend_title or not keys:
        return replace(figure, legend_title=title)
    panels = [
        replace(
            panel, marks=[replace(keys[0], title=title) if x is keys[0] else x for x in panel.marks]
        )
        for panel in figure.panels
    ]
    return replace(figure, panels=panels)


def _boxes_in_order(panel: Panel, looks: _Looks) -> Panel:
    """Where the groups stand along the x axis, that axis is their legend."""
    names = list(map(str, panel.x.names or ()))
    if not names or not set(names) <= set(looks.order) or not isinstance(panel.marks[0], Line):
        return panel
    ordered = sorted(names, key=looks.place)
    shifts = [ordered.index(name) - place for place, name in enumerate(names)]
    marks = [
        replace(mark, at=mark.at + np.array([shifts[round(mark.at[0, 0])], 0]))
        for mark in panel.marks
        if isinstance(mark, Points | Line)
    ]
    return replace(panel, marks=marks, x=replace(panel.x, names=list(map(looks.label, ordered))))
