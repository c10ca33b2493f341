"""Features as arrows, with labels that keep clear of each other."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.notes import counted
from pca_core.interpreting.variables import leading
from pca_ui.charts import style
from pca_ui.charts.figure import Arrow
from pca_ui.state.view import View

# In pixels: about the plot's height, a character's width and a line's height.
_PLOT, _CHARACTER, _LINE = 420, 6.2, 17


def biplot_arrows(loadings: pd.DataFrame, points: Floats, view: View) -> tuple[list[Arrow], str]:
    """The chosen features, or else the longest, stretched to reach the `points`. With a caption."""
    chosen = [name for name in view.arrow_features if name in loadings.index]
    tips = loadings.loc[chosen or loadings.index[leading(loadings.to_numpy(), view.arrow_count)]]
    reach = np.quantile(np.hypot(*points.T), 0.98) or 1
    stretch = float(f"{reach / np.linalg.norm(loadings, axis=1).max():.2g}")
    return labelled_arrows(tips * stretch, 2.2 * np.abs(points[:, 1]).max(), view), (
        f"Arrows are eigenvector × √eigenvalue, stretched {stretch:g} times, for {len(tips)} of "
        f"{counted(len(loadings), 'feature')}. A small angle between long arrows means correlation."
    )


def labelled_arrows(tips: pd.DataFrame, extent: float, view: View) -> list[Arrow]:
    """Each label takes the nearest free line. `extent` is the plot's height, in its own units."""
    # Pixels count downwards.
    to_screen = np.multiply(view.mirror, (1, -1)) * _PLOT / extent
    taken: list[tuple[float, float, float]] = []
    arrows = []
    for name, tip in zip(tips.index, tips.to_numpy(), strict=True):
        x, y = tip * to_screen
        width = _CHARACTER * min(len(name), style.LONGEST_LABEL) + 8
        left = x if x >= 0 else x - width
        near = [other for start, end, other in taken if start < left + width and left < end]
        steps = (side * step * _LINE / 3 for step in range(200) for side in (1, -1))
        shift = next((s for s in steps if all(abs(y + s - other) >= _LINE for other in near)), 0)
        taken.append((left, left + width, y + shift))
        away = 10 if shift else 2
        arrows.append(Arrow((tip[0], tip[1]), name, (away if x >= 0 else -away, shift)))
    return arrows
