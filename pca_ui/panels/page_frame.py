"""What surrounds every page: navigation, the widgets' requests, and the sidebar."""

import streamlit as st

import pca_core as pc
from pca_core.base.errors import NotAvailableError
from pca_core.base.stopping import stoppable
from pca_ui.panels import (
    glossary,
    jobs,
    navigation,
    refusals,
    sample_banner,
    session,
    studies,
    widgets,
)
from pca_ui.panels.sidebar import sidebar
from pca_ui.panels.suggestions import doubt_banner
from pca_ui.panels.text import markdown
from pca_ui.server.internals import run_check
from pca_ui.server.locations import STATIC, chart_extras
from pca_ui.state.job import OUT_OF_MEMORY

# The browser would fetch a page's :material: icon from Google, to show it on the tab.
_ICON = STATIC / "icon.svg"


def show_page() -> None:
    st.set_page_config(page_icon=_ICON, layout="wide")
    page = navigation.menu()
    name = page.title.lower()
    st.set_page_config(page_title=f"{page.title} · PCA Workbench", page_icon=_ICON)
    st.logo(_ICON, size="large")

    navigation.heading(name)
    with st.container():
        _requests_and_banners(name)
    with st.sidebar:
        sidebar(session.study())
        st.html(STATIC / "app.html", unsafe_allow_javascript=True)
        st.html(chart_extras() + glossary.terms_script(), unsafe_allow_javascript=True)
    study = session.study()
    if study.dataset.without_data and name not in ("data", "help"):
        widgets.info(study.results.problem)
        navigation.link("data", "Go to Data")
        st.stop()
    try:
        if study.has_result:
            study.analysis.require(*navigation.PAGES[name].needs)
        # What a page computes ends with it, when the user clicks or leaves.
        with stoppable(run_check()):
            page.run()
    except NotAvailableError as error:
        widgets.info(error)
    except pc.DataError as error:
        st.error(markdown(str(error)), icon=":material/error:")
    except MemoryError:
        st.error(OUT_OF_MEMORY, icon=":material/error:")
    navigation.next_step(name, session.study())


def _requests_and_banners(name: str) -> None:
    slot = st.empty()
    notices, refusal = jobs.carry_out_requests(slot)
    jobs.show_running(slot)
    for notice in notices:
        st.warning(markdown(notice), icon=":material/info:")
    if refusal:
        refusals.show(refusal)
    if not jobs.is_open():
        jobs.not_open()
        with st.sidebar:
            studies.study_list()
            studies.study_menu()
            st.html(STATIC / "app.html", unsafe_allow_javascript=True)
        st.stop()
    if name != "data":
        doubt_banner(session.study())
    sample_banner.banner(name, session.study())
