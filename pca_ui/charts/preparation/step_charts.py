"""Rows before and after the steps: the curves of spectra, and the totals of counts."""

import numpy as np

from pca_core.base.arrays import Ints
from pca_core.results.preparation.before_and_after import Curves, Totals
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Bars, Figure, Line, Panel
from pca_ui.charts.rows.cloud import fitted_cloud
from pca_ui.state.study import Study
from pca_ui.state.view import View

_HEIGHT = 330
_MOST_NAMED_BARS = 24


def curves_figure(study: Study, curves: Curves) -> Figure:
    """One line for each row: as read and, underneath, after the steps."""
    colours = _colours(study, curves.places)
    stages = {"As read": curves.before} | ({} if curves.after is None else {"After": curves.after})
    along = "" if curves.is_named else "Feature, by its position"
    panels = [
        Panel(
            [
                Line(np.column_stack([curves.axis, row]), colour, width=1)
                for row, colour in zip(values.T, colours, strict=True)
            ],
            Axis(along if place == len(stages) - 1 else "", grid=False),
            Axis(title),
            cell=(place, 0),
        )
        for place, (title, values) in enumerate(stages.items())
    ]
    return Figure(
        panels, "The rows as curves, before and after the steps", _HEIGHT, curves.sentence
    )


def totals_figure(study: Study, totals: Totals) -> Figure:
    """One bar for each row: before normalising and, underneath, after."""
    analysis, colours = study.analysis, _colours(study, totals.places)
    positions = analysis.rows[totals.places]
    names = analysis.row_names(positions)
    every = -(-len(names) // _MOST_NAMED_BARS)
    ticks = [name if place % every == 0 else "" for place, name in enumerate(names)]
    stages = {"Total": totals.before}
    if totals.after is not None:
        stages = {"Before": totals.before, "After": totals.after}
    panels = [
        Panel(
            [
                Bars(
                    np.arange(len(names)),
                    sums,
                    colours,
                    [f"{name}: {total:,.8g}" for name, total in zip(names, sums, strict=True)],
                    horizontal=False,
                )
            ],
            Axis(names=ticks),
            Axis(title, from_zero=True),
            cell=(place, 0),
        )
        for place, (title, sums) in enumerate(stages.items())
    ]
    return Figure(
        panels, "Each row's total, before and after normalising", _HEIGHT, totals.sentence
    )


def _colours(study: Study, places: Ints) -> list[str]:
    """Colour the rows as their groups are coloured in the projection."""
    cloud = fitted_cloud(study, View().axes(study.analysis), style.MOST_VECTOR_POINTS)
    if cloud.groups is None or cloud.gradient is not None:
        return [style.ACCENT] * len(places)
    return [cloud.colour_of(code) for code in cloud.groups.codes[places].tolist()]
