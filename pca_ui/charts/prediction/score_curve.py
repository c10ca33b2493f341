"""The held-out score against the number of components."""

import numpy as np

from pca_core.base.notes import counted, quoted
from pca_core.results.prediction.prediction import Prediction
from pca_core.results.prediction.prediction_wording import MEANINGS
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Callout, Figure, Line, Mark, Panel

_MOST_NAMED_TICKS = 20
# Too many components can predict so badly that the rest would be flattened out of sight.
_LOWEST = -0.5


def figure(found: Prediction) -> Figure:
    """Draw the curve, between the levels of guessing and of all the features."""
    curve, measure, last = found.curve, found.measure, int(found.curve.index[-1])
    ends = (0.5, last + 0.5)
    guessing, everything = (
        np.column_stack([ends, [y, y]]) for y in (found.chance, found.all_features)
    )
    at = np.column_stack([curve.index, curve])
    marks: list[Mark] = [
        Line(at, style.ACCENT, "Components", dotted_with_points=True, hover_format=".3f"),
        Line(everything, style.SECOND, f"All features ({found.all_features:.3f})", dash="dash"),
        Line(guessing, style.INK, "Guessing", dash="dot", width=1),
    ]
    if count := found.components:
        label = f"{counted(count, 'component')}: {curve[count]:.3f}"
        marks.append(Callout((count, curve[count]), label, bold=True))
    levels = [*curve, found.chance, found.all_features]
    low, high = max(min(levels), _LOWEST), max(levels)
    room = max(0.06 * (high - low), 0.01)
    ticks = "" if last <= _MOST_NAMED_TICKS else None
    x = Axis("Number of components", limits=ends, tick_prefix=ticks)
    y = Axis(f"Held-out {measure}", limits=(low - room, high + room))
    sentences = (
        f"{found.folds.nunique()}-fold cross-validation: {quoted(found.target.column)} is "
        "predicted in each fold from steps and components fitted to the other folds. "
        f"{MEANINGS[measure]}",
        f"The marked number is the fewest within one standard error ({found.margin:.3f}) of the "
        "best."
        if count
        else "",
        "Lower scores run off the chart." if min(levels) < low - room else "",
    )
    alt = f"The held-out {measure}, for each number of components"
    caption = " ".join(filter(None, sentences))
    return Figure([Panel(marks, x, y)], alt, 420, caption, "above", hover_along_x=True)
