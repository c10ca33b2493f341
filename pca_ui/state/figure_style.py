"""How a study's figures are printed. The defaults alone give a figure that can be submitted."""

from typing import Literal

from pydantic import Field, FiniteFloat

from pca_core.base.settings import Settings

Format = Literal["pdf", "svg", "png", "tiff"]
BITMAPS = ("png", "tiff")
LegendPlace = Literal["auto", "right", "above", "below", "inside", "none"]
# In millimetres.
WIDTHS = {"One column": 89.0, "Two columns": 183.0, "A slide": 254.0}
MOST_PANELS = 9
# The fields of a ChartStyle that limit each axis.
LIMITS = {"x": ("x_min", "x_max"), "y": ("y_min", "y_max")}


class GroupStyle(Settings):
    """For the level `name` of a `column`. What is None stays as the chart has it."""

    name: str
    # Empty for the entries that are no column's, such as a scree plot's. None is any column.
    column: str | None = None
    label: str | None = None
    colour: str | None = Field(default=None, pattern="^#[0-9a-fA-F]{6}$")
    # A place in `style.SHAPES`.
    shape: int | None = Field(default=None, ge=0)

    def is_for(self, entry: "GroupStyle") -> bool:
        return self.name == entry.name and self.column in (None, entry.column)


class ChartStyle(Settings):
    """For the chart with the key `chart`. A text that is None stays as the chart has it."""

    chart: str = ""
    title: str = ""
    x_title: str | None = None
    y_title: str | None = None
    legend_title: str | None = None
    legend: LegendPlace = "auto"
    # As a multiple of the size that suits the figure.
    point_size: float = Field(default=1, ge=0.1, le=5)
    frame: bool = False
    equal_axes: bool | None = None
    # In the units that the ticks show. None fits the data.
    x_min: FiniteFloat | None = None
    x_max: FiniteFloat | None = None
    y_min: FiniteFloat | None = None
    y_max: FiniteFloat | None = None
    # Each typed text or limit, with the chart's own title there at the time.
    own: tuple[tuple[str, str], ...] = ()


class FigureStyle(Settings):
    width_mm: float = Field(default=WIDTHS["One column"], ge=40, le=500)
    # None suits the height to what is drawn.
    height_mm: float | None = Field(default=None, ge=25, le=500)
    # In points. None is 7, and more on a slide.
    font_size: float | None = Field(default=None, ge=4, le=36)
    format: Format = "pdf"
    dpi: int = Field(default=600, ge=72, le=1200)
    # In the order of the legend. Groups that are not here follow.
    groups: tuple[GroupStyle, ...] = ()
    # Where `groups` were saved by level alone: the columns then on show, the likeliest first.
    former_columns: tuple[str, ...] = ()
    charts: tuple[ChartStyle, ...] = ()
    # The charts of the figure with lettered panels, and how many stand side by side.
    panels: tuple[str, ...] = ("projection", "scree")
    panels_width_mm: float = Field(default=WIDTHS["Two columns"], ge=40, le=500)
    columns: int | None = Field(default=None, ge=1, le=4)

    def chart(self, key: str) -> ChartStyle:
        return next((one for one in self.charts if one.chart == key), ChartStyle(chart=key))

    def with_chart(self, key: str, **changes: object) -> "FigureStyle":
        others = [one for one in self.charts if one.chart != key]
        return self.replace(charts=[*others, self.chart(key).replace(**changes)])
