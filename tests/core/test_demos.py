import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pooch
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core import demos
from tests.helpers import FIXTURES

TABLE = b"a;b\n1;2\n3;5\n"


@pytest.mark.parametrize(
    ("name", "rows", "features"),
    [("wine", 178, 13), ("iris", 150, 4), ("breast_cancer", 569, 30), ("digits", 1797, 61)],
)
def test_bundled_demos(name, rows, features):
    demo = pc.load_demo(name)
    assert pc.fit(demo.frame, demo.recipe).prepared().shape == (rows, features)


def test_bank_gives_the_published_eigenvalues(bank_file):
    published = json.loads((FIXTURES / "bank_published.json").read_text())
    demo = pc.load_demo("bank")
    a = pc.fit(demo.frame, demo.recipe)
    assert sorted(a.features) == published["features"]
    assert_allclose(a.eigenvalues, published["eigenvalues"], atol=1e-8, rtol=0)
    assert (a.rank, a.components_for(0.95)) == (44, 26)
    assert demos.fits_bank_recipe(pc.read_table(bank_file).frame)


def zipped(name, data):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(name, data)
    return out.getvalue()


@pytest.fixture
def uci(monkeypatch, tmp_path):
    """A loopback server that nests its `table` as UCI does."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            inner = zipped(f"bank-additional/{demos.BANK_FILE}", server.table)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(zipped("bank-additional.zip", inner))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.table = TABLE
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.delenv("PCA_WORKBENCH_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path)
    monkeypatch.setattr(demos, "BANK_URL", f"http://127.0.0.1:{server.server_port}/bank.zip")
    monkeypatch.setattr(demos, "BANK_SHA256", hashlib.sha256(TABLE).hexdigest())
    yield server
    server.shutdown()
    server.server_close()


def test_bank_is_downloaded_once_and_cached(uci):
    assert demos.bank_bytes() == TABLE
    uci.table = b"changed"
    assert demos.bank_bytes() == TABLE


def test_a_download_with_another_checksum_is_not_kept(uci, tmp_path):
    uci.table = b"changed"
    with pytest.raises(pc.DataError, match="different file"):
        demos.bank_bytes()
    assert not list(tmp_path.iterdir())


def test_no_network_gives_the_link(uci):
    uci.shutdown()
    uci.server_close()
    with pytest.raises(pc.DataError, match=r"could not be reached.*bank\.zip"):
        demos.bank_bytes()
