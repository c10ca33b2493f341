"""Say which of several files an error is in."""

from collections.abc import Iterator
from contextlib import contextmanager

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.reading.formats.archives import ARCHIVE_ERRORS
from pca_core.reading.formats.parquet import PARQUET_ERRORS


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Put the file's `name` before whatever goes wrong in reading it."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{quoted(name, 200)}: {error}") from None
    except (*PARQUET_ERRORS, *ARCHIVE_ERRORS) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise DataError(f"{quoted(name, 200)} cannot be read: {cause}.") from None
