"""A chart in words, for a screen reader."""

import numpy as np

from pca_core.base.notes import named
from pca_ui.charts.figure import Arrow, Bars, Cells, Figure, Line, Mark, Points

_MOST_NAMED = 8


def text_alternative(figure: Figure) -> str:
    """Say what `figure` shows, and name its axes, groups, arrows and largest values."""
    shown = [x for x in figure.marks if isinstance(x, Points | Line) and not x.hidden]
    lists = {
        "Horizontal axis": [panel.x.title for panel in figure.panels],
        "Vertical axis": [panel.y.title for panel in figure.panels],
        "Legend": [x.name for x in (*(x for x in figure.marks if isinstance(x, Bars)), *shown)],
        "Arrows": [mark.label for mark in figure.marks if isinstance(mark, Arrow)],
    }
    sentences = [figure.alt.removesuffix(".")]
    for what, every in lists.items():
        if names := list(dict.fromkeys(filter(None, every))):
            sentences.append(f"{what}: {named(names, _MOST_NAMED)}")
    sentences += filter(None, map(_largest, figure.marks))
    return f"{'. '.join(sentences)}."


def _largest(mark: Mark) -> str:
    match mark:
        case Bars() if np.isfinite(mark.lengths).any():
            return f"Longest bar: {mark.hover[int(np.nanargmax(np.abs(mark.lengths)))]}"
        case Cells(row_names=[*rows], column_names=[*columns]):
            values = mark.fill.values
            if np.isfinite(values).any():
                row, column = divmod(int(np.nanargmax(np.abs(values))), len(columns))
                return f"Largest in size: {values[row, column]:.3g}, {rows[row]}, {columns[column]}"
    return ""
