"""Carry out the widgets' requests before a page is drawn, with a way to stop slow ones."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import pca_core as pc
from pca_core.base.notes import quoted
from pca_ui.panels import session
from pca_ui.panels.session import REQUESTS, SEEN, STUDY
from pca_ui.panels.text import markdown
from pca_ui.server.internals import run_check, start_in_session
from pca_ui.server.owner import owner
from pca_ui.server.starting_file import hand_over, has_starting_file
from pca_ui.server.store import shared_store
from pca_ui.state.differences import name_change
from pca_ui.state.job import POLL_SECONDS, Job
from pca_ui.state.record import Record
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import GREETING

# The jobs whose outcome this tab has yet to take in, and a study whose opening it stopped.
_FOLLOWED, _CLOSED = "followed", "closed"
# A job that ends sooner is waited for, and shows nothing.
_QUICK_SECONDS = 0.7
_GONE = "The study that this tab was on is not here"


def carry_out_requests(slot: DeltaGenerator) -> tuple[list[str], pc.DataError | None]:
    """Apply what the widgets asked for. Return the notices, and any refusal.

    A slow request has its Stop button in `slot`.
    """
    if _FOLLOWED not in st.session_state:
        _arrive()
    tab = session.current_tab()
    for job in tab.work.jobs_on(tab.study_id):
        job.wait(_QUICK_SECONDS - job.seconds)
    with tab.work.lock:
        tab.work.refresh()
        refusal = _take_in(tab)
        own = _start(tab)
    if own and not own.wait(_QUICK_SECONDS):
        # The last page stays on show meanwhile, with the control as the user set it.
        with slot:
            _show_running(own)
        while not own.wait(POLL_SECONDS):
            run_check()()
        slot.empty()
    with tab.work.lock:
        refusal = _take_in(tab) or refusal
        notices, tab.work.notices = [*tab.work.notices, *tab.notices], []
    session.name_in_address(tab.listed.id)
    shared_store().sweep()
    return list(dict.fromkeys(notices)), refusal


def show_running(slot: DeltaGenerator) -> None:
    """Show any job on the tab's study that this page did not wait for."""
    tab = session.current_tab()
    # One of its own may have ended this moment, and has yet to be taken in.
    own = [job for job in st.session_state[_FOLLOWED] if job.study_id == tab.study_id]
    if running := own or tab.work.jobs_on(tab.study_id):
        with slot.container():
            _watch(running[0])


def is_open() -> bool:
    """Tell whether the tab's study is in memory, so that a page can be drawn."""
    return session.current_tab().listed.study is not None


def not_open() -> None:
    """Stand in for the page, while the study is being opened or after that was stopped."""
    tab = session.current_tab()
    is_opening = bool(tab.work.jobs_on(tab.study_id))
    state = "is being opened" if is_opening else "is not open"
    st.markdown(markdown(f"{quoted(tab.listed.record.name)} {state}."))
    with st.container(horizontal=True):
        if not is_opening:
            st.button("Open it", on_click=lambda: st.session_state.pop(_CLOSED, None))
        st.button("Start a new study", on_click=session.act(lambda tab: tab.load_demo("wine")))


def _arrive() -> None:
    """Take up the address, and any job that was begun there before a reload."""
    session.read_address()
    tab, state = session.current_tab(), st.session_state
    with tab.work.lock:
        tab.work.visit()
        _catch_up(tab, None)
        for notice in tab.notices:
            tab.work.tell(notice)
        state[STUDY] = tab.listed.id
        state[_FOLLOWED] = tab.work.jobs_on(tab.study_id)
    if has_starting_file():
        session.act(hand_over)()


def _start(tab: TabSession) -> Job | None:
    """Start a job, if there are requests or the study must be opened."""
    state, entry = st.session_state, tab.listed
    if entry.study:
        state.pop(_CLOSED, None)
    must_open = not (entry.study or state.get(_CLOSED) == entry.id or tab.work.jobs_on(entry.id))
    followed, own = state[_FOLLOWED], session.current_tab()
    if not ((requests := state.pop(REQUESTS, [])) or must_open):
        return None
    own.is_behind = tab.is_behind
    followed.append(job := Job(own, requests, followed))
    start_in_session(job.thread)
    return job


def _take_in(tab: TabSession) -> pc.DataError | None:
    """Follow the jobs that are over, and any change from elsewhere. Return the last refusal."""
    state, refusal = st.session_state, None
    followed: list[Job] = state[_FOLLOWED]
    for job in sorted((job for job in followed if job.wait()), key=lambda job: job.ended):
        followed.remove(job)
        if job.crash:
            raise job.crash
        tab.notices += job.tab.notices
        if job.study_id == tab.study_id:
            refusal = job.refusal or refusal
            tab.study_id, state[SEEN] = job.tab.study_id, job.record or state.get(SEEN)
            state[_CLOSED] = job.study_id if job.is_stopped else None
        elif job.refusal and (left := tab.work.entries.get(job.study_id)):
            tab.notices.append(f"{quoted(left.record.name)} was not changed. {job.refusal}")
    is_changing = any(job.study_id == tab.study_id for job in followed)
    _catch_up(tab, None if is_changing else state.get(SEEN))
    state.update({STUDY: tab.listed.id, SEEN: tab.listed.record})
    return refusal


def _catch_up(tab: TabSession, seen: Record | None) -> None:
    """Say what became of the tab's study since it was `seen`."""
    wanted = tab.study_id
    if wanted and wanted not in tab.work.entries:
        if not tab.work.notices and (seen or wanted != GREETING):
            why = "it was deleted" if seen or owner() else "it was deleted, or is another browser's"
            why = "it cannot be opened for now" if wanted in tab.work.unreadable else why
            tab.notices.append(f"{_GONE}: {why}. This is {quoted(tab.listed.record.name)}.")
    elif seen and (entry := tab.listed).id == wanted and entry.record != seen:
        tab.is_behind = entry.record.setup != seen.setup
        what = f" {name_change(seen.setup, entry.record.setup)}." if tab.is_behind else ""
        tab.notices.append(f"This study was changed in another tab.{what} You now see it as it is.")


@st.fragment(run_every=1)
def _watch(job: Job) -> None:
    """Stand over a page that shows the study as it was, and draw that again after `job`."""
    if job.wait():
        st.rerun()
    _show_running(job)


def _show_running(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="running"):
        st.markdown(":material/progress_activity: Reading and fitting…", width="content")
        st.button("Stop", key="stop", icon=":material/stop:", on_click=lambda: _stop(job))


def _stop(job: Job) -> None:
    """Stop all that is running or waiting on the study of `job`."""
    work = job.tab.work
    with work.lock:
        for one in work.jobs_on(job.study_id):
            one.stop()
