"""The button that asks whether the picture depends on the choices, and its answer."""

import streamlit as st

from pca_core.base.notes import counted, quoted
from pca_core.fitting.needs import Need
from pca_core.results import phrases
from pca_core.results.comparison import comparison_wording as words
from pca_core.results.comparison.alternatives import Sensitivity, Trial, try_alternatives
from pca_core.results.optional import only_with
from pca_core.results.outliers.distances import find_outliers
from pca_ui.charts.comparison.comparison_charts import sketched
from pca_ui.panels import text, widgets
from pca_ui.panels.comparison.comparison_panel import open_beside
from pca_ui.state.study import Study
from pca_ui.state.workspace import LONGEST_NAME

QUESTION = "Does my picture depend on my choices?"
_CARD_WIDTH = 250


def section(study: Study, name: str) -> None:
    """For `study`, which is called `name`."""
    st.subheader("Try the other choices", anchor=False)
    if not study.has_result:
        widgets.caption(f"{quoted(name)} has no result yet, so there is no picture to test.")
        return
    widgets.caption(
        f"Refits {quoted(name)} with one choice changed at a time, such as the scaling, and "
        "compares each picture with yours. Your study stays as it is."
    )
    found = widgets.slow_result(
        study,
        ("alternatives", study.kept, study.view.level),
        QUESTION,
        lambda progress: try_alternatives(
            study.analysis, _outliers(study.analysis, study.kept, study.view.level), progress
        ),
        unasked=False,
    )
    if found is None:
        return
    st.markdown(f"**{QUESTION}** {text.markdown(words.dependence(found))}")
    if found.trials:
        _cards(study, name, found)
    if found.skipped:
        with st.expander(f"{counted(len(found.skipped), 'alternative')} skipped"):
            st.markdown(widgets.bullets(f"{title}. {why}" for title, why in found.skipped))


def _cards(study: Study, name: str, found: Sensitivity) -> None:
    with st.container(horizontal=True):
        with st.container(border=True, width=_CARD_WIDTH, height="stretch", gap="xsmall"):
            st.markdown("**Your picture**")
            st.badge("As it is now", color="gray")
            widgets.chart(sketched(study, found.own, "Your picture"), "own_picture")
        for number, trial in enumerate(sorted(found.trials, key=lambda one: one.agreement)):
            with st.container(border=True, width=_CARD_WIDTH, height="stretch", gap="xsmall"):
                _card(study, name, trial, number)
    points = phrases.SKETCHED_POINTS(study.analysis)
    shown = (
        "is rotated as yours is, and shows the two components that match your first two"
        if study.analysis.components.rotated
        else "shows its first two principal components"
    )
    widgets.small_print(
        f"{points}The least similar come first.",
        f"Each picture {shown}, flipped or swapped to line up with yours.",
        words.AGREEMENT,
    )


def _card(study: Study, name: str, trial: Trial, number: int) -> None:
    alternative, percent = trial.alternative, words.percent(trial.agreement)
    st.markdown(f"**{text.markdown(alternative.title)}**")
    st.badge(
        f"{percent}% · {words.likeness(trial.agreement)}",
        color="blue" if percent >= words.SAME else "orange",
    )
    widgets.chart(sketched(study, trial.sketch, alternative.title), f"alternative_{number}")
    ending = f" · {alternative.title}"
    title = name[: LONGEST_NAME - len(ending)] + ending
    st.button(
        "Open as a study",
        key=f"open_alternative_{number}",
        type="tertiary",
        icon=":material/add:",
        on_click=open_beside(lambda tab: tab.add(study.with_choices(**alternative.changes), title)),
    )


_outliers = only_with(Need.ROWS)(find_outliers)
