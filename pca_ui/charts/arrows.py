"""Features as arrows: over the scores in a biplot, and in the correlation circle."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pca_core.arrays import Floats
from pca_core.interpreting.variables import leading
from pca_core.model import Model
from pca_ui import text
from pca_ui.charts import style
from pca_ui.charts.projection import empty_plane
from pca_ui.view import View

_MOST_CIRCLE_ARROWS = 20
_MOST_CIRCLE_DOTS = 3000
_LONGEST_LABEL = 30
# In pixels: about the plot's height, a character's width and a line's height.
_PLOT, _CHARACTER, _LINE = 420, 6.2, 17


def add_biplot(figure: go.Figure, loadings: pd.DataFrame, points: Floats, view: View) -> str:
    """Draw the chosen features, or else the longest. Returns the caption."""
    chosen = [name for name in view.arrow_features if name in loadings.index]
    arrows = loadings.loc[chosen or loadings.index[leading(loadings.to_numpy(), view.arrow_count)]]
    reach = np.quantile(np.hypot(*points.T), 0.98) or 1
    stretch = float(f"{reach / np.linalg.norm(loadings, axis=1).max():.2g}")
    _add_arrows(figure, arrows * stretch, 2.2 * np.abs(points[:, 1]).max(), view)
    return (
        f"Arrows are eigenvector × √eigenvalue, stretched {stretch:g} times, for {len(arrows)} of "
        f"{len(loadings):,} features. A small angle between long arrows means correlation."
    )


def circle_figure(
    model: Model, correlations: pd.DataFrame, axes: tuple[int, ...], view: View
) -> go.Figure:
    """The leading features as arrows, and the next as dots."""
    ranked = correlations.iloc[leading(correlations.to_numpy(), _MOST_CIRCLE_DOTS)]
    figure = empty_plane(model, axes, view, 600).add_scatter(
        x=ranked.iloc[:, 0],
        y=ranked.iloc[:, 1],
        mode="markers",
        marker={"color": style.ACCENT, "size": 5, "opacity": 0.5},
        customdata=[text.plotly(name) for name in ranked.index],
        hovertemplate="%{customdata}<br>(%{x:.3f}, %{y:.3f})<extra></extra>",
    )
    figure.add_shape(type="circle", x0=-1, y0=-1, x1=1, y1=1, line=style.guide("solid"))
    crowded = len(ranked) > 2 * _MOST_CIRCLE_ARROWS
    _add_arrows(figure, ranked.head(10 if crowded else _MOST_CIRCLE_ARROWS), 1.9, view)
    return figure


def _add_arrows(figure: go.Figure, tips: pd.DataFrame, extent: float, view: View) -> None:
    """Each label takes the nearest free line, and a thread ties it to its arrow if it moved."""
    # Pixels count downwards.
    to_screen = np.multiply(view.mirror, (1, -1)) * _PLOT / extent
    taken: list[tuple[float, float, float]] = []
    annotations = []
    for name, tip in zip(tips.index, tips.to_numpy(), strict=True):
        x, y = tip * to_screen
        width = _CHARACTER * min(len(name), _LONGEST_LABEL) + 8
        left = x if x >= 0 else x - width
        near = [other for start, end, other in taken if start < left + width and left < end]
        steps = (side * step * _LINE / 3 for step in range(200) for side in (1, -1))
        shift = next((s for s in steps if all(abs(y + s - other) >= _LINE for other in near)), 0)
        taken.append((left, left + width, y + shift))
        at = {"x": tip[0], "y": tip[1]}
        shaft = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y", "arrowhead": 2, "arrowwidth": 1.4}
        label = {
            "text": text.plotly(name, _LONGEST_LABEL),
            "xanchor": "left" if x >= 0 else "right",
            "ax": (10 if shift else 2) * (1 if x >= 0 else -1),
            "ay": shift,
            "arrowcolor": style.FAINT,
            "arrowwidth": 0.8,
            "font": {"size": 12, "color": "#1f232b"},
            # A light plate keeps the name readable over points, in either theme.
            "bgcolor": "rgba(255, 255, 255, 0.8)",
            "borderpad": 0,
        }
        annotations += [at | shaft | {"text": "", "arrowcolor": style.INK}, at | label]
    figure.update_layout(annotations=annotations)
