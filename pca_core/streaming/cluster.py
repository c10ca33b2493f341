"""Run one task for each part on Dask, and hand the results back in the parts' order."""

import logging
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.streaming.finding import Part

T = TypeVar("T")
# A `distributed.Client`, a scheduler's address, or None for a cluster on this machine.
Where = Any
# Called with what a pass is doing, and the share of it that is done.
Report = Callable[[str, float], object]

_CONNECTING_SECONDS = 15
# Results wait on the workers until their turn, so only so many for each thread are asked for.
_AHEAD = 4
_NO_PAGES: dict[str, Any] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@dataclass(frozen=True, eq=False)
class Cluster:
    client: Any
    progress: Report | None = None

    def each(self, doing: str, work: Callable[[Part], T], parts: Sequence[Part]) -> Iterator[T]:
        """The `work` on each of the `parts`, exactly once, however often Dask has to run it."""
        from distributed import KilledWorker

        submitted = (self.client.submit(_attempt, work, part, pure=False) for part in parts)
        threads = max(sum(self.client.nthreads().values()), 4)
        waiting = deque(islice(submitted, _AHEAD * threads))
        for done, part in enumerate(parts):
            if self.progress:
                self.progress(doing, done / len(parts))
            try:
                result = pickle.loads(waiting.popleft().result())
            except KilledWorker:
                result = DataError(
                    f"Every worker that tried {quoted(part.name, 200)} died. They may need more "
                    "memory."
                )
            if isinstance(result, DataError):
                # So that nothing is still being written while the caller clears up.
                self.client.gather(list(waiting), errors="skip")
                raise result
            waiting.extend(islice(submitted, 1))
            yield result
        if self.progress:
            self.progress(doing, 1)


def _attempt(work: Callable[[Part], T], part: Part) -> bytes:
    """Packed, since Dask is slow to weigh DataFrames. Bad input is no failure for it to log."""
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            return pickle.dumps(work(part))
    except DataError as error:
        return pickle.dumps(error)


@contextmanager
def connected(where: Where, progress: Report | None = None) -> Iterator[Cluster]:
    """A caller's Client is left open. Whatever is started here is closed."""
    try:
        import dask
        from distributed import Client, LocalCluster
    except ImportError:
        raise DataError(
            'Reading files in parts needs Dask. In the checkout, run: pip install ".[large]". '
            'Anywhere else, run: pip install "dask[distributed]".'
        ) from None
    with ExitStack() as stack:
        if where is None:
            # Threads need no `__main__` guard and no second import. Arrow and BLAS free the GIL.
            stack.enter_context(dask.config.set(_NO_PAGES))
            stack.enter_context(threadpool_limits(1, "blas"))
            local = LocalCluster(
                host="127.0.0.1",
                protocol="tcp://",
                processes=False,
                n_workers=1,
                threads_per_worker=os.cpu_count(),
                memory_limit=0,
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.ERROR,
            )
            where = stack.enter_context(local)
        if not isinstance(where, Client):
            try:
                where = Client(where, timeout=_CONNECTING_SECONDS, set_as_default=False)
            except (OSError, ValueError):
                raise DataError(f"No Dask scheduler answers at {quoted(where)}.") from None
            stack.callback(where.close)
        yield Cluster(where, progress)
