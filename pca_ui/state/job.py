"""A browser tab's requests, carried out in a thread so that they can be stopped or left running."""

import threading
import time
from collections.abc import Callable, Sequence

import pca_core as pc
from pca_core.base.stopping import checkpoint, stoppable
from pca_ui.state.record import Record
from pca_ui.state.tab_session import BehindError, TabSession

Action = Callable[[TabSession], object]
# An action, with the id of the study that was on show when it was asked for.
Request = tuple[str, Action]
OUT_OF_MEMORY = "There is not enough memory for that. Use fewer rows or columns."
POLL_SECONDS = 0.1
_STOPPED = "Stopped. The study is as it was."
_STOPPED_LATE = "Stopped part of the way. Undo takes back what was done."


class _Stopped(BaseException):
    """Like KeyboardInterrupt, it passes every handler of errors."""


class Job:
    """It outlives the page that asked for it. Changes to one study are made in order.

    Args:
        tab: Its own, which it may move to another study.
        requests: After them, it loads the study that it is on.
        own: The same browser tab's earlier jobs. Another's change makes a request out of date.
    """

    def __init__(self, tab: TabSession, requests: Sequence[Request], own: Sequence["Job"] = ()):
        self.tab, self.study_id, self._requests = tab, tab.listed.id, list(requests)
        self.refusal: pc.DataError | None = None
        # A fault of ours, for the page to raise.
        self.crash: Exception | None = None
        # When it ended, and the record of the study that it was then on, unless that is news.
        self.ended = 0.0
        self.record: Record | None = None
        self.is_stopped = False
        self._started, self._over = time.monotonic(), threading.Event()
        with tab.work.lock:
            self._earlier = [(job, job in own) for job in tab.work.jobs_on(self.study_id)]
            self._setup = tab.listed.record.setup
            tab.work.jobs.append(self)
        tab.wait_for_turn = self._wait_for_turn
        self.thread = threading.Thread(target=self._run, daemon=True)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def wait(self, seconds: float = 0) -> bool:
        """Tell whether it is over, after waiting at most so long."""
        return self._over.wait(max(seconds, 0))

    def stop(self) -> None:
        """End it at once. Its thread changes nothing more, and ends at its next checkpoint."""
        with self.tab.work.lock:
            if not self.wait():
                self.is_stopped = True
                self._end()

    def _run(self) -> None:
        try:
            with stoppable(self._check):
                while self._requests:
                    self._carry_out(*self._requests.pop(0))
                self._carry_out(self.study_id, lambda tab: tab.entry)
        except _Stopped:
            pass
        except Exception as error:
            self.crash = error
        finally:
            with self.tab.work.lock:
                self._end()

    def _carry_out(self, shown: str, action: Action) -> None:
        tab = self.tab
        # A request that follows a switch was meant for the study that it left.
        tab.is_behind |= shown != self.study_id or tab.study_id != self.study_id
        try:
            checkpoint()
            action(tab)
        except BehindError as error:
            tab.notices.append(str(error))
        except pc.DataError as error:
            # Its traceback would keep the failed fit's arrays for as long as it is shown.
            self.refusal = error.with_traceback(None)
        except MemoryError:
            self.refusal = pc.DataError(OUT_OF_MEMORY)

    def _check(self) -> None:
        if self.is_stopped:
            raise _Stopped

    def _wait_for_turn(self) -> None:
        if self.tab.study_id != self.study_id:
            return
        for job, is_own in self._earlier:
            while not job.wait(POLL_SECONDS):
                checkpoint()
            setup = self.tab.listed.record.setup
            self.tab.is_behind |= not is_own and setup != self._setup
            self._setup, self._earlier = setup, self._earlier[1:]

    def _end(self) -> None:
        if not self.wait():
            tab = self.tab
            entry = tab.work.entries.get(tab.study_id or "")
            if entry and not (tab.is_behind and entry.id == self.study_id):
                self.record = entry.record
            if entry and self.is_stopped:
                is_part_done = not self._earlier and entry.record.setup != self._setup
                tab.notices.append(_STOPPED_LATE if is_part_done else _STOPPED)
            self.ended = time.monotonic()
            self.tab.work.jobs.remove(self)
            self._requests, self._earlier = [], []
            self._over.set()
