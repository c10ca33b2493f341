"""Steps that leave features out, by what is known of them or by their values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Mask
from pca_core.base.columns import axis_numbers, number_strips
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, named, quoted
from pca_core.preparing.conditions import Condition
from pca_core.preparing.recipe_parts import AxisRange, LowCounts, RowFilter
from pca_core.preparing.steps.step import Facts, Step
from pca_core.reading.feature_information import information_of


class ColumnStep(Step):
    """It runs before the gaps are counted, so new rows need not have what it leaves out."""

    @property
    def reason(self) -> str:
        """Ends "We left out the features"."""
        raise NotImplementedError

    def tally(self, frame: pd.DataFrame, numeric: list[str], chosen: Mask) -> Floats:
        """Sums over the rows, by the `numeric` features. `chosen` are the rows to fit.

        Those of the parts of a table add up to the whole's.
        """
        return np.zeros((0, len(numeric)))

    def unwanted(
        self, frame: pd.DataFrame, numeric: list[str], categorical: list[str], tally: Floats
    ) -> list[str]:
        """List the features so far that go, by the `tally` of all the rows."""
        raise NotImplementedError

    def choose(
        self, frame: pd.DataFrame, numeric: list[str], categorical: list[str], tally: Floats
    ) -> tuple[list[str], list[str], Notes]:
        """The `numeric` and `categorical` features that stay, and what was left out."""
        unwanted = self.unwanted(frame, numeric, categorical, tally)
        if len(gone := set(unwanted)) == len(numeric) + len(categorical):
            raise DataError(
                f"Without the features {self.reason}, none would be left. Loosen that filter."
            )
        said = f"Left out {counted(len(gone), 'feature')} {self.reason}"
        return (
            [name for name in numeric if name not in gone],
            [name for name in categorical if name not in gone],
            (f"{said}: {named(unwanted)}." if gone else f"{said}.",),
        )

    def sentence(self, facts: Facts) -> str:
        return f"We left out the features {self.reason}."


@dataclass(frozen=True, eq=False)
class FilterFeatures(ColumnStep):
    field = "feature_filters"

    rule: RowFilter

    @property
    def reason(self) -> str:
        rule = self.rule.describe()
        return f"that fail the filter ({rule})" if self.rule.keep else f"whose {rule}"

    def sentence(self, facts: Facts) -> str:
        verb = "used only" if self.rule.keep else "left out"
        return f"We {verb} the features whose {self.rule.describe()}."

    def unwanted(
        self, frame: pd.DataFrame, numeric: list[str], categorical: list[str], tally: Floats
    ) -> list[str]:
        information = information_of(frame)
        if information is None or self.rule.column not in information:
            raise DataError(
                f"The features are filtered by {quoted(self.rule.column)}, which is in no feature "
                "information. Join that first, or remove the filter."
            )
        about = information.reindex([*numeric, *categorical])
        return about.index[~Condition(self.rule).passes(about)].tolist()


@dataclass(frozen=True, eq=False)
class CropAxis(ColumnStep):
    field = "axis_range"

    span: AxisRange

    @property
    def reason(self) -> str:
        where = "outside" if self.span.keep else "within"
        return f"{where} {self.span.low:.10g} to {self.span.high:.10g} on the axis"

    def unwanted(
        self, frame: pd.DataFrame, numeric: list[str], categorical: list[str], tally: Floats
    ) -> list[str]:
        positions = axis_numbers(numeric)
        if np.isnan(positions).all():
            raise DataError("No feature is named by a number, so there is no axis to cut.")
        inside = (positions >= self.span.low) & (positions <= self.span.high)
        return _without(numeric, inside == self.span.keep)


@dataclass(frozen=True, eq=False)
class DropLowCounts(ColumnStep):
    field = "low_counts"
    unweighted = "the filter on low counts"

    limit: LowCounts

    @property
    def reason(self) -> str:
        return f"that reach {self.limit.count:.10g} in fewer than {counted(self.limit.rows, 'row')}"

    def tally(self, frame: pd.DataFrame, numeric: list[str], chosen: Mask) -> Floats:
        reached = (
            np.count_nonzero((strip >= self.limit.count) & (strip < np.inf), axis=1)
            for strip in _cells(frame, numeric, chosen)
        )
        return np.hstack([[], *reached])[np.newaxis]

    def unwanted(
        self, frame: pd.DataFrame, numeric: list[str], categorical: list[str], tally: Floats
    ) -> list[str]:
        return _without(numeric, tally[0] >= self.limit.rows)


@dataclass(frozen=True, eq=False)
class DropImprecise(ColumnStep):
    """The `rows`, such as pooled controls, are taken from the whole table, fitted or not."""

    field = "relative_sd"
    unweighted = "the filter on the relative SD"

    rows: Condition
    percent: float
    zero_is_missing: bool

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.rows.rule.column,)

    @property
    def reason(self) -> str:
        return (
            f"whose relative SD is above {self.percent:.10g}%, or unknown, in the "
            f"{self.rows.rule.rows()}"
        )

    def tally(self, frame: pd.DataFrame, numeric: list[str], chosen: Mask) -> Floats:
        """The rows, the values, their sum and their squares.

        Plain sums lose the SD only where it is a ten-millionth of the mean, which passes anyway.
        """
        parts = [np.zeros((4, 0))]
        for strip in _cells(frame, numeric, self.rows.passes(frame)):
            seen = np.isfinite(strip) & ~(self.zero_is_missing & (strip == 0))
            values = np.where(seen, strip, 0.0)
            parts.append(np.array([np.ones_like(values), seen, values, values**2]).sum(axis=2))
        return np.hstack(parts)

    def unwanted(
        self, frame: pd.DataFrame, numeric: list[str], categorical: list[str], tally: Floats
    ) -> list[str]:
        rows, count, total, squares = tally
        if len(rows) and rows[0] < 2:
            raise DataError(
                f"A relative SD needs at least two rows, and of the {self.rows.rule.rows()} there "
                f"are {rows[0]:.0f}."
            )
        mean = total / np.maximum(count, 1)
        sd = np.sqrt((squares - total * mean).clip(0) / np.maximum(count - 1, 1))
        precise = (count > 1) & (mean != 0) & (100 * sd <= self.percent * np.abs(mean))
        return _without(numeric, precise)


def _cells(frame: pd.DataFrame, numeric: list[str], rows: Mask) -> Iterator[Floats]:
    for strip in number_strips(frame, numeric):
        yield strip if rows.all() else strip[:, rows]


def _without(names: list[str], stays: Mask) -> list[str]:
    return [names[i] for i in np.flatnonzero(~stays).tolist()]
