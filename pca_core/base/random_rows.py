"""Random numbers that are laid beside a table's rows, one for each."""

import numpy as np

# Any number that nobody would choose as a seed.
_OWN_STREAM = 0x50434157


def row_draws(*key: int) -> np.random.Generator:
    """Give a fixed stream for each `key`.

    A plain seed would repeat the very numbers from which a user may have simulated the table, and a
    sample would then be of one group, or of the lowest values.
    """
    return np.random.default_rng([_OWN_STREAM, *key])
