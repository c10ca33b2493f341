"""Share a pass over many cells among the processor's cores."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from pca_core.base.arrays import Floats, Ints
from pca_core.base.stopping import checkpoint

S = TypeVar("S")
T = TypeVar("T")

# Fixed, so that the order of the sums, and with it the rounding, is not up to the machine.
_PARTITIONS = 8
_FEWEST_CELLS = 4_000_000
# The limit on BLAS threads holds for the whole process, so only one pass may set it at a time.
_ONE_AT_A_TIME = threading.Lock()


def usable_cores() -> int:
    """Count the cores that this process may use, under its affinity and any container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


@cache
def _pools(_has_scipy: bool) -> ThreadpoolController:
    """Find the libraries that are loaded, which is slow. SciPy brings a BLAS of its own."""
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS from starting threads, where others already have the cores."""
    with _ONE_AT_A_TIME, _pools("scipy.optimize" in sys.modules).limit(limits=1, user_api="blas"):
        yield


def over_partitions(work: Callable[[Ints], T], items: Ints, cells: int) -> list[T]:
    """`work` on consecutive parts of `items`, in order. A job of few `cells` is one part."""
    if cells < _FEWEST_CELLS or len(items) < _PARTITIONS:
        return [work(items)]

    def in_thread(part: Ints) -> T:
        with np.errstate(**errors):
            return work(part)

    errors = np.geterr()
    with one_blas_thread():
        return in_threads(in_thread, np.array_split(items, _PARTITIONS))


def for_strips(work: Callable[[Floats], T], strips: Sequence[Floats]) -> list[T]:
    """`work` on each of the `strips` of a table, in order."""

    def on_some(part: Ints) -> list[T]:
        return [work(strips[i]) for i in part.tolist()]

    parts = over_partitions(on_some, np.arange(len(strips)), sum(x.size for x in strips))
    return [result for part in parts for result in part]


def extremes(values: Floats) -> Floats:
    """The lowest of each of the columns by rows, and the highest. NaN where it has only gaps."""

    def ends(part: Ints) -> Floats:
        columns = values[part[0] : part[-1] + 1]
        return np.array([end.reduce(columns, axis=1) for end in (np.fmin, np.fmax)])

    return np.hstack(over_partitions(ends, np.arange(len(values)), values.size))


def in_threads(work: Callable[[S], T], items: Sequence[S]) -> list[T]:
    """`work` on each of the `items`, in order. It gains where NumPy or Arrow free the GIL."""

    def checked(item: S) -> T:
        checkpoint()
        return work(item)

    if len(items) < 2:
        return list(map(checked, items))
    context = copy_context()
    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(lambda item: context.copy().run(checked, item), items))
