"""Steps that choose which rows are fitted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_numbers, require_columns, row_names
from pca_core.base.errors import DataError
from pca_core.base.literals import literal
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted, rows_named
from pca_core.base.weights import effective_text
from pca_core.preparing.conditions import Condition
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.steps.averaging import with_replicates
from pca_core.preparing.steps.step import Facts, RowStep, Step

_FEW_EFFECTIVE = 0.2


@dataclass(frozen=True, eq=False)
class FilterRows(RowStep):
    field = "row_filters"

    condition: Condition

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.condition.rule.column,)

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        passes = self.condition.passes(frame)
        said = f"{self.lost(int(np.count_nonzero(chosen & ~passes)))}."
        return chosen & passes, (*self.condition.notes(frame), said)

    def lost(self, count: int) -> str:
        rule = self.condition.rule
        if rule.is_range:
            which = f"{', keeping those' if rule.keep else ''} where {rule.describe()}"
        else:
            among = "not " * rule.keep + "among " * (len(rule.values) > 1) + named(rule.values)
            which = f" where {quoted(rule.column)} is {among}"
        return f"Left out {counted(count, 'row')}{which}"

    def sentence(self, facts: Facts) -> str:
        rule = self.condition.rule
        return f"We {'used only' if rule.keep else 'left out'} the rows where {rule.describe()}."

    def script(self, facts: Facts) -> list[str] | None:
        passes = self.condition.script(facts.frame)
        return [f"table = table[{passes}]"] if passes else None


@dataclass(frozen=True, eq=False)
class ExcludeRows(RowStep):
    unmergeable = "Excluded rows are named by their place in one table. Use a filter"
    field = "excluded_rows"
    # Ascending and distinct.
    positions: list[int]

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        _require_rows(frame, self.positions, "excluded", "Clear the exclusions")
        chosen = chosen.copy()
        chosen[self.positions] = False
        count = counted(len(self.positions), "row")
        return chosen, (f"Excluded {count} by choice: {rows_named(self.positions)}.",)

    def sentence(self, facts: Facts) -> str:
        names = row_names(facts.frame, facts.id_column, np.array(self.positions))
        return f"We excluded {counted(len(names), 'row')} by hand: {named(names, 20)}."

    def script(self, facts: Facts) -> list[str]:
        return [f"table = table[~table.index.isin({literal(self.positions)})]"]


@dataclass(frozen=True, eq=False)
class SetRowsAside(RowStep):
    """Supplementary rows: those that pass any of the `conditions`, and those at `positions`."""

    field = "supplementary_filters"

    conditions: tuple[Condition, ...]
    # Ascending and distinct.
    positions: list[int]
    # Where rows are averaged, any replicate's position stands for their mean.
    average_by: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(condition.rule.column for condition in self.conditions)

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        _require_rows(frame, self.positions, "supplementary", "Clear the supplementary rows")
        aside = np.zeros(len(frame), dtype=bool)
        aside[with_replicates(frame, self.average_by, self.positions)] = True
        for condition in self.conditions:
            aside |= condition.passes(frame)
        rows = np.flatnonzero(chosen & aside)
        said = self.lost(len(rows))
        which = f": {rows_named(rows)}" if len(rows) else ""
        notes = (note for condition in self.conditions for note in condition.notes(frame))
        return chosen & ~aside, (*notes, f"{said}{which}.")

    def lost(self, count: int) -> str:
        return f"Set {counted(count, 'row')} aside as supplementary, to be scored but not fitted"

    def sentence(self, facts: Facts) -> str:
        if not facts.supplementary_rows:
            return ""
        which = [f"the {condition.rule.rows()}" for condition in self.conditions]
        if self.positions:
            names = row_names(facts.frame, facts.id_column, np.array(self.positions))
            which.append(named(names, 20))
        return (
            f"We took {counted(facts.supplementary_rows, 'row')} as supplementary, projected onto "
            f"the components without being fitted: {'; '.join(which)}."
        )


@dataclass(frozen=True, eq=False)
class WeighRows(RowStep):
    """Leaves out the rows that weigh nothing. The passes take the others' weights from `of`."""

    field = "weights"

    column: str

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def of(self, frame: pd.DataFrame, positions: Ints) -> Floats | None:
        """For every row, with mean 1 at `positions`. None if those are all equal."""
        weights = as_numbers(frame[self.column])
        low, high = weights[positions].min(), weights[positions].max()
        return None if low == high else weights / high / (weights[positions] / high).mean()

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        require_columns(frame, self.columns)
        name = quoted(self.column)
        if frame[self.column].dtype.kind not in "iuf":
            raise DataError(f"Weights must be numbers, and {name} holds text.")
        weights = as_numbers(frame[self.column])
        if len(rows := np.flatnonzero(chosen & ((weights < 0) | np.isinf(weights)))):
            raise DataError(
                f"A weight cannot be negative or infinite, as {name} is in {rows_named(rows)}. "
                "Correct that, or leave those rows out."
            )
        notes = []
        for kind, lost, why in (
            (str, weights == 0, "a weight of 0"),
            (Caution, np.isnan(weights), "no weight"),
        ):
            if len(rows := np.flatnonzero(chosen & lost)):
                said = f"Left out {counted(len(rows), 'row')} with {why}: {rows_named(rows)}."
                notes.append(kind(said))
        return chosen & (weights > 0), tuple(notes)

    def lost(self, count: int) -> str:
        return f"Left out {counted(count, 'row')} with no weight, or a weight of 0"

    def sentence(self, facts: Facts) -> str:
        if not facts.is_weighted:
            return f"The weights in {quoted(self.column)} are equal in the fitted rows."
        return self._on_weights(facts.effective_rows, facts.unweighted)

    def note(self, rows: int, effective_rows: float, unweighted: list[str]) -> str:
        if effective_rows == rows:
            return f"The weights in {quoted(self.column)} are all equal, so they change nothing."
        said = self._on_weights(effective_rows, unweighted)
        if effective_rows < _FEW_EFFECTIVE * rows:
            return Caution(f"{said} So a few of the {rows:,} rows dominate the result.")
        return said

    def _on_weights(self, effective_rows: float, unweighted: list[str]) -> str:
        but = f" The weights were not used in {joined(unweighted)}." if unweighted else ""
        return (
            f"Rows were weighted by {quoted(self.column)}, which gives an effective sample size of "
            f"{effective_text(effective_rows)} (Kish).{but}"
        )


