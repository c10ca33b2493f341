"""Summaries of the cells that are no gaps, alike for rows in batches and for one array."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.weights import weight_array, weighted_sums

T = TypeVar("T")


class Summariser(Protocol):
    """Some rows, as a way to go through them."""

    def __call__(self, of: Callable[[Floats, Floats | None], T], merge: Callable[[T, T], T]) -> T:
        """Merge a summary `of` each batch's values, columns by rows, and weights."""


def one_batch(values: Floats, weights: Floats | None) -> Summariser:
    """Offer rows that are held whole."""
    return lambda of, merge: of(values, weights)


@dataclass(frozen=True, eq=False)
class Observed:
    """The cells that are no gaps, column by column. It merges."""

    rows: int
    gaps: int
    # The weighted sum of the cells, and the sum of their weights.
    total: Floats
    weight: Floats
    # NaN for an empty column.
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None) -> "Observed":
        """`values` is columns by rows, with NaN in a gap. `weights` are the rows'."""
        seen = np.isfinite(values)
        cells = np.where(np.isnan(values), 0.0, values)
        cells *= weight_array(weights, values.shape[1])
        total, weight = cells.sum(axis=1), weighted_sums(seen, weights)
        low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        return cls(values.shape[1], seen.size - int(seen.sum()), total, weight, low, high)

    @classmethod
    def over(cls, rows: Summariser) -> "Observed":
        """Count them in one pass."""
        return rows(cls.of, cls.merge)

    def merge(self, other: "Observed") -> "Observed":
        return Observed(
            self.rows + other.rows,
            self.gaps + other.gaps,
            self.total + other.total,
            self.weight + other.weight,
            np.fmin(self.low, other.low),
            np.fmax(self.high, other.high),
        )

    @property
    def mean(self) -> Floats:
        """A constant's is exact, and an empty column's is 0."""
        mean = self.total / np.where(self.weight > 0, self.weight, 1)
        return np.asarray(np.fmin(np.fmax(mean, self.low), self.high))


def observed_mean(values: Floats, weights: Floats | None = None) -> Floats:
    """Average each of the columns by rows, skipping gaps. See `Observed.mean`."""
    return Observed.of(values, weights).mean
