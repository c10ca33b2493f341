"""What counts as a gap, and leaving out the columns and then the rows that have too many."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Mask
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, named, rows_named
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.steps.step import Facts, Step


@dataclass(frozen=True, eq=False)
class LimitGaps(Step):
    """The limits are shares, and None is no limit. Like a row step, it spares new rows."""

    field = "most_missing_in_column"
    unweighted = "the limits on gaps"
    most_missing_in_column: float | None
    most_missing_in_row: float | None

    @property
    def is_set(self) -> bool:
        return self.most_missing_in_column is not None or self.most_missing_in_row is not None

    def choose(self, gaps: Gaps, chosen: Mask) -> tuple[Gaps, Mask, Notes]:
        """The gaps of the columns that stay, those of the `chosen` rows that do, and what went."""
        notes: Notes = ()
        if self.most_missing_in_column is not None and chosen.any():
            shares = {name: rows[chosen].mean() for name, rows in gaps.by_column.items()}
            gone, notes = self.too_empty(shares, gaps.width)
            gaps = gaps.without(gone)
        if (limit := self.most_missing_in_row) is not None:
            empty = chosen & (gaps.in_each_row() / gaps.width > limit)
            chosen = chosen & ~empty
            if len(rows := np.flatnonzero(empty)):
                notes += (f"{self.lost(len(rows))}: {rows_named(rows)}.",)
        return gaps, chosen, notes

    def too_empty(self, shares: Mapping[str, float], width: int) -> tuple[list[str], Notes]:
        """List which of `width` columns go, from the missing `shares` of all that have gaps."""
        if (limit := self.most_missing_in_column) is None:
            return [], ()
        gone = [name for name, share in shares.items() if share > limit]
        if len(gone) == width:
            raise DataError(f"Every column has {_over(limit)}. Raise the limit for columns.")
        said = f"Left out {counted(len(gone), 'column')} with {_over(limit)}: {named(gone)}."
        return gone, (said,) if gone else ()

    def lost(self, count: int) -> str:
        """As a RowStep's."""
        return f"Left out {counted(count, 'row')} with {_over(self.most_missing_in_row or 0)}"

    def sentence(self, facts: Facts) -> str:
        limits = {"features": self.most_missing_in_column, "rows": self.most_missing_in_row}
        parts = [f"{what} with {_over(x)}" for what, x in limits.items() if x is not None]
        return f"We left out any {', and then any '.join(parts)}." if parts else ""

    def script(self, facts: Facts) -> list[str] | None:
        return None if self.is_set else []


def _over(limit: float) -> str:
    return f"more than {100 * limit:.10g}% missing"


class ZeroIsMissing(Step):
    """It has no work of its own: `Gaps` and `Rows` take a zero for a gap."""

    field = "zero_is_missing"

    def sentence(self, facts: Facts) -> str:
        return "Zeros were taken as missing."
