"""Pictures that are to be read against each other, and the rows that moved between two."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.results import phrases
from pca_core.results.comparison.agreement import Moves, Plane, unit_free_loadings
from pca_core.results.comparison.alternatives import Sketch
from pca_core.results.comparison.row_pairs import both_have_rows
from pca_core.results.variables.loadings import leading
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Callout, Figure, Line, Mark, Panel, Points
from pca_ui.charts.retention import scree
from pca_ui.charts.rows.cloud import (
    fitted_cloud,
    hover_names,
    in_plane,
    plane_points,
)
from pca_ui.charts.rows.projection import UNIT_CIRCLE
from pca_ui.state.study import Study

MOST_POINTS = 3_000
_HEIGHT, _SMALL = 420, 250
_MOST_BARS = 12
_MOST_NAMED_FEATURES = 15
# Pictures that differ more than this in size are in different units.
_LARGEST_SIZE_RATIO = 2
_MARGIN = 1.08
_ZOOMED = "The scores differ in size, so each picture is zoomed to fit: compare the shapes."
_FEATURES = "A matrix has no rows, so each point shows a feature's correlations."


def aligned_projections(first: Study, second: Study, plane: Plane) -> tuple[Figure, Figure]:
    """The leading components of both, with `second` drawn on `plane` and the frames alike."""
    own = Plane.of(first.analysis)
    if not both_have_rows(first.analysis, second.analysis):
        return _features(first, own, _FEATURES), _of(second, _features(second, plane, ""))
    sides = ((first, own), (second, plane))
    clouds = [fitted_cloud(study, one.axes, MOST_POINTS) for study, one in sides]
    sizes = [np.sqrt(study.analysis.components.score_variances[:2].sum()) for study, _ in sides]
    zoomed = max(sizes) > _LARGEST_SIZE_RATIO * min(sizes)
    units = sizes if zoomed else [1, 1]
    signs = [np.where(one.flipped, -1, 1) for _, one in sides]
    box = None
    if len(own.axes) == len(plane.axes) == 2:
        seen = np.vstack([c.points * s / u for c, s, u in zip(clouds, signs, units, strict=True)])
        box = np.array([seen.min(axis=0), seen.max(axis=0)]) * _MARGIN
    figures: list[Figure] = []
    for (study, one), cloud, sign, unit in zip(sides, clouds, signs, units, strict=True):
        limits = None if box is None else np.sort(box * sign * unit, axis=0)
        panel = _panel(study, one, cloud.marks(), _shares(study, one), limits)
        captions = [cloud.caption]
        if len(one.axes) == 1:
            captions.append("There is only one component, so it is drawn against the row number.")
        if zoomed and figures:
            captions.append(_ZOOMED)
        caption = " ".join(filter(None, captions))
        figures.append(
            Figure([panel], "The rows on the leading components", _HEIGHT, caption, "above")
        )
    return figures[0], _of(second, figures[1])


def alone(study: Study) -> Figure:
    """The leading components of `study`, where the other study has no result."""
    return _of(study, aligned_projections(study, study, Plane.of(study.analysis))[0])


def aligned_screes(first: Study, second: Study) -> tuple[Figure, Figure]:
    """The leading shares of both studies, on the same axes."""
    count = min(max(first.analysis.rank, second.analysis.rank), _MOST_BARS)
    return _scree(first, count), _of(second, _scree(second, count))


def moved_rows(study: Study, other: Study, moves: Moves, titles: tuple[str, str]) -> Figure:
    """`study`'s picture, with a line for each move to where `other` has it. `titles` name both."""
    analysis, plane = study.analysis, Plane.of(study.analysis)
    cloud = fitted_cloud(study, plane.axes, MOST_POINTS)
    starts, ends = plane_points(analysis, plane.axes)[moves.places], moves.ends
    if len(plane.axes) == 1:
        ends = np.column_stack([ends[:, 0], starts[:, 1]])
    rows = analysis.rows[moves.places]
    names = analysis.row_names(rows)
    marks: list[Mark] = [
        Points(cloud.points, style.FAINT, 4, names=cloud.names, row_numbers=cloud.row_numbers),
        *(Line(np.array(pair), style.INK, width=1) for pair in zip(starts, ends, strict=True)),
        Points(starts, style.ACCENT, 9, titles[0], names=names),
        Points(ends, style.SECOND, 9, titles[1], shape=1, names=names),
        # Rows that move far often start together, where ten labels would collide.
        Callout((ends[0, 0], ends[0, 1]), names[0]),
    ]
    panel = _panel(study, plane, marks, _shares(study, plane))
    return _of(other, Figure([panel], "The rows that moved most", _HEIGHT, cloud.caption, "above"))


