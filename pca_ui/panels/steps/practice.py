"""A field's usual steps, chosen by hand."""

import streamlit as st

import pca_core as pc
from pca_core.suggesting.practice import PRACTICES, usual_practice
from pca_ui.panels import session, suggestions, widgets
from pca_ui.panels.steps.kind import Group, StepKind
from pca_ui.state.study import Study

_KEY = "practice"


def _practice(study: Study) -> None:
    name = session.draft(_KEY) or None
    st.pills(
        "This table holds",
        PRACTICES,
        format_func=lambda name: PRACTICES[name].title,
        wrap=True,
        **session.draft_field(_KEY, name),
    )
    if name is None:
        st.caption("You see the steps before they are applied.")
        return
    widgets.caption(PRACTICES[name].help)
    try:
        with widgets.busy():
            usual = study.remember((_KEY, name), lambda: usual_practice(study.analysis, name))
    except pc.DataError as error:
        widgets.info(error)
    else:
        suggestions.offer(usual, _KEY, refusal=None)


PRACTICE = StepKind(
    title="Usual practice",
    group=Group.PRACTICE,
    help="The usual steps for a questionnaire, spectra, counts and more.",
    fields=(),
    keywords=" ".join(f"{x.title} {x.help}" for x in PRACTICES.values()) + " ecology Hellinger",
    controls=_practice,
    is_offered=lambda study: study.has_result,
)
