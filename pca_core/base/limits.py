"""Sizes past which input is refused before the memory is spent."""

from pca_core.base.errors import DataError, NotATableError, TooLargeError

MAX_BYTES = 1024**3
# Room for the largest table as 8-byte numbers, with its eigenvectors.
MAX_SAVED_BYTES = 4 * MAX_BYTES
MAX_COLUMNS = 100_000
MAX_LEVELS = 200
MAX_SMALLER_SIDE = 10_000


def check_bytes(size: int, what: str = "The file") -> None:
    """Refuse a file, or what it unpacks to, that no reading option can make smaller."""
    if size > MAX_BYTES:
        raise NotATableError(
            f"{what} is larger than the limit of 1 GB. Keep fewer rows or columns, or have "
            "pca-workbench fit read it in parts."
        )


def check_saved_bytes(size: int) -> None:
    if size > MAX_SAVED_BYTES:
        raise DataError("Unpacked, the saved analysis is larger than the limit of 4 GB.")


def check_columns(count: int, refusal: type[DataError] = DataError) -> None:
    """`refusal` is NotATableError where no separator or sheet could give fewer columns."""
    if count > MAX_COLUMNS:
        raise refusal(
            f"The table has {count:,} columns, and the limit is {MAX_COLUMNS:,}. Keep fewer."
        )


def check_matrix(rows: int, features: int) -> None:
    if min(rows, features) > MAX_SMALLER_SIDE:
        raise TooLargeError(
            f"The prepared table has {rows:,} rows and {features:,} features, and the smaller of "
            f"the two may be at most {MAX_SMALLER_SIDE:,}. Keep only the most variable features, "
            "or fewer rows."
        )
