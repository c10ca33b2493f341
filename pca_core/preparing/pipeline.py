"""A Recipe compiled to its steps, in order. Whatever needs to know the steps reads this."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from pca_core.base.arrays import Mask
from pca_core.base.columns import numeric_names, require_columns
from pca_core.base.notes import Notes
from pca_core.preparing.choices import MISSING, RESHAPING_CHOICES, SELECTIONS
from pca_core.preparing.conventions import CONVENTIONS, Convention
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.choosing_rows import DropGappyRows, ExcludeRows, FilterRows
from pca_core.preparing.steps.deriving import DeriveYear, NumberMonths, TidyLabels
from pca_core.preparing.steps.encoding import ENCODINGS, Encoding
from pca_core.preparing.steps.limiting_gaps import LimitGaps
from pca_core.preparing.steps.ordering import ScoreLevels
from pca_core.preparing.steps.scaling import SCALINGS, Scaling
from pca_core.preparing.steps.step import Fill, NoStep, NumberStep, RowStep, Step, TableStep

S = TypeVar("S", bound=Step)


@dataclass(frozen=True, eq=False)
class Pipeline:
    """The steps of one Recipe, not yet fitted."""

    recipe: Recipe
    table_steps: tuple[TableStep, ...]
    row_steps: tuple[RowStep, ...]
    gap_limits: LimitGaps
    gappy_rows: DropGappyRows
    number_steps: tuple[NumberStep, ...]
    encoding: Encoding
    scaling: Scaling
    convention: Convention

    @classmethod
    def of(cls, recipe: Recipe) -> "Pipeline":
        """The steps that `recipe` asks for."""
        table_steps = _table_steps(recipe)
        row_steps: list[RowStep] = [
            FilterRows(rule.column, rule.values, rule.keep, table_steps)
            for rule in recipe.row_filters
        ]
        if recipe.excluded_rows:
            row_steps.append(ExcludeRows(sorted(set(recipe.excluded_rows))))
        choices = RESHAPING_CHOICES if recipe.matrix else (*RESHAPING_CHOICES, MISSING)
        chosen = [choice.options[getattr(recipe, choice.field)] for choice in choices]
        chosen += [step for step in SELECTIONS if getattr(recipe, step.field) is not None]
        chosen = [step.under(recipe.scaling) if isinstance(step, Fill) else step for step in chosen]
        chosen.sort(key=lambda step: not (isinstance(step, Fill) and step.comes_first))
        encoding = ENCODINGS[recipe.encoding]
        convention = CONVENTIONS[recipe.convention]
        if recipe.matrix:
            # Its covariances are used as they stand.
            convention = replace(convention, sd_ddof=0, covariance_ddof=0)
        return cls(
            recipe,
            table_steps,
            tuple(row_steps),
            _set_up(LimitGaps(), recipe),
            DropGappyRows(isinstance(MISSING.options[recipe.missing], NoStep)),
            tuple(_set_up(step, recipe) for step in chosen if isinstance(step, NumberStep)),
            encoding,
            replace(SCALINGS[recipe.scaling], weighs_by_share=encoding.weighs_by_share),
            convention,
        )

    @property
    def steps(self) -> tuple[Step, ...]:
        """All of them, in the order in which they run."""
        rows = (*self.row_steps, self.gap_limits, self.gappy_rows)
        return (*self.table_steps, *rows, *self.number_steps, self.encoding, self.scaling)

    @property
    def fill(self) -> Fill | None:
        """None where incomplete rows are dropped."""
        return next((step for step in self.number_steps if isinstance(step, Fill)), None)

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
        return frame, tuple(note for step in self.table_steps for note in step.apply(frame))

    def choose_rows(self, frame: pd.DataFrame) -> tuple[Mask, Notes]:
        """The rows of the derived `frame` that the row steps let through, and what they did."""
        chosen = np.ones(len(frame), dtype=bool)
        notes: Notes = ()
        for step in self.row_steps:
            chosen, said = step.choose(frame, chosen)
            notes += said
        return chosen, notes

    def choose_cells(self, frame: pd.DataFrame) -> tuple[Gaps, Mask, Notes]:
        """The gaps of the columns that pass the limits, the rows that pass so far, and notes."""
        chosen, notes = self.choose_rows(frame)
        gaps = Gaps(frame, *self.split_features(frame))
        gaps, chosen, limit_notes = self.gap_limits.choose(gaps, chosen)
        return gaps, chosen, notes + limit_notes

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


def _table_steps(recipe: Recipe) -> tuple[TableStep, ...]:
    steps: list[TableStep] = [
        ScoreLevels(scale.columns, scale.levels, scale.unscored) for scale in recipe.ordered
    ]
    if recipe.month_columns:
        steps.append(NumberMonths(recipe.month_columns))
    if recipe.start_year is not None:
        steps.append(DeriveYear(next(iter(recipe.month_columns), None), recipe.start_year))
    if recipe.tidy_labels:
        steps.append(TidyLabels(recipe.id_column))
    return tuple(steps)


def _set_up(step: S, recipe: Recipe) -> S:
    return replace(step, **{p.field: getattr(recipe, p.field) for p in step.parameters})
