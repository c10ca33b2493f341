"""The link between a browser tab and its visitor's Workspace.

A page asks for the Study here, and passes it on. A widget never changes anything: it queues a
request, which `jobs` carries out before the next page is drawn.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from pca_core.base.errors import Remedy
from pca_ui.panels.text import markdown
from pca_ui.server.locations import page_script
from pca_ui.server.owner import owner
from pca_ui.server.store import OWNER, shared_store
from pca_ui.server.visitor import new_token, token_in
from pca_ui.state.job import Action as Action
from pca_ui.state.pending import Pending
from pca_ui.state.study import Study
from pca_ui.state.tab_session import Change, TabSession

_TOKEN, _LOOKS, REQUESTS, STUDY, SEEN = "token", "looks", "requests", "study", "seen"
# Starts the name of an open tab in the address.
_TAB = "tab_"


def current_tab() -> TabSession:
    # Where a host strips the cookie, the work lasts as long as the page stays open.
    token = OWNER if owner() else token_in(st.context.cookies) or new_token()
    token = st.session_state.setdefault(_TOKEN, token)
    looks = st.session_state.setdefault(_LOOKS, {})
    return TabSession(shared_store().workspace(token), st.session_state.get(STUDY), looks)


def read_address() -> None:
    """Start a browser tab on the study and the open tabs that its address names."""
    given = st.query_params.to_dict()
    study_id = st.session_state[STUDY] = given.get(STUDY)
    names = (name for name in given if name.startswith(_TAB) and name.isidentifier())
    st.session_state[_LOOKS] = {study_id: {x.removeprefix(_TAB): given[x] for x in names}}


def name_in_address(study_id: str) -> None:
    """Let a reload find the study. Its id means nothing to anyone else."""
    if st.query_params.get(STUDY) != study_id:
        others = {k: x for k, x in st.query_params.items() if not k.startswith(_TAB)}
        st.query_params.from_dict(others | {STUDY: study_id})


def study() -> Study:
    """The Study on show. It is for pages and the shell; panels are given it."""
    return current_tab().study


def study_id() -> str:
    return current_tab().listed.id


def studies() -> dict[str, str]:
    """The names of the visitor's studies, by id."""
    work = current_tab().work
    with work.lock:
        return work.names()


def forerunner() -> str | None:
    """The id of an earlier study whose choices this one, being new, could take."""
    tab = current_tab()
    with tab.work.lock:
        return tab.work.forerunner(tab.entry)


def study_with_result() -> Study:
    """Where it has no result, the page ends here."""
    if not (shown := study()).has_result:
        no_result(shown)
        st.page_link(page_script("prepare"), label="Go to Prepare", icon=":material/tune:")
        st.stop()
    return shown


def no_result(shown: Study) -> None:
    """Why there is none, with any remedies."""
    st.warning(markdown(shown.results.problem), title="There is no result yet")
    if shown.results.remedies:
        remedy_buttons(shown.results.remedies, "result_remedy")


def remedy_buttons(remedies: Iterable[Remedy], key: str) -> bool:
    """Whether one was just pressed."""
    with st.container(horizontal=True, gap="xsmall"):
        pressed = [
            st.button(
                markdown(remedy.title),
                key=f"{key}_{number}",
                wrap=True,
                on_click=change(partial(Study.remedied, remedy=remedy)),
            )
            for number, remedy in enumerate(remedies)
        ]
    return any(pressed)


def in_doubt() -> bool:
    """Whether charts and files that leave the page must say that a correction is open."""
    return bool(study().corrections) and pending() is None


def pending() -> Pending | None:
    """A file that has not become a Study."""
    return current_tab().pending


def open_tab(key: str) -> str:
    """Return the label that is open in the group `key`, and put it in the address for a reload."""
    label, name = current_tab().tabs.get(key, ""), _TAB + key
    if not label:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != label:
        st.query_params[name] = label
    return label


def look(name: str, key: str, shown: object) -> dict[str, Any]:
    """Widget arguments for a choice that is the browser tab's, and that `open_tab(name)` gives."""
    return bound_to_action(key, shown, lambda tab, new: tab.tabs.update({name: new or ""}))


def draft_field(key: str, shown: object) -> dict[str, Any]:
    """Widget arguments for the draft `key`."""
    return look(_draft_key(key), key, shown)


def draft(key: str) -> str:
    """A choice that is not yet the Study's, such as a filter with no value. Empty if none."""
    return read_draft(current_tab(), key)


def read_draft(tab: TabSession, key: str) -> str:
    return tab.tabs.get(_draft_key(key), "")


def set_draft(tab: TabSession, key: str, text: str) -> None:
    tab.tabs[_draft_key(key)] = text


def clear_drafts(tab: TabSession, fields: Iterable[str]) -> None:
    """Forget the drafts whose keys start with one of the Recipe's `fields`."""
    starts = tuple(_draft_key(field) for field in fields)
    for key in [key for key in tab.tabs if key.startswith(starts)]:
        del tab.tabs[key]


def _draft_key(key: str) -> str:
    return f"draft {key}"


def is_behind() -> bool:
    """Whether another tab has changed or deleted this one's study."""
    tab = current_tab()
    with tab.work.lock:
        tab.work.refresh()
        entry = tab.work.entries.get(tab.study_id or "")
    return entry is None or entry.record != st.session_state[SEEN]


def act(action: Action) -> Callable[[], None]:
    """A widget callback that asks for `action` at the tab's TabSession, such as loading a file."""
    shown = st.session_state[STUDY]
    return lambda: st.session_state.setdefault(REQUESTS, []).append((shown, action))


def change(next_study: Change) -> Callable[[], None]:
    """A widget callback that asks for a change to the Study."""
    return act(lambda tab: tab.apply(next_study))


def bound_to_action(
    key: str, value: object, action: Callable[[TabSession, Any], object]
) -> dict[str, Any]:
    """Widget arguments that show `value` and hand a new one to `action`.

    The widget holds no copy of a setting, so that survives a page switch, and a refused change
    springs back.
    """
    st.session_state[key] = list(value) if isinstance(value, tuple) else value

    def changed() -> None:
        new = st.session_state[key]
        act(lambda tab: action(tab, new))()

    return {"key": key, "on_change": changed}


def bound(key: str, value: object, next_study: Callable[[Study, Any], Study]) -> dict[str, Any]:
    """Widget arguments that show `value`, and let a new one make the next Study."""
    return bound_to_action(key, value, lambda tab, new: tab.apply(lambda s: next_study(s, new)))


def recipe_field(shown: Study, name: str) -> dict[str, Any]:
    """Widget arguments for the Recipe field `name`."""
    return bound(name, getattr(shown.recipe, name), lambda s, new: s.with_choices(**{name: new}))


def view_field(shown: Study, name: str, in_force: object = None) -> dict[str, Any]:
    """For the View field `name`. `in_force` is its value, where that is not the stored one."""
    value = getattr(shown.view, name) if in_force is None else in_force
    return bound(name, value, lambda s, new: s.with_view(**{name: new}))
