"""Remove an unwanted effect, such as a batch's, from the numeric features by a linear model."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories, require_columns
from pca_core.base.errors import DataError
from pca_core.base.notes import counted, joined, named, quoted, rows_named
from pca_core.preparing.linear_model import Term, design_of, effects_on, rank_of
from pca_core.preparing.observed import observed_mean
from pca_core.preparing.recipe_parts import Adjust
from pca_core.preparing.steps.step import Batch, Facts, NumberStep

_ROUNDING = 1e-10


@dataclass(frozen=True, eq=False)
class RemoveEffects(NumberStep):
    """It runs before any late fill, so that gaps take no part in the effects."""

    field = "adjust"
    unmergeable = (
        "Removing an effect needs every row in memory. Remove it in the files, or fit a sample"
    )
    can_be_undone = False
    # Features by predictors, with the kept columns in the model and without. A feature that lies
    # within its `rounding` of its `level` was wholly explained, and must not be scaled up as noise.
    learns = ("effects", "whole_effects", "level", "rounding")
    asked: Adjust
    # The columns whose numbers are categories.
    codes: tuple[str, ...] = ()
    # Of the removed columns, once fitted.
    terms: tuple[Term, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.asked.columns

    @property
    def lost_freedom(self) -> int:
        """Count the degrees of freedom that it takes, at most."""
        return sum(len(term.centres) for term in self.terms)

    def kept_design(self, table: pd.DataFrame) -> Floats:
        """Give the fitted rows in `table` by the predictors of the kept columns."""
        return design_of(self._terms(self.asked.keep, table, np.ones(len(table))), table)

    def fitted_to(
        self, values: Floats, frame: pd.DataFrame, positions: Ints, weights: Floats
    ) -> Self:
        """Learn from `values`, features by the rows of `frame` at `positions`."""
        table = frame[list(self.columns)].iloc[positions]
        step = replace(self, terms=self._terms(self.asked.remove, table, weights))
        step.require_known(frame, positions)
        removed, kept = design_of(step.terms, table), self.kept_design(table)
        step._require_separable(removed, kept)
        effects = whole = effects_on(values, removed, kept[:, :0], weights)
        if kept.size:
            effects = effects_on(values, removed, kept, weights)
        level = observed_mean(values - effects @ removed.T, weights)
        rounding = _ROUNDING * np.abs(effects).sum(axis=1)
        learned = zip(self.learns, (effects, whole, level, rounding), strict=True)
        return replace(step, learned=dict(learned))

    def keeping_nothing(self) -> Self:
        """Give the fitted step as it would be with no kept column."""
        return replace(self, learned={**self.learned, "effects": self.learned["whole_effects"]})

    def apply(self, batch: Batch) -> Batch:
        assert batch.table is not None
        values = batch.values
        values -= self.learned["effects"] @ self.design(batch.table, batch.positions).T
        level, rounding = (self.learned[name][:, np.newaxis] for name in ("level", "rounding"))
        np.copyto(values, level, where=np.abs(values - level) <= rounding)
        return batch

    def design(self, frame: pd.DataFrame, positions: Ints) -> Floats:
        """Give the rows at `positions` by the centred predictors of the removed columns."""
        return np.hstack([x.predictors(frame[x.column].iloc[positions]) for x in self.terms])

    def require_known(self, frame: pd.DataFrame, positions: Ints) -> None:
        """Raise DataError for rows whose effect is not known."""
        require_columns(frame, self.asked.remove)
        for term in self.terms:
            column, name = frame[term.column].iloc[positions], quoted(term.column)
            if not (unknown := term.unknown(column)).any():
                continue
            codes, labels = as_categories(column[unknown])
            if term.levels and (unseen := [labels[x] for x in np.unique(codes[codes >= 0])]):
                raise DataError(
                    f"No fitted row has {named(unseen)} in {name}, so its effect is not known and "
                    "cannot be removed. Fit those rows together with the others, or leave them out."
                )
            raise DataError(
                f"{name} has no {'value' if term.levels else 'number'} in "
                f"{rows_named(positions[unknown])}, so its effect cannot be removed there. Give "
                "the value, or leave those rows out."
            )

    def sentence(self, facts: Facts) -> str:
        fitted = facts.fitted[self.field][0]
        assert isinstance(fitted, RemoveEffects)
        terms = joined(
            f"{quoted(x.column)} ({counted(len(x.levels), 'level') if x.levels else 'linear'})"
            for x in fitted.terms
        )
        kept = f", with {named(self.asked.keep)} in the model and kept" if self.asked.keep else ""
        return (
            f"The effect of {terms} was estimated for each numeric feature by "
            f"{'weighted ' if facts.is_weighted else ''}least squares on its observed values"
            f"{kept}, and subtracted."
        )

    def _terms(
        self, names: tuple[str, ...], table: pd.DataFrame, weights: Floats
    ) -> tuple[Term, ...]:
        return tuple(Term.of(table[name], weights, is_code=name in self.codes) for name in names)

    def _require_separable(self, removed: Floats, kept: Floats) -> None:
        if constant := [term.column for term in self.terms if not term.centres]:
            raise DataError(
                f"{named(constant)} has one value in the fitted rows, so it has no effect to "
                "remove. Take it out of the step."
            )
        together, names = rank_of(removed, kept), named(self.asked.remove)
        if together < rank_of(removed) + rank_of(kept):
            raise DataError(
                f"{names} is confounded with {named(self.asked.keep)}: a difference in one is also "
                "a difference in the other, so no method can remove the first and keep the second. "
                "Leave the effect in, and report that the two cannot be told apart."
            )
        if together >= len(removed) - 1:
            raise DataError(
                f"{named(self.columns)} would explain all {len(removed):,} rows exactly, with "
                "nothing left to analyse. Remove fewer columns, or ones with fewer categories."
            )
