"""The server under many visitors, many uploads and too little memory."""

import gzip
import resource
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import Browser

import pca_core as pc
from benchmarks.app import chromium, upload
from benchmarks.measuring import heading, row
from benchmarks.tables import numbers
from pca_core.results.sheet import to_csv
from tests.browser.driver import Visitor, running_server

_CAP_GB = 3


def endurance() -> None:
    heading("Server", "Result")
    with chromium() as browser:
        row("Ten visitors at once", _ten_visitors(browser))
        row("50 uploads in a row", _fifty_uploads(browser))
        row(f"Address space capped at {_CAP_GB} GB", _under_a_cap(browser))


def _ten_visitors(browser: Browser) -> str:
    frames = [numbers(3_000 + seed, 12 + seed, seed) for seed in range(10)]
    with running_server() as (address, _):
        visitors = [Visitor(browser, address).open() for _ in frames]
        for visitor, frame in zip(visitors, frames, strict=True):
            visitor.upload(("table.csv", to_csv(frame).decode()), wait=False)
        right = 0
        for visitor, frame in zip(visitors, frames, strict=True):
            shown = visitor.sees("table.csv").settle().sidebar.inner_text()
            share = pc.fit(frame).cumulative_ratio["PC2"]
            right += f"{len(frame):,} rows" in shown and f"{share:.2%}" in shown
        for visitor in visitors:
            visitor.context.close()
    return f"{right} of 10 saw their own right result"


def _fifty_uploads(browser: Browser) -> str:
    with running_server(env={"PCA_WORKBENCH_MEMORY_GB": "0.25"}) as (address, process):
        visitor, memory = Visitor(browser, address).open(), []
        for seed in range(50):
            upload(visitor, numbers(50_000, 50, seed))
            memory.append(psutil.Process(process.pid).memory_info().rss / 1e6)
        visitor.context.close()
    peaks = ", ".join(f"{max(memory[start : start + 10]):.0f}" for start in range(0, 50, 10))
    return f"Most resident memory after each ten files of 18 MB: {peaks} MB"


def _under_a_cap(browser: Browser) -> str:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (_CAP_GB * 1024**3,) * 2)

    line = b"1," * 10_000 + b"2\n"
    files = {
        "limit of 1 GB": gzip.compress(b"1,2\n" * 25_000_000, 1) * 40,
        "limit is 100,000": (b"1," * 150_000 + b"1\n") * 3,
        "at most 10,000": gzip.compress(
            (line + line.replace(b"1", b"3").replace(b"2", b"5")) * 5_001, 1
        ),
    }
    # glibc reserves 64 MB of address space for each thread's arena, which a cap counts as used.
    env = {"MALLOC_ARENA_MAX": "2"}
    with (
        running_server(env=env, preexec_fn=cap) as (address, _),
        tempfile.TemporaryDirectory() as folder,
    ):
        visitor, outcomes = Visitor(browser, address).open(), []
        for words, data in files.items():
            (path := Path(folder, "large.csv")).write_bytes(data)
            shown = visitor.upload(path).main.inner_text()
            said = next((text for text in (words, "not enough memory") if text in shown), None)
            outcomes.append(f"“{said}”" if said else "NO MESSAGE")
        visitor.go("Projection").sees("PC1 (36.2%)")
        visitor.context.close()
    return f"Refused with {', '.join(outcomes)}; then it served the earlier data"
