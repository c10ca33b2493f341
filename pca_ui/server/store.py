"""Every visitor's Workspace, in memory, under a token that only their browser holds."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from pca_ui.state.workspace import Workspace

_SWEEP_SECONDS = 60


@dataclass
class _Entry:
    workspace: Workspace
    last_seen: float


class Store:
    """Past `most_bytes`, the work unseen for longest goes first; never that of the one asking."""

    def __init__(
        self, most_bytes: float, most_seconds: float, clock: Callable[[], float] = time.monotonic
    ):
        self.most_bytes, self.most_seconds, self._clock = most_bytes, most_seconds, clock
        self._entries: dict[str, _Entry] = {}
        self._lock = threading.Lock()

    def find(self, token: str) -> Workspace | None:
        with self._lock:
            entry = self._entries.get(token)
            if entry is None or self._is_stale(entry):
                return None
            entry.last_seen = self._clock()
            return entry.workspace

    def start(self, token: str) -> Workspace:
        """A fresh Workspace, in place of any that the token had."""
        workspace = Workspace()
        with self._lock:
            self._entries[token] = _Entry(workspace, self._clock())
        return workspace

    def sweep(self) -> None:
        with self._lock:
            newest_first = sorted(self._entries.items(), key=lambda item: -item[1].last_seen)
            used = 0
            for place, (token, entry) in enumerate(newest_first):
                size = entry.workspace.size()
                if self._is_stale(entry) or (place and used + size > self.most_bytes):
                    del self._entries[token]
                else:
                    used += size

    def sweep_forever(self) -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            self.sweep()

    def _is_stale(self, entry: _Entry) -> bool:
        return self._clock() - entry.last_seen > self.most_seconds


_STARTING = threading.Lock()


def shared_store() -> Store:
    """The server's one Store. It is made, and its sweeping started, on first use."""
    with _STARTING:
        return _started_store()


@cache
def _started_store() -> Store:
    store = Store(
        most_bytes=float(os.environ.get("PCA_WORKBENCH_MEMORY_GB", "4")) * 1024**3,
        most_seconds=float(os.environ.get("PCA_WORKBENCH_HOURS", "8")) * 3600,
    )
    # So that a server with no visitors forgets too.
    threading.Thread(target=store.sweep_forever, daemon=True).start()
    return store
