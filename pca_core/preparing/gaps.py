"""Where the features have no usable value."""

import copy
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories, number_strips
from pca_core.base.notes import quoted, rows_named
from pca_core.base.partitions import for_strips


class Gaps:
    """`by_column` marks the rows that lack a value, for each column in which some do."""

    def __init__(
        self,
        frame: pd.DataFrame,
        numeric: Sequence[str],
        categorical: Sequence[str],
        zero_is_missing: bool = False,
    ):
        self._n = len(frame)
        self.numeric, self.categorical = list(numeric), list(categorical)
        self.by_column: dict[str, Mask] = {}
        self.infinite: list[str] = []
        strips, start = number_strips(frame, numeric), 0
        for strip, is_finite in zip(strips, _finite_sums(strips), strict=True):
            whole = is_finite & strip.all(axis=1) if zero_is_missing else is_finite
            for i in np.flatnonzero(~whole).tolist():
                self.by_column[numeric[start + i]] = are_gaps(strip[i], zero_is_missing)
                if len(rows := np.flatnonzero(np.isinf(strip[i]))):
                    self.infinite.append(f"{quoted(numeric[start + i])} in {rows_named(rows)}")
            start += len(strip)
        for name in categorical:
            codes = as_categories(frame[name])[0]
            if codes.min(initial=0) < 0:
                self.by_column[name] = codes < 0

    @property
    def width(self) -> int:
        """How many columns there are, with a gap or not."""
        return len(self.numeric) + len(self.categorical)

    def without(self, columns: Sequence[str]) -> "Gaps":
        """Return the gaps of the other columns."""
        fewer, gone = copy.copy(self), set(columns)
        fewer.numeric = [name for name in self.numeric if name not in gone]
        fewer.categorical = [name for name in self.categorical if name not in gone]
        fewer.by_column = {name: x for name, x in self.by_column.items() if name not in gone}
        return fewer

    def in_each_row(self) -> Ints:
        """How many gaps."""
        counts = np.zeros(self._n, dtype=int)
        for gaps in self.by_column.values():
            counts += gaps
        return counts

    def incomplete(self) -> Mask:
        """Rows with a gap in any column."""
        rows = np.zeros(self._n, dtype=bool)
        for gaps in self.by_column.values():
            rows |= gaps
        return rows

    def unmeasured(self) -> Mask:
        """Rows with no number at all; or no category, where there are no numeric features."""
        measurements = set(self.numeric or self.categorical)
        rows = np.full(self._n, measurements <= self.by_column.keys())
        for name in measurements & self.by_column.keys():
            rows &= self.by_column[name]
        return rows

    def counts(self, rows: Ints) -> dict[str, int]:
        """Missing cells among `rows`, for the columns that have any."""
        counts = {name: int(gaps[rows].sum()) for name, gaps in self.by_column.items()}
        return {name: count for name, count in counts.items() if count}


def are_gaps(values: Floats, zero_is_missing: bool) -> Mask:
    gaps = ~np.isfinite(values)
    return gaps | (values == 0) if zero_is_missing else gaps


def _finite_sums(strips: list[Floats]) -> list[Mask]:
    """A finite sum clears a whole column in one quick pass."""
    with np.errstate(invalid="ignore", over="ignore"):
        return for_strips(lambda strip: np.isfinite(strip.sum(axis=1)), strips)
