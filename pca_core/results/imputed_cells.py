"""How much of each row was filled in."""

from pca_core.base.arrays import Ints, Mask
from pca_core.preparing.rows import Rows

# The heading of the counts, in every table that has them.
FILLED = "filled_cells"


def filled_counts(rows: Rows) -> Ints | None:
    """How many numbers were filled in each of `rows`. None if there were none at all."""
    if not rows.has_gaps:
        return None
    counts = rows.filled_counts()
    return counts if counts.any() else None


def filled_column(rows: Rows) -> dict[str, Ints]:
    """For `DataFrame.assign`: the counts of `rows`, or nothing where there is no gap."""
    counts = filled_counts(rows)
    return {} if counts is None else {FILLED: counts}


def filled_share(rows: Rows) -> float:
    """Return the share of the features' cells in `rows` that were imputed."""
    counts = filled_counts(rows)
    return 0.0 if counts is None else float(counts.mean()) / len(rows.encoder.sources)


def mostly_filled(counts: Ints, n_numbers: int) -> Mask:
    """The rows whose `counts` are more than half of their `n_numbers` numeric features."""
    return 2 * counts > n_numbers
