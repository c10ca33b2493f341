"""Features as arrows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.notes import counted
from pca_core.fitting.components import Components
from pca_core.results.variables.loadings import leading
from pca_ui.charts import style
from pca_ui.charts.figure import Arrow, Mark
from pca_ui.state.view import View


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
        f"Arrows are {what}, multiplied by {stretch:g}, for {len(tips)} of "
        f"{counted(len(loadings), 'feature')}.{'' if components.is_oblique else angles}"
    )


def arrows_to(tips: pd.DataFrame, colours: Sequence[str] | None = None) -> list[Arrow]:
    """One for each row of `tips`, which is names by two axes."""
    looks = zip(tips.index, tips.to_numpy(), colours or [style.INK] * len(tips), strict=True)
    return [Arrow((x, y), name, colour=colour) for name, (x, y), colour in looks]
