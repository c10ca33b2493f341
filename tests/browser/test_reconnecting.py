"""A page works on after its connection was lost, also when the server has forgotten it."""

import sys

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import pca_core as pc
from tests.browser.driver import Visitor, running_server
from tests.helpers import mixed

TRIAL = ("trial.csv", mixed().to_csv(index=False))
# Playwright's offline mode leaves an open WebSocket alone.
KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
    constructor(...all) { super(...all); window.socket = this; }
}"""


@pytest.fixture(scope="module")
def forgetful_address(browser):
    """A server that forgets a connection at once, as it otherwise does after two minutes."""
    flags = ["--server.headless=true", "--server.disconnectedSessionTTL=0"]
    with running_server([sys.executable, "-m", "streamlit", "run", "app.py", *flags]) as server:
        yield server[0]


def lose_the_connection(visitor):
    app, state = visitor.page.get_by_test_id("stApp"), "data-test-connection-state"
    visitor.context.set_offline(True)
    visitor.page.evaluate("window.socket.close()")
    expect(app).not_to_have_attribute(state, "CONNECTED")
    visitor.context.set_offline(False)
    expect(app).to_have_attribute(state, "CONNECTED")
    return visitor.settle()


@pytest.mark.parametrize("server", ["forgetful_address", "address"])
def test_uploads_choices_and_downloads_work_after_a_reconnect(server, browser, request):
    visitor = Visitor(browser, request.getfixturevalue(server))
    visitor.context.add_init_script(KEEP_SOCKET)
    lose_the_connection(visitor.open()).upload(TRIAL, wait=False).sees("60 rows ×")
    lose_the_connection(visitor.go("Variance")).type("Components kept", 4)
    page = visitor.go("Export").page.url
    # Twice, with nothing done between.
    scores = lose_the_connection(lose_the_connection(visitor)).download("scores.csv")
    assert_allclose(pd.read_csv(scores).filter(like="PC"), pc.fit(mixed()).scores(4))
    assert visitor.page.url == page
    visitor.context.close()
