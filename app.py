"""The entry point: `streamlit run app.py`."""

import streamlit as st

from pca_ui.locations import SHELL

app = st.App(SHELL)
