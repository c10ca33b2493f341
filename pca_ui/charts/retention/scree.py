"""The scree plot, and the curve of cross-validation."""

from dataclasses import replace

import numpy as np

from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.phrases import MEAN
from pca_core.results.retention.cross_validation import CrossValidation
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_core.results.wording import sample_note
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Bars, Callout, Figure, Guide, Line, Mark, Panel
from pca_ui.state.study import Study

_FEWEST_BARS = 60
_MOST_NAMED_TICKS = 20
# Lower bars would be squashed on the axis of the running sum, and get their own.
_LOWEST_SHARED_BAR = 0.3
_HEADROOM = 1.06
_HIGHEST_ERROR = 1.5
SHARE = Axis("Share of the variance", limits=(0, _HEADROOM), in_percent=True)
SHARES = "Each component's share of the variance, and the cumulative share"


def scree(study: Study, parallel: ParallelAnalysis | None) -> Figure:
    """The shares or the eigenvalues, as the View asks, with any `parallel` analysis's threshold."""
    total, kept = study.analysis.rank, study.kept
    count = min(total, max(_FEWEST_BARS, kept + kept // 4))
    x = component_axis(study, count)
    if study.view.scree == "eigenvalues":
        return _eigenvalues(study, parallel, count, x)
    shares, top = bars(study, parallel, count, 1, ".2%")
    running = _running_sum(study, count)
    panels = [Panel([*shares, *running], x, SHARE)]
    if top < _LOWEST_SHARED_BAR:
        panels = [
            Panel(running, replace(x, title=""), replace(SHARE, title="Cumulative share")),
            Panel(shares, x, replace(SHARE, limits=(0, top * _HEADROOM)), cell=(1, 0)),
        ]
    return Figure(panels, SHARES, 480, legend="above", hover_along_x=True)


def component_axis(study: Study, count: int) -> Axis:
    total = study.analysis.rank
    return Axis(
        "Component" if total <= count else f"Component (first {count} of {total:,})",
        limits=(0.4, count + 0.6),
        tick_prefix="PC" if count <= _MOST_NAMED_TICKS else None,
    )


def _eigenvalues(study: Study, parallel: ParallelAnalysis | None, count: int, x: Axis) -> Figure:
    analysis = study.analysis
    total = float(analysis.solved.variances[0] / analysis.solved.shares[0])
    marks, top = bars(study, parallel, count, total, ".4~g")
    if not np.allclose(analysis.variances / analysis.variances[0], 1):
        caption = "There is no Kaiser's line, since the features differ in variance."
    elif 0 < analysis.n_rows <= analysis.dimensions:
        caption = (
            "There is no Kaiser's line: with no more rows than features, even noise passes it."
        )
    else:
        mean = total / analysis.dimensions
        at = np.array([[0.4, mean], [count + 0.6, mean]])
        marks.append(Line(at, style.INK, f"Kaiser's line ({mean:.3g})", dash="dot", width=1.5))
        caption = (
            "Kaiser's line is the mean eigenvalue. Kaiser's rule keeps the components above it."
        )
    panel = Panel(marks, x, Axis("Eigenvalue", limits=(0, top * _HEADROOM)))
    return Figure([panel], "Each component's eigenvalue", 480, caption, "above", hover_along_x=True)


def bars(
    study: Study, parallel: ParallelAnalysis | None, count: int, whole: float, hover_format: str
) -> tuple[list[Mark], float]:
    """The first `count` shares of `whole`, and those of chance. Also the highest of them."""
    components = study.analysis.solved
    numbers, shares = np.arange(1, count + 1), components.shares[:count]
    colours = [style.ACCENT if number <= study.kept else style.FAINT for number in numbers]
    pairs = zip(shares, components.variances, strict=False)
    hover = [f"{share:.2%}, eigenvalue {value:.6g}" for share, value in pairs]
    marks: list[Mark] = [Bars(numbers, shares * whole, colours, hover, False, "Each component")]
    if not parallel:
        return marks, float(shares[0] * whole)
    noise = parallel.threshold[:count]
    at = np.column_stack([numbers[: len(noise)], noise * whole])
    name = f"{phrases.CHANCE(study.analysis).capitalize()} (95th percentile)"
    marks.append(Line(at, style.ALERT, name, dash="dash", hover_format=hover_format))
    return marks, float(max(shares[0], noise.max()) * whole)


def cumulative(study: Study, count: int) -> Line:
    at = np.column_stack([np.arange(1, count + 1), study.analysis.cumulative_ratio.iloc[:count]])
    dotted = count <= _FEWEST_BARS
    return Line(at, style.SECOND, "Cumulative", dotted_with_points=dotted, hover_format=".2%")


def _running_sum(study: Study, count: int) -> list[Mark]:
    kept, line = study.kept, cumulative(study, count)
    reached = line.at[kept - 1, 1]
    return [
        line,
        *([] if study.view.target is None else [Guide("y", study.view.target, dash="dot")]),
        Line(np.array([[kept, 0], [kept, reached]]), style.INK, dash="dot", width=1),
        Callout((kept, reached), f"{kept} kept: {reached:.2%}", bold=True),
    ]


def error_curve(analysis: Analysis, validation: CrossValidation) -> Figure:
    """The error of prediction against the number of components, from none."""
    errors, count = validation.errors, validation.components
    at = np.column_stack([np.arange(len(errors)), errors])
    label = f"{count} suggested: {errors[count]:.1%}"
    marks: list[Mark] = [
        Guide("y", 1, dash="dot"),
        Line(at, style.ACCENT, "Error", dotted_with_points=True, hover_format=".1%"),
        Callout((count, errors[count]), label, bold=True),
    ]
    ticks = "" if len(errors) <= _MOST_NAMED_TICKS else None
    x = Axis("Number of components", limits=(-0.4, len(errors) - 0.6), tick_prefix=ticks)
    # Too many components can predict so badly that the dip would be flattened out of sight.
    top = min(float(errors.max()), _HIGHEST_ERROR) * 1.06
    y = Axis("Error in held-out cells", limits=(0, top), in_percent=True)
    sentences = (
        f"{validation.folds}-fold cross-validation: each cell of a held-out row "
        "is predicted from the row's other cells. 100% is the squared error of guessing the "
        f"column's {MEAN(analysis)}. The suggestion is the fewest components within one standard "
        "error of the lowest point.",
        "The curve runs off the top of the chart." if errors.max() > top else "",
        sample_note(analysis, validation.rows),
    )
    alt = "The error in predicting held-out cells, for each number of components"
    caption = " ".join(filter(None, sentences))
    return Figure([Panel(marks, x, y)], alt, 420, caption, hover_along_x=True)
