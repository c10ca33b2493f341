"""Import much code without the garbage collector, which takes a third of a short command's time."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Python would look through every object once more as it exits.
atexit.register(gc.freeze)


@contextmanager
def loading_code() -> Iterator[None]:
    """Code is never garbage, so later collections pass it by too."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
