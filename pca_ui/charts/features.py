"""Charts with one mark for each feature."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from pca_core.arrays import Floats
from pca_core.interpreting.associations import Associations
from pca_ui import text
from pca_ui.charts import style

_MOST_PRINTED_CELLS = 300
_LONGEST_TICK = 30


def named_axis(names: Sequence[object]) -> dict[str, Any]:
    """Positions with names as ticks. Plotly would read names like 1960 as numbers or dates."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [text.plotly(name, _LONGEST_TICK) for name in names],
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
    }


def rows_height(count: int) -> int:
    return int(np.clip(110 + 30 * count, 200, max(style.HEIGHT, 80 + 16 * count)))


def spread_figure(spreads: pd.DataFrame) -> go.Figure:
    """Each feature's standard deviation, before and after scaling."""
    figure = make_subplots(cols=2, shared_yaxes=True, horizontal_spacing=0.05)
    figure.update_layout(style.base_layout(rows_height(len(spreads))), showlegend=False)
    figure.layout.template = {}
    for column, (when, colour) in enumerate((("before", style.INK), ("after", style.ACCENT)), 1):
        bars = _bars(spreads[f"SD {when}"], colour)
        figure.add_trace(bars, row=1, col=column)
        figure.update_xaxes(title_text=f"SD {when} scaling", col=column)
    return figure.update_yaxes(named_axis(list(spreads.index)), autorange="reversed")


def ranked_figure(values: pd.Series, title: str, reference: float | None = None) -> go.Figure:
    """Horizontal bars in the given order, coloured by sign."""
    figure = style.figure(
        rows_height(len(values)),
        xaxis={"title": {"text": title}, "zeroline": True, "zerolinecolor": style.FAINT},
        yaxis=named_axis(list(values.index)) | {"autorange": "reversed"},
    )
    signed = (values < 0).any()
    colours = [style.ALERT if signed and value > 0 else style.ACCENT for value in values]
    figure.add_trace(_bars(values, colours))
    if reference is not None:
        figure.add_vline(reference, line=style.guide())
    return figure


def heat_map(
    table: pd.DataFrame,
    title: str,
    *,
    signed: bool,
    limit: float | None = None,
    marks: pd.DataFrame | None = None,
    digits: int = 2,
    ink: str | None = None,
) -> go.Figure:
    """`marks` are printed after the numbers, where the cells are large enough for either."""
    values = table.to_numpy()
    limit = limit or float(np.nanmax(np.abs(values)))
    form = f"z.{digits}f" if 0.1 <= limit <= 100 else ".2g"
    printed = np.array([[format(value, form) for value in row] for row in values], dtype=object)
    if marks is not None:
        printed = printed + marks.to_numpy(dtype=object)
    labels = [[f"{text.plotly(r)}<br>{text.plotly(c)}" for c in table.columns] for r in table.index]
    figure = style.figure(
        rows_height(len(table)),
        xaxis=named_axis(list(table.columns)) | {"side": "top"},
        yaxis=named_axis(list(table.index)) | {"autorange": "reversed"},
    )
    return figure.add_heatmap(
        z=values,
        zmin=-limit if signed else 0,
        zmax=limit,
        colorscale=style.DIVERGING if signed else style.STRENGTH,
        colorbar={"title": {"text": title, "side": "right"}, "thickness": 12},
        text=printed,
        texttemplate="%{text}"
        if table.size <= _MOST_PRINTED_CELLS and table.shape[1] <= 15
        else None,
        textfont={"size": 12, "color": ink},
        customdata=labels,
        hovertemplate="%{customdata}<br>%{z:.4~g}<extra></extra>",
        xgap=1,
        ygap=1,
    )


def association_figure(found: Associations, ink: str | None = None) -> go.Figure:
    stars = found.p_values.map(lambda p: "*" * sum(p < level for level in (0.05, 0.01, 0.001)))
    table = found.strength.set_axis([f"{name} ({kind})" for name, kind in found.measures.items()])
    return heat_map(table, "Share", signed=False, limit=1, marks=stars, digits=3, ink=ink)


def curves_figure(positions: Floats, table: pd.DataFrame, title: str) -> go.Figure:
    """One line for each column, along the axis that the features' names lie on."""
    figure = style.figure(
        440,
        legend=style.legend_above(),
        showlegend=table.shape[1] > 1,
        hovermode="x unified",
        xaxis={"title": {"text": "Feature"}, "automargin": True},
        yaxis={"title": {"text": title}, "zerolinecolor": style.FAINT, "automargin": True},
    )
    order = np.argsort(positions)
    dashes = cycle(("solid", "dash", "dot"))
    for name, colour, dash in zip(table.columns, style.COLOURS, dashes, strict=False):
        figure.add_scatter(
            x=positions[order],
            y=table[name].to_numpy()[order],
            name=name,
            mode="lines",
            line={"color": colour, "dash": dash},
            hovertemplate="%{y:.4~g}",
        )
    return figure


def intervals_figure(estimate: pd.Series, low: pd.Series, high: pd.Series, title: str) -> go.Figure:
    figure = style.figure(
        rows_height(len(estimate)),
        xaxis={"title": {"text": title}, "zeroline": True, "zerolinecolor": style.FAINT},
        yaxis=named_axis(list(estimate.index)) | {"autorange": "reversed"},
    )
    ends = zip(estimate.index, low, high, strict=True)
    return figure.add_scatter(
        x=estimate.to_numpy(),
        y=np.arange(len(estimate)),
        mode="markers",
        marker={"color": style.ACCENT, "size": 8},
        error_x={"array": high - estimate, "arrayminus": estimate - low, "color": style.ACCENT},
        customdata=[f"{text.plotly(name)}: {a:.3g} to {b:.3g}" for name, a, b in ends],
        hovertemplate="%{customdata}<extra></extra>",
    )


def _bars(values: pd.Series, colour: str | list[str]) -> go.Bar:
    return go.Bar(
        x=values.to_numpy(),
        y=np.arange(len(values)),
        orientation="h",
        marker_color=colour,
        customdata=[text.plotly(name) for name in values.index],
        hovertemplate="%{customdata}: %{x:.4~g}<extra></extra>",
    )
