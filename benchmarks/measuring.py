"""Timing, and printing what was measured."""

import multiprocessing
import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
COMMAND = "import sys; from pca_ui.cli import main; sys.exit(main())"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """Median seconds. The works take turns, so that a busy spell slows them alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def peak_megabytes(work: Callable[[], object]) -> float:
    """What `work` adds at its peak. NumPy reports its arrays to tracemalloc."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


class Cost(NamedTuple):
    seconds: float
    # Resident, with that of any child process. It counts Arrow's, which tracemalloc cannot see.
    peak_megabytes: float
    added_megabytes: float
    result: Any


def in_a_new_process(work: Callable[[], object]) -> Cost:
    """So that no memory that earlier work left behind is reused."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_cost, work).result()


def _cost(work: Callable[[], object]) -> Cost:
    process = psutil.Process()

    def resident() -> float:
        return float(sum(x.memory_info().rss for x in (process, *process.children(True))) / 1e6)

    before = peak = resident()
    with ThreadPoolExecutor(1) as thread:
        start, running = time.perf_counter(), thread.submit(work)
        while wait([running], timeout=0.05).not_done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, resident())
        return Cost(time.perf_counter() - start, peak, peak - before, running.result())


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def at_least(value: float, target: float) -> str:
    return f"{value:.1f} (target {target:g}{'' if value >= target else ', missed'})"


def at_most(value: float, target: float, decimals: int = 2) -> str:
    return f"{value:,.{decimals}f} (limit {target:,g}{'' if value <= target else ', missed'})"


def run_python(root: Path, code: str, *arguments: object) -> str:
    """Run `code` in a new Python that takes PCA Workbench from `root`, and give what it prints."""
    command = [sys.executable, "-P", "-c", code, *map(str, arguments)]
    places = os.pathsep.join(map(str, (root, ROOT)))
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": places}, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def run_command(*arguments: object) -> None:
    run_python(ROOT, COMMAND, *arguments)