def sketched(study: Study, sketch: Sketch, alt: str) -> Figure:
    """A small picture of `study` or of an alternative to it, in the study's colours."""
    analysis, at = study.analysis, sketch.at
    marks: list[Mark]
    if sketch.of_features:
        marks = _feature_marks(at, [analysis.features[i] for i in sketch.places], named=False)
    else:
        rows = analysis.rows[sketch.places]
        cloud = replace(
            fitted_cloud(study, Plane.of(analysis).axes, MOST_POINTS),
            points=in_plane(at, rows),
            places=sketch.places,
            row_numbers=rows + 1,
            names=hover_names(analysis, rows),
        )
        marks = cloud.marks(in_legend=False, size=5 if len(at) <= 300 else 3)
    cut = f"Showing {len(at):,} of {sketch.total:,}." if len(at) < sketch.total else ""
    # An alternative's components are not the ones that the user named.
    panel = _panel(study, sketch.plane, marks, sketch.shares, name=analysis.components.number)
    return Figure([panel], alt, _SMALL, cut)


def _of(other: Study, figure: Figure) -> Figure:
    return replace(figure, in_doubt=bool(other.corrections))


def _shares(study: Study, plane: Plane) -> Floats:
    return study.analysis.components.shares[list(plane.axes)]


def _panel(
    study: Study,
    plane: Plane,
    marks: Sequence[Mark],
    shares: Floats,
    limits: Floats | None = None,
    name: Callable[[int], str] | None = None,
) -> Panel:
    """`limits` is low and high by x and y. A flip reverses the axis, and leaves the numbers."""
    name = name or study.analysis.components.name
    x, *rest = (
        Axis(
            f"{name(axis)} ({shares[i]:.1%}{', flipped' if flip else ''})",
            limits=None if limits is None else (float(limits[0, i]), float(limits[1, i])),
            reversed=flip,
            zero_line=True,
            grid=False,
        )
        for i, (axis, flip) in enumerate(zip(plane.axes, plane.flipped, strict=True))
    )
    if not rest:
        return Panel(marks, x, Axis(phrases.LONE_AXIS(study.analysis), grid=False))
    return Panel(marks, x, rest[0], equal_units=True)


def _features(study: Study, plane: Plane, caption: str) -> Figure:
    at, names = unit_free_loadings(study.analysis, plane.axes), study.analysis.features
    drawn: Ints = leading(at, MOST_POINTS)
    marks = _feature_marks(at[drawn], [names[i] for i in drawn], named=True)
    if len(drawn) < len(at):
        caption = f"{caption} Showing the leading {len(drawn):,} of {len(at):,} features.".strip()
    panel = _panel(study, plane, marks, _shares(study, plane))
    return Figure([panel], "The features' correlations with the components", _HEIGHT, caption)


def _feature_marks(at: Floats, names: list[str], *, named: bool) -> list[Mark]:
    at = at if at.shape[1] > 1 else np.column_stack([at, np.zeros(len(at))])
    labels = names if named and len(at) <= _MOST_NAMED_FEATURES else None
    return [UNIT_CIRCLE, Points(at, style.ACCENT, 7, names=names, labels=labels)]


def _scree(study: Study, count: int) -> Figure:
    shown = min(count, study.analysis.rank)
    marks = [*scree.bars(study, None, shown, 1, ".2%")[0], scree.cumulative(study, shown)]
    panel = Panel(marks, scree.component_axis(study, count), scree.SHARE)
    return Figure([panel], scree.SHARES, 360, legend="above", hover_along_x=True)
