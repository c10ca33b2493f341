"""How to read the picture of the rows, for someone who has never seen one."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pca_core.base.notes import counted
from pca_core.results.overview.component_ends import ends_sentence, positive_end
from pca_core.results.overview.summary import label_sentence, picture_sentence
from pca_core.results.resampling import is_quick
from pca_ui.charts.rows.column_scales import is_a_scale
from pca_ui.charts.rows.projection import circle, first_look
from pca_ui.panels import widgets
from pca_ui.panels.text import markdown, name
from pca_ui.state import retention_tests
from pca_ui.state.row_noun import row_noun
from pca_ui.state.study import Study
from pca_ui.state.view import View

# For each axis: its heading, and where its high and its low scores lie.
_DIRECTIONS = (
    (":material/arrow_range: Left to right", "to the right", "to the left"),
    (":material/height: Bottom to top", "at the top", "at the bottom"),
)


def first_picture(study: Study, key: str, height: int, *, with_ends: bool = False) -> None:
    """Show the rows. A matrix has none, so it shows the features."""
    if not study.recipe.matrix:
        widgets.slow_chart(partial(first_look, study, height, with_ends=with_ends), key)
    elif study.analysis.rank > 1:
        said = "A matrix has no scores. These are the features' correlations with the components."
        widgets.slow_chart(lambda: replace(circle(study, height), caption=said), key)


def first_reading(study: Study) -> None:
    """For beside `first_picture`."""
    analysis, axes = study.analysis, View().axes(study.analysis)
    if study.recipe.matrix:
        for axis in axes:
            widgets.lead(ends_sentence(analysis, axis))
        return
    row = row_noun(study).one
    _paragraph(
        f":material/scatter_plot: Each dot is one {'row of the table' if row == 'row' else row}",
        f"PCA combines the {counted(analysis.n_features, 'feature')} into new axes, called "
        f"components, that spread the dots out as much as possible. "
        f"{picture_sentence(analysis, axes)}"
        if not study.recipe.rotation
        else f"The axes are rotated components. {picture_sentence(analysis, axes)}",
    )
    for place, axis in enumerate(axes):
        axis_reading(study, axis, place)
    if column := study.view.colour_column(analysis):
        _paragraph(f":material/palette: Coloured by {name(column)}", colour_sentence(study, axes))
    widgets.caption(_chance(study))


def colour_sentence(study: Study, axes: tuple[int, ...]) -> str:
    """Say how the colours lie along the `axes`: as groups or as a gradient, as they are drawn."""
    if not (column := study.view.colour_column(study.analysis)):
        return ""
    scale = is_a_scale(study, column, study.view.gradient)
    return study.remember(
        ("link", axes, column, scale), lambda: label_sentence(study.analysis, axes, column, scale)
    )


def axis_reading(study: Study, component: int, place: int) -> None:
    """What the `component` means, as the x axis or, for `place` 1, the y axis."""
    analysis, (heading, high, low) = study.analysis, _DIRECTIONS[place]
    _paragraph(
        f"{heading}: {markdown(analysis.components.mention(component))}",
        f"Dots {high} {positive_end(analysis, component)}. Those {low} have the reverse.",
    )


def _paragraph(heading: str, sentences: str) -> None:
    st.markdown(f"**{heading}**  \n{markdown(sentences)}")


def _chance(study: Study) -> str:
    """Noise has axes too, and they can be described as fluently."""
    analysis = study.analysis
    if analysis.n_features == 1 or study.recipe.rotation:
        return ""
    parallel = retention_tests.parallel_analysis(study) if is_quick(analysis) else study.parallel
    if parallel is None or parallel.components:
        return ""
    return "This picture may be noise: parallel analysis finds no component. See Variance."
