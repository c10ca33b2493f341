"""The rows to draw, with their colours, shapes and names."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_numbers, row_ids, row_names
from pca_core.base.notes import counted
from pca_core.interpreting.filled import mostly_filled
from pca_core.interpreting.grouping import Grouping, group_rows, is_discrete, thin
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_ui.charts import style
from pca_ui.charts.figure import Gradient, Mark, Points, ShapeKey
from pca_ui.state.study import Study
from pca_ui.state.view import NO_COLUMN

# A set of points that look alike: its group, its name, its members, their colour, and a hover line.
_Series = tuple[int, str, Ints, str | Gradient, str]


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
    # Each fitted row's count of filled cells, if any has one.
    filled: Ints | None = None
    # The `names`, with a row's number where its id is repeated. Only where they are few.
    labels: list[str] | None = None

    @property
    def caption(self) -> str:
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

    @property
    def legend_title(self) -> str:
        return (self.colour_column or "") if self.groups else ""

    def colour_of(self, code: int) -> str:
        """Of the group with this `code`."""
        if self.groups is None:
            return style.INK
        if code < self.groups.named:
            return style.COLOURS[code]
        return style.INK if self.groups.levels[code] == MISSING_LEVEL else "#aab0b8"

    def marks(
        self,
        axes: tuple[int, ...] = (0, 1),
        *,
        label_mirror: tuple[int, int] | None = None,
        in_legend: bool = True,
        size: float | None = None,
    ) -> list[Mark]:
        """The points on these `axes`. `label_mirror`, the axes' directions, asks for labels."""
        count = len(self.places)
        few = count <= style.MOST_VECTOR_POINTS
        size = size or (9 if count <= 300 else 6 if few else 3.5)
        sides = None
        if label_mirror and count <= style.MOST_LABELS:
            sides = _label_sides(self.points / (np.abs(self.points).max() or 1) * label_mirror)
        marks: list[Mark] = [
            Points(
                self.points[members][:, axes],
                colour,
                size / 2 if len(axes) == 3 else size,
                name=name if in_legend else "",
                group=group,
                shape=self._shapes_of(members, group),
                opacity=0.85 if few else 0.55,
                names=None if self.names is None else [self.names[i] for i in members.tolist()],
                row_numbers=self.row_numbers[members],
                detail=detail,
                filled_cells=None if self.filled is None else self.filled[self.places[members]],
                label_sides=None if sides is None else sides[members],
                labels=None if sides is None else self._labels_of(members),
            )
            for group, name, members, colour, detail in self._series(in_legend)
            if len(members)
        ]
        if in_legend and self.shapes and self.shapes.column != NO_COLUMN:
            marks.append(ShapeKey(self.shapes.column, self.shapes.levels))
        return marks

    def rings(self, n_numbers: int) -> tuple[list[Mark], str]:
        """Round the rows with most of their `n_numbers` filled, and a caption. Often neither."""
        if self.filled is None or not (mostly := mostly_filled(self.filled, n_numbers)).any():
            return [], ""
        drawn = np.flatnonzero(mostly[self.places])
        if not len(drawn):
            return [], ""
        count = len(self.places)
        size = 17 if count <= 300 else 12 if count <= style.MOST_VECTOR_POINTS else 8
        ring = Points(self.points[drawn], style.INK, size, "Mostly filled", shape="ring")
        return [ring], (
            "A ring marks a row in which more than half of the numbers were missing "
            f"({counted(mostly.sum(), 'row')}). Its place rests largely on the fill."
        )

    def _labels_of(self, members: Ints) -> list[str] | None:
        return self.labels and [self.labels[i] for i in members.tolist()]

    def _series(self, in_legend: bool) -> list[_Series]:
        column = self.colour_column or ""
        if self.gradient is not None:
            values = self.gradient[self.places]
            known = np.isfinite(values)
            scale = Gradient(values[known], style.SEQUENTIAL, column if in_legend else None)
            return [
                (0, MISSING_LEVEL, np.flatnonzero(~known), style.INK, ""),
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
            return group
        return 0 if len(self.shapes.levels) == 1 else self.shapes.codes[self.places[members]]


@dataclass(frozen=True, eq=False)
class NewPoints:
    """New `rows` to draw on top of the fitted ones. `at` is those rows by one or two axes."""

    rows: Rows
    id_column: str | None
    at: Floats

    def mark(self) -> tuple[Points, str]:
        """With a caption. With only one axis, the second is the row's number."""
        positions = self.rows.positions
        at = self.at if self.at.shape[1] > 1 else np.column_stack([self.at, positions + 1])
        places = thin(at, None, style.MOST_VECTOR_POINTS)
        names = row_names(self.rows.frame, self.id_column, positions[places])
        size = 11 if len(places) <= 300 else 6
        mark = Points(
            at[places], style.INK, size, "New rows", shape="new", names=names, detail="New"
        )
        cut = f"Showing {len(places):,} of {len(at):,} new rows."
        return mark, cut if len(places) < len(at) else ""


def uses_gradient(study: Study) -> bool:
    """Whether the colouring column is drawn as a scale, not as groups."""
    analysis, view = study.analysis, study.view
    column = view.colour_column(analysis)
    if column is None or analysis.frame[column].dtype.kind not in "iuf":
        return False
    if view.gradient is not None:
        return view.gradient
    return not study.remember(("discrete", column), lambda: is_discrete(analysis, column))


def cloud_of(study: Study, key: Hashable, points: Callable[[], Floats], most: int) -> Cloud:
    """At most `most` of `points`, which has a row for each fitted row and is known by `key`."""
    view = study.view
    return study.remember(
        ("cloud", key, most, view.colour, view.gradient, view.shape),
        lambda: _build(study, points(), most),
    )


def _build(study: Study, points: Floats, most: int) -> Cloud:
    analysis, view = study.analysis, study.view
    column = view.colour_column(analysis)
    groups = gradient = shapes = every_group = None
    if column and uses_gradient(study):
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
    names = row_ids(analysis.frame, analysis.recipe.id_column, rows) if has_names else None
    labels = analysis.row_names(rows) if has_names and len(rows) <= style.MOST_LABELS else None
    looks = (column, groups, gradient, shapes)
    return Cloud(points[places], places, len(points), rows + 1, names, *looks, study.filled, labels)


def _label_sides(points: Floats) -> Ints:
    """Each label goes on the side that faces away from the point's close neighbours."""
    places = points[:, 0] + 1j * points[:, 1]
    gaps = places[:, np.newaxis] - places
    away = np.divide(gaps, np.abs(gaps) ** 3, out=np.zeros_like(gaps), where=np.abs(gaps) > 1e-12)
    return np.asarray(np.round(np.angle(away.sum(axis=1)) / (np.pi / 4)).astype(int) % 8)
