"""Timing, and printing what was measured."""

import time
import tracemalloc
from collections.abc import Callable
from statistics import median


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


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def at_least(value: float, target: float) -> str:
    return f"{value:.1f} (target {target:g}{'' if value >= target else ', missed'})"


def at_most(value: float, target: float) -> str:
    return f"{value:.2f} (limit {target:g}{'' if value <= target else ', missed'})"
