"""Where the features have no usable value."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories, number_strips
from pca_core.base.notes import quoted, rows_named
from pca_core.base.partitions import over_partitions


class Gaps:
    """`by_column` marks the rows that lack a value, for each column in which some do."""

    def __init__(self, frame: pd.DataFrame, numeric: Sequence[str], categorical: Sequence[str]):
        self._n = len(frame)
        self._measurements = set(numeric or categorical)
        self.by_column: dict[str, Mask] = {}
        self.infinite: list[str] = []
        strips, start = number_strips(frame, numeric), 0
        for strip, is_finite in zip(strips, _finite_sums(strips), strict=True):
            for i in np.flatnonzero(~is_finite).tolist():
                self.by_column[numeric[start + i]] = ~np.isfinite(strip[i])
                if len(rows := np.flatnonzero(np.isinf(strip[i]))):
                    self.infinite.append(f"{quoted(numeric[start + i])} in {rows_named(rows)}")
            start += len(strip)
        for name in categorical:
            codes = as_categories(frame[name])[0]
            if codes.min(initial=0) < 0:
                self.by_column[name] = codes < 0

    def incomplete(self) -> Mask:
        """Rows with a gap in any column."""
        rows = np.zeros(self._n, dtype=bool)
        for gaps in self.by_column.values():
            rows |= gaps
        return rows

    def unmeasured(self) -> Mask:
        """Rows with no number at all; or no category, where there are no numeric features."""
        rows = np.full(self._n, self._measurements <= self.by_column.keys())
        for name in self._measurements & self.by_column.keys():
            rows &= self.by_column[name]
        return rows

    def counts(self, rows: Ints) -> dict[str, int]:
        """Missing cells among `rows`, for the columns that have any."""
        counts = {name: int(gaps[rows].sum()) for name, gaps in self.by_column.items()}
        return {name: count for name, count in counts.items() if count}


def _finite_sums(strips: list[Floats]) -> list[Mask]:
    """A finite sum clears a whole column in one quick pass."""

    def check(part: Ints) -> list[Mask]:
        return [np.isfinite(strips[i].sum(axis=1)) for i in part.tolist()]

    with np.errstate(invalid="ignore", over="ignore"):
        parts = over_partitions(check, np.arange(len(strips)), sum(s.size for s in strips))
    return [mask for part in parts for mask in part]
