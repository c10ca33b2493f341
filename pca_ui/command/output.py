"""What the commands print, and sending it to standard output."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, quoted
from pca_core.exporting.files import explained

_STANDARD_OUTPUT = 1


def listed(notes: Notes) -> str:
    """Notes as lines of a terminal."""
    return "".join(f"{'Check' if isinstance(n, Caution) else 'Note'}: {n}\n" for n in notes)


def check_output(inputs: Iterable[Path]) -> None:
    """Raise DataError if standard output leads into one of the `inputs`, as after `>> data.csv`."""
    for path in inputs:
        with suppress(OSError):
            if path.is_file() and os.path.samestat(path.stat(), os.fstat(_STANDARD_OUTPUT)):
                raise DataError(
                    f"The output leads into the input {quoted(path, 200)}. Send it to another file."
                )


def send_output(text: str) -> None:
    """Print whole lines. Raises DataError if they cannot all be written."""
    try:
        # Unbuffered, Python overlooks a write that is cut short. The last newline then fails.
        print(text.removesuffix("\n"), flush=True)
    except OSError as error:
        # Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A closed pipe only means that the reader, such as `head`, has enough.
        if not isinstance(error, BrokenPipeError):
            raise DataError(f"Cannot write the output: {explained(error)}") from error
