"""The entry point: `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from pca_ui import warm_up
from pca_ui.server.access import AccessControl
from pca_ui.server.internals import skip_searches
from pca_ui.server.launch import announce
from pca_ui.server.locations import SHELL
from pca_ui.server.reconnect import RedrawOnReconnect


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """This runs once the port is bound, before any request."""
    announce()
    warm_up.start()
    yield


skip_searches()
middleware = [Middleware(AccessControl), Middleware(RedrawOnReconnect)]
app = st.App(SHELL, lifespan=lifespan, middleware=middleware)
