"""Starting, and the work that is easily made slow, beside a rival or the last release."""

import compileall
import io
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

import pca_core as pc
from benchmarks.app import chromium
from benchmarks.measuring import (
    COMMAND,
    ROOT,
    at_most,
    heading,
    row,
    run_command,
    run_python,
    seconds,
    side_by_side,
)
from benchmarks.slow_work import SLOW_WORK, summary
from tests.browser.driver import running_server

RELEASE = "e8f7543"
_RIVAL = """
import sys
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

values = pd.read_csv(sys.argv[1]).select_dtypes("number")
print(PCA().fit(StandardScaler().fit_transform(values)).explained_variance_ratio_)
"""
_TIME_OF = "import sys; from benchmarks.slow_work import time_of; print(time_of(sys.argv[1]))"


@contextmanager
def _release() -> Iterator[Path]:
    """Its source, from git, compiled as an installation is."""
    parts = ("app.py", ".streamlit", "pages", "pca_core", "pca_ui")
    packed = subprocess.check_output(["git", "archive", RELEASE, *parts], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(packed)) as files:
        files.extractall(folder, filter="data")
        for source in (folder, ROOT / "pca_core", ROOT / "pca_ui"):
            compileall.compile_dir(source, quiet=1)
        yield Path(folder)


def _to_the_picture(root: Path, browser: Browser) -> float:
    """The browser is open already, with nothing in its cache."""
    page, command = browser.new_page(), [sys.executable, "-c", COMMAND, "--server.headless=true"]
    start = time.perf_counter()
    with running_server(command, root, {"PYTHONPATH": str(root)}) as (address, _):
        page.goto(address, wait_until="commit")
        page.wait_for_function("document.querySelector('.js-plotly-plot .point')", polling=20)
        taken = time.perf_counter() - start
        page.close()
    return taken


def _row(name: str, ours: float, other: float, limit: float) -> None:
    row(name, f"{ours:.2f} s", f"{other:.2f} s", at_most(ours / other, limit))


def starting() -> None:
    heading("Starting", "Ours", "The other", "Times as long")
    with _release() as release, chromium() as browser:
        a, b = side_by_side(
            partial(run_command, "--help"), partial(run_python, ROOT, "import pandas")
        )
        _row("`--help`, beside `import pandas`", a, b, 1)
        pc.load_demo("wine").frame.to_csv(wine := release / "wine.csv", index=False)
        a, b = side_by_side(
            partial(run_command, "fit", wine), partial(run_python, ROOT, _RIVAL, wine)
        )
        _row("`fit` on Wine, beside pandas and scikit-learn", a, b, 0.8)
        rounds = [[_to_the_picture(root, browser) for root in (ROOT, release)] for _ in range(15)]
        a, b = map(median, zip(*rounds, strict=True))
        _row(f"From the command to Wine's picture, beside {RELEASE}", a, b, 0.5)


def beside_the_release() -> None:
    heading("Work", "Ours", "The other", "Times as long")
    summary(100, as_text=True)()  # So that no import is timed.
    sizes = ((3_000, True), (3_000, False), (30_000, True))
    rounds = [[seconds(summary(size, as_text=text)) for size, text in sizes] for _ in range(3)]
    texts, counts, tenfold = map(median, zip(*rounds, strict=True))
    _row("`summarise` on 150 × 3,000 genotypes as text, beside 0, 1 and 2", texts, counts, 5)
    _row("Ten times those columns, beside the 3,000", tenfold, texts, 10)
    with _release() as release:
        for name, (_, limit) in SLOW_WORK.items():
            ours, earlier = (float(run_python(root, _TIME_OF, name)) for root in (ROOT, release))
            _row(f"{name}, beside {RELEASE}", ours, earlier, round(limit, 2))
