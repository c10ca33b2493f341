"""Saying why a change was refused, with any ways round that."""

import streamlit as st

import pca_core as pc
from pca_core.base.errors import RemediableError
from pca_ui.panels import session
from pca_ui.panels.text import markdown

_TITLE = "Nothing was changed"


def show(refusal: pc.DataError) -> None:
    """The control may be far down the page, so this floats over wherever the user is."""
    if isinstance(refusal, RemediableError) and refusal.remedies:
        _ask(refusal)
        return
    st.error(markdown(str(refusal)), title=_TITLE, icon=":material/error:")
    st.toast(f"**{_TITLE}.** {markdown(str(refusal))}", duration="long")


@st.dialog(_TITLE, width="medium")
def _ask(refusal: RemediableError) -> None:
    st.error(markdown(str(refusal)), icon=":material/error:")
    st.caption("Choose a fix, or close this to cancel.")
    if session.remedy_buttons(refusal.remedies, "remedy"):
        # A dialog would rerun only itself.
        st.rerun()
