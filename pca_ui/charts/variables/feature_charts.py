"""Figures with one mark for each feature."""

from itertools import cycle

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.results.variables.associations import Associations
from pca_core.results.variables.feature_order import FeatureOrder
from pca_ui.charts import style
from pca_ui.charts.figure import (
    Axis,
    Bars,
    Cells,
    Dash,
    Figure,
    Gradient,
    Guide,
    Intervals,
    Line,
    Mark,
    Panel,
)
from pca_ui.charts.variables.feature_colours import FeatureColours, legend_for

_MOST_PRINTED_CELLS = 300
_MOST_PRINTED_COLUMNS = 15
_MOST_NAMED_TICKS = 40
_DASHES: tuple[Dash, ...] = ("solid", "dash", "dot")


def spread_bars(spreads: pd.DataFrame) -> Figure:
    """Each feature's standard deviation, before and after scaling."""
    panels = [
        Panel(
            [_bars(spreads[f"SD {when}"], [colour] * len(spreads))],
            Axis(f"SD {when} scaling"),
            _downwards(spreads.index),
            cell=(0, column),
        )
        for column, (when, colour) in enumerate((("before", style.INK), ("after", style.ACCENT)))
    ]
    return Figure(panels, "Each feature's spread before and after scaling", _height(len(spreads)))


def ranked_bars(
    values: pd.Series,
    title: str,
    alt: str,
    *,
    reference: float | None = None,
    limits: tuple[float, float] | None = None,
    height: int | None = None,
    by: FeatureColours | None = None,
) -> Figure:
    """Horizontal bars in the given order, with a line at any `reference`.

    They are coloured by their sign, or `by` the feature information.
    """
    colours = [style.NEGATIVE if value < 0 else style.POSITIVE for value in values]
    marks: list[Mark] = [_bars(values, by.of(values.index) if by else colours)]
    marks += [by.key(values.index)] if by else []
    marks += [] if reference is None else [Guide("x", reference)]
    panel = Panel(marks, Axis(title, limits, zero_line=True), _downwards(values.index))
    return Figure([panel], alt, height or _height(len(values)), legend=legend_for(by))


def heat_map(
    table: pd.DataFrame,
    title: str,
    alt: str,
    *,
    signed: bool,
    limit: float | None = None,
    suffixes: pd.DataFrame | None = None,
    digits: int = 2,
) -> Figure:
    """The numbers, with any `suffixes`, are printed where the cells are large enough."""
    values = table.to_numpy()
    limit = limit or float(np.nanmax(np.abs(values)))
    printed = None
    if table.size <= _MOST_PRINTED_CELLS and table.shape[1] <= _MOST_PRINTED_COLUMNS:
        form = f"z.{digits}f" if 0.1 <= limit <= 100 else ".2g"
        texts = table.map(lambda value: format(value, form)).to_numpy(dtype=object)
        printed = (texts if suffixes is None else texts + suffixes.to_numpy(dtype=object)).tolist()
    colours = style.DIVERGING if signed else style.STRENGTH
    fill = Gradient(values, colours, title, (-limit if signed else 0, limit))
    cells = Cells(fill, list(table.index), list(table.columns), printed)
    panel = Panel([cells], Axis(names=list(table.columns), on_top=True), _downwards(table.index))
    return Figure([panel], alt, _height(len(table)))


def gap_picture(shares: pd.DataFrame) -> Figure:
    """`shares` is columns by bands of rows."""
    fill = Gradient(100 * shares.to_numpy(), style.STRENGTH, "Missing (%)", (0, 100))
    cells = Cells(fill, list(shares.index), [f"Row {name}" for name in shares], None)
    every = -(-shares.shape[1] // 6)
    ticks = [str(name).partition("–")[0] if i % every == 0 else "" for i, name in enumerate(shares)]
    panel = Panel([cells], Axis("Row", names=ticks, grid=False), _downwards(shares.index))
    return Figure([panel], "Where the missing cells lie", _height(len(shares)))


def association_map(found: Associations) -> Figure:
    """The strengths, with stars for their p-values."""
    stars = found.p_values.map(lambda p: "*" * sum(p < level for level in (0.05, 0.01, 0.001)))
    table = found.strength.set_axis([f"{name} ({kind})" for name, kind in found.measures.items()])
    alt = "How far each outside column explains each component"
    return heat_map(table, "Share", alt, signed=False, limit=1, suffixes=stars, digits=3)


def curves(
    along: Floats | FeatureOrder, table: pd.DataFrame, title: str, alt: str, height: int = 440
) -> Figure:
    """One line for each column of `table`, `along` its features' positions or their order."""
    positions, names = along if isinstance(along, FeatureOrder) else (along, None)
    order = np.argsort(positions)
    fits = names is not None and len(names) <= _MOST_NAMED_TICKS
    lines = [
        Line(
            np.column_stack([positions, table[name]])[order],
            colour,
            name,
            dash=dash,
            dotted_with_points=fits,
            hover_format=".4~g",
        )
        for name, colour, dash in zip(table.columns, style.COLOURS, cycle(_DASHES), strict=False)
    ]
    x = Axis("Feature", names=names, hides_names=names is not None and not fits)
    panel = Panel(lines, x, Axis(title, zero_line=True))
    several = len(lines) > 1
    return Figure([panel], alt, height, legend="above" if several else "none", hover_along_x=True)


def interval_chart(
    estimate: pd.Series, low: pd.Series, high: pd.Series, title: str, alt: str
) -> Figure:
    """Each feature's `estimate`, between `low` and `high`."""
    ends = zip(estimate.index, low, high, strict=True)
    hover = [f"{name}: {start:.3g} to {end:.3g}" for name, start, end in ends]
    mark = Intervals(estimate.to_numpy(), low.to_numpy(), high.to_numpy(), hover)
    panel = Panel([mark], Axis(title, zero_line=True), _downwards(estimate.index))
    return Figure([panel], alt, _height(len(estimate)))


def _downwards(names: pd.Index) -> Axis:
    return Axis(names=list(names), reversed=True)


def _height(rows: int) -> int:
    return int(np.clip(110 + 30 * rows, 200, max(style.HEIGHT, 80 + 16 * rows)))


def _bars(values: pd.Series, colours: list[str]) -> Bars:
    hover = [f"{name}: {value:.4g}" for name, value in values.items()]
    return Bars(np.arange(len(values)), values.to_numpy(), colours, hover)
