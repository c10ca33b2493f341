"""The link between a browser tab and its visitor's Workspace.

A page asks for the Study here, and passes it on. A widget never changes anything: it queues a
request, which the shell carries out before the next page is drawn.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

import pca_core as pc
from pca_core.base.errors import Remedy
from pca_core.base.notes import quoted
from pca_core.fitting.needs import Need
from pca_ui.panels.text import markdown
from pca_ui.server.locations import page_script
from pca_ui.server.owner import owner
from pca_ui.server.starting_file import hand_over
from pca_ui.server.store import OWNER, shared_store
from pca_ui.server.visitor import new_token, token_in
from pca_ui.state.differences import Difference, name_change
from pca_ui.state.pending import Pending
from pca_ui.state.record import Record
from pca_ui.state.study import Study
from pca_ui.state.tab_session import BehindError, Change, TabSession
from pca_ui.state.workspace import GREETING, Unreadable

Action = Callable[[TabSession], object]
_TOKEN, _REQUESTS, _STUDY, _SEEN = "token", "requests", "study", "seen"
OUT_OF_MEMORY = "There is not enough memory for that. Use fewer rows or columns."
_GONE = "The study that this tab was on is not here"


def _tab() -> TabSession:
    # Where a host strips the cookie, the work lasts as long as the page stays open.
    token = OWNER if owner() else token_in(st.context.cookies) or new_token()
    token = st.session_state.setdefault(_TOKEN, token)
    return TabSession(shared_store().workspace(token), st.session_state.get(_STUDY))


def study() -> Study:
    """The Study on show. It is for pages and the shell; panels are given it."""
    return _tab().study


def study_id() -> str:
    return _tab().entry.id


def studies() -> dict[str, str]:
    """The names of the visitor's studies, by id."""
    work = _tab().work
    with work.lock:
        return work.names()


def unreadable_studies() -> dict[str, Unreadable]:
    return dict(_tab().work.unreadable)


def other_study(study_id: str) -> Study:
    """Raises DataError if it cannot be opened."""
    return _tab().other_study(study_id)


def next_steps() -> tuple[Difference | None, Difference | None]:
    """What undo would take back, and what redo would do."""
    entry = _tab().entry
    return entry.undoing, entry.redoing


def forerunner() -> str | None:
    """The id of an earlier study whose choices this one, being new, could take."""
    tab = _tab()
    with tab.work.lock:
        return tab.work.forerunner(tab.entry)


def study_with_result(*needs: Need) -> Study:
    """Where it has no result, or lacks one of the `needs`, the page ends here."""
    if not (shown := study()).has_result:
        no_result(shown)
        st.page_link(page_script("prepare"), label="Go to Prepare", icon=":material/tune:")
        st.stop()
    shown.analysis.require(*needs)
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
    return _tab().entry.pending


def open_tab(key: str) -> str:
    """The label of the tab that was last open in the group `key`."""
    return _tab().tabs.get(key, "")


def draft(key: str) -> str:
    """A choice that is not yet the Study's, such as a filter with no value. Empty if none."""
    return read_draft(_tab(), key)


def read_draft(tab: TabSession, key: str) -> str:
    return tab.tabs.get(_draft_key(tab, key), "")


def set_draft(tab: TabSession, key: str, text: str) -> None:
    tab.tabs[_draft_key(tab, key)] = text


def clear_drafts(tab: TabSession, fields: Iterable[str]) -> None:
    """Forget the drafts whose keys start with one of the Recipe's `fields`."""
    starts = tuple(_draft_key(tab, field) for field in fields)
    for key in [key for key in tab.tabs if key.startswith(starts)]:
        del tab.tabs[key]


def _draft_key(tab: TabSession, key: str) -> str:
    # A new study inherits the open tabs, but must not inherit these.
    return f"{tab.entry.id} {key}"


def is_behind() -> bool:
    """Whether another tab has changed or deleted this one's study."""
    tab = _tab()
    with tab.work.lock:
        tab.work.refresh()
        entry = tab.work.entries.get(tab.study_id or "")
    return entry is None or entry.record != st.session_state[_SEEN]


def carry_out_requests() -> tuple[list[str], pc.DataError | None]:
    """Apply what the widgets asked for. Returns the notices, and any refusal."""
    st.session_state.setdefault(_STUDY, st.query_params.get(_STUDY))
    tab, refusal = _tab(), None
    # Also with no request, so that a page never draws while an earlier run is still fitting.
    with tab.work.lock:
        if _SEEN in st.session_state:
            tab.work.refresh()
        else:
            tab.work.visit()
        hand_over(tab)
        _catch_up(tab, st.session_state.get(_SEEN))
        current = tab.entry.id
        for shown, action in st.session_state.pop(_REQUESTS, []):
            # A request that follows a switch was meant for the study that it left.
            tab.is_behind |= shown != current or tab.study_id != current
            try:
                action(tab)
            except BehindError as error:
                tab.notices.append(str(error))
            except pc.DataError as error:
                # Its traceback would keep the failed fit's arrays for as long as it is shown.
                refusal = error.with_traceback(None)
            except MemoryError:
                refusal = pc.DataError(OUT_OF_MEMORY)
        entry = tab.entry
        st.session_state.update({_STUDY: entry.id, _SEEN: entry.record})
    # In the address, so that a reload finds it. It means nothing to anyone else.
    st.query_params[_STUDY] = entry.id
    shared_store().sweep()
    with tab.work.lock:
        notices, tab.work.notices = [*tab.work.notices, *tab.notices], []
    return list(dict.fromkeys(notices)), refusal


def _catch_up(tab: TabSession, seen: Record | None) -> None:
    """Say what became of the tab's study since it was `seen`."""
    wanted = tab.study_id
    if wanted and wanted not in tab.work.entries:
        if not tab.work.notices and (seen or wanted != GREETING):
            why = "it was deleted" if seen or owner() else "it was deleted, or is another browser's"
            why = "it cannot be opened for now" if wanted in tab.work.unreadable else why
            tab.notices.append(f"{_GONE}: {why}. This is {quoted(tab.entry.record.name)}.")
    elif seen and (entry := tab.entry).id == wanted and entry.record != seen:
        tab.is_behind = entry.record.setup != seen.setup
        what = f" {name_change(seen.setup, entry.record.setup)}." if tab.is_behind else ""
        tab.notices.append(f"This study was changed in another tab.{what} You now see it as it is.")


def act(action: Action) -> Callable[[], None]:
    """A widget callback that asks for `action` at the tab's TabSession, such as loading a file."""
    shown = st.session_state[_STUDY]
    return lambda: st.session_state.setdefault(_REQUESTS, []).append((shown, action))


def change(next_study: Change) -> Callable[[], None]:
    """A widget callback that asks for a change to the Study."""
    return act(lambda tab: tab.apply(next_study))


def change_quietly(shown: Study, next_study: Change) -> None:
    """A change that the page being drawn does not show, so that it needs no new run."""
    tab = _tab()
    with tab.work.lock:
        if tab.study.results is shown.results and not is_behind():
            tab.apply(next_study)
            st.session_state[_SEEN] = tab.entry.record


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
