"""What must be known of all the rows before a step can be fitted: counts, gaps and levels."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.notes import Caution, Notes, named
from pca_core.base.weights import weight_array, weights_at
from pca_core.fitting.moments import Moments
from pca_core.preparing.conditions import Condition
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.steps.encoding import Category, level_sizes
from pca_core.preparing.steps.feature_selection import Selection
from pca_core.preparing.steps.row_filters import FilterRows, SetRowsAside
from pca_core.preparing.steps.step import Fill
from pca_core.preparing.steps.transforms import BlockedError
from pca_core.streaming.cluster import Cluster
from pca_core.streaming.file_rows import Chosen, summed
from pca_core.streaming.files import Files
from pca_core.streaming.part_reader import Piece


@dataclass(frozen=True, eq=False)
class Census:
    """Counts of the rows to fit, in a piece or in many. It merges."""

    rows: int
    # By the number of the step that took them.
    lost: Counter[int]
    missing: Counter[str]
    infinite: frozenset[str]
    levels: dict[str, Counter[str]]
    # The sum of the weights, and of their squares.
    weights: Floats
    # For each of the `_conditions`, its values that no row has.
    unknown: list[set[str]]
    # Where there is no gap and no step has anything to learn, they need no pass of their own.
    moments: Moments | None

    @classmethod
    def of(cls, pipeline: Pipeline, source: pd.DataFrame) -> "Census":
        chosen = Chosen.of(pipeline, source)
        frame, positions, gaps = chosen.frame, chosen.positions, chosen.gaps
        weights = weights_at(pipeline.written_weights(frame), positions)
        levels = {x: level_sizes(frame[x], positions, weights) for x in gaps.categorical}
        for name, sizes in levels.items():
            Category.from_sizes(name, sizes)  # Refuses an id before its levels pile up.
        missing, each = gaps.counts(positions), weight_array(weights, len(positions))
        return cls(
            len(positions),
            chosen.lost,
            Counter(missing),
            frozenset(x for x in missing if x in gaps.numeric and np.isinf(frame[x]).any()),
            {name: Counter(sizes) for name, sizes in levels.items()},
            np.array([each.sum(), each @ each]),
            [condition.unknown(frame) for condition in _conditions(pipeline)],
            None if missing or levels or not len(positions) else _early_moments(chosen),
        )

    def merge(self, other: "Census") -> "Census":
        moments = other.moments if not self.rows else self.moments
        if self.rows and other.rows:
            moments = self.moments and other.moments and self.moments.merge(other.moments)
        return Census(
            self.rows + other.rows,
            self.lost + other.lost,
            self.missing + other.missing,
            self.infinite | other.infinite,
            {name: sizes + other.levels[name] for name, sizes in self.levels.items()},
            self.weights + other.weights,
            [ours & theirs for ours, theirs in zip(self.unknown, other.unknown, strict=True)],
            moments,
        )

    @property
    def effective_rows(self) -> float:
        """Kish's count, which is exactly `rows` where all weigh alike."""
        total, squares = self.weights.tolist()
        effective = total**2 / squares if squares else self.rows
        return self.rows if effective > self.rows * (1 - 1e-12) else float(effective)

    def categories(self) -> list[Category]:
        return [Category.from_sizes(name, sizes) for name, sizes in self.levels.items()]

    def supplementary_rows(self, pipeline: Pipeline) -> int:
        steps = enumerate(pipeline.row_steps)
        return sum(self.lost[number] for number, step in steps if isinstance(step, SetRowsAside))

    def lost_to_gaps(self, pipeline: Pipeline) -> bool:
        return self.lost[len(pipeline.row_steps) + 1] > 0

    def notes(self, pipeline: Pipeline) -> Notes:
        pairs = zip(_conditions(pipeline), self.unknown, strict=True)
        notes = [note for condition, unknown in pairs for note in condition.notes_on(unknown)]
        says = [*(x.lost for x in pipeline.row_steps), pipeline.gap_limits.lost]
        says.append(pipeline.gappy_rows.lost)
        notes += [f"{say(self.lost[i])}." for i, say in enumerate(says) if self.lost[i]]
        if self.infinite:
            names = named(sorted(self.infinite))
            notes.append(Caution(f"Infinite values count as missing, in {names}."))
        return tuple(notes)


def _conditions(pipeline: Pipeline) -> list[Condition]:
    steps = pipeline.row_steps
    aside = (c for step in steps if isinstance(step, SetRowsAside) for c in step.conditions)
    return [*(step.condition for step in steps if isinstance(step, FilterRows)), *aside]


def _early_moments(chosen: Chosen) -> Moments | None:
    steps = tuple(step for step in chosen.pipeline.number_steps if not isinstance(step, Fill))
    if any(step.learns or isinstance(step, Selection) for step in steps):
        return None
    if chosen.pipeline.recipe.smoothing:
        # Its fit has yet to check that there are columns enough.
        return None
    encoder = Encoder(tuple(chosen.gaps.numeric), steps, chosen.pipeline.encoding)
    try:
        batches = chosen.under(encoder).batches()
        return Moments.of(((batch.values, batch.weights) for batch in batches), cross=True)
    except BlockedError:
        # The pass of their own will refuse it, with the remedies.
        return None


def looks_at_columns(pipeline: Pipeline) -> bool:
    """Whether some features may be left out before the census."""
    return bool(pipeline.column_steps) or pipeline.gap_limits.most_missing_in_column is not None


def with_columns_chosen(
    pipeline: Pipeline, frame: pd.DataFrame, files: Files, cluster: Cluster
) -> tuple[Pipeline, Notes]:
    """`pipeline` on the features that its filters leave, and with no such filter any more.

    `frame` is some rows of the derived table.
    """
    if not looks_at_columns(pipeline):
        return pipeline, ()
    offered, categorical = pipeline.split_features(frame)

    def tallies(piece: Piece) -> list[Floats]:
        derived = pipeline.derive(piece.frame)[0]
        chosen = pipeline.choose_rows(derived)[0]
        gaps = pipeline.gaps_in(derived, offered, categorical).counts(np.flatnonzero(chosen))
        counts = [chosen.sum(), *(gaps.get(name, 0) for name in (*offered, *categorical))]
        return [*pipeline.tally_columns(derived, chosen), np.array(counts)]

    def added(first: list[Floats], second: list[Floats]) -> list[Floats]:
        return [ours + theirs for ours, theirs in zip(first, second, strict=True)]

    *sums, (rows, *gaps) = summed(cluster, files, "Choosing features", tallies, added) or []
    missing = dict(zip((*offered, *categorical), gaps, strict=True))
    numeric, texts, notes = pipeline.columns_passing(frame, sums)
    shares = {name: missing[name] / max(rows, 1) for name in (*numeric, *texts)}
    gone, said = pipeline.gap_limits.too_empty(shares, len(shares))
    features = [x for x in pipeline.recipe.features or () if x in shares and x not in gone]
    limits = replace(pipeline.gap_limits, most_missing_in_column=None)
    recipe = pipeline.recipe.replace(features=features)
    return replace(pipeline, recipe=recipe, column_steps=(), gap_limits=limits), notes + said
