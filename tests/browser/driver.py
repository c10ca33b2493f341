"""Start the real server, and use it as a person would. The benchmarks share this."""

import copy
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# How long the app must stay idle to count as finished.
SETTLING_SECONDS = 0.45
expect.set_options(timeout=30_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_server(command=None, cwd=ROOT, env=None, port=None, **process_options):
    """Yields the address and the process. It waits on the port, so that no request comes first."""
    port = port or free_port()
    command = command or [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.headless=true",
    ]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [*command, f"--server.port={port}"],
            cwd=cwd,
            env=os.environ | (env or {}),
            stdout=log,
            stderr=log,
            **process_options,
        )
        try:
            deadline = time.monotonic() + 60
            while process.poll() is None and time.monotonic() < deadline:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.terminate()
            try:
                process.wait(15)
            except subprocess.TimeoutExpired:
                process.kill()
            log.seek(0)
            if b"Traceback" in (output := log.read()):
                print(output.decode(errors="replace"), file=sys.stderr)


class Visitor:
    """One browser context: its own cookies, like a separate person."""

    def __init__(self, browser, address, width=1440, height=900, scheme="light", **context):
        self.address = address
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme=scheme, **context
        )
        self._use(self.context.new_page())

    def another_tab(self):
        tab = copy.copy(self)
        tab._use(self.context.new_page())
        return tab

    def _use(self, page):
        self.page = page
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")
        self.study = self.sidebar.get_by_role("combobox", name="Study")

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.get_by_role("heading", level=1).wait_for(timeout=60_000)
        return self.settle()

    def settle(self):
        """Wait until the script has stayed idle for a moment."""
        self.page.evaluate(
            """quiet => new Promise((done, fail) => {
                const start = Date.now();
                let busy = start;
                const timer = setInterval(() => {
                    const app = document.querySelector('[data-testid=stApp]');
                    if (app?.dataset.testScriptState !== 'notRunning'
                        || document.querySelector('[data-testid=stSkeleton]')) busy = Date.now();
                    if (Date.now() - busy > quiet) { clearInterval(timer); done(); }
                    if (Date.now() - start > 240000) { clearInterval(timer); fail('still busy'); }
                }, 25);
            })""",
            SETTLING_SECONDS * 1000,
        )
        assert self.page.get_by_test_id("stException").count() == 0
        return self

    def go(self, title):
        self.page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)
        return self.settle()

    def tab(self, label):
        self.page.get_by_role("tab", name=label).click()
        return self.settle()

    def click(self, label):
        self.main.get_by_text(label, exact=True).first.click()
        return self.settle()

    def add_step(self, title):
        self.main.get_by_role("button", name="Add a step").click()
        self.page.get_by_role("textbox", name="Search the steps").fill(title)
        expect(self.page.get_by_text("Show every step")).to_be_hidden()
        self.settle()
        self.page.locator(".st-key-step_menu").get_by_text(title, exact=True).click()
        return self.settle()

    def in_sidebar(self, label):
        self.sidebar.get_by_text(label, exact=True).first.click()
        return self.settle()

    def choose(self, label, option):
        box = self.main.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).first.click()
        box.blur()
        return self.settle()

    def type(self, label, value, enter=True):
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))
        field.fill(str(value))
        if enter:
            field.press("Enter")
        return self.settle()

    def upload(self, file, key="upload", wait=True):
        """`file` is a path, or a name and its text."""
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "text/csv", "buffer": file[1].encode()}
        field = self.page.locator(f"[class*=st-key-{key}_] input[type=file]")
        used = field.element_handle()
        field.set_input_files(file)
        if wait:
            # An uploader replaces itself once its file has been taken.
            self.page.wait_for_function("field => !field.isConnected", arg=used, timeout=240_000)
            self.settle()
        return self

    def download(self, key):
        with self.page.expect_download(timeout=120_000) as started:
            self.page.locator(f".st-key-download_{key.replace('.', '-')} button").last.click()
        return Path(started.value.path())

    def make_figure(self, key):
        self.page.locator(f".st-key-make_{key} button").click()
        self.page.locator("img.printed").wait_for()
        return self.settle()

    def save_figure(self, key, format):
        self.make_figure(key).page.get_by_role("dialog").get_by_text(
            format.upper(), exact=True
        ).click()
        file = self.settle().download("figure")
        self.page.get_by_role("dialog").get_by_role("button", name="Close").click()
        return file

    def chart(self, key):
        return self.page.locator(f".st-key-{key} .js-plotly-plot")

    def lasso(self, key, left, right, bottom, top):
        """Drag round a rectangle, given in the chart's own units."""
        corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        first, *rest = (self.on_screen(key, *corner) for corner in corners)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=3)
        self.page.mouse.up()
        return self.settle()

    def on_screen(self, key, x, y):
        return self.chart(key).evaluate(
            """(plot, [x, y]) => {
                const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
                return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
            }""",
            [x, y],
        )

    def sees(self, words):
        expect(self.page.get_by_test_id("stApp")).to_contain_text(words)
        return self
