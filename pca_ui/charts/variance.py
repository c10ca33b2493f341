"""The scree plot, and the curve of cross-validation."""

import numpy as np

from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.cross_validation import CrossValidation
from pca_core.interpreting.parallel import ParallelAnalysis
from pca_core.interpreting.sentences import chance, sample_note
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Bars, Callout, Figure, Guide, Line, Mark, Panel
from pca_ui.state.study import Study

_FEWEST_BARS = 60
_MOST_NAMED_TICKS = 20
_HIGHEST_ERROR = 1.5


def scree(study: Study, parallel: ParallelAnalysis | None) -> Figure:
    """Each share and the running sum on one axis, with any `parallel` analysis's threshold."""
    components, kept = study.analysis.solved, study.kept
    total = len(components.variances)
    count = min(total, max(_FEWEST_BARS, kept + kept // 4))
    numbers, shares = np.arange(1, count + 1), components.shares[:count]
    cumulative = study.analysis.cumulative_ratio.to_numpy()[:count]
    pairs = zip(shares, components.variances, strict=False)
    marks: list[Mark] = [
        Bars(
            numbers,
            shares,
            [style.ACCENT if number <= kept else style.FAINT for number in numbers],
            [f"{share:.2%}, eigenvalue {value:.6g}" for share, value in pairs],
            horizontal=False,
            name="Each component",
        ),
        Line(
            np.column_stack([numbers, cumulative]),
            style.SECOND,
            "Cumulative",
            dotted_with_points=count <= _FEWEST_BARS,
            hover_format=".2%",
        ),
    ]
    if parallel:
        noise = parallel.threshold[:count]
        at, name = (
            np.column_stack([numbers[: len(noise)], noise]),
            f"{chance(study.analysis).capitalize()} (95th percentile)",
        )
        marks.append(Line(at, style.ALERT, name, dash="dash", hover_format=".2%"))
    if study.view.target is not None:
        marks.append(Guide("y", study.view.target, dash="dot"))
    reached = cumulative[kept - 1]
    side = 70 if kept < 0.8 * count else -70
    marks += [
        Line(np.array([[kept, 0], [kept, reached]]), style.INK, dash="dot", width=1),
        Callout((kept, reached), f"{kept} kept: {reached:.2%}", (side, 40), bold=True),
    ]
    x = Axis(
        "Component" if count == total else f"Component (first {count} of {total:,})",
        limits=(0.4, count + 0.6),
        tick_prefix="PC" if count <= _MOST_NAMED_TICKS else None,
    )
    y = Axis("Share of the variance", limits=(0, 1.06), in_percent=True)
    alt = "Each component's share of the variance, and the running sum"
    return Figure([Panel(marks, x, y)], alt, 480, legend="above", hover_along_x=True)


def error_curve(analysis: Analysis, validation: CrossValidation) -> Figure:
    """The error of prediction against the number of components, from none."""
    errors, count = validation.errors, validation.components
    at = np.column_stack([np.arange(len(errors)), errors])
    side = 70 if count < 0.8 * len(errors) - 1 else -70
    label = f"{count} suggested: {errors[count]:.1%}"
    marks: list[Mark] = [
        Guide("y", 1, dash="dot"),
        Line(at, style.ACCENT, "Error", dotted_with_points=True, hover_format=".1%"),
        Callout((count, errors[count]), label, (side, 40 if errors[count] > 0.2 else -40), True),
    ]
    ticks = "" if len(errors) <= _MOST_NAMED_TICKS else None
    x = Axis("Number of components", limits=(-0.4, len(errors) - 0.6), tick_prefix=ticks)
    # Too many components can predict so badly that the dip would be flattened out of sight.
    top = min(float(errors.max()), _HIGHEST_ERROR) * 1.06
    y = Axis("Error in held-out cells", limits=(0, top), in_percent=True)
    sentences = (
        f"Each of {validation.folds} parts of the rows is held out in turn, and each of its cells "
        "is predicted from the row's other cells. 100% is the squared error of guessing the "
        "column's mean. The suggestion is the fewest components within one standard error of the "
        "lowest point.",
        "The curve runs off the top of the chart." if errors.max() > top else "",
        sample_note(analysis, validation.rows),
    )
    alt = "The error in predicting held-out cells, for each number of components"
    caption = " ".join(filter(None, sentences))
    return Figure([Panel(marks, x, y)], alt, 420, caption, hover_along_x=True)
