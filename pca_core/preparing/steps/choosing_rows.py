"""Steps that choose which rows are fitted."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints, Mask
from pca_core.base.columns import as_categories, label_of, require_columns, row_names
from pca_core.base.errors import DataError
from pca_core.base.literals import literal
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted, rows_named
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.steps.step import Facts, RowStep, Step, TableStep


@dataclass(frozen=True, eq=False)
class FilterRows(RowStep):
    """`values` are spelled as in the original table, which the `earlier` steps may have changed."""

    field = "row_filters"
    column: str
    values: tuple[str, ...]
    keep: bool
    earlier: tuple[TableStep, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        require_columns(frame, self.columns)
        codes, levels = as_categories(frame[self.column])
        wanted, notes = self._labels(frame[self.column]), list[str]()
        if unknown := sorted(wanted - set(levels)):
            notes.append(Caution(f"No row has {named(unknown)} in {quoted(self.column)}."))
        matches = np.isin(codes, [i for i, level in enumerate(levels) if level in wanted])
        passes = matches if self.keep else ~matches
        notes.append(
            f"Left out {counted(np.count_nonzero(chosen & ~passes), 'row')} where "
            f"{quoted(self.column)} is {'not ' if self.keep else ''}among {named(self.values)}."
        )
        return chosen & passes, tuple(notes)

    def sentence(self, facts: Facts) -> str:
        values = joined(map(quoted, self.values), 20, "or")
        rows = f"rows where {quoted(self.column)} is {values}"
        return f"We used only the {rows}." if self.keep else f"We left out the {rows}."

    def script(self, facts: Facts) -> list[str]:
        column = facts.frame[self.column]
        wanted = self._labels(column)
        found = [level for level in as_categories(column)[1] if level in wanted]
        values = list(map(float, found)) if column.dtype.kind in "iuf" else found
        matches = f"table[{literal(self.column)}].isin({literal(values)})"
        return [f"table = table[{'' if self.keep else '~'}{matches}]"]

    def _labels(self, column: pd.Series) -> set[str]:
        return {
            reduce(lambda label, step: step.relabel(label, column), self.earlier, label_of(value))
            for value in self.values
        }


@dataclass(frozen=True, eq=False)
class ExcludeRows(RowStep):
    field = "excluded_rows"
    # Ascending and distinct.
    positions: list[int]

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        if self.positions[-1] >= len(frame):
            raise DataError(
                f"Row {self.positions[-1] + 1} is to be excluded, but the table has only "
                f"{counted(len(frame), 'row')}. Clear the exclusions."
            )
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
            notes.append(
                f"Left out {counted(np.count_nonzero(lost), 'row')} with {self._reason}: "
                f"{rows_named(np.flatnonzero(lost))}."
            )
        return np.flatnonzero(chosen & ~lost), tuple(notes)

    def sentence(self, facts: Facts) -> str:
        return f"Rows with {self._reason} were left out." if facts.lost_rows_to_gaps else ""

    def script(self, facts: Facts) -> list[str]:
        if not facts.has_gaps:
            return []
        if self.needs_complete_rows:
            features = "numeric + categorical" if facts.categorical else "numeric"
            return [f"table = table.dropna(subset={features})"]
        measurements = "numeric" if facts.numeric else "categorical"
        return [f'table = table.dropna(subset={measurements}, how="all")']
