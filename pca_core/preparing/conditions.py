"""Which rows of a table a RowFilter lets through, and the same as a line of pandas."""

import operator
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from pca_core.base.arrays import Mask
from pca_core.base.columns import (
    as_categories,
    as_numbers,
    label_of,
    number_label,
    require_columns,
    with_booleans_as,
)
from pca_core.base.dates import as_dates
from pca_core.base.errors import DataError
from pca_core.base.literals import literal
from pca_core.base.notes import Caution, Notes, named, quoted
from pca_core.preparing.recipe_parts import RowFilter
from pca_core.preparing.steps.step import TableStep

_OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


@dataclass(frozen=True, eq=False)
class Condition:
    """Values are spelled as in the original table, which the `earlier` steps may have changed."""

    rule: RowFilter
    earlier: tuple[TableStep, ...] = ()
    day_first: bool | None = None

    def passes(self, frame: pd.DataFrame) -> Mask:
        """For each row. An empty cell has none of the values, and lies in no range."""
        require_columns(frame, [self.rule.column])
        column = frame[self.rule.column]
        matches = self._in_range(column) if self.rule.is_range else self._among(column)
        return matches if self.rule.keep else ~matches

    def notes(self, frame: pd.DataFrame) -> Notes:
        """On values that no row has."""
        return self.notes_on(self.unknown(frame))

    def unknown(self, frame: pd.DataFrame) -> set[str]:
        """The rule's values that no row has."""
        column = frame[self.rule.column]
        levels = as_categories(column)[1] if self.rule.values else []
        return self._labels(column, levels) - set(levels)

    def notes_on(self, unknown: set[str]) -> Notes:
        said = f"No row has {named(sorted(unknown))} in {quoted(self.rule.column)}."
        return (Caution(said),) if unknown else ()

    def script(self, frame: pd.DataFrame) -> str:
        """Write `passes` as an expression of the DataFrame `table`. Nothing for dates."""
        column, cells = frame[self.rule.column], f"table[{literal(self.rule.column)}]"
        if not self.rule.is_range:
            levels = as_categories(column)[1]
            wanted = self._labels(column, levels)
            found = [level for level in levels if level in wanted]
            values = list(map(float, found)) if column.dtype.kind in "iuf" else found
            matches = f"{cells}.isin({literal(values)})"
        elif column.dtype.kind not in "iuf":
            return ""
        else:
            ends = [f"({cells} {sign} {literal(end)})" for sign, end in self._ends(column).items()]
            matches = ends[0] if len(ends) == 1 else f"({' & '.join(ends)})"
        return matches if self.rule.keep else f"~{matches}"

    @property
    def _by_day(self) -> bool:
        """A range that ends on a day takes all of that day."""
        return not any(":" in str(end) for end in (self.rule.low, self.rule.high))

    def _among(self, column: pd.Series) -> Mask:
        codes, levels = as_categories(column)
        wanted = self._labels(column, levels)
        return np.isin(codes, [i for i, level in enumerate(levels) if level in wanted])

    def _in_range(self, column: pd.Series) -> Mask:
        ends = self._ends(column)
        if column.dtype.kind in "iuf":
            parts = [_OPERATORS[sign](as_numbers(column), end) for sign, end in ends.items()]
        else:
            dates = as_dates(column, self.day_first)
            dates = dates.astype("datetime64[D]") if self._by_day else dates
            parts = [_OPERATORS[sign](dates, np.datetime64(str(end))) for sign, end in ends.items()]
        return np.asarray(np.logical_and.reduce(parts))

    def _ends(self, column: pd.Series) -> dict[str, float | str]:
        rule, equal = self.rule, "" if self.rule.strict else "="
        ends = {f"{sign}{equal}": end for sign, end in ((">", rule.low), ("<", rule.high))}
        given = {sign: end for sign, end in ends.items() if end is not None}
        numeric = column.dtype.kind in "iuf"
        if any(isinstance(end, str) == numeric for end in given.values()):
            raise DataError(
                f"{quoted(rule.column)} holds numbers, so its range needs numbers."
                if numeric
                else f"{quoted(rule.column)} holds no numbers. Filter it by its values, or give a "
                "range of dates such as 2020-01-31."
            )
        return given

    def _labels(self, column: pd.Series, levels: list[str]) -> set[str]:
        labels = (
            reduce(lambda label, step: step.relabel(label, column), self.earlier, label_of(value))
            for value in self.rule.values
        )
        if column.dtype.kind in "iuf":
            return set(map(number_label, labels))
        return set(with_booleans_as(levels, labels))
