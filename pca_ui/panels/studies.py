"""The visitor's list of studies, and undo."""

from functools import partial

import streamlit as st

from pca_core.base.notes import quoted
from pca_ui.panels import session, text
from pca_ui.server.owner import owner
from pca_ui.server.store import shared_store
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import LONGEST_NAME


def study_list() -> None:
    names, current = session.studies(), session.study_id()
    # A selectbox keeps its old text when only an option's name changes.
    key = f"study_{hash(tuple(names.items()))}"
    state = session.bound_to_action(key, current, TabSession.switch)
    st.selectbox(
        "Study", names, format_func=names.__getitem__, label_visibility="collapsed", **state
    )


def undo_and_redo() -> None:
    entry = session.current_tab().entry
    for verb, change in (("Undo", entry.undoing), ("Redo", entry.redoing)):
        if change:
            st.button(
                f"{verb}: {change.what.lower()}",
                key=verb.lower(),
                icon=f":material/{verb.lower()}:",
                type="tertiary",
                help=text.markdown(str(change)),
                on_click=session.act(partial(TabSession.step, back=verb == "Undo")),
            )


def study_menu() -> None:
    names, current = session.studies(), session.study_id()
    # New keys close the menu once the list has changed. A closed one would keep the old name.
    key = f"menu_{current}_{hash(tuple(names.items()))}"
    with st.popover("This study", icon=":material/edit:", type="tertiary", key=key):
        state = session.bound_to_action(f"name_{key}", names[current], TabSession.rename)
        st.text_input("Name", max_chars=LONGEST_NAME, **state)
        st.button(
            "Duplicate", icon=":material/content_copy:", on_click=session.act(TabSession.duplicate)
        )
        if others := {other: name for other, name in names.items() if other != current}:
            st.selectbox(
                "Take the choices of",
                others,
                index=None,
                format_func=others.__getitem__,
                placeholder="Another study",
                help="For a corrected copy of its file, or next month's.",
                **session.bound_to_action("take_choices", None, TabSession.take_choices),
            )
        with st.expander("Delete"):
            st.markdown(text.markdown(f"{quoted(names[current])} goes for good."))
            st.button(
                "Delete this study",
                key=f"delete_{current}",
                on_click=session.act(TabSession.delete),
            )


def earlier_choices_offer() -> None:
    """For a file that has the columns of an earlier study's."""
    if earlier := session.forerunner():
        with st.container(horizontal=True, vertical_alignment="center"):
            name = quoted(session.studies()[earlier])
            st.markdown(
                f":material/history: {text.markdown(f'This looks like the file of {name}.')}"
            )
            st.button(
                "Take its choices", on_click=session.act(lambda tab: tab.take_choices(earlier))
            )


def unreadable_studies() -> None:
    if not (found := dict(session.current_tab().work.unreadable)):
        return
    label = f"{len(found):,} cannot be opened"
    with st.popover(label, icon=":material/warning:", type="tertiary", key=f"lost_{len(found)}"):
        st.markdown("Nothing is deleted. Each is tried again when you reload the page.")
        for study_id, (reason, _, record) in found.items():
            st.markdown(text.markdown(f"{quoted(record.name) if record else 'A study'}: {reason}"))
            delete = session.act(partial(TabSession.discard, study_id=study_id))
            st.button("Delete it for good", key=f"delete_{study_id}", on_click=delete)


def how_long_work_is_kept() -> None:
    """Tell a host's visitor. The owner's work is kept for good."""
    if owner():
        return
    store = shared_store()
    if store.home:
        st.caption(f"Your work is kept for {store.home.most_days:g} days after your last visit.")
    else:
        st.caption(
            f"Your work is kept for {store.most_seconds / 3600:g} hours after you last use it, "
            "unless the server restarts."
        )


def clear_control() -> None:
    if person := owner():
        folder = quoted(person.home.owners_storage.folder, 200)
        where = text.markdown(f"Your work is saved as it changes, in {folder}.")
    else:
        where = "Your work is on the server, for this browser only. To keep it, save it on Export."
    key = f"clear_{session.study_id()}"
    with st.popover("Clear my work", icon=":material/delete:", type="tertiary", key=key):
        st.markdown(f"{where} Clearing deletes all your studies.")
        st.button("Clear it now", on_click=session.act(TabSession.clear))
