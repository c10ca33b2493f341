"""CI points PCA_WORKBENCH_COMMAND at the built wheel's command."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.browser.driver import ROOT, Visitor, running_server
from tests.helpers import mixed

COMMAND = [sys.executable, "-c", "import sys, pca_ui.cli; sys.exit(pca_ui.cli.main())"]
if installed := os.environ.get("PCA_WORKBENCH_COMMAND"):
    COMMAND = [installed]
ENV = {} if installed else {"PYTHONPATH": str(ROOT)}


@pytest.mark.skipif(os.name != "posix", reason="Uses a shell script as the browser")
def test_the_command_opens_the_themed_app_from_any_folder(browser, tmp_path):
    (opener := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    opener.chmod(0o755)
    command, env = (
        [*COMMAND, "--server.headless=false"],
        ENV | {"BROWSER": str(opener), "XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)},
    )
    with running_server(command, tmp_path, env) as (address, process):
        for _ in range(300):
            if not (tmp_path / "opened").exists():
                time.sleep(0.1)
        opened, _, query = (tmp_path / "opened").read_text().strip().partition("?")
        assert opened == f"{address}/"
        # A deep link, as the server's first request.
        visitor = Visitor(browser, address).open(f"projection?{query}").sees("PC1 (36.2%)")
        assert (
            visitor.page.evaluate("getComputedStyle(document.documentElement).fontSize") == "15px"
        )
        visitor.type("Components kept", 3)
        assert len(list(tmp_path.rglob("pca-workbench/*/*.json"))) == 1
        visitor.context.close()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0


def test_the_command_has_its_templates(tmp_path):
    mixed().to_csv(tmp_path / "data.csv", index=False)
    command = [*COMMAND, "fit", "data.csv", "--out", "."]
    subprocess.run(command, cwd=tmp_path, env=os.environ | ENV, check=True)
    assert "<h2>Summary</h2>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_open_starts_on_the_file(browser, tmp_path):
    mixed().to_csv(tmp_path / "mine.csv", index=False)
    command = [*COMMAND, "open", "mine.csv", "--server.headless=true"]
    with running_server(command, tmp_path, ENV) as (address, _):
        visitor = Visitor(browser, address).open().sees("mine.csv has 60 rows")
        visitor.click("Iris").open().sees("150 flowers of three species")
        visitor.context.close()
