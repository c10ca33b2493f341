"""The entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pca_ui.server.locations import SHELL
from pca_ui.server.reconnecting import RedrawOnReconnect
from pca_ui.server.visitor import VisitorCookie

app = st.App(SHELL, middleware=[Middleware(VisitorCookie), Middleware(RedrawOnReconnect)])
