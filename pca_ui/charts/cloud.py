"""The rows to draw, with their colours, shapes and names, and their Plotly traces."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Ints
from pca_core.columns import as_numbers
from pca_core.interpreting.grouping import Grouping, group_rows, is_discrete, thin
from pca_core.preparing.encoding import MISSING_LEVEL
from pca_ui import text
from pca_ui.charts import style
from pca_ui.view import NO_COLUMN, View

# A browser handles this many points with ease, and a lasso round them stays a small message.
MOST_POINTS = 50_000
# Up to here points are vectors, also in an exported SVG. Above, they are drawn with WebGL.
MOST_VECTOR_POINTS = 5_000
MOST_LABELS = 300
_COMPASS = (
    *("middle right", "top right", "top center", "top left"),
    *("middle left", "bottom left", "bottom center", "bottom right"),
)
_SHAPE_NUMBERS = dict(zip(style.SHAPES, (0, 1, 2, 5, 3, 4, 6, 17, 13, 25, 26, 7, 8), strict=True))
# A trace's rank, legend name, members, marker and hover line.
_Series = tuple[int, str, Ints, dict[str, Any], str]


@dataclass(frozen=True, eq=False)
class Cloud:
    """`points`, `row_numbers` and `names` cover the drawn `places`; the rest, all fitted rows."""

    points: Floats
    places: Ints
    total: int
    row_numbers: Ints
    names: list[str] | None
    colour_column: str | None
    groups: Grouping | None
    gradient: Floats | None
    shapes: Grouping | None

    def describe(self) -> str:
        """What a reader must know about the drawing. Empty if there is nothing."""
        parts = []
        if len(self.places) < self.total:
            parts.append(
                f"Showing {len(self.places):,} of {self.total:,} rows: a seeded sample that keeps "
                "rare groups and extreme points. Every row was fitted."
            )
        for groups, most in ((self.groups, style.MOST_GROUPS), (self.shapes, len(style.SHAPES))):
            if groups and set(groups.levels[groups.named :]) - {MISSING_LEVEL}:
                parts.append(f"Past {most} groups, the smallest are drawn together as other.")
        return " ".join(parts)


def uses_gradient(analysis: Analysis, view: View) -> bool:
    column = view.colour_column(analysis)
    if column is None or analysis.frame[column].dtype.kind not in "iuf":
        return False
    return not is_discrete(analysis, column) if view.gradient is None else view.gradient


def build_cloud(analysis: Analysis, points: Floats, view: View, most: int = MOST_POINTS) -> Cloud:
    """`points` has a row for each fitted row."""
    column = view.colour_column(analysis)
    groups = gradient = shapes = every_group = None
    if column and uses_gradient(analysis, view):
        gradient = as_numbers(analysis.frame[column])[analysis.rows]
    elif column:
        groups = group_rows(analysis, column, style.MOST_GROUPS)
        folded = groups.named < len(groups.levels) and len(points) > most
        every_group = group_rows(analysis, column, most // 10).codes if folded else groups.codes
    if view.shape == NO_COLUMN:
        shapes = Grouping(NO_COLUMN, [""], np.zeros(len(points), dtype=np.int8), 1)
    elif view.shape in analysis.frame and (view.shape != column or not groups):
        shapes = group_rows(analysis, str(view.shape), len(style.SHAPES))
    places = thin(points, every_group, most)
    rows = analysis.rows[places]
    has_names = analysis.recipe.id_column or analysis.frame.index.dtype.kind not in "iu"
    names = [text.plotly(name, 60) for name in analysis.row_names(rows)] if has_names else None
    drawn = points[places]
    return Cloud(drawn, places, len(points), rows + 1, names, column, groups, gradient, shapes)


def group_colour(groups: Grouping, code: int) -> str:
    if code < groups.named:
        return style.COLOURS[code]
    return style.INK if groups.levels[code] == MISSING_LEVEL else "#aab0b8"


def point_traces(
    cloud: Cloud,
    axes: tuple[int, ...] = (0, 1),
    *,
    labels: bool = False,
    mirror: tuple[int, int] = (1, 1),
    legend: bool = True,
    size: float | None = None,
) -> list[Any]:
    """One trace for each colour. `customdata` carries the row numbers, for hover and clicks."""
    count, in_3d = len(cloud.places), len(axes) == 3
    size = size or (9 if count <= 300 else 6 if count <= MOST_VECTOR_POINTS else 3.5)
    trace_type = go.Scatter if count <= MOST_VECTOR_POINTS else go.Scattergl
    labels = labels and count <= MOST_LABELS
    # float32 halves the message, where its range is enough.
    extent = np.abs(cloud.points).max()
    points = cloud.points.astype(np.float32) if 1e-20 < extent < 1e30 else cloud.points
    names = None if cloud.names is None else np.array(cloud.names, dtype=object)
    who = "row %{customdata}" if names is None else "<b>%{text}</b> (row %{customdata})"
    where = ", ".join(f"%{{{axis}:.4~g}}" for axis in "xyz"[: len(axes)])

    sides = _label_sides(cloud.points / (extent or 1) * mirror) if labels else np.array([])
    traces = []
    for rank, name, members, marker, detail in _series(cloud):
        symbol = _symbols(cloud, members, rank, in_3d=in_3d)
        opacity = 0.85 if count <= MOST_VECTOR_POINTS else 0.55
        traces.append(
            (go.Scatter3d if in_3d else trace_type)(
                **{axis: points[members, i] for axis, i in zip("xyz", axes, strict=False)},
                name=name,
                legendgroup=f"colour {rank}",
                legendrank=rank,
                showlegend=legend and bool(name),
                mode="markers+text" if labels else "markers",
                marker=marker | {"size": size / (1 + in_3d), "symbol": symbol, "opacity": opacity},
                customdata=cloud.row_numbers[members].astype(np.int32),
                text=None if names is None else names[members],
                texttemplate="%{customdata}" if labels and names is None else None,
                textposition=sides[members] if labels else None,
                textfont={"size": 11},
                hovertemplate=f"{who}<br>{detail}({where})<extra></extra>",
            )
        )
        if labels and not in_3d:
            traces[-1].cliponaxis = False
    return traces + (_shape_legend(cloud, in_3d=in_3d) if legend else [])


def add_new_rows(
    figure: go.Figure, points: Floats, numbers: Ints, names: Callable[[Ints], list[str]], ink: str
) -> str:
    """Draw new rows on top, against their numbers if `points` has one column. Returns a caption."""
    if points.shape[1] == 1:
        points = np.column_stack([points, numbers])
    places = thin(points, None, MOST_VECTOR_POINTS)
    # WebGL traces would cover a vector one.
    over_webgl = any(trace.type == "scattergl" for trace in figure.data)
    trace = (go.Scattergl if over_webgl else go.Scatter)(
        x=points[places, 0],
        y=points[places, 1],
        name="New rows",
        showlegend=True,
        mode="markers",
        marker={"symbol": "star-open", "color": ink, "size": 11 if len(places) <= 300 else 6},
        text=[text.plotly(name, 60) for name in names(places)],
        hovertemplate="New: <b>%{text}</b><br>(%{x:.4~g}, %{y:.4~g})<extra></extra>",
    )
    figure.add_trace(trace)
    return f"Showing {len(places):,} of {len(points):,} new rows." * (len(places) < len(points))


def legend_layout(cloud: Cloud) -> dict[str, Any]:
    title = text.plotly(cloud.colour_column, 28) if cloud.groups else ""
    if cloud.gradient is not None:
        # The colour bar has the right-hand side.
        return {"legend": style.legend_above() | {"itemsizing": "constant"}}
    return {"legend": {"title": {"text": title}, "itemsizing": "constant", "tracegroupgap": 0}}


def _series(cloud: Cloud) -> list[_Series]:
    """The traces' contents, in drawing order."""
    column = text.plotly(cloud.colour_column, 40)
    series: list[_Series]
    if cloud.gradient is not None:
        values = cloud.gradient[cloud.places]
        known, unknown = np.flatnonzero(np.isfinite(values)), np.flatnonzero(~np.isfinite(values))
        bar = {"title": {"text": column, "side": "right"}, "thickness": 12}
        scale = {"color": values[known], "colorscale": style.SEQUENTIAL, "colorbar": bar}
        series = [
            (0, MISSING_LEVEL, unknown, {"color": style.INK}, ""),
            (0, "", known, scale, f"{column}: %{{marker.color:.6~g}}<br>"),
        ]
    elif groups := cloud.groups:
        codes = groups.codes[cloud.places]
        series = [
            (
                code,
                text.plotly(level, 44),
                np.flatnonzero(codes == code),
                {"color": group_colour(groups, code)},
                f"{column}: {text.plotly(level, 80)}<br>",
            )
            for code, level in enumerate(groups.levels)
        ]
        # Large groups first, so that small ones are not buried.
        series.sort(key=lambda one: -len(one[2]))
    else:
        series = [(0, "", np.arange(len(cloud.places)), {"color": style.ACCENT}, "")]
    return [one for one in series if len(one[2])]


