"""What counts as a gap, and leaving out the columns and then the rows that have too many."""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Mask
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, named, rows_named
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.steps.step import Facts, Parameter, Step


@dataclass(frozen=True, eq=False)
class LimitGaps(Step):
    """The limits are shares, and None is no limit. Like a row step, it spares new rows."""

    field = "most_missing_in_column"
    unweighted = "the limits on gaps"
    parameters = (
        Parameter("most_missing_in_column", "Largest missing share of a column", float, 0, "Any"),
        Parameter("most_missing_in_row", "Largest missing share of a row", float, 0, "Any"),
    )
    most_missing_in_column: float | None = None
    most_missing_in_row: float | None = None

    @property
    def is_set(self) -> bool:
        return self.most_missing_in_column is not None or self.most_missing_in_row is not None

    def choose(self, gaps: Gaps, chosen: Mask) -> tuple[Gaps, Mask, Notes]:
        """The gaps of the columns that stay, those of the `chosen` rows that do, and what went."""
        notes: list[str] = []
        if (limit := self.most_missing_in_column) is not None and chosen.any():
            lost = [name for name, rows in gaps.by_column.items() if rows[chosen].mean() > limit]
            gaps = gaps.without(lost)
            if not gaps.width:
                raise DataError(f"Every column has {_over(limit)}. Raise the limit for columns.")
            if lost:
                count = counted(len(lost), "column")
                notes.append(f"Left out {count} with {_over(limit)}: {named(lost)}.")
        if (limit := self.most_missing_in_row) is not None:
            empty = chosen & (gaps.in_each_row() / gaps.width > limit)
            chosen = chosen & ~empty
            if len(rows := np.flatnonzero(empty)):
                count = counted(len(rows), "row")
                notes.append(f"Left out {count} with {_over(limit)}: {rows_named(rows)}.")
        return gaps, chosen, tuple(notes)

    def sentence(self, facts: Facts) -> str:
        limits = {"features": self.most_missing_in_column, "rows": self.most_missing_in_row}
        parts = [f"{what} with {_over(x)}" for what, x in limits.items() if x is not None]
        return f"We left out any {', and then any '.join(parts)}." if parts else ""

    def script(self, facts: Facts) -> list[str]:
        lists = ["numeric", "categorical"] if facts.categorical else ["numeric"]
        missing, lines = f"table[{' + '.join(lists)}].isna()", []
        if (limit := self.most_missing_in_column) is not None:
            lines.append(f"full_enough = {facts.terms.fitted(missing)}.mean() <= {limit!r}")
            lines += [f"{x} = [name for name in {x} if full_enough[name]]" for x in lists]
        if (limit := self.most_missing_in_row) is not None:
            passes = f"{missing}.mean(axis=1) <= {limit!r}"
            passes = f"({passes}) | ~fitted" if facts.terms.supplementary else passes
            lines.append(f"table = table.loc[{passes}]")
        return lines


def _over(limit: float) -> str:
    return f"more than {100 * limit:.10g}% missing"


class ZeroIsMissing(Step):
    """It has no work of its own: `Gaps` and `Rows` take a zero for a gap."""

    field = "zero_is_missing"

    def sentence(self, facts: Facts) -> str:
        return "Zeros were taken as missing."

    def script(self, facts: Facts) -> list[str]:
        lines = ["table[numeric] = table[numeric].replace(0, np.nan)"]
        return lines if facts.zero_is_missing else []
