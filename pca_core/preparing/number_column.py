"""What a numeric column's name and values show of it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_numbers
from pca_core.preparing import column_names as named
from pca_core.preparing.column_names import words_of

# With fewer rows, 1, 2, 3... or a few repeated integers may well be measurements.
ROWS_FOR_A_PATTERN = 20
FEW_VALUES = 10
_ROWS_FOR_AN_ID = 100


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """A numeric column that varies. The first rows tell whether it is `whole`, and `counting`."""

    frame: pd.DataFrame
    name: str
    low: float
    high: float
    whole: bool
    counting: bool

    @cached_property
    def words(self) -> str:
        return words_of(self.name)

    @cached_property
    def values(self) -> Floats:
        return as_numbers(self.frame[self.name])

    @cached_property
    def counts(self) -> pd.Series:
        return self.frame[self.name].value_counts().sort_index()

    @property
    def has_few_values(self) -> bool:
        return self.whole and self.high - self.low < FEW_VALUES

    @property
    def thins_out(self) -> bool:
        """A count that starts at 0 has a tail, which codes lack."""
        counts = self.counts.to_numpy()
        return bool(self.low == 0 and len(counts) > 3 and counts[-1] < counts[:3].max() / 5)

    @property
    def is_in_order(self) -> bool:
        """Say whether it has many whole values, and nearly every change is a rise."""
        if not self.whole or len(self.counts) < ROWS_FOR_A_PATTERN:
            return False
        steps = np.diff(self.values)
        return bool((steps > 0).sum() > 19 * (steps < 0).sum())

    @property
    def is_an_id(self) -> bool:
        """A name that only ends as an id's needs numbers that are in order, or never repeat."""
        if not self.whole or self.is_named(named.ID):
            return self.whole
        return self.is_named(named.ENDS_AS_AN_ID, 0) and (
            self.is_in_order or len(self.counts) >= max(len(self.frame), _ROWS_FOR_AN_ID)
        )

    def is_named(
        self, pattern: re.Pattern[str], low: float = -np.inf, high: float = np.inf
    ) -> bool:
        """Say whether its name fits, and its numbers lie where they then should."""
        return low <= self.low and self.high <= high and bool(pattern.fullmatch(self.words))
