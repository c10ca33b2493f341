"""Runs before every page: navigation, the widgets' requests, and the sidebar."""

import streamlit as st

import pca_core as pc
from pca_core.base.errors import NoScoresError
from pca_ui.panels import refusals, session
from pca_ui.panels.sidebar import sidebar
from pca_ui.panels.suggestions import doubt_banner
from pca_ui.panels.text import markdown
from pca_ui.server.locations import STATIC, chart_extras, page_script

PAGES = {
    "data": "table",
    "prepare": "tune",
    "variance": "bar_chart",
    "projection": "scatter_plot",
    "variables": "stacked_bar_chart",
    "groups": "workspaces",
    "rows": "table_rows",
    "outliers": "troubleshoot",
    "compare": "compare",
    "export": "download",
    "method": "function",
}

# The browser would fetch a page's :material: icon from Google, to show it on the tab.
_ICON = STATIC / "icon.svg"

st.set_page_config(page_icon=_ICON, layout="wide")
page = st.navigation(
    [
        st.Page(
            page_script(name), title=name.title(), icon=f":material/{icon}:", default=name == "data"
        )
        for name, icon in PAGES.items()
    ],
    expanded=True,
)
st.set_page_config(page_title=f"{page.title} · PCA Workbench", page_icon=_ICON)

st.title(page.title, anchor=False)
with st.container():
    with st.spinner("Reading and fitting…", show_time=True):
        notices, refusal = session.carry_out_requests()
    for notice in notices:
        st.warning(markdown(notice), icon=":material/info:")
    if refusal:
        refusals.show(refusal)
    if page.title != "Data":
        doubt_banner(session.study())
with st.sidebar:
    sidebar(session.study())
    st.html(STATIC / "app.html", unsafe_allow_javascript=True)
    st.html(chart_extras(), unsafe_allow_javascript=True)
try:
    page.run()
except NoScoresError as error:
    st.info(markdown(str(error)), icon=":material/info:")
except pc.DataError as error:
    st.error(markdown(str(error)), icon=":material/error:")
except MemoryError:
    st.error(session.OUT_OF_MEMORY, icon=":material/error:")
