"""Parts of a page that are left out, with no message, where the fit lacks what they need."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need

T = TypeVar("T")


def only_with(need: Need) -> Callable[[Callable[[Analysis], T]], Callable[[Analysis], T | None]]:
    """Make a function of an analysis return None where that analysis lacks the `need`."""

    def decorate(compute: Callable[[Analysis], T]) -> Callable[[Analysis], T | None]:
        return wraps(compute)(lambda analysis: None if analysis.lacks(need) else compute(analysis))

    return decorate
