"""Features as arrows, and labels that keep clear of each other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.notes import counted
from pca_core.fitting.components import Components
from pca_core.interpreting.variables import leading
from pca_ui.charts import style
from pca_ui.charts.figure import Arrow, Density, Line, Mark, Panel, Points, Tag
from pca_ui.state.view import View

# In pixels: about the plot's height, a character's width and a line's height.
_PLOT, _CHARACTER, _LINE = 420, 6.2, 17
# The plot's usual width over its height, and the shares of x and y that are added at either end.
_ASPECT, _MARGINS = 1.6, (0.18, 0.06)


def biplot_stretch(loadings: pd.DataFrame, points: Floats) -> float:
    """A round factor that makes the longest of the `loadings` reach the `points`."""
    reach = np.quantile(np.hypot(*points.T), 0.98) or 1
    return float(f"{reach / np.linalg.norm(loadings, axis=1).max():.2g}")


def biplot_arrows(
    loadings: pd.DataFrame, stretch: float, view: View, components: Components
) -> tuple[list[Mark], str]:
    """The chosen features, or else the longest. With a caption."""
    chosen = [name for name in view.arrow_features if name in loadings.index]
    tips = loadings.loc[chosen or loadings.index[leading(loadings.to_numpy(), view.arrow_count)]]
    what = "the loadings of the pattern" if components.rotated else "eigenvector × √eigenvalue"
    angles = " A small angle between long arrows means correlation."
    return [*arrows_to(tips * stretch)], (
        f"Arrows are {what}, stretched {stretch:g} times, for {len(tips)} of "
        f"{counted(len(loadings), 'feature')}.{'' if components.is_oblique else angles}"
    )


def arrows_to(tips: pd.DataFrame, colours: Sequence[str] | None = None) -> list[Arrow]:
    """One for each row of `tips`, which is names by two axes."""
    looks = zip(tips.index, tips.to_numpy(), colours or [style.INK] * len(tips), strict=True)
    return [Arrow((x, y), name, colour=colour) for name, (x, y), colour in looks]


def mirror_of(panel: Panel) -> tuple[int, int]:
    """The direction in which each axis runs on the screen."""
    return -1 if panel.x.reversed else 1, -1 if panel.y.reversed else 1


def with_labels_apart(panel: Panel) -> Panel:
    """`panel`, with a free line for each arrow's and tag's label, if it has any."""
    if not any(isinstance(mark, Arrow | Tag) for mark in panel.marks):
        return panel
    # Left to make room for the labels, Plotly would shrink a narrow plot to nothing.
    drawn = np.vstack([np.zeros((1, 2)), *map(_places, panel.marks)])
    margin = np.ptp(drawn, axis=0) * _MARGINS
    low, high = drawn.min(axis=0) - margin, drawn.max(axis=0) + margin
    x, y = (replace(axis, limits=(low[i], high[i])) for i, axis in enumerate((panel.x, panel.y)))
    height = ((high - low) / (_ASPECT, 1)).max()
    return replace(panel, marks=_apart(panel.marks, height, mirror_of(panel)), x=x, y=y)


def _places(mark: Mark) -> Floats:
    """Points by two axes, which span the `mark`."""
    match mark:
        case Points() | Line():
            return mark.at
        case Arrow() | Tag():
            return np.array([mark.tip])
        case Density():
            return np.column_stack([mark.x[[0, -1]], mark.y[[0, -1]]])
    return np.empty((0, 2))


def _apart(marks: Sequence[Mark], height: float, mirror: tuple[int, int]) -> list[Mark]:
    """Each label takes the nearest free line. `height` is the plot's, in its own units."""
    # Pixels count downwards.
    to_screen = np.multiply(mirror, (1, -1)) * _PLOT / height
    taken: list[tuple[float, float, float]] = []

    def placed(mark: Arrow | Tag) -> Mark:
        x, y = mark.tip * to_screen
        width = _CHARACTER * min(len(mark.label), style.LONGEST_LABEL) + 8
        left = x if x >= 0 else x - width
        near = [other for start, end, other in taken if start < left + width and left < end]
        steps = (side * step * _LINE / 3 for step in range(200) for side in (1, -1))
        shift = next((s for s in steps if all(abs(y + s - other) >= _LINE for other in near)), 0)
        taken.append((left, left + width, y + shift))
        away = 10 if shift or isinstance(mark, Tag) else 2
        return replace(mark, offset=(away if x >= 0 else -away, shift))

    return [placed(mark) if isinstance(mark, Arrow | Tag) else mark for mark in marks]
