"""The entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pca_ui.server.access import AccessControl
from pca_ui.server.launch import announce
from pca_ui.server.locations import SHELL
from pca_ui.server.reconnect import RedrawOnReconnect

app = st.App(
    SHELL, lifespan=announce, middleware=[Middleware(AccessControl), Middleware(RedrawOnReconnect)]
)
