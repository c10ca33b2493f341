"""Rows of a table in memory, fitted or new, as a source of batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TypeVar

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.caching import slow_property
from pca_core.base.columns import number_strips
from pca_core.base.notes import Notes
from pca_core.base.partitions import over_partitions
from pca_core.base.stopping import checkpoint
from pca_core.base.weights import effective_count, weights_at
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.gaps import are_gaps
from pca_core.preparing.steps.step import Batch, NumberStep

T = TypeVar("T")
# 2 MB of float64, so that a batch stays in the processor's cache while it is worked on.
_BATCH_CELLS = 2**18
_FEWEST_BATCH_ROWS = 2048
# BLAS spreads a wider product over the cores by itself.
_MOST_PARTITIONED_FEATURES = 400


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of `frame` at the ascending `positions`, encoded on demand, a batch at a time.

    A row's *position* counts in the table, and its *place* among these rows.
    """

    frame: pd.DataFrame
    positions: Ints
    encoder: Encoder
    has_gaps: bool
    notes: Notes = ()
    zero_is_missing: bool = False
    # One for each row of `frame`.
    table_weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def index(self) -> pd.Index:
        """Their labels in the table's own index."""
        return self.frame.index[self.positions]

    @property
    def weights(self) -> Floats | None:
        """One for each of these rows. None where all count alike."""
        return weights_at(self.table_weights, self.positions)

    @property
    def effective_count(self) -> float:
        """Kish's count of them."""
        return len(self) if (weights := self.weights) is None else effective_count(weights)

    def at(self, places: Ints) -> "Rows":
        """Only the rows at these ascending, distinct `places`."""
        return self._sharing_columns(replace(self, positions=self.positions[places]))

    def under(self, encoder: Encoder) -> "Rows":
        """The same rows, encoded by another `encoder`."""
        return self._sharing_columns(replace(self, encoder=encoder))

    def batches(self) -> Iterator[Batch]:
        """Unscaled features by rows, in order. Each batch overwrites the last."""
        buffer = np.empty((len(self.encoder.sources), min(self._batch_rows, len(self))))
        for start in range(0, len(self), self._batch_rows):
            positions = self.positions[start : start + self._batch_rows]
            yield self._encode(positions, buffer[:, : len(positions)])

    def matrix(self) -> Floats:
        """All the rows at once, as unscaled features by rows."""
        matrix = np.empty((len(self.encoder.sources), len(self)))
        for start in range(0, len(self), self._batch_rows):
            part = slice(start, start + self._batch_rows)
            self._encode(self.positions[part], matrix[:, part])
        return matrix

    def gaps(self) -> Mask:
        """Features by rows: the numbers that were missing, and so are filled."""
        gaps = np.zeros((len(self.encoder.sources), len(self)), dtype=bool)
        if self.has_gaps and (numbers := self.encoder.numbers):
            strips = number_strips(self.frame, numbers)
            gaps[: len(numbers)] = np.vstack(
                [are_gaps(strip[:, self.positions], self.zero_is_missing) for strip in strips]
            )
        return gaps

    def filled_counts(self) -> Ints:
        """For each row, how many of its numeric features were missing."""
        counts = np.zeros(len(self), dtype=int)
        if self.has_gaps and (numbers := self.encoder.numbers):
            for strip in number_strips(self.frame, numbers):
                gaps = are_gaps(strip, self.zero_is_missing)
                counts += np.count_nonzero(gaps, axis=0)[self.positions]
        return counts

    def summarise(self, summary: Callable[[Iterator[Batch]], T], merge: Callable[[T, T], T]) -> T:
        """One pass: the `summary` of each partition's batches, side by side, merged in order."""
        width = len(self.encoder.sources)
        if width > _MOST_PARTITIONED_FEATURES:
            return summary(self.batches())
        self._strips, self._codes, self._filled  # noqa: B018 (taken once, before the threads share them)
        parts = over_partitions(
            lambda positions: summary(
                self._sharing_columns(replace(self, positions=positions)).batches()
            ),
            self.positions,
            len(self) * width,
        )
        return reduce(merge, parts)

    def merged(self, of: Callable[[Floats, Floats | None], T], merge: Callable[[T, T], T]) -> T:
        """Make one pass, as a `Summariser` does."""
        return self.summarise(
            lambda batches: reduce(merge, (of(b.values, b.weights) for b in batches)), merge
        )

    def map(self, work: Callable[[Floats], Floats]) -> Floats:
        """Rows by results. `work` takes features by rows, and gives results by rows."""
        parts = self.summarise(lambda batches: [work(b.values) for b in batches], list.__add__)
        return np.hstack(parts).T

    @property
    def _batch_rows(self) -> int:
        width = max(len(self.encoder.sources), len(self.encoder.numeric), 1)
        return max(_FEWEST_BATCH_ROWS, _BATCH_CELLS // width)

    @cached_property
    def _strips(self) -> list[Floats]:
        return number_strips(self.frame, self.encoder.numeric)

    @cached_property
    def _codes(self) -> list[Ints]:
        return [c.codes(self.frame[c.column]) for c in self.encoder.encoding.categories]

    @slow_property
    def _filled(self) -> Batch | None:
        """Every row after the slow steps, if there are any for them to fill."""
        if not (self.has_gaps and (steps := self.encoder.slow_steps)):
            return None
        values = np.empty((len(self.encoder.numeric), len(self)))
        return self._through(steps, self._read(self.positions, self.positions, values))

    def _sharing_columns(self, other: "Rows") -> "Rows":
        """Taking thousands of columns out of a DataFrame is slow, so it is done once."""
        if other.encoder.numeric is self.encoder.numeric:
            vars(other)["_strips"] = self._strips
            if other.encoder.slow_steps == self.encoder.slow_steps:
                vars(other)["_filled"] = self._filled
        if other.encoder.encoding is self.encoder.encoding:
            vars(other)["_codes"] = self._codes
        return other

    def _encode(self, positions: Ints, out: Floats) -> Batch:
        checkpoint()
        encoder, count = self.encoder, len(self.encoder.numbers)
        unbroken = positions[-1] - positions[0] == len(positions) - 1
        index = slice(positions[0], positions[-1] + 1) if unbroken else positions
        if count:
            numbers, steps = out[:count], encoder.steps
            if (filled := self._filled) is not None:
                places = np.searchsorted(filled.positions, positions)
                batch = Batch(filled.values[:, places], filled.columns, positions)
                steps = steps[len(encoder.slow_steps) :]
            else:
                width = len(encoder.numeric)
                values = numbers if width == count else np.empty((width, len(positions)))
                batch = self._read(positions, index, values)
            if (done := self._through(steps, batch).values) is not numbers:
                numbers[:] = done
        encoder.encoding.apply([codes[index] for codes in self._codes], out[count:])
        return Batch(out, encoder.sources, positions, weights_at(self.table_weights, index))

    def _read(self, positions: Ints, index: Ints | slice, out: Floats) -> Batch:
        np.concatenate([strip[:, index] for strip in self._strips], out=out)
        if self.has_gaps:
            out[are_gaps(out, self.zero_is_missing)] = np.nan
        return Batch(out, self.encoder.numeric, positions)

    def _through(self, steps: Sequence[NumberStep], batch: Batch) -> Batch:
        batch = batch._replace(table=self.frame)
        for step in steps:
            if self.has_gaps or not step.only_fills:
                batch = step.apply(batch)
        return batch
