"""What holds for every result of a kind stands behind a help mark."""

import streamlit as st

from pca_ui.panels.text import markdown


def small_print(label: str, *paragraphs: str) -> None:
    st.caption(markdown(label), help="\n\n".join(map(markdown, paragraphs)), width="content")
