"""The one exception that bad input raises."""


class DataError(ValueError):
    """The data or a setting cannot be used. The message names the cause and the remedy."""


class NotATableError(DataError):
    """No reading option can help: the file is of another kind, damaged, empty or too large."""
