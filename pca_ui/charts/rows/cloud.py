"""The rows to draw, with their colours, shapes and names."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import has_row_names, row_ids, row_names
from pca_core.base.notes import counted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.results.groups.group_codes import Grouping, group_column, thin
from pca_core.results.imputed_cells import filled_counts, mostly_filled
from pca_ui.charts import style
from pca_ui.charts.figure import ColourKey, Gradient, Mark, Points, ShapeKey
from pca_ui.charts.rows.column_scales import is_a_scale, scale_values
from pca_ui.state.study import Study
from pca_ui.state.view import NO_COLUMN

_ALL_FITTED = " Every row was fitted."
# A set of points that look alike: its group, its name, its members, their colour, and a hover line.
_Series = tuple[int, str, Ints, str | Gradient, str]


@dataclass(frozen=True, eq=False)
class Cloud:
    """`points`, `row_numbers` and `names` cover the drawn `places`; the rest, all of its rows."""

    points: Floats
    places: Ints
    total: int
    row_numbers: Ints
    names: list[str] | None
    colour_column: str | None
    groups: Grouping | None
    gradient: Floats | None
    shapes: Grouping | None
    # Each row's count of filled cells, if any has one.
    filled: Ints | None = None
    # The `names`, with a row's number where its id is repeated. Only where they are few.
    labels: list[str] | None = None
    # The supplementary rows, which are drawn over these with open markers.
    supplementary: "Cloud | None" = None
    # The `gradient` is in seconds since 1970.
    of_dates: bool = False

    @property
    def caption(self) -> str:
        """What a reader must know about the drawing. Empty if there is nothing."""
        parts = []
        if len(self.places) < self.total:
            rows, every = ("fitted rows", "") if self.supplementary else ("rows", _ALL_FITTED)
            parts.append(
                f"Showing {len(self.places):,} of {self.total:,} {rows}: a random sample that "
                f"keeps rare groups and extreme points.{every}"
            )
        parts += [groups.folding for groups in (self.groups, self.shapes) if groups]
        return " ".join(filter(None, (*parts, self.supplementary_caption)))

    @property
    def supplementary_caption(self) -> str:
        if (extra := self.supplementary) is None:
            return ""
        count = f"{extra.total:,}"
        if len(extra.places) < extra.total:
            count = f"showing {len(extra.places):,} of {count}"
        return (
            f"Open markers are supplementary rows ({count}). They are left out of the fit, the "
            "outlines and the statistics."
        )

    @property
    def legend_title(self) -> str:
        return (self.colour_column or "") if self.groups else ""

    def colour_of(self, code: int) -> str:
        """Return the colour of the group with this `code`."""
        return style.INK if self.groups is None else group_colour(self.groups, code)

    def marks(
        self,
        axes: tuple[int, ...] = (0, 1),
        *,
        labelled: bool = False,
        in_legend: bool = True,
        size: float | None = None,
    ) -> list[Mark]:
        """The points on these `axes`. Rows are `labelled` only where they are few enough."""
        count = sum(len(part.places) for part in self._parts)
        few = count <= style.MOST_VECTOR_POINTS
        scale = 0.5 if len(axes) == 3 else 1
        limits = self._gradient_limits()
        fitted = self._points(axes, scale * (size or _size(count)), labelled, limits, in_legend)
        marks: list[Mark] = [replace(mark, opacity=0.85 if few else 0.55) for mark in fitted]
        if extra := self.supplementary:
            # Larger, as an outline is fainter than a filled shape.
            larger = scale * (size or _size(len(extra.places))) + 1.5
            opened = extra._points(axes, larger, labelled, limits, in_legend)
            marks += [_opened(mark, fitted) for mark in opened]
            if in_legend:
                marks.append(ColourKey("", {"Supplementary": style.INK}, is_open=True))
        marks = [
            replace(x, column=self.legend_title) if isinstance(x, Points) else x for x in marks
        ]
        if in_legend and self.shapes and self.shapes.column != NO_COLUMN:
            marks.append(ShapeKey(self.shapes.column, self.shapes.levels))
        return marks

    def rings(self, n_numbers: int) -> tuple[list[Mark], str]:
        """Round the rows with most of their `n_numbers` filled, and a caption. Often neither."""
        ringed, total = [], 0
        for part in self._parts:
            if part.filled is not None:
                mostly = mostly_filled(part.filled, n_numbers)
                ringed.append(part.points[mostly[part.places]])
                total += int(mostly.sum())
        if not any(map(len, ringed)):
            return [], ""
        count = len(self.places)
        size = 17 if count <= 300 else 12 if count <= style.MOST_VECTOR_POINTS else 8
        ring = Points(np.vstack(ringed), style.INK, size, "Mostly filled", shape="ring")
        return [ring], (
            "A ring marks a row in which more than half of the numbers were missing "
            f"({counted(total, 'row')}). Its position depends mostly on imputed values."
        )

    @property
    def _parts(self) -> list["Cloud"]:
        return [self, self.supplementary] if self.supplementary else [self]

    def _points(
        self,
        axes: tuple[int, ...],
        size: float,
        labelled: bool,
        limits: tuple[float, float] | None,
        in_legend: bool,
    ) -> list[Points]:
        return [
            Points(
                self.points[members][:, axes],
                colour,
                size,
                name=name if in_legend else "",
                group=group,
                shape=self._shapes_of(members, group),
                names=None if self.names is None else [self.names[i] for i in members.tolist()],
                row_numbers=self.row_numbers[members],
                detail=detail,
                filled_cells=None if self.filled is None else self.filled[self.places[members]],
                labels=self._labels_of(members) if labelled else None,
            )
            for group, name, members, colour, detail in self._series(limits, in_legend)
            if len(members)
        ]

    def _gradient_limits(self) -> tuple[float, float] | None:
        """Fitted and supplementary rows must share one scale."""
        if self.gradient is None or self.supplementary is None:
            return None
        values = np.concatenate(
            [p.gradient[p.places] for p in self._parts if p.gradient is not None]
        )
        values = values[np.isfinite(values)]
        return (float(values.min()), float(values.max())) if len(values) else None

    def _labels_of(self, members: Ints) -> list[str] | None:
        if self.total > style.MOST_LABELS:
            return None
        labels = self.labels or list(map(str, self.row_numbers.tolist()))
        return [labels[i] for i in members.tolist()]

    def _series(self, limits: tuple[float, float] | None, in_legend: bool) -> list[_Series]:
        column = self.colour_column or ""
        if self.gradient is not None:
            values = self.gradient[self.places]
            known = np.isfinite(values)
            title = column if in_legend else None
            scale = Gradient(values[known], style.SEQUENTIAL, title, limits, self.of_dates)
            return [
                (1, MISSING_LEVEL, np.flatnonzero(~known), style.INK, ""),
                (0, "", np.flatnonzero(known), scale, column),
            ]
        if self.groups is None:
            return [(0, "", np.arange(len(self.places)), style.ACCENT, "")]
        codes = self.groups.codes[self.places]
        series: list[_Series] = [
            (code, level, np.flatnonzero(codes == code), self.colour_of(code), f"{column}: {level}")
            for code, level in enumerate(self.groups.levels)
        ]
        # Large groups first, so that small ones are not buried.
        return sorted(series, key=lambda one: -len(one[2]))

    def _shapes_of(self, members: Ints, group: int) -> int | Ints:
        if self.shapes is None:
            return group if self.groups else 0
        return 0 if len(self.shapes.levels) == 1 else self.shapes.codes[self.places[members]]


@dataclass(frozen=True, eq=False)
class NewPoints:
    """New `rows` to draw on top of the fitted ones. `at` is those rows by one or two axes."""

    rows: Rows
    id_column: str | None
    at: Floats

    def mark(self) -> tuple[Points, str]:
        """With a caption."""
        positions = self.rows.positions
        at = in_plane(self.at, positions)
        places = thin(at, None, style.MOST_VECTOR_POINTS)
        names = row_names(self.rows.frame, self.id_column, positions[places])
        size = 11 if len(places) <= 300 else 6
        mark = Points(
            at[places], style.INK, size, "New rows", shape="new", names=names, detail="New"
        )
        cut = f"Showing {len(places):,} of {len(at):,} new rows."
        return mark, cut if len(places) < len(at) else ""


def group_colour(groups: Grouping, code: int) -> str:
    if code < groups.named:
        return style.COLOURS[code]
    return style.INK if groups.levels[code] == MISSING_LEVEL else "#aab0b8"


def hover_names(analysis: Analysis, positions: Ints) -> list[str] | None:
    """Give the rows' ids, if they have any. Their numbers are shown on hover anyway."""
    frame, id_column = analysis.frame, analysis.recipe.id_column
    return row_ids(frame, id_column, positions) if has_row_names(frame, id_column) else None


