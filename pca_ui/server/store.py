"""The owner's Workspace or, on a host, each visitor's, under the token in their cookie."""

import os
import threading
import time
from collections.abc import Callable
from functools import cache

from pca_ui.server.home import Home, named_home
from pca_ui.server.owner import owner
from pca_ui.server.visitor import is_from_an_earlier_run
from pca_ui.state.entry import Entry
from pca_ui.state.storage import StudyStorage
from pca_ui.state.workspace import Workspace

OWNER = "owner"
_SWEEP_SECONDS = 60
# Demos do not count against the memory, so their number has a limit of its own.
_MOST_DEMOS = 500
# Visitors who have nothing left but a notice take a few hundred bytes each.
_MOST_VISITORS = 50_000
_RESTARTED = (
    "The server has been restarted. It does not save work, so any earlier studies are gone."
)


class Store:
    """Past `most_bytes`, the study unused for longest is released, but never the latest."""

    def __init__(
        self,
        most_bytes: float,
        most_seconds: float,
        home: Home | None = None,
        clock: Callable[[], float] = time.time,
    ):
        self.most_bytes, self.most_seconds, self.home = most_bytes, most_seconds, home
        self._clock = clock
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.Lock()

    def workspace(self, token: str) -> Workspace:
        """The visitor's own, with whatever they have saved."""
        with self._lock:
            if (work := self._workspaces.get(token)) is None:
                work = Workspace(self._storage(token), self._clock, is_owners=token == OWNER)
                self._workspaces[token] = work
                if not self.home and is_from_an_earlier_run(token):
                    work.tell(_RESTARTED)
            work.last_seen = self._clock()
            return work

    def sweep(self) -> None:
        with self._lock:
            idle = [w for w in self._workspaces.values() if self._is_idle(w)]
            for work in idle:
                for entry in list(work.entries.values()):
                    _release(work, entry, f"it was not used for {self.most_seconds / 3600:g} hours")
            self._free_memory()
            self._forget_visitors()

    def sweep_forever(self) -> None:
        while True:
            if self.home and not owner():
                self._expire(self.home)
            time.sleep(_SWEEP_SECONDS)
            self.sweep()

    def _storage(self, token: str) -> StudyStorage | None:
        if not self.home:
            return None
        return self.home.owners_storage if token == OWNER else self.home.visitors_storage(token)

    def _is_idle(self, work: Workspace) -> bool:
        return self._clock() - work.last_seen > self.most_seconds

    def _free_memory(self) -> None:
        loaded = [
            (work, entry, entry.size())
            for work in self._workspaces.values()
            for entry in list(work.entries.values())
            if entry.study
        ]
        # A visitor who merely opened the page comes last, and so pushes nobody out.
        loaded.sort(key=lambda found: (found[1].is_greeting and not found[2], -found[1].last_used))
        used = demos = 0
        for work, entry, size in loaded:
            too_large = used and size and used + size > self.most_bytes
            if too_large or (not size and demos >= _MOST_DEMOS):
                _release(work, entry, "its memory ran short")
            else:
                used, demos = used + size, demos + (not size)

    def _forget_visitors(self) -> None:
        """Forget visitors with nothing in memory. One with a notice waiting stays longest."""
        empty = [
            (bool(work.notices), work.last_seen, token)
            for token, work in self._workspaces.items()
            if self._is_idle(work)
            and not (work.jobs or any(entry.study for entry in list(work.entries.values())))
        ]
        for has_notice, _, token in sorted(empty):
            if not has_notice or len(self._workspaces) > _MOST_VISITORS:
                del self._workspaces[token]

    def _expire(self, home: Home) -> None:
        with self._lock:
            present = [work for work in self._workspaces.values() if not self._is_idle(work)]
        for work in present:
            if work.storage:
                work.storage.touch()
        home.expire()


def _release(work: Workspace, entry: Entry, reason: str) -> None:
    """A visitor who is busy this moment is left for the next sweep."""
    if work.lock.acquire(blocking=False):
        try:
            if entry.id in work.entries and not work.jobs:
                work.release(entry, reason)
        finally:
            work.lock.release()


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
        home=person.home if (person := owner()) else named_home(),
    )
    # So that a server with no visitors forgets too.
    threading.Thread(target=store.sweep_forever, daemon=True).start()
    return store
