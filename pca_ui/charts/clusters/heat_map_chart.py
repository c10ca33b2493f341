"""The heat map: rows across and features down, with strips and dendrograms."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_numbers
from pca_core.base.dates import date_texts
from pca_core.base.deferred import hierarchy
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.results.clusters.heat_map_request import HeatFinding
from pca_core.results.groups.group_codes import group_column, has_few_whole_numbers
from pca_core.results.phrases import MEAN
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Cells, ColourKey, Figure, Gradient, Line, Panel
from pca_ui.charts.rows.cloud import group_colour
from pca_ui.charts.rows.column_scales import is_a_scale, scale_values
from pca_ui.state.study import Study

_MOST_NAMED_ROWS, _MOST_NAMED_FEATURES = 60, 80
# This share of the cells lies within the colour scale.
_WITHIN_SCALE = 0.98
# In pixels.
_STRIP, _TREE, _NAMES, _KEY_LINE = 17, 60, 90, 20
_KEYS_IN_A_LINE = 5
_BLANK = Axis(names=(), hides_names=True)


@dataclass(frozen=True, eq=False)
class _Strip:
    """One value of `fill`, and one of the `texts`, for each row or feature."""

    fill: Gradient
    texts: list[str]
    key: ColourKey

    def marks(self, shape: tuple[int, int]) -> list[Cells | ColourKey]:
        fill = replace(self.fill, values=self.fill.values.reshape(shape))
        meanings = np.array(self.texts, dtype=object).reshape(shape).tolist()
        return [Cells(fill, meanings=meanings), self.key]


def figure(study: Study, finding: HeatFinding) -> Figure:
    matrix = finding.matrix
    values = matrix.table.to_numpy().T
    across = _named(study.analysis.row_names(matrix.rows), _MOST_NAMED_ROWS)
    down = replace(_named(list(matrix.table.columns), _MOST_NAMED_FEATURES), reversed=True)
    unnamed_across, unnamed_down = (replace(axis, hides_names=True) for axis in (across, down))
    strips, beside = _strips(study, finding)
    panels, heights, widths = [], [], [100.0]
    if matrix.row_tree is not None:
        panels.append(Panel([_dendrogram(matrix.row_tree)], unnamed_across, _BLANK))
        heights.append(_TREE)
    for strip in strips:
        title = _named([strip.key.title], 1)
        panels.append(Panel(strip.marks((1, -1)), unnamed_across, title, cell=(len(heights), 0)))
        heights.append(_STRIP)
    sizes, row = np.abs(values), len(heights)
    limit = float(np.quantile(sizes, _WITHIN_SCALE) or sizes.max() or 1)
    fill = Gradient(values, style.HEAT, "Prepared value", (-limit, limit))
    panels.append(Panel([Cells(fill)], across, down, cell=(row, 0)))
    heights.append(int(np.clip(24 * len(values), 200, max(420, 15 * len(values)))))
    heights[-1] = 700 if down.hides_names else heights[-1]
    if beside:
        title = _named([beside.key.title], 0)
        panels.append(Panel(beside.marks((-1, 1)), title, unnamed_down, cell=(row, 1)))
        widths.append(2)
    if matrix.feature_tree is not None:
        tree = _dendrogram(matrix.feature_tree)
        sideways = replace(tree, at=tree.at[:, ::-1])
        panels.append(Panel([sideways], _BLANK, unnamed_down, cell=(row, len(widths))))
        widths.append(8)
    keys = [1 + len(strip.key.levels) for strip in (*strips, beside) if strip]
    key_lines = max(keys) if len(keys) > 1 else -(-sum(keys) // _KEYS_IN_A_LINE)
    margins = 50 + _KEY_LINE * key_lines + (0 if across.hides_names else _NAMES)
    return Figure(
        panels,
        "A heat map of the prepared data",
        sum(heights) + margins,
        _caption(study, sizes, limit, names_hidden=across.hides_names or down.hides_names),
        "above" if keys else "none",
        sizes=(heights, widths),
    )


def _caption(study: Study, sizes: Floats, limit: float, *, names_hidden: bool) -> str:
    text = (
        "Each row of the table is a vertical stripe. Orange is above the feature's "
        f"{MEAN(study.analysis)}, and blue is below."
    )
    if beyond := int((sizes > limit).sum()):
        text += (
            f" The colour scale is capped at ±{limit:.3g}, which affects {beyond:,} of "
            f"{sizes.size:,} cells."
        )
    return f"{text} Names that do not fit are shown on hover." if names_hidden else text


def _named(names: list[str], most: int) -> Axis:
    return Axis(limits=(-0.5, len(names) - 0.5), names=names, hides_names=len(names) > most)


def _dendrogram(tree: Floats) -> Line:
    """With its leaves at 0, 1, 2... SciPy's own recurses, too deeply for many equal rows."""
    count = len(tree) + 1
    places = np.argsort(hierarchy.leaves_list(tree)).astype(float).tolist()
    heights, path = [*[0.0] * count, *tree[:, 2]], []
    for (left, right), top in zip(tree[:, :2].astype(int), tree[:, 2], strict=True):
        a, b = places[left], places[right]
        path += [(a, heights[left]), (a, top), (b, top), (b, heights[right]), (np.nan, np.nan)]
        places.append((a + b) / 2)
    return Line(np.array(path), style.INK, width=1)