def uses_gradient(study: Study) -> bool:
    """Whether the colouring column is drawn as a scale, not as groups."""
    column = study.view.colour_column(study.analysis)
    return column is not None and is_a_scale(study, column, study.view.gradient)


def in_plane(at: Floats, positions: Ints) -> Floats:
    """Give points with only one axis their row's number as the second."""
    return at if at.shape[1] > 1 else np.column_stack([at, positions + 1])


def plane_points(analysis: Analysis, axes: tuple[int, ...]) -> Floats:
    return in_plane(analysis.score_columns(axes), analysis.rows)


def cloud_of(study: Study, key: Hashable, points: Callable[[], Floats], most: int) -> Cloud:
    """At most `most` of `points`, which has a row for each fitted row and is known by `key`."""
    return study.remember(
        _memo_key(study, key, most),
        lambda: _build(study, study.analysis.rows, points(), study.filled, most),
    )


def fitted_cloud(study: Study, axes: tuple[int, ...], most: int) -> Cloud:
    """At most `most` of the fitted rows' scores on `axes`."""
    return cloud_of(study, axes, lambda: plane_points(study.analysis, axes), most)


def with_supplementary(study: Study, axes: tuple[int, ...], most: int) -> Cloud:
    """The fitted rows on `axes`, and any supplementary ones: at most `most` of both."""
    analysis = study.analysis
    if (rows := analysis.supplementary) is None or not len(rows):
        return fitted_cloud(study, axes, most)
    share = min(len(rows), max(most // 2, most - len(analysis.fitted)))

    def build() -> Cloud:
        at = in_plane(analysis.project(rows, axes), rows.positions)
        return _build(study, rows.positions, at, filled_counts(rows), share)

    extra = study.remember(_memo_key(study, ("supplementary", axes), share), build)
    return replace(fitted_cloud(study, axes, most - share), supplementary=extra)


def _memo_key(study: Study, key: Hashable, most: int) -> Hashable:
    view = study.view
    return "cloud", key, most, view.colour, view.gradient, view.shape


def _build(study: Study, positions: Ints, points: Floats, filled: Ints | None, most: int) -> Cloud:
    """Build the cloud of the table's rows at `positions`."""
    analysis, view = study.analysis, study.view

    def grouped(name: str, most_groups: int) -> Grouping:
        return group_column(analysis.frame[name], name, positions, most_groups)

    column = view.colour_column(analysis)
    groups = gradient = shapes = every_group = None
    of_dates = False
    if column and uses_gradient(study):
        gradient = scale_values(study, column)[positions]
        of_dates = analysis.frame[column].dtype.kind not in "iuf"
    elif column:
        groups = grouped(column, style.MOST_GROUPS)
        folded = groups.named < len(groups.levels) and len(points) > most
        every_group = grouped(column, most // 10).codes if folded else groups.codes
    if view.shape == NO_COLUMN:
        shapes = Grouping(NO_COLUMN, [""], np.zeros(len(points), dtype=np.int8), 1)
    elif view.shape in analysis.frame and (view.shape != column or not groups):
        shapes = grouped(str(view.shape), len(style.SHAPES))
    places = thin(points, every_group, most)
    rows = positions[places]
    names = hover_names(analysis, rows)
    labels = analysis.row_names(rows) if names and len(rows) <= style.MOST_LABELS else None
    looks = (column, groups, gradient, shapes, filled, labels)
    return Cloud(points[places], places, len(points), rows + 1, names, *looks, of_dates=of_dates)


def _size(count: int) -> float:
    return 9 if count <= 300 else 6 if count <= style.MOST_VECTOR_POINTS else 3.5


def _opened(mark: Points, fitted: list[Points]) -> Points:
    """`mark` as supplementary rows. It repeats no legend entry or colour bar of the `fitted`."""
    colour = mark.colour
    if isinstance(colour, Gradient) and any(isinstance(m.colour, Gradient) for m in fitted):
        colour = replace(colour, title=None)
    name = "" if any(other.name == mark.name for other in fitted) else mark.name
    detail = f"Supplementary. {mark.detail}" if mark.detail else "Supplementary"
    return replace(mark, colour=colour, name=name, detail=detail, is_open=True)
