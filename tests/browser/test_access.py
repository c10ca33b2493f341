"""Who gets in, on a person's own machine and on a host."""

import os
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, Visitor, free_port, running_server
from tests.browser.test_command import COMMAND, ENV
from tests.helpers import mixed

TRIAL = ("trial.csv", mixed().to_csv(index=False))
STREAMLIT = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}
pytestmark = pytest.mark.skipif(os.name != "posix", reason="Uses a shell script as the browser")


@contextmanager
def own_app(folder, command=STREAMLIT, port=None):
    """Yields the server's address, and the one that it opened."""
    (opened := folder / "opened").unlink(missing_ok=True)
    (opener := folder / "browser").write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    opener.chmod(0o755)
    env = ENV | {"BROWSER": str(opener), "XDG_DATA_HOME": str(folder), "HOME": str(folder)}
    with running_server([*command, "--server.headless=false"], folder, env, port) as (address, _):
        for _ in range(300):
            if not (opened.exists() and opened.read_text()):
                time.sleep(0.1)
        yield address, opened.read_text().strip()


def entered(browser, link):
    address, _, query = link.rpartition("/")
    return Visitor(browser, address).open(query)


def status(address, path="/", **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def socket_status(address, **headers):
    return status(address, "/_stcore/stream", **UPGRADE, **headers)


def cookies_of(visitor):
    return "; ".join(f"{x['name']}={x['value']}" for x in visitor.context.cookies())


def downloaded_from(visitor):
    with visitor.page.expect_download() as started:
        visitor.page.locator(".st-key-download_scores-csv button").click()
    assert started.value.path().read_text().startswith("row")
    return urlsplit(started.value.url).path


def test_the_work_is_the_accounts_in_any_browser_and_nobody_elses(browser, tmp_path):
    port = free_port()
    with own_app(tmp_path, port=port) as (address, link):
        owner = entered(browser, link).upload(TRIAL).open("export").sees("60 rows ×")
        secret, cookies = link.partition("=")[2], cookies_of(owner)
        kept = cookies + owner.page.url + owner.page.evaluate("JSON.stringify(localStorage)")
        assert (len(secret), secret in kept) == (64, False)
        download = downloaded_from(owner)
        assert (status(address, download), status(address, download, Cookie=cookies)) == (403, 200)
        # Any other server on this machine is sent the cookies.
        assert socket_status(address, Cookie=cookies, Origin=address) == 403
        stranger = Visitor(browser, address)
        stranger.context.add_cookies(owner.context.cookies())
        for path in ("", "?token=" + "0" * 64):
            stranger.page.goto(f"{address}/{path}")
            expect(stranger.page.locator("h1")).to_contain_text("private")
        stranger.page.get_by_role("textbox").fill(link)
        stranger.page.get_by_role("button").click()
        stranger.sees("60 rows ×").context.close()
    with own_app(tmp_path, port=port) as (address, again):
        assert (again, status(address, Cookie=cookies)) == (link, 403)
        other = entered(browser, link.replace("127.0.0.1", "localhost")).sees("60 rows ×")
        other.context.close()
        # The tab from before the restart comes back once its browser has been let in again.
        owner.another_tab().open(link.rpartition("/")[2])
        app = owner.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)
        owner.context.close()


def test_a_second_server_shares_the_studies_and_opens_its_file_for_the_owner(browser, tmp_path):
    (tmp_path / "mine.csv").write_text(TRIAL[1])
    with (
        own_app(tmp_path) as (_, link),
        own_app(tmp_path, [*COMMAND, "open", "mine.csv"]) as (address, second_link),
    ):
        assert (status(address), socket_status(address)) == (403, 403)
        second = entered(browser, second_link).sees("mine.csv has 60 rows")
        first = entered(browser, link).go("Prepare").click("Pareto")
        second.open().sees("Scaling: Pareto").type("Components kept", 4)
        expect(first.open().page.get_by_label("Components kept", exact=True)).to_have_value("4")
        first.sees("Scaling: Pareto").context.close()
        second.context.close()


def test_a_host_answers_only_its_own_name_and_origin(address):
    port = urlsplit(address).port
    for name, statuses in {"localhost": (200, 101), "rebound.example": (403, 403)}.items():
        headers = {"Host": f"{name}:{port}", "Origin": f"http://{name}:{port}"}
        assert (status(address, **headers), socket_status(address, **headers)) == statuses
    assert status(address, Host="pca.streamlit.app") == 200
    assert socket_status(address, Origin=f"http://127.0.0.1:{port + 1}") == 403


@pytest.mark.parametrize("flag", ["address=0.0.0.0", "allowedHosts=pca.example.org"])
def test_a_host_can_be_given_another_name(flag):
    with running_server([*STREAMLIT, "--server.headless=true", f"--server.{flag}"]) as (address, _):
        name = {"Host": "pca.example.org"}
        assert status(address, **name) == 200
        assert socket_status(address, **name, Origin="https://pca.example.org") == 101


def test_a_visitors_download_is_theirs_alone(visitor, browser, address):
    visitor.open().sees("Your work is kept for 8 hours").upload(TRIAL).go("Export")
    download, stranger = downloaded_from(visitor), Visitor(browser, address).open()
    jars = ("", cookies_of(stranger), cookies_of(visitor))
    assert [status(address, download, Cookie=jar) for jar in jars] == [403, 403, 200]
    stranger.context.close()
