"""The link between a browser session and its Workspace. No other module keeps state."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

import pca_core as pc
from pca_ui.locations import page_script
from pca_ui.store import STORE
from pca_ui.text import markdown
from pca_ui.visitor import new_token, token_in
from pca_ui.workspace import Workspace

T = TypeVar("T")
Action = Callable[[Workspace], object]
_TOKEN = "token"
_REQUESTS = "requests"
OUT_OF_MEMORY = "There is not enough memory for that. Use fewer rows or columns."


def workspace() -> Workspace:
    # Where a host strips the cookie, the work lasts as long as the page stays open.
    returning = _TOKEN in st.session_state
    token = st.session_state.setdefault(_TOKEN, token_in(st.context.cookies) or new_token())
    if (work := STORE.find(token)) is None:
        work = STORE.start(token)
        if returning:
            work.notice = "The server cleared your earlier work: it lay idle, or memory ran short."
    return work


def clear() -> None:
    STORE.start(st.session_state[_TOKEN]).notice = "Your work was cleared from the server."
    st.session_state.pop(_REQUESTS, None)


def result() -> tuple[Workspace, pc.Analysis]:
    """The analysis. Where there is none, the page ends here with the reason."""
    work = workspace()
    if work.analysis is None:
        st.warning(markdown(work.problem), title="There is no result yet")
        st.page_link(page_script("prepare"), label="Go to Prepare", icon=":material/tune:")
        st.stop()
    return work, work.analysis


def remembered(key: Hashable, compute: Callable[[], T], doing: str = "Computing…") -> T:
    """A result that holds until the analysis changes."""
    memo = workspace().memo
    # The slot is there on every run, so that what follows keeps its place on the page.
    with st.empty(), st.spinner(doing):
        return memo.get(key, compute)


def request(action: Action) -> Callable[[], None]:
    """A widget callback. The shell runs the action, where it can show progress and errors."""
    serial = workspace().dataset.serial
    return lambda: st.session_state.setdefault(_REQUESTS, []).append((serial, action))


def carry_out_requests() -> str | None:
    """Apply what the widgets asked for. Returns the reason if something was refused."""
    work, refusal = workspace(), None
    # Also with no request, so that a page never draws while an earlier run is still fitting.
    with work.lock:
        shown = work.dataset.serial
        for serial, action in st.session_state.pop(_REQUESTS, []):
            try:
                if serial != shown:
                    raise pc.DataError("The data had changed meanwhile, perhaps in another tab.")
                action(work)
            except pc.DataError as error:
                refusal = str(error)
            except MemoryError:
                refusal = OUT_OF_MEMORY
    STORE.sweep()
    return refusal


def bound(key: str, value: object, apply: Callable[[Workspace, Any], object]) -> dict[str, Any]:
    """Widget arguments that show `value` and hand a new one to `apply`.

    The workspace holds the only copy of a setting, so it survives a page switch, and a refused
    change springs back.
    """
    st.session_state[key] = value
    serial = workspace().dataset.serial

    def changed() -> None:
        new = st.session_state[key]
        st.session_state.setdefault(_REQUESTS, []).append((serial, lambda work: apply(work, new)))

    return {"key": key, "on_change": changed}


def recipe_field(name: str) -> dict[str, Any]:
    value = _for_widget(getattr(workspace().recipe, name))
    return bound(name, value, lambda work, new: work.change_recipe(**{name: new}))


def view_field(name: str, shown: object = None) -> dict[str, Any]:
    """`shown` is the value in force, where that is not simply the stored one."""
    value = _for_widget(getattr(workspace().view, name) if shown is None else shown)
    return bound(name, value, lambda work, new: work.change_view(**{name: new}))


def _for_widget(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
