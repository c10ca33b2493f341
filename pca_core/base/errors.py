"""The one exception that bad input raises."""


class DataError(ValueError):
    """The data or a setting cannot be used. The message names the cause and the remedy."""
