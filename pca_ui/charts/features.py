"""Charts with one mark for each feature."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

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
    return int(np.clip(110 + 30 * count, 240, max(style.HEIGHT, 110 + 16 * count)))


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
        figure.add_vline(reference, line={"color": style.INK, "dash": "dash", "width": 1})
    return figure


def heat_map(
    table: pd.DataFrame,
    title: str,
    *,
    signed: bool,
    limit: float | None = None,
    marks: pd.DataFrame | None = None,
    digits: int = 2,
) -> go.Figure:
    """`marks` are printed after the numbers, where the cells are large enough for either."""
    values = table.to_numpy()
    limit = limit or float(np.nanmax(np.abs(values)))
    form = f".{digits}f" if 0.1 <= limit <= 100 else ".2g"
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
        textfont={"size": 12},
        customdata=labels,
        hovertemplate="%{customdata}<br>%{z:.4~g}<extra></extra>",
        xgap=1,
        ygap=1,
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