def _require_rows(frame: pd.DataFrame, positions: list[int], what: str, remedy: str) -> None:
    if positions and positions[-1] >= len(frame):
        raise DataError(
            f"Row {positions[-1] + 1} is to be {what}, but the table has only "
            f"{counted(len(frame), 'row')}. {remedy}."
        )


@dataclass(frozen=True, eq=False)
class DropGappyRows(Step):
    """Leaves out the rows with no measurement, or else every incomplete one. New rows too."""

    field = "missing"
    needs_complete_rows: bool

    @property
    def _reason(self) -> str:
        return "a missing value" if self.needs_complete_rows else "no measurement"

    def usable(self, gaps: Gaps, chosen: Mask) -> tuple[Ints, Notes]:
        """The positions of the `chosen` rows that stay, and what was left out."""
        notes: list[str] = []
        if gaps.infinite:
            notes.append(Caution(f"Infinite values count as missing: {joined(gaps.infinite)}."))
        lost = chosen & (gaps.incomplete() if self.needs_complete_rows else gaps.unmeasured())
        if lost.any():
            rows = np.flatnonzero(lost)
            notes.append(f"{self.lost(len(rows))}: {rows_named(rows)}.")
        return np.flatnonzero(chosen & ~lost), tuple(notes)

    def lost(self, count: int) -> str:
        """As a RowStep's."""
        return f"Left out {counted(count, 'row')} with {self._reason}"

    def sentence(self, facts: Facts) -> str:
        return f"Rows with {self._reason} were left out." if facts.lost_rows_to_gaps else ""

    def script(self, facts: Facts) -> list[str]:
        if not facts.has_gaps:
            return []
        if self.needs_complete_rows:
            features = "numeric + categorical" if facts.categorical else "numeric"
            return [f"table = table.dropna(subset={features})"]
        measurements = "numeric or categorical" if facts.categorical else "numeric"
        return [f'table = table.dropna(subset={measurements}, how="all")']
