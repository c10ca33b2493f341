"""The one exception that bad input raises."""


class DataError(ValueError):
    """The data or a setting cannot be used. The message names the cause and the remedy."""


class NotATableError(DataError):
    """No reading option can help: the file is of another kind, damaged, empty or too large."""


class NoScoresError(DataError):
    """Rows were asked of an analysis that has none."""

    def __init__(self, message: str = ""):
        super().__init__(
            message
            or "This analysis is of a correlation or covariance matrix. That has no rows, so there "
            "are no scores, outliers or new rows: they need the original data."
        )
