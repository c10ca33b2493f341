"""Run one task for each part, in threads or on Dask, and hand the results back in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from pca_core.base.errors import DataError
from pca_core.base.partitions import usable_cores
from pca_core.streaming.dask_workers import DaskWorkers, dask_client
from pca_core.streaming.parts import Part
from pca_core.streaming.small_files import Task

T = TypeVar("T")
P = TypeVar("P", Part, Task)
# A `distributed.Client`, a scheduler's address, or None for threads in this process.
Where = Any
# Called with what a pass is doing, and the share of it that is done.
Report = Callable[[str, float], object]

# Results are held until their turn, so only so many for each thread are asked for.
_AHEAD = 4


class _Threads:
    """They open no port and need no `__main__` guard. Arrow and BLAS free the GIL."""

    def __init__(self) -> None:
        self.threads = usable_cores()
        self._pool = ThreadPoolExecutor(self.threads)

    def submit(self, task: Callable[[], T], name: str) -> Callable[[], T]:
        return self._pool.submit(task).result

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


@dataclass(frozen=True, eq=False)
class Cluster:
    # None means threads.
    client: Any
    progress: Report | None = None

    def each(self, doing: str, work: Callable[[P], T], parts: Sequence[P]) -> Iterator[T]:
        """Yield the `work` on each of the `parts`, once, however often Dask has to run it."""
        workers = _Threads() if self.client is None else DaskWorkers(self.client)
        # Closing waits, so that nothing is still being written while the caller clears up.
        with closing(workers):
            submitted = (workers.submit(partial(_attempt, work, x), x.name) for x in parts)
            waiting = deque(islice(submitted, _AHEAD * workers.threads))
            for done in range(len(parts)):
                if self.progress:
                    self.progress(doing, done / len(parts))
                if isinstance(result := waiting.popleft()(), DataError):
                    raise result
                waiting.extend(islice(submitted, 1))
                yield result
        if self.progress:
            self.progress(doing, 1)


def _attempt(work: Callable[[P], T], part: P) -> T | DataError:
    """Return the refusal of bad input, which is no failure for Dask to log."""
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            return work(part)
    except DataError as error:
        return error


@contextmanager
def connected(where: Where, progress: Report | None = None) -> Iterator[Cluster]:
    """Leave a caller's Client open, and close whatever is started here."""
    if where is None:
        with threadpool_limits(1, "blas"):
            yield Cluster(None, progress)
    else:
        with dask_client(where) as client:
            yield Cluster(client, progress)
