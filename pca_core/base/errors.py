"""The one exception that bad input raises."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self


class DataError(ValueError):
    """The data or a setting cannot be used. The message names the cause and the remedy."""


@dataclass(frozen=True)
class Remedy:
    """`changes` are Recipe fields, to go on top of the Recipe that was refused."""

    title: str
    changes: Mapping[str, Any]


class RemediableError(DataError):
    """A Recipe that one of the `remedies` would let through."""

    def __init__(self, message: str, remedies: Sequence[Remedy] = ()):
        super().__init__(message)
        self.remedies = tuple(remedies)

    @classmethod
    def listing(cls, cause: str, remedies: Sequence[Remedy]) -> Self:
        """With a message that gives the `cause`, and then each of the `remedies`."""
        ways = "; or ".join(remedy.title[0].lower() + remedy.title[1:] for remedy in remedies)
        return cls(f"{cause} {ways[:1].upper()}{ways[1:]}." if ways else cause, remedies)


class NotATableError(DataError):
    """No reading option can help: the file is of another kind, damaged, empty or too large."""


class NotAvailableError(DataError):
    """This kind of fit lacks what a result needs, as a matrix lacks rows."""


class TooLargeError(DataError):
    """The table can be read, and fitted once it has fewer rows or features."""