def _strips(study: Study, finding: HeatFinding) -> tuple[list[_Strip], _Strip | None]:
    """Build the colour strips along the rows, and any along the features."""
    analysis, matrix, strips, used = study.analysis, finding.matrix, [], 0
    for name in finding.request.strips_of(analysis):
        column = analysis.frame[name]
        if is_a_scale(study, name):
            values = scale_values(study, name)[matrix.rows]
            strips.append(_shaded(name, values, of_dates=column.dtype.kind not in "iuf"))
        else:
            strips.append(_grouped(name, column, matrix.rows, used))
            used += len(strips[-1].key.levels)
    if not (about := finding.request.feature_strip):
        return strips, None
    column = analysis.about_features(about)
    if column.dtype.kind in "iuf" and not has_few_whole_numbers(column):
        return strips, _shaded(about, as_numbers(column)[matrix.features], of_dates=False)
    return strips, _grouped(about, column, matrix.features, used)


def _grouped(name: str, column: pd.Series, positions: Ints, used: int) -> _Strip:
    """Its colours go on from the `used` ones, so that two strips share as few as they can."""
    groups = group_column(column, name, positions, style.MOST_GROUPS)
    count = len(groups.levels)
    colours = [
        group_colour(groups, code)
        if code >= groups.named
        else style.COLOURS[(used + code) % style.MOST_GROUPS]
        for code in range(count)
    ]
    steps = [((i + end) / count, colour) for i, colour in enumerate(colours) for end in (0, 1)]
    fill = Gradient(groups.codes.astype(float), steps, None, (-0.5, count - 0.5))
    key = ColourKey(name, {groups.levels[i]: colours[i] for i in np.unique(groups.codes)})
    return _Strip(fill, [groups.levels[code] for code in groups.codes], key)


def _shaded(name: str, values: Floats, *, of_dates: bool) -> _Strip:
    """Its key names the scale's stops, since the cells have the one colour bar."""

    def texts(numbers: Floats, digits: int) -> list[str]:
        return date_texts(numbers) if of_dates else [f"{x:.{digits}g}" for x in numbers]

    known = np.isfinite(values)
    spelled = np.where(known, texts(values, 6), MISSING_LEVEL).tolist()
    if not known.any():
        return _Strip(Gradient(values, style.SEQUENTIAL, None), spelled, ColourKey(name, {}))
    low, high = float(values[known].min()), float(values[known].max())
    shares, colours = zip(*style.SEQUENTIAL, strict=True)
    stops = low + np.array(shares) * (high - low)
    if of_dates:
        unit = 86_400 if high - low > 10 * 86_400 else 1
        stops = stops // unit * unit
    levels = dict(zip(texts(stops, 4), colours, strict=True))
    if low == high:
        levels, high = {texts(stops, 6)[0]: colours[0]}, low + max(1, abs(low))
    fill = Gradient(values, style.SEQUENTIAL, None, (low, high))
    return _Strip(fill, spelled, ColourKey(name, levels))
