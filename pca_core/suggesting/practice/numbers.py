"""A table's numeric features before any step: a sample to recognise, and passes to be sure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import number_strips, text_names
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.fitting.analysis import Analysis

_SAMPLE_CELLS, _BLOCK_CELLS = 200_000, 2**18
_FEWEST_SAMPLE_ROWS, _MOST_SAMPLE_ROWS = 20, 2_000


@dataclass(frozen=True, eq=False)
class Numbers:
    """Every array is columns by rows, with NaN in a gap. Only `sample` is cheap on a long table."""

    analysis: Analysis
    names: list[str]
    # Positions of the fitted rows, and of those with the supplementary ones.
    fitted: Ints
    scored: Ints
    _strips: list[Floats] = field(repr=False)

    @classmethod
    def of(cls, analysis: Analysis) -> "Numbers":
        frame, fitted, extra = analysis.frame, analysis.rows, analysis.supplementary
        # With the constant ones, which the steps meet before they are left out.
        pipeline = analysis.pipeline
        names = pipeline.choose_columns(frame, pipeline.choose_rows(frame)[0])[0]
        scored = fitted if extra is None else np.union1d(fitted, extra.positions)
        return cls(analysis, names, fitted, scored, number_strips(frame, names))

    @property
    def frame(self) -> pd.DataFrame:
        return self.analysis.frame

    @cached_property
    def text_columns(self) -> list[str]:
        """The table's columns that are not numeric, whatever their role."""
        return text_names(self.frame)

    @cached_property
    def sample(self) -> Floats:
        """Fitted rows from all over the table."""
        count = np.clip(_SAMPLE_CELLS // len(self.names), _FEWEST_SAMPLE_ROWS, _MOST_SAMPLE_ROWS)
        places = np.linspace(0, len(self.fitted) - 1, min(int(count), len(self.fitted)))
        return self.at(self.fitted[places.round().astype(int)])

    @cached_property
    def low(self) -> Floats:
        """Each column's lowest value, in every row that gets a score."""
        return np.asarray(np.fmin.reduce([lowest(block) for block in self._blocks(self.scored)]))

    @cached_property
    def gaps(self) -> Ints:
        """Each column's count of them, in every row that gets a score."""
        if not self.analysis.fitted.has_gaps and self.scored is self.fitted:
            return np.zeros(len(self.names), dtype=int)
        return self.count(np.isnan, self.scored)

    def names_of(self, columns: Mask) -> list[str]:
        return [self.names[i] for i in np.flatnonzero(columns).tolist()]

    def at(self, rows: Ints) -> Floats:
        """The table's `rows`, by position."""
        unbroken = len(rows) > 0 and (np.diff(rows) == 1).all()
        index = slice(rows[0], rows[-1] + 1) if unbroken else rows
        values = np.concatenate([strip[:, index] for strip in self._strips], dtype=float)
        values[np.isinf(values)] = np.nan
        return values

    def count(self, test: Callable[[Floats], Mask], rows: Ints) -> Ints:
        """For each column, how many of its cells in `rows` pass the `test`."""
        return np.asarray(sum(test(block).sum(axis=1) for block in self._blocks(rows)))

    def rows_where(self, test: Callable[[Floats], Mask]) -> Ints:
        """The positions of the scored rows that pass the `test`, which gives one answer a row."""
        return self.scored[np.concatenate([test(block) for block in self._blocks(self.scored)])]

    def rows_with_nothing(self, columns: Mask) -> Ints:
        """The positions of the scored rows in which none of the `columns` is above 0."""
        return self.rows_where(lambda values: ~(highest(values[columns].T) > 0))

    def refuse_negative(self, what: str, columns: Mask | bool = True) -> None:
        """Raise DataError if one of the `columns` has a value that `what` cannot have."""
        if names := self.names_of((self.low < 0) & columns):
            raise DataError(
                f"{what} cannot be negative, but there are negative values in {named(names, 4)}. "
                "Leave those columns out, or choose the steps yourself if the values are "
                "logarithms already."
            )

    def _blocks(self, rows: Ints) -> Iterator[Floats]:
        size = max(_BLOCK_CELLS // len(self.names), 1)
        return (self.at(rows[start : start + size]) for start in range(0, len(rows), size))


def lowest(values: Floats) -> Floats:
    """Find it for each column, skipping gaps. NaN for an empty one."""
    return np.asarray(np.fmin.reduce(values, axis=1))


def highest(values: Floats) -> Floats:
    """Find it for each column, skipping gaps. NaN for an empty one."""
    return np.asarray(np.fmax.reduce(values, axis=1))


def is_fraction(values: Floats) -> Mask:
    """Which cells are neither whole nor missing."""
    return np.asarray(np.floor(values) < values)
