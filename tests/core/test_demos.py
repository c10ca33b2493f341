import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pooch
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets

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


@pytest.mark.parametrize("name", ["wine", "iris", "breast_cancer", "digits"])
def test_a_bundled_table_is_scikit_learns_to_the_last_bit(name):
    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    classes = pd.Categorical([str(bunch.target_names[code]) for code in bunch.target])
    expected = bunch.data.assign(**{"class": classes})
    pd.testing.assert_frame_equal(pc.load_demo(name).frame, expected, check_exact=True)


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
    """A loopback server that nests its `table` as UCI does, after going through its `faults`."""
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fault = server.faults.pop(0) if server.faults else None
            if fault == "hang":
                finished.wait()
                return
            if fault == "fail":
                self.send_error(503)
                return
            inner = zipped(f"bank-additional/{demos.BANK_FILE}", server.table)
            body = zipped("bank-additional.zip", inner)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            for start in range(0, 100 if fault == "cut" else len(body), 50):
                finished.wait(0.03 if fault == "slow" else 0)
                self.wfile.write(body[start : start + 50])

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.table, server.faults = TABLE, []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(demos, "_PAUSES_BEFORE_TRYING", (0,) * len(demos._PAUSES_BEFORE_TRYING))
    monkeypatch.delenv("PCA_WORKBENCH_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path)
    monkeypatch.setattr(demos, "BANK_URL", f"http://127.0.0.1:{server.server_port}/bank.zip")
    monkeypatch.setattr(demos, "BANK_SHA256", hashlib.sha256(TABLE).hexdigest())
    yield server
    finished.set()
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


@pytest.mark.parametrize("faults", [["slow", "fail", "fail"], ["fail", "fail"], ["cut"]])
def test_a_slow_or_faltering_server_still_delivers(uci, faults):
    uci.faults = list(faults)
    assert demos.bank_bytes() == TABLE


def test_a_failing_server_is_named_with_its_error(uci):
    uci.faults = ["fail"] * 3
    with pytest.raises(pc.DataError, match="error 503"):
        demos.bank_bytes()


def test_a_hanging_server_is_given_up(uci, monkeypatch):
    monkeypatch.setattr(demos, "_LONGEST_SILENCE_SECONDS", 0.05)
    uci.faults = ["hang"] * 3
    with pytest.raises(pc.DataError, match="stopped answering"):
        demos.bank_bytes()


def test_an_unusable_cache_folder_does_not_keep_the_data_back(uci, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "file" / "cache")
    assert demos.bank_bytes() == TABLE


def test_a_spoilt_cache_is_replaced(uci, tmp_path):
    (tmp_path / demos.BANK_FILE).write_bytes(TABLE[:5])
    assert demos.bank_bytes() == (tmp_path / demos.BANK_FILE).read_bytes() == TABLE
