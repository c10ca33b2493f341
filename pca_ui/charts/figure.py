"""A figure as a value: everything that is drawn, with no drawing library in it.

All text is as the user wrote it. Whoever draws it must keep it literal.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pca_core.base.arrays import Floats, Ints
from pca_ui.charts import style

Dash = Literal["solid", "dash", "dot"]


@dataclass(frozen=True, eq=False)
class Axis:
    title: str = ""
    limits: tuple[float, float] | None = None
    reversed: bool = False
    from_zero: bool = False
    # The ticks' texts, at 0, 1, 2...
    names: Sequence[object] | None = None
    # Where set, every whole number is a tick, after this text.
    tick_prefix: str | None = None
    in_percent: bool = False
    zero_line: bool = False
    grid: bool = True
    on_top: bool = False
    # The `names` are too many for ticks, and are shown only on hover.
    hides_names: bool = False
    # For an x axis: its values are seconds since 1970.
    of_dates: bool = False
    # What low values and high ones mean. It is for the screen, and is not printed.
    ends: tuple[str, str] | None = None
    # For print: the ends that the user asked for, in place of any others.
    chosen_limits: tuple[float | None, float | None] | None = None


@dataclass(frozen=True, eq=False)
class Gradient:
    """A colour for each of `values`. With no `title` it has no bar."""

    values: Floats
    colours: style.ColourScale
    title: str | None
    limits: tuple[float, float] | None = None
    # The values are seconds since 1970.
    of_dates: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    """`at` is points by two or three axes. With a `name`, they have an entry in the legend."""

    at: Floats
    # One for all, a scale, or one for each.
    colour: str | Gradient | list[str]
    size: float
    name: str = ""
    # Marks of one group stand in the legend in its order, and hide together.
    group: int | None = None
    # A place in `style.SHAPES`, for all or for each; or a new row's mark, a ring or a centre.
    shape: int | Ints | Literal["new", "ring", "centre"] = 0
    opacity: float = 1
    # On hover: each point's name and row number, and one line for all.
    names: Sequence[str] | None = None
    row_numbers: Ints | None = None
    detail: str = ""
    # On hover too: how many of each point's cells were filled.
    filled_cells: Ints | None = None
    # Where set, each point is labelled.
    labels: Sequence[str] | None = None
    # Only the shape's outline is drawn.
    is_open: bool = False
    # Hidden in the legend: on screen only its entry shows, and it is not printed.
    hidden: bool = False
    # Where set, the points at these places stand out and the others fade.
    selected: Ints | None = None
    # The column of which `name` is a level.
    column: str = ""


@dataclass(frozen=True, eq=False)
class ColourKey:
    """A legend of its own: the colour of each of `levels`, and the bar of any `scale`."""

    title: str
    levels: Mapping[str, str]
    scale: Gradient | None = None
    is_open: bool = False


@dataclass(frozen=True, eq=False)
class ShapeKey:
    """A legend of the shapes: the first of `style.SHAPES` stands for the first of `levels`."""

    title: str
    levels: Sequence[str]
    # The places of the levels that are hidden in the legend.
    hidden: tuple[int, ...] = ()
    # Each level's place in `style.SHAPES`, where a printed figure has others.
    shapes: Sequence[int] | None = None


@dataclass(frozen=True, eq=False)
class Line:
    """`at` is points by two axes. With a d3 `hover_format`, its height is shown on hover."""

    at: Floats
    colour: str
    name: str = ""
    group: int | None = None
    dash: Dash = "solid"
    width: float = 2
    dotted_with_points: bool = False
    filled: bool = False
    hover_format: str | None = None
    # With its group, as for Points.
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    """One for each of `lengths`, standing at `positions` or, if `horizontal`, lying there."""

    positions: Ints
    lengths: Floats
    colours: Sequence[str]
    hover: Sequence[str]
    horizontal: bool = True
    name: str = ""


@dataclass(frozen=True, eq=False)
class Intervals:
    """One under the other, from 0."""

    estimates: Floats
    low: Floats
    high: Floats
    hover: Sequence[str]


@dataclass(frozen=True, eq=False)
class Cells:
    """A heat map of `fill.values`, rows by columns, with any `printed` text in each cell."""

    fill: Gradient
    # On hover. Without them the axes' names serve, which costs no text for each cell.
    row_names: Sequence[object] | None = None
    column_names: Sequence[object] | None = None
    printed: Sequence[Sequence[str]] | None = None
    # On hover, in place of each cell's value.
    meanings: Sequence[Sequence[str]] | None = None


@dataclass(frozen=True, eq=False)
class Density:
    """`counts` is y by x, for cells with these centres. `at` is the points that it counts."""

    counts: Floats
    x: Floats
    y: Floats
    at: Floats


@dataclass(frozen=True, eq=False)
class Arrow:
    """From the origin to its `tip`. Whoever draws it finds room for its label."""

    tip: tuple[float, float]
    label: str
    colour: str = style.INK
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Tag:
    """A bold label for the point at `tip`, placed as an Arrow's is."""

    tip: tuple[float, float]
    label: str


@dataclass(frozen=True, eq=False)
class Guide:
    """A thin line right across the panel, at a value of the `axis`."""

    axis: Literal["x", "y"]
    at: float
    label: str = ""
    colour: str = style.INK
    dash: Dash = "dash"


@dataclass(frozen=True, eq=False)
class Callout:
    """`text` that points at `at`, from wherever there is room."""

    at: tuple[float, float]
    text: str
    bold: bool = False


Key = ShapeKey | ColourKey
Mark = Points | Key | Line | Bars | Intervals | Cells | Density | Arrow | Tag | Guide | Callout


@dataclass(frozen=True, eq=False)
class Panel:
    """`marks` are in drawing order. Panels in one row share a y axis; in one column, an x axis."""

    marks: Sequence[Mark]
    x: Axis
    y: Axis
    z: Axis | None = None
    equal_units: bool = False
    # Row and column, from 0.
    cell: tuple[int, int] = (0, 0)


@dataclass(frozen=True, eq=False)
class Figure:
    """`alt` says what it shows. `caption` says what a reader must know; it may be empty."""

    panels: Sequence[Panel]
    alt: str
    height: int = style.HEIGHT
    caption: str = ""
    legend: Literal["right", "above", "none"] = "none"
    legend_title: str = ""
    # Whether hovering shows every mark at that x.
    hover_along_x: bool = False
    # For a figure of a study other than the one on show, whose doubts the page does not know.
    in_doubt: bool = False
    # The relative heights of the panels' rows, and widths of their columns. These lie close.
    sizes: tuple[Sequence[float], Sequence[float]] | None = None

    @property
    def marks(self) -> list[Mark]:
        return [mark for panel in self.panels for mark in panel.marks]
