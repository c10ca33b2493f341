"""Box plots by group, with the points beside them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.random_rows import row_draws
from pca_core.results.features.feature_request import FeaturesFinding
from pca_core.results.features.feature_wording import scale
from pca_core.results.groups.box_plot_request import BoxFinding
from pca_core.results.groups.group_codes import thin
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Figure, Line, Mark, Panel, Points
from pca_ui.charts.rows.cloud import group_colour, hover_names

# Across a group's place: its box lies to the left and its points to the right, so neither hides.
_BOX, _POINTS = (-0.32, -0.03), (0.05, 0.32)
_MEANING = (
    "A box holds the middle half of its group, and its bold line is the median. Whiskers reach "
    "the farthest value within 1.5 times the interquartile range. Points are rows, jittered."
)


def feature_boxes(finding: FeaturesFinding, rank: int) -> Figure:
    """Draw the tested feature in this row of the ranked table."""
    figure = box_plots(finding.boxes(rank))
    return replace(figure, caption=f"The boxes are {scale(finding.analysis)}. {figure.caption}")


def box_plots(finding: BoxFinding) -> Figure:
    """One box for each group, in the colour that the projection gives that group."""
    analysis, groups, table = finding.analysis, finding.boxes.groups, finding.boxes.table
    values = finding.boxes.values
    known = np.flatnonzero(np.isfinite(values))
    drawn = known[thin(values[known, np.newaxis], groups.codes[known], style.MOST_VECTOR_POINTS)]
    sideways = row_draws(1).uniform(*_POINTS, len(drawn))
    few = len(drawn) <= 300

    marks: list[Mark] = []
    for place, code in enumerate(table.index.tolist()):
        colour, inside = group_colour(groups, code), groups.codes[drawn] == code
        marks += _box(table.iloc[place], place, colour)
        if len(rows := analysis.rows[drawn[inside]]):
            points = Points(
                np.column_stack([place + sideways[inside], values[drawn[inside]]]),
                colour,
                7 if few else 4,
                name=groups.levels[code],
                group=code,
                column=groups.column,
                opacity=0.8 if few else 0.5,
                names=hover_names(analysis, rows),
                row_numbers=rows + 1,
                detail=f"{groups.column}: {groups.levels[code]}",
            )
            marks.append(points)

    caption = _MEANING
    if len(drawn) < len(known):
        caption += (
            f" Showing {len(drawn):,} of {len(known):,} rows: a random sample that keeps rare "
            f"groups and extreme points. The boxes are of all {len(known):,}."
        )
    if analysis.supplementary:
        caption += " Supplementary rows are not shown."
    across = Axis(groups.column, (-0.6, len(table) - 0.4), names=table["group"].tolist())
    panel = Panel(marks, across, Axis(finding.shown.title))
    alt = f"Box plots of {finding.shown.mention} by group, with the rows as points"
    return Figure([panel], alt, 480, caption)


def _box(box: pd.Series, place: int, colour: str) -> list[Line]:
    left, right = (place + side for side in _BOX)
    low, high, middle = box["lower_quartile"], box["upper_quartile"], (left + right) / 2

    def path(*corners: tuple[float, float]) -> Floats:
        return np.array(corners, dtype=float)

    outline = path((left, low), (right, low), (right, high), (left, high), (left, low))
    whiskers = path(
        *((middle, box["lower_whisker"]), (middle, low), (np.nan, np.nan)),
        *((middle, high), (middle, box["upper_whisker"])),
    )
    return [
        Line(outline, colour, width=1.5, filled=True),
        Line(whiskers, colour, width=1.5),
        Line(path((left, box["median"]), (right, box["median"])), colour, width=3.5),
    ]
