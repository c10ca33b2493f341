"""A slow fit can be stopped and locks nobody out, and looking stays in its browser tab."""

import sys

from playwright.sync_api import expect

from tests.browser.driver import Visitor, free_port, running_server
from tests.browser.test_reconnecting import KEEP_SOCKET, lose_the_connection
from tests.browser.test_studies import TRIAL, reload

# Each fit of a study lasts for as long as the file in the first argument exists.
SLOW_SERVER = """
import os, sys, time
from pca_core.base.stopping import checkpoint
from pca_ui.server.internals import run_streamlit
from pca_ui.state.results import Results

def under(*given, fit=Results.under, gate=sys.argv[1]):
    while os.path.exists(gate):
        checkpoint()
        time.sleep(0.02)
    return fit(*given)

Results.under = under
run_streamlit(["run", "app.py", "--server.headless=true", *sys.argv[2:]], "streamlit")
"""


def stop_button(visitor):
    return visitor.page.locator(".st-key-running").get_by_role("button", name="Stop")


def stop(visitor):
    stop_button(visitor).click()
    visitor.sees("Stopped. The study is as it was.").settle()
    expect(stop_button(visitor)).to_have_count(0)
    return visitor


def test_reading_fitting_undoing_and_opening_can_be_stopped_or_left_running(browser, tmp_path):
    gate = tmp_path / "gate"
    server = {
        "command": [sys.executable, "-c", SLOW_SERVER, str(gate)],
        "env": {"PCA_WORKBENCH_HOME": str(tmp_path / "home")},
        "port": free_port(),
    }
    with running_server(**server) as (address, _):
        visitor = Visitor(browser, address)
        visitor.context.add_init_script(KEEP_SOCKET)
        visitor.open()
        gate.touch()
        expect(stop(visitor.upload(TRIAL, wait=False)).study).to_have_value("Wine")
        gate.unlink()
        visitor.upload(TRIAL).go("Prepare")

        gate.touch()
        visitor.main.get_by_text("Pareto", exact=True).click()
        expect(stop_button(visitor)).to_be_visible()
        visitor.go("Variance").tab("Rules").sees("Scaling: Standardise")
        lose_the_connection(reload(visitor))
        expect(stop_button(visitor)).to_be_visible()
        expect(visitor.page.get_by_role("tab", selected=True)).to_have_text("Rules")
        other = visitor.another_tab().open("variance")
        expect(other.page.get_by_role("tab", selected=True)).to_have_text("Scree")
        other.go("Data").click("Iris").sees("150 rows ×").page.close()
        gate.unlink()
        visitor.sees("Scaling: Pareto").settle()
        expect(visitor.main).not_to_contain_text("another tab")

        gate.touch()
        visitor.sidebar.get_by_text("Undo: scaling").first.click()
        stop(visitor).sees("Scaling: Pareto").sees("Undo: scaling")
        path = visitor.page.url.removeprefix(f"{address}/")
        visitor.page.goto("about:blank")
    with running_server(**server):
        visitor.page.goto(f"{address}/{path}")
        stop(visitor).sees("is not open")
        gate.unlink()
        visitor.click("Open it").sees("Scaling: Pareto")
        visitor.context.close()
