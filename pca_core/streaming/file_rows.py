"""The fitted rows of files, as a source of batches."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from typing import TypeVar

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.base.partitions import in_threads
from pca_core.base.weights import weights_at
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.step import Batch
from pca_core.preparing.steps.transforms import BlockedError
from pca_core.streaming.cluster import Cluster
from pca_core.streaming.files import Files
from pca_core.streaming.part_reader import Piece, Reading
from pca_core.streaming.parts import Part
from pca_core.streaming.small_files import Task

T = TypeVar("T")
# 128 MB, which is less than the parts that are being read take.
MOST_HELD_CELLS = 2**24


@dataclass(frozen=True, eq=False)
class Chosen:
    """The rows to fit in one derived `frame`. `lost` counts the others by the step's number."""

    pipeline: Pipeline
    frame: pd.DataFrame
    positions: Ints
    gaps: Gaps
    lost: Counter[int]

    @classmethod
    def of(cls, pipeline: Pipeline, source: pd.DataFrame) -> "Chosen":
        """`pipeline` must have no step that chooses columns by their values."""
        frame = pipeline.derive(source)[0]
        chosen, counts = np.ones(len(frame), dtype=bool), [len(frame)]
        for step in pipeline.row_steps:
            chosen = step.choose(frame, chosen)[0]
            counts.append(int(np.count_nonzero(chosen)))
        gaps = pipeline.gaps_in(frame, *pipeline.split_features(frame))
        chosen = pipeline.gap_limits.choose(gaps, chosen)[1]
        positions = pipeline.gappy_rows.usable(gaps, chosen)[0]
        counts += [int(np.count_nonzero(chosen)), len(positions)]
        return cls(
            pipeline, frame, positions, gaps, Counter(dict(enumerate((-np.diff(counts)).tolist())))
        )

    def under(self, encoder: Encoder) -> Rows:
        weights = self.pipeline.written_weights(self.frame)
        about = (bool(self.gaps.by_column), (), self.pipeline.zero_is_missing, weights)
        return Rows(self.frame, self.positions, encoder, *about)


def over_pieces(reading: Reading, work: Callable[[Piece], T], part: Part) -> Iterator[T]:
    """The `work` on each piece of the `part`. A refusal says where its row numbers count from."""
    for piece in reading.pieces(part):
        try:
            yield work(piece)
        except BlockedError:
            raise
        except DataError as error:
            raise DataError(f"{reading.place(part, piece.first)} {error}") from None


def over_task(reading: Reading, work: Callable[[Piece], T], task: Task) -> Iterator[T]:
    """As `over_pieces`. Small files that are refused together are tried alone, to name the one."""
    if piece := task.as_one_piece(reading):
        with suppress(DataError):
            return iter([work(piece)])
    return (result for part in task.parts for result in over_pieces(reading, work, part))


def summed(
    cluster: Cluster,
    files: Files,
    doing: str,
    summary: Callable[[Piece], T | None],
    merge: Callable[[T, T], T],
) -> T | None:
    """One pass: the `summary` of every piece, merged in order. None stands for no rows."""
    reading = files.reading

    def merged(first: T | None, second: T | None) -> T | None:
        return second if first is None else first if second is None else merge(first, second)

    def of_task(task: Task) -> T | None:
        return reduce(merged, over_task(reading, summary, task), None)

    return reduce(merged, cluster.each(doing, of_task, files.tasks), None)


@dataclass(frozen=True, eq=False)
class FileRows(Rows):
    """Stands for `count` rows in `files`. They can be summarised, but not gone through in order."""

    count: int = field(kw_only=True)
    pipeline: Pipeline = field(kw_only=True)
    files: Files = field(kw_only=True)
    cluster: Cluster = field(kw_only=True)

    def __len__(self) -> int:
        return self.count

    def summarise(self, summary: Callable[[Iterator[Batch]], T], merge: Callable[[T, T], T]) -> T:
        of_piece = partial(_summary_of, self.pipeline, self.encoder, summary)
        if (result := summed(self.cluster, self.files, "Summing", of_piece, merge)) is None:
            raise DataError("The files changed while they were being read.")
        return result

    def merged(self, of: Callable[[Floats, Floats | None], T], merge: Callable[[T, T], T]) -> T:
        """EM makes a pass for each round, so rows with gaps are read only once if they are few."""
        cells = self.count * len(self.encoder.sources)
        if not self.has_gaps or cells > MOST_HELD_CELLS or self.cluster.client is not None:
            return super().merged(of, merge)
        values, weights = self._held

        def of_batch(start: int) -> T:
            rows = slice(start, start + self._batch_rows)
            return of(values[:, rows].copy(), weights_at(weights, rows))

        return reduce(merge, in_threads(of_batch, range(0, self.count, self._batch_rows)))

    @cached_property
    def _held(self) -> tuple[Floats, Floats | None]:
        batches = super().merged(lambda values, weights: [(values.copy(), weights)], operator.add)
        values, weights = zip(*batches, strict=True)
        return np.hstack(values), None if weights[0] is None else np.concatenate(weights)

    def batches(self) -> Iterator[Batch]:
        raise TypeError("A step that needs the rows themselves must be marked as unmergeable.")

    def matrix(self) -> Floats:
        """Only where that is no larger than the moments are."""
        if self.count <= len(self.encoder.sources):
            return self.map(np.copy).T
        return next(self.batches()).values

    @cached_property
    def _filled(self) -> None:
        """Each piece fills its own rows."""


def _summary_of(
    pipeline: Pipeline, encoder: Encoder, summary: Callable[[Iterator[Batch]], T], piece: Piece
) -> T | None:
    rows = Chosen.of(pipeline, piece.frame).under(encoder)
    return summary(rows.batches()) if len(rows) else None
