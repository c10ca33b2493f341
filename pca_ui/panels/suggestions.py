"""Corrections, warnings and advice, each one click from settled."""

from collections.abc import Iterable

import streamlit as st

from pca_core.results.wording import unweighted_note
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_ui.panels import session, widgets
from pca_ui.panels.text import markdown
from pca_ui.server.locations import page_script
from pca_ui.state.study import Study


def applied(study: Study) -> None:
    """Say what was corrected with no click, each on one line with its way back."""
    for number, made in enumerate(study.applied):
        with st.container(horizontal=True, vertical_alignment="center", key=f"applied_{number}"):
            st.markdown(f":material/check_circle: {markdown(made.note)}", width="stretch")
            # Without its file, a table cannot be read again.
            if study.dataset.source or not (made.record and made.record.reading):
                _buttons(made, f"applied_{number}", "Take it back")


def corrections(study: Study) -> None:
    for number, correction in enumerate(study.corrections):
        with st.container(gap="xsmall"):
            body = f"**{markdown(correction.reason)}**  \n{markdown(correction.evidence)}"
            st.warning(body, icon=":material/help:")
            _buttons(correction, f"correction_{number}", "No, keep it as it is")


def doubt_banner(study: Study) -> None:
    """For the top of every page but Data, which has the corrections themselves."""
    if found := study.corrections:
        more = f" There are {len(found) - 1} more doubts." if len(found) > 2 else ""
        reasons = " ".join(correction.reason for correction in found[: 1 if more else 2])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                f"**This result is in doubt.** {markdown(reasons)}{more}", icon=":material/help:"
            )
            st.page_link(page_script("data"), label="Resolve it on Data", icon=":material/table:")


def warnings(study: Study) -> None:
    """What the result's own traits call into question, for beside the first picture."""
    with widgets.busy("Checking…"):
        found = _of_weight(study.advice, Weight.WARNING)
    for number, warning in enumerate(found):
        with st.container(gap="xsmall"):
            st.warning(markdown(str(warning)), icon=":material/warning:")
            _buttons(warning, f"warning_{number}", "It is fine")
    if found and study.has_result:
        widgets.caption(unweighted_note(study.analysis, "These checks"))


def advice(study: Study) -> None:
    for number, hint in enumerate(_of_weight(study.advice, Weight.ADVICE)):
        offer(hint, f"advice_{number}")


def offer(suggestion: Suggestion, key: str, refusal: str | None = "No, thanks") -> None:
    """Advice, with any steps that accepting it takes. With no `refusal` it cannot be dismissed."""
    said = f":material/lightbulb: {markdown(f'{suggestion.reason} {suggestion.evidence}'.strip())}"
    if not suggestion.steps:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(said)
            _buttons(suggestion, key, refusal)
        return
    steps = (f"{number}. {markdown(step)}" for number, step in enumerate(suggestion.steps, 1))
    with st.container(border=True, gap="xsmall"):
        st.markdown(said)
        st.caption("\n".join(steps))
        _buttons(suggestion, key, refusal)


def _of_weight(suggestions: Iterable[Suggestion], weight: Weight) -> list[Suggestion]:
    return [suggestion for suggestion in suggestions if suggestion.weight is weight]


def _buttons(suggestion: Suggestion, key: str, refusal: str | None) -> None:
    with st.container(horizontal=True, gap="xsmall", width="content"):
        if suggestion.action and not suggestion.applied:
            st.button(
                markdown(suggestion.action),
                key=f"accept_{key}",
                type="primary" if suggestion.weight is Weight.CORRECTION else "secondary",
                on_click=session.act(lambda tab: tab.accept(suggestion)),
            )
        if refusal:
            dismiss = session.act(lambda tab: tab.dismiss(suggestion))
            st.button(refusal, key=f"dismiss_{key}", type="tertiary", on_click=dismiss)
