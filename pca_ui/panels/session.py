"""The link between a browser session and its Workspace.

A page asks for the Study here, and passes it on. A widget never changes anything: it queues a
request, which the shell carries out before the next page is drawn.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

import pca_core as pc
from pca_core.base.errors import NoScoresError
from pca_ui.panels.text import markdown
from pca_ui.server.locations import page_script
from pca_ui.server.store import shared_store
from pca_ui.server.visitor import new_token, token_in
from pca_ui.state.study import Study
from pca_ui.state.workspace import Change, Opened, Rejected, Workspace

Action = Callable[[Workspace], object]
_TOKEN, _REQUESTS, _SHOWN = "token", "requests", "shown"
OUT_OF_MEMORY = "There is not enough memory for that. Use fewer rows or columns."


def _workspace() -> Workspace:
    # Where a host strips the cookie, the work lasts as long as the page stays open.
    returning = _TOKEN in st.session_state
    token = st.session_state.setdefault(_TOKEN, token_in(st.context.cookies) or new_token())
    if (work := shared_store().find(token)) is None:
        work = shared_store().start(token)
        if returning:
            work.notice = "The server cleared your earlier work: it lay idle, or memory ran short."
    return work


def study() -> Study:
    """The Study on show. It is for pages and the shell; panels are given it."""
    return _workspace().study


def study_with_result(*, needs_scores: bool = False) -> Study:
    """Where it has no result, or no scores for a page that needs them, the page ends here."""
    if not (shown := study()).has_result:
        st.warning(markdown(shown.results.problem), title="There is no result yet")
        st.page_link(page_script("prepare"), label="Go to Prepare", icon=":material/tune:")
        st.stop()
    if needs_scores and shown.recipe.matrix:
        raise NoScoresError
    return shown


def in_doubt() -> bool:
    """Whether charts and files that leave the page must say that a correction is open."""
    return bool(study().corrections) and pending() is None


def pending() -> Rejected | Opened | None:
    """A file that has not become a Study."""
    return _workspace().pending


def take_notice() -> str:
    """What there is to say, once."""
    work = _workspace()
    notice, work.notice = work.notice, ""
    return notice


def open_tab(key: str) -> str:
    """The label of the tab that was last open in the group `key`."""
    return _workspace().tabs.get(key, "")


def clear() -> None:
    """Forget the visitor's work."""
    work = shared_store().start(st.session_state[_TOKEN])
    work.notice = "Your work was cleared from the server."
    st.session_state.pop(_REQUESTS, None)


def carry_out_requests() -> str | None:
    """Apply what the widgets asked for. Returns the reason if something was refused."""
    work, refusal = _workspace(), None
    # Also with no request, so that a page never draws while an earlier run is still fitting.
    with work.lock:
        current = work.study.dataset.serial
        for shown, action in st.session_state.pop(_REQUESTS, []):
            try:
                if shown != current:
                    raise pc.DataError("The data had changed meanwhile, perhaps in another tab.")
                action(work)
            except pc.DataError as error:
                refusal = str(error)
            except MemoryError:
                refusal = OUT_OF_MEMORY
        st.session_state[_SHOWN] = work.study.dataset.serial
    shared_store().sweep()
    return refusal


def act(action: Action) -> Callable[[], None]:
    """A widget callback that asks for `action` on the Workspace, such as loading a file."""
    shown = st.session_state[_SHOWN]
    return lambda: st.session_state.setdefault(_REQUESTS, []).append((shown, action))


def change(next_study: Change) -> Callable[[], None]:
    """A widget callback that asks for a change to the Study."""
    return act(lambda work: work.apply(next_study))


def bound_to_action(
    key: str, value: object, action: Callable[[Workspace, Any], object]
) -> dict[str, Any]:
    """Widget arguments that show `value` and hand a new one to `action`.

    The widget holds no copy of a setting, so that survives a page switch, and a refused change
    springs back.
    """
    st.session_state[key] = list(value) if isinstance(value, tuple) else value

    def changed() -> None:
        new = st.session_state[key]
        act(lambda work: action(work, new))()

    return {"key": key, "on_change": changed}


def bound(key: str, value: object, next_study: Callable[[Study, Any], Study]) -> dict[str, Any]:
    """Widget arguments that show `value`, and let a new one make the next Study."""
    return bound_to_action(key, value, lambda work, new: work.apply(lambda s: next_study(s, new)))


def recipe_field(shown: Study, name: str) -> dict[str, Any]:
    """Widget arguments for the Recipe field `name`."""
    return bound(name, getattr(shown.recipe, name), lambda s, new: s.with_choices(**{name: new}))


def view_field(shown: Study, name: str, in_force: object = None) -> dict[str, Any]:
    """For the View field `name`. `in_force` is its value, where that is not the stored one."""
    value = getattr(shown.view, name) if in_force is None else in_force
    return bound(name, value, lambda s, new: s.with_view(**{name: new}))
