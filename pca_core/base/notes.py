"""Notes: plain sentences that say what a step dropped, filled, renamed or guessed."""

from collections.abc import Iterable
from typing import SupportsInt

Notes = tuple[str, ...]


class Caution(str):
    """A note that the reader should check, because the result may not be the one they want."""

    __slots__ = ()


class Hint(Caution):
    """A Caution that a Suggestion takes up. Beside the suggestions, it is shown as a plain note."""

    __slots__ = ()


class Unmatched(Caution):
    """A Caution that names rows of an upload which are not in the table. No saved file holds it."""

    __slots__ = ()


def needs_checking(note: str) -> bool:
    """Whether `note` is a Caution that no Suggestion takes up."""
    return isinstance(note, Caution) and not isinstance(note, Hint)


def prefixed(start: str, notes: Iterable[str]) -> Notes:
    """Put `start` before each of the `notes`. A Caution stays one."""
    return tuple(type(note)(start + note) for note in notes)


def quoted(text: object, longest: int = 80) -> str:
    """Mark users' text, so that a screen can show it literally."""
    line = " ".join(str(text).split())
    return f"“{line if len(line) <= longest else line[: longest - 1] + '…'}”"


def joined(items: Iterable[str], most: int = 6, word: str = "and") -> str:
    """'a, b and c', or 'a, b and 98 more'."""
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} more"]
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def named(names: Iterable[object], most: int = 6) -> str:
    return joined(map(quoted, names), most)


def counted(count: SupportsInt, noun: str) -> str:
    return f"{int(count):,} {noun}{'' if count == 1 else 's'}"


def rows_named(positions: Iterable[int], most: int = 6) -> str:
    """People count rows from 1."""
    numbers = [f"{position + 1}" for position in positions]
    return f"row{'' if len(numbers) == 1 else 's'} {joined(numbers, most)}"
