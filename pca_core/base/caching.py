"""A `cached_property` for slow results, which threads must not wait for."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class slow_property(cached_property[T]):
    """Before Python 3.12 all instances share one lock, so one fit would hold up the others."""

    def __init__(self, func: Callable[[Any], T]):
        super().__init__(func)
        vars(self)["lock"] = nullcontext()
