"""Results and controls that are left out, with no message, where the fit lacks what they need."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from pca_core.fitting.needs import Need


class Fit(Protocol):
    def lacks(self, *needs: Need) -> str: ...


F = TypeVar("F", bound=Fit)
P = ParamSpec("P")
T = TypeVar("T")


def only_with(
    need: Need,
) -> Callable[[Callable[Concatenate[F, P], T]], Callable[Concatenate[F, P], T | None]]:
    """Make a function return None where its first argument lacks the `need`."""

    def decorate(
        compute: Callable[Concatenate[F, P], T],
    ) -> Callable[Concatenate[F, P], T | None]:
        @wraps(compute)
        def checked(fit: F, /, *given: P.args, **named: P.kwargs) -> T | None:
            return None if fit.lacks(need) else compute(fit, *given, **named)

        return checked

    return decorate
