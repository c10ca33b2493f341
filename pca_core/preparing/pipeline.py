"""A Recipe compiled to its steps, in order. Whatever needs to know the steps reads this."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_numbers, numeric_names, require_columns
from pca_core.base.notes import Notes
from pca_core.preparing import step_order
from pca_core.preparing.choices import MISSING
from pca_core.preparing.conventions import Convention
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.averaging import AverageReplicates
from pca_core.preparing.steps.correlations import CORRELATIONS, Correlation
from pca_core.preparing.steps.encoding import ENCODINGS, Encoding
from pca_core.preparing.steps.feature_filters import ColumnStep
from pca_core.preparing.steps.missing_limits import LimitGaps, ZeroIsMissing
from pca_core.preparing.steps.row_filters import DropGappyRows, SetRowsAside, WeighRows
from pca_core.preparing.steps.scaling import SCALINGS, Scaling
from pca_core.preparing.steps.step import Fill, NoStep, NumberStep, RowStep, Step, TableStep
from pca_core.preparing.steps.time_steps import Differences

S = TypeVar("S", bound=Step)


@dataclass(frozen=True, eq=False)
class Pipeline:
    """The steps of one Recipe, not yet fitted."""

    recipe: Recipe
    table_steps: tuple[TableStep, ...]
    row_steps: tuple[RowStep, ...]
    column_steps: tuple[ColumnStep, ...]
    gap_limits: LimitGaps
    gappy_rows: DropGappyRows
    number_steps: tuple[NumberStep, ...]
    encoding: Encoding
    scaling: Scaling
    convention: Convention

    @classmethod
    def of(cls, recipe: Recipe) -> "Pipeline":
        """The steps that `recipe` asks for."""
        table_steps = step_order.table_steps(recipe)
        encoding = ENCODINGS[recipe.encoding]
        return cls(
            recipe,
            table_steps,
            tuple(step_order.row_steps(recipe, table_steps)),
            tuple(step_order.column_steps(recipe, table_steps)),
            LimitGaps(recipe.most_missing_in_column, recipe.most_missing_in_row),
            DropGappyRows(isinstance(MISSING.options[recipe.missing], NoStep)),
            step_order.number_steps(recipe),
            encoding,
            replace(
                step_order.set_up(SCALINGS[recipe.scaling], recipe),
                weighs_by_share=encoding.weighs_by_share,
            ),
            step_order.convention(recipe),
        )

    @property
    def choosing_steps(self) -> tuple[Step, ...]:
        """List the steps that settle which cells go in."""
        zeros = [ZeroIsMissing()] if self.recipe.zero_is_missing else []
        return (*self.row_steps, *zeros, *self.column_steps, self.gap_limits, self.gappy_rows)

    @property
    def steps(self) -> tuple[Step, ...]:
        """All of them, in the order in which they run."""
        last = (*self.number_steps, self.encoding, self.scaling)
        return (*self.table_steps, *self.choosing_steps, *last)

    @property
    def differences(self) -> Differences | None:
        return _first(Differences, self.row_steps)

    @property
    def averaging(self) -> AverageReplicates | None:
        return _first(AverageReplicates, self.row_steps)

    @property
    def _steps_after_deriving(self) -> tuple[RowStep, ...]:
        """List the row steps, less those that have run on the replicates already."""
        return self.row_steps[self.row_steps.index(self.averaging) if self.averaging else 0 :]

    @property
    def correlation(self) -> Correlation:
        return CORRELATIONS[self.recipe.correlation]

    @property
    def zero_is_missing(self) -> bool:
        """In the derived table. A change of zero is a real one."""
        return self.recipe.zero_is_missing and not self.differences

    @property
    def fills_last(self) -> bool:
        """Whether the fill sees the numbers as they are decomposed, so that it can be repeated."""
        return self.fill is not None and not (self.fill.comes_first or self.recipe.smoothing)

    @property
    def needs_every_column(self) -> bool:
        """Whether fewer features could change anything about the others, or what is said."""
        aside = _first(SetRowsAside, self.row_steps)
        choosing = self.column_steps or self.gap_limits.is_set or self.differences or aside
        return self.mixes_columns or bool(choosing or self.averaging or self.recipe.adjust)

    @property
    def fill(self) -> Fill | None:
        """None where incomplete rows are dropped."""
        return _first(Fill, self.number_steps)

    @property
    def mixes_columns(self) -> bool:
        """Whether a feature's values depend on which other features there are."""
        return any(step.mixes_columns for step in self.number_steps)

    @property
    def can_be_undone(self) -> bool:
        """Whether prepared rows can be taken back to their original units."""
        return all(step.can_be_undone for step in self.number_steps)

    def derive(self, source: pd.DataFrame) -> tuple[pd.DataFrame, Notes]:
        """Every row of `source` after the table steps, and what they did."""
        frame = source.copy(deep=False)
        notes = tuple(note for step in self.table_steps for note in step.run(frame))
        if self.averaging:
            frame, said = self.averaging.averaged(frame)
            notes += said
        return frame, notes + (self.differences.apply(frame) if self.differences else ())

    def choose_rows(self, frame: pd.DataFrame) -> tuple[Mask, Notes]:
        """The rows of the derived `frame` that the row steps let through, and what they did."""
        chosen = np.ones(len(frame), dtype=bool)
        notes: Notes = ()
        for step in self._steps_after_deriving:
            chosen, said = step.choose(frame, chosen)
            notes += said
        return chosen, notes

    def supplementary_in(self, frame: pd.DataFrame) -> Mask:
        """The rows of the derived `frame` that are set aside, to be scored."""
        chosen = np.ones(len(frame), dtype=bool)
        for step in self._steps_after_deriving if _first(SetRowsAside, self.row_steps) else ():
            before, chosen = chosen, step.choose(frame, chosen)[0]
            if isinstance(step, SetRowsAside):
                return before & ~chosen
        return ~chosen

    def weights_in(self, frame: pd.DataFrame, positions: Ints) -> Floats | None:
        """For every row of `frame`, with mean 1 at the fitted `positions`."""
        step = _first(WeighRows, self.row_steps)
        return step.of(frame, positions) if step else None

    def written_weights(self, frame: pd.DataFrame) -> Floats | None:
        """Read them unscaled, so that they mean the same in every part of some files."""
        step = _first(WeighRows, self.row_steps)
        return as_numbers(frame[step.column]) if step else None

    def gaps_in(self, frame: pd.DataFrame, numeric: list[str], categorical: list[str]) -> Gaps:
        return Gaps(frame, numeric, categorical, self.zero_is_missing)

    def tally_columns(self, frame: pd.DataFrame, chosen: Mask) -> list[Floats]:
        """Sum what each feature filter asks of the `chosen` rows. The sums of parts add up."""
        numeric = self.split_features(frame)[0] if self.column_steps else []
        return [step.tally(frame, numeric, chosen) for step in self.column_steps]

    def choose_columns(
        self, frame: pd.DataFrame, chosen: Mask
    ) -> tuple[list[str], list[str], Notes]:
        return self.columns_passing(frame, self.tally_columns(frame, chosen))

    def columns_passing(
        self, frame: pd.DataFrame, tallies: Iterable[Floats]
    ) -> tuple[list[str], list[str], Notes]:
        """Find the numeric and the categorical features that pass the filters."""
        offered, categorical = self.split_features(frame)
        numeric, notes = offered, Notes()
        for step, tally in zip(self.column_steps, tallies, strict=True):
            tally = tally[:, pd.Index(offered).isin(numeric)]
            numeric, categorical, said = step.choose(frame, numeric, categorical, tally)
            notes += said
        return numeric, categorical, notes

    def choose_cells(self, frame: pd.DataFrame) -> tuple[Gaps, Mask, Notes]:
        """The gaps of the columns that pass the limits, the rows that pass so far, and notes."""
        chosen, notes = self.choose_rows(frame)
        numeric, categorical, said = self.choose_columns(frame, chosen)
        gaps = self.gaps_in(frame, numeric, categorical)
        gaps, chosen, limit_notes = self.gap_limits.choose(gaps, chosen)
        return gaps, chosen, notes + said + limit_notes

    def split_features(self, frame: pd.DataFrame) -> tuple[list[str], list[str]]:
        """The Recipe's features that are numeric in `frame`, and the others."""
        numeric = set(numeric_names(frame)) - set(self.recipe.categorical)
        features = self.recipe.features or ()
        return [f for f in features if f in numeric], [f for f in features if f not in numeric]

    def count_complete_rows(self, frame: pd.DataFrame) -> tuple[int, int]:
        """How many rows of the derived `frame` have no gap, and out of how many chosen."""
        require_columns(frame, self.recipe.features or ())
        gaps, chosen, _ = self.choose_cells(frame)
        return int((chosen & ~gaps.incomplete()).sum()), int(chosen.sum())


def _first(kind: type[S], steps: Iterable[Step]) -> S | None:
    return next((step for step in steps if isinstance(step, kind)), None)
