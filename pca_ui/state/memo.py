"""A small cache that belongs to one Study or its data, so that visitors never share a result."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Memo:
    """The most recently used results, so that redrawing a page computes nothing again."""

    def __init__(self, size: int = 32):
        self._size = size
        self._results: dict[Hashable, Any] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        result = self._results.pop(key) if key in self._results else compute()
        self._results[key] = result
        for stale in list(self._results)[: -self._size]:
            self._results.pop(stale, None)
        return cast(T, result)

    def peek(self, key: Hashable) -> Any:
        return self._results.get(key)

    def take(self, other: "Memo", keys: Iterable[Hashable]) -> None:
        """Share those of `other`'s results that it has under these `keys`."""
        self._results |= {key: other._results[key] for key in keys if key in other}