def _label_sides(points: Floats) -> Any:
    """Each label goes on the side that faces away from the point's close neighbours."""
    places = points[:, 0] + 1j * points[:, 1]
    gaps = places[:, np.newaxis] - places
    away = np.divide(gaps, np.abs(gaps) ** 3, out=np.zeros_like(gaps), where=np.abs(gaps) > 1e-12)
    eighths = np.round(np.angle(away.sum(axis=1)) / (np.pi / 4)).astype(int)
    return np.array(_COMPASS, dtype=object)[eighths]


def _symbols(cloud: Cloud, members: Ints, rank: int, *, in_3d: bool) -> Any:
    shapes = style.SHAPES_3D if in_3d else style.SHAPES
    if cloud.shapes is None:
        return shapes[rank % len(shapes)]
    if len(cloud.shapes.levels) == 1:
        return shapes[0]
    codes = cloud.shapes.codes[cloud.places[members]] % len(shapes)
    return np.array(shapes if in_3d else [_SHAPE_NUMBERS[shape] for shape in shapes])[codes]


def _shape_legend(cloud: Cloud, *, in_3d: bool) -> list[Any]:
    if cloud.shapes is None or cloud.shapes.column == NO_COLUMN:
        return []
    shapes = style.SHAPES_3D if in_3d else style.SHAPES
    return [
        (go.Scatter3d if in_3d else go.Scatter)(
            **{axis: [None] for axis in ("xyz" if in_3d else "xy")},
            mode="markers",
            name=text.plotly(level, 44),
            legendgroup="shape",
            legendgrouptitle={"text": text.plotly(cloud.shapes.column, 28)},
            marker={"symbol": shapes[code % len(shapes)], "color": style.INK},
        )
        for code, level in enumerate(cloud.shapes.levels)
    ]
