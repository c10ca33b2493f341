"""The scree plot."""

import numpy as np
import plotly.graph_objects as go

from pca_core.arrays import Floats
from pca_core.model import Model
from pca_ui.charts import style

FEWEST_BARS = 60


def scree_figure(
    model: Model, kept: int, target: float | None = None, noise: Floats | None = None
) -> go.Figure:
    """Bars and curve share one axis. `noise` is parallel analysis's threshold, as shares."""
    count = min(len(model.pairs.values), max(FEWEST_BARS, kept + kept // 4))
    numbers = np.arange(1, count + 1)
    cumulative = model.cumulative_ratio.to_numpy()[:count]
    shown = (
        ""
        if count == len(model.pairs.values)
        else f" (first {count} of {len(model.pairs.values):,})"
    )
    figure = style.figure(
        480,
        legend=style.legend_above(),
        hovermode="x unified",
        xaxis={"title": {"text": f"Component{shown}"}, "range": [0.4, count + 0.6]},
        yaxis={"title": {"text": "Share of the variance"}, "tickformat": ".0%", "range": [0, 1.06]},
    )
    figure.update_xaxes(dtick=1 if count <= 20 else None, tickprefix="PC" if count <= 20 else "")
    figure.add_bar(
        x=numbers,
        y=model.explained_ratio.to_numpy()[:count],
        name="Each component",
        customdata=model.pairs.values[:count],
        marker_color=[style.ACCENT if number <= kept else style.FAINT for number in numbers],
        hovertemplate="%{y:.2%}, eigenvalue %{customdata:.6~g}",
    )
    figure.add_scatter(
        x=numbers,
        y=cumulative,
        name="Cumulative",
        mode="lines+markers" if count <= FEWEST_BARS else "lines",
        line_color=style.SECOND,
        hovertemplate="%{y:.2%}",
    )
    if noise is not None:
        figure.add_scatter(
            x=numbers[: len(noise)],
            y=noise[:count],
            name="Shuffled data (95th percentile)",
            mode="lines",
            line={"color": style.ALERT, "dash": "dash"},
            hovertemplate="%{y:.2%}",
        )
    guide = style.guide("dot")
    if target is not None:
        figure.add_shape(type="line", xref="paper", x0=0, x1=1, y0=target, y1=target, line=guide)
    figure.add_shape(type="line", x0=kept, x1=kept, y0=0, y1=cumulative[kept - 1], line=guide)
    figure.add_annotation(
        x=kept,
        y=cumulative[kept - 1],
        text=f"<b>{kept} kept: {cumulative[kept - 1]:.2%}</b>",
        ax=70 if kept < 0.8 * count else -70,
        ay=40,
        arrowcolor=style.INK,
        arrowwidth=1,
    )
    return figure
