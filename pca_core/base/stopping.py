"""Let a caller end a long computation between its passes, batches and iterations."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_CHECK: ContextVar[Callable[[], object]] = ContextVar("check", default=lambda: None)


@contextmanager
def stoppable(check: Callable[[], object]) -> Iterator[None]:
    """Call `check` at each `checkpoint` within. It stops the work by raising."""
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)


def checkpoint() -> None:
    """Mark a place where the work may be abandoned."""
    _CHECK.get()()
