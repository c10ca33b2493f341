"""The pages: their groups, what each answers, and where to go next."""

from dataclasses import dataclass

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pca_core.fitting.needs import Need
from pca_ui.server.locations import page_script
from pca_ui.state.study import Study


@dataclass(frozen=True)
class Place:
    group: str
    icon: str
    question: str
    next: str
    needs: tuple[Need, ...] = ()


# In the order of the menu. The key is the page's script and its address.
PAGES = {
    "data": Place("Start", "table", "What does my table look like?", "projection"),
    "prepare": Place("Start", "tune", "What goes in, and how?", "projection"),
    "projection": Place("Read", "scatter_plot", "Which rows are alike?", "variance", (Need.ROWS,)),
    "variance": Place("Read", "bar_chart", "How many components should I keep?", "features"),
    "features": Place("Read", "stacked_bar_chart", "What do the components mean?", "groups"),
    "groups": Place("Go further", "workspaces", "Do my groups differ?", "rows", (Need.ROWS,)),
    "rows": Place(
        "Go further", "table_rows", "Where does each row stand?", "outliers", (Need.ROWS,)
    ),
    "outliers": Place(
        "Go further", "troubleshoot", "Which rows do not fit?", "compare", (Need.ROWS,)
    ),
    "compare": Place("Go further", "compare", "Does it depend on my choices?", "export"),
    "export": Place("Finish", "download", "How do I save or publish it?", "method"),
    "method": Place("Finish", "function", "How was it computed?", "help"),
    "help": Place("Finish", "help", "What do the words mean?", "data"),
}
_WELCOME = (
    "PCA Workbench turns a table with many columns into one picture, by principal component "
    "analysis (PCA)."
)


def menu() -> StreamlitPage:
    """Draw the menu, and return the open page. Features was once at /variables."""
    groups: dict[str, list[StreamlitPage]] = {}
    for name, place in PAGES.items():
        icon = f":material/{place.icon}:"
        page = st.Page(page_script(name), title=name.title(), icon=icon, default=name == "data")
        groups.setdefault(place.group, []).append(page)
    former = st.Page(lambda: None, title="Variables", url_path="variables", visibility="hidden")
    groups["Read"].append(former)
    page = st.navigation(groups, expanded=True)
    if page.url_path == former.url_path:
        st.switch_page(page_script("features"), query_params=st.query_params.to_dict())
    return page


def heading(name: str) -> None:
    with st.container(horizontal=True, key="heading"):
        st.title(name.title(), anchor=False, width="content")
        st.markdown(_WELCOME if name == "data" else PAGES[name].question)


def next_step(name: str, study: Study) -> None:
    """For the foot of the page `name`. It passes over pages that this fit cannot have."""
    following = PAGES[name].next
    while not _is_open(following, study):
        following = PAGES[following].next
    with st.container(horizontal=True, horizontal_alignment="right", key="next_step"):
        link(following, f"Next, {following.title()}: {PAGES[following].question}")


def offer(name: str, label: str, study: Study) -> None:
    """Link to the page `name`, if this fit can have it."""
    if _is_open(name, study):
        link(name, label)


def _is_open(name: str, study: Study) -> bool:
    return not (study.has_result and study.analysis.lacks(*PAGES[name].needs))


def link(name: str, label: str) -> None:
    st.page_link(
        page_script(name), label=label, icon=":material/arrow_forward:", icon_position="right"
    )
