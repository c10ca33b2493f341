"""The app behind nginx, configured as docs/reference/hosting.md says."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import pca_core as pc
from tests.browser.driver import ROOT, Visitor, free_port, running_server
from tests.helpers import correlated, needs

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SIGN_IN = {"username": "ada", "password": "only for this test"}
# Any use of nginx's temporary folders fails, so passing shows that it copies nothing to disk.
_UNUSED_FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def running_nginx(folder, app_address, path):
    """Yields the proxy's origin."""
    page, port = (ROOT / "docs/reference/hosting.md").read_text(encoding="utf-8"), free_port()
    (server,) = re.findall(r"```nginx\n(.*?)```", page, re.DOTALL)
    for documented, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/nginx/pca": str(folder),
        "http://127.0.0.1:8501": app_address,
        "location /": f"location {path}/",
    }.items():
        assert documented in server
        server = server.replace(documented, ours)
    temporary = "".join(f"{name}_temp_path {folder}/{name};" for name in _UNUSED_FOLDERS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{server}}}"
    )
    (folder / "passwords").write_text("{username}:{{PLAIN}}{password}\n".format(**SIGN_IN))
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -keyout key.pem"
    subprocess.run([*request.split(), "-out", "certificate.pem"], cwd=folder, check=True)
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            for _ in range(300):
                assert nginx.poll() is None
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 and (folder / "pid").exists():
                        break
                time.sleep(0.1)
            for name in _UNUSED_FOLDERS:
                (folder / name).rmdir()
            yield f"https://127.0.0.1:{port}"
        finally:
            nginx.terminate()


@pytest.mark.parametrize("path", ["", "/pca"], ids=["root", "sub-path"])
def test_the_app_works_behind_the_documented_proxy(path, browser, tmp_path):
    needs(NGINX and shutil.which("openssl") and os.name == "posix", "nginx or openssl is absent")
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
    options = {"ignore_https_errors": True, "http_credentials": SIGN_IN}
    signed_in = SimpleNamespace(new_context=partial(browser.new_context, **options))
    frame = correlated(4_000, 20)
    text = frame.to_csv(index=False)
    assert len(text) > 1024**2
    (scratch := tmp_path / "scratch").mkdir()
    command, env = [*command, f"--server.baseUrlPath={path}"], {"TMPDIR": str(scratch)}
    with (
        running_server(command, env=env) as (app_address, _),
        running_nginx(tmp_path, app_address, path) as origin,
    ):
        visitor, stranger = (Visitor(signed_in, origin + path) for _ in range(2))
        sockets = []
        visitor.page.on("websocket", lambda opened: sockets.append(opened.url))
        visitor.open("projection").sees("PC1 (36.2%)")
        assert sockets == [f"{origin.replace('https', 'wss')}{path}/_stcore/stream"]
        (cookie,) = (c for c in visitor.context.cookies() if c["name"] == "pca_workbench")
        assert (cookie["secure"], cookie["httpOnly"]) == (True, True)

        visitor.go("Data").upload(("large.csv", text), wait=False).sees("4,000 rows ×")
        expect(stranger.open().sidebar).to_contain_text("178 rows ×")
        stranger.context.close()

        # A fresh page, which finds the upload by its cookie.
        scores = pd.read_csv(visitor.open("export").download("scores.csv")).filter(like="PC")
        assert_allclose(scores, pc.fit(frame).scores(scores.shape[1]), atol=1e-9)
        assert visitor.download("tables.xlsx").read_bytes().startswith(b"PK")
        assert list(scratch.iterdir()) == []
        assert visitor.go("Variance").page.url.startswith(f"{origin}{path}/variance")
        visitor.context.close()
