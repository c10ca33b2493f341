"""Results that are left out, with no message, where the fit lacks what they need."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need

P = ParamSpec("P")
T = TypeVar("T")


def only_with(
    need: Need,
) -> Callable[
    [Callable[Concatenate[Analysis, P], T]], Callable[Concatenate[Analysis, P], T | None]
]:
    """Make a function of an analysis return None where that analysis lacks the `need`."""

    def decorate(
        compute: Callable[Concatenate[Analysis, P], T],
    ) -> Callable[Concatenate[Analysis, P], T | None]:
        @wraps(compute)
        def checked(analysis: Analysis, /, *given: P.args, **named: P.kwargs) -> T | None:
            return None if analysis.lacks(need) else compute(analysis, *given, **named)

        return checked

    return decorate
