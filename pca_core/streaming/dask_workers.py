"""Run tasks on a Dask cluster that the user names, and say why where it cannot."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.base.version import VERSION

T = TypeVar("T")

# For the scheduler to answer, and for a cluster with no worker to get one.
_PATIENCE_SECONDS = 15
_POLL_SECONDS = 1


class ClusterError(DataError):
    """The cluster failed, and not the files."""


@contextmanager
def dask_client(where: Any) -> Iterator[Any]:
    """Yield `where` if it is a Client. Otherwise connect to it, and close that connection."""
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError(
            'A cluster needs Dask. In the checkout, run: pip install ".[large]". '
            'Anywhere else, run: pip install "dask[distributed]".'
        ) from None
    if isinstance(where, Client):
        yield where
        return
    try:
        client = Client(where, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise ClusterError(f"No Dask scheduler answers at {quoted(where)}.") from None
    # It would log a lost scheduler with a traceback, beside our own message.
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL + 1)
    try:
        yield client
    finally:
        client.close()
        log.setLevel(level)


class DaskWorkers:
    """The tasks of one pass."""

    def __init__(self, client: Any):
        self._client = client
        self._running = set[Any]()
        with self._scheduler():
            self.threads: int = max(sum(client.nthreads().values()), 4)

    def submit(self, task: Callable[[], T], name: str) -> Callable[[], T]:
        """Start the `task` on the file `name`, and return a function that waits for its result."""
        import cloudpickle

        # Nested, so that it travels by value and runs under any release of ours, or none.
        def run(release: str, packed: bytes) -> bytes | str:
            try:
                from pca_core.base import version
            except ImportError:
                return "no PCA Workbench"
            if release != version.VERSION:
                return f"PCA Workbench {version.VERSION}"
            # Packed, since Dask is slow to weigh DataFrames.
            return pickle.dumps(pickle.loads(packed)())

        packed = cloudpickle.dumps(task)
        with self._scheduler():
            future = self._client.submit(run, VERSION, packed, pure=False)
        self._running.add(future)
        return partial(self._result, future, name)

    def close(self) -> None:
        """Wait for the tasks that were started, unless the cluster has failed."""
        with suppress(ClusterError):
            for future in self._running:
                self._wait(future)
        self._running.clear()

    def _result(self, future: Any, name: str) -> Any:
        from distributed import KilledWorker

        try:
            self._wait(future)
            with self._scheduler():
                result = future.result()
        except KilledWorker:
            raise ClusterError(
                f"Every worker that tried {quoted(name, 200)} died. They may need more memory."
            ) from None
        except ClusterError:
            self._running.clear()
            raise
        self._running.remove(future)
        if isinstance(result, str):
            raise ClusterError(
                f"A worker has {result}, and this is release {VERSION}. Install the same release "
                "on every machine, and restart the workers."
            )
        return pickle.loads(result)

    def _wait(self, future: Any) -> None:
        last_seen = time.monotonic()
        with self._scheduler():
            while not future.done():
                with suppress(TimeoutError):
                    future.exception(_POLL_SECONDS)
                if future.done() or self._client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _PATIENCE_SECONDS:
                    raise ClusterError(
                        f"The Dask cluster has had no worker for {_PATIENCE_SECONDS} seconds. "
                        "Start some with dask worker, or name no cluster to use this machine."
                    )

    @contextmanager
    def _scheduler(self) -> Iterator[None]:
        from distributed.comm import CommClosedError

        try:
            yield
        except Exception as error:
            # A client that has lost its scheduler fails in many ways.
            is_lost = isinstance(error, CancelledError | CommClosedError)
            if not is_lost and self._client.status == "running":
                raise
            raise ClusterError(
                "The connection to the Dask scheduler was lost, and nothing was written. Check "
                "that it is running, and start again."
            ) from None
