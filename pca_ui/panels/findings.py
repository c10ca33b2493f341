"""How a panel gets its further result, binds its options, and offers it for the report."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pca_core.base.notes import needs_checking
from pca_core.results.finding import Finding
from pca_ui.panels import session, widgets
from pca_ui.state import further
from pca_ui.state.study import Study


def finding(study: Study, name: str) -> Any:
    """The Finding under the View's options, with a progress bar. None once it has said why not."""
    asked = further.in_force(study, name)
    if reason := asked.obstacle(study.analysis, study.kept):
        widgets.info(reason)
        return None
    bar = st.empty()
    with st.empty(), st.spinner(f"{asked.title}…"):
        found = further.finding(study, name, lambda done: bar.progress(min(done, 1.0)))
    bar.empty()
    return found


def answer(study: Study, name: str, controls: Callable[[Study], None]) -> tuple[Any, list[str]]:
    """Draw a result's opening sentence, its `controls` in a row, and its cautions.

    Returns:
        What `finding` gives, and its other notes, for the panel to place.
    """
    above = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls(study)
    with above:
        if (found := finding(study, name)) is None:
            return None, []
        first, *notes = found.reading()
        lead(study, name, first)
    widgets.cautions(notes)
    return found, [note for note in notes if not needs_checking(note)]


def summaries(found: Finding) -> None:
    for title, table in found.summaries().items():
        with st.expander(title):
            widgets.table(table, title, hide_index=True, width="content")


def lead(study: Study, name: str, sentence: str) -> None:
    """Draw the result's opening sentence, beside the choice to export it."""
    with st.container(horizontal=True):
        with st.container():
            widgets.lead(sentence)
            widgets.caption(further.dormant_note(study, name))
        report_checkbox(study, name)


def report_checkbox(study: Study, name: str) -> None:
    st.checkbox(
        "Add to report",
        help="Includes it in the exports and the methods paragraph, and keeps it up to date.",
        **session.bound(
            f"report_{name}",
            name in study.view.exported,
            lambda now, wanted: further.exporting(now, name, wanted),
        ),
    )


def request(study: Study, name: str) -> Any:
    """Return the Request in force, for a panel that knows its kind."""
    return further.in_force(study, name)


def option(study: Study, name: str, field: str, in_force: object = None) -> dict[str, Any]:
    """Widget arguments for one `field` of the Request `name`, as `session.view_field` gives."""
    value = getattr(further.in_force(study, name), field) if in_force is None else in_force
    return session.bound(
        f"{name}_{field}", value, lambda now, new: further.asking(now, name, **{field: new})
    )


def component_control(study: Study, name: str) -> None:
    """Choose the kept component that the Request `name` goes by."""
    st.selectbox(
        "Component",
        range(1, study.kept + 1),
        format_func=lambda number: study.analysis.components.name(number - 1),
        width=160,
        **option(study, name, "component"),
    )
