"""The values of those Recipe fields that take more than a word or a number."""

from collections.abc import Iterable
from datetime import date
from numbers import Real
from typing import Any, Literal, Self

import pandas as pd
from pydantic import (
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveInt,
    field_validator,
    model_validator,
)

from pca_core.base.errors import DataError
from pca_core.base.notes import joined, named, quoted
from pca_core.base.settings import Settings
from pca_core.preparing.steps.transforms import CELL_TRANSFORMS

MOST_ROTATED = 30


class RowFilter(Settings):
    """Keep, or with `keep=False` leave out, the rows whose `column` has one of `values`.

    In place of values, it may have a range: numbers, or dates as "2020-01-31". Either end may be
    left open, and `strict` leaves the ends themselves out.
    """

    column: str
    values: tuple[str, ...] = ()
    keep: bool = True
    low: FiniteFloat | str | None = None
    high: FiniteFloat | str | None = None
    strict: bool = False

    def __init__(self, *in_order: str | Iterable[object] | bool, **fields: Any):
        names = list(RowFilter.model_fields)[: len(in_order)]
        super().__init__(**dict(zip(names, in_order, strict=True)), **fields)

    @property
    def is_range(self) -> bool:
        return self.low is not None or self.high is not None

    def describe(self) -> str:
        """What the matching rows have, whether they are kept or not."""
        low, high = (f"{x:.10g}" if isinstance(x, float) else x for x in (self.low, self.high))
        if not self.is_range:
            what = joined(map(quoted, self.values), 20, "or") or "nothing"
        elif low and high:
            what = f"above {low} and below {high}" if self.strict else f"from {low} to {high}"
        elif isinstance(self.low or self.high, str):
            side = f"after {low}" if low else f"before {high}"
            what = side if self.strict else f"on or {side}"
        elif low:
            what = f"above {low}" if self.strict else f"at least {low}"
        else:
            what = f"below {high}" if self.strict else f"at most {high}"
        return f"{quoted(self.column)} is {what}"

    def rows(self) -> str:
        """The rows that it keeps, to follow "the"."""
        return f"rows {'' if self.keep else 'other than those '}where {self.describe()}"

    @field_validator("low", "high", mode="before")
    @classmethod
    def _as_number_or_date(cls, end: object) -> object:
        if isinstance(end, Real):
            return float(end)
        if isinstance(end, str | date):
            moment = pd.to_datetime(end, format="ISO8601", utc=True, errors="coerce")
            if pd.isna(moment) or len(str(end)) < len("2020-1-1"):
                raise ValueError("Give a number, or a date such as 2020-01-31")
            return str(moment.tz_localize(None))[: None if ":" in str(end) else 10]
        return end

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.is_range and self.values:
            raise ValueError("Give values or a range, not both")
        if self.low is not None and self.high is not None:
            if type(self.low) is not type(self.high):
                raise ValueError("Give two numbers, or two dates")
            if self.low > self.high:  # type: ignore[operator]
                raise DataError(f"The range of {quoted(self.column)} ends before it starts.")
        return self


class AxisRange(Settings):
    """Keep, or leave out, the features that are named by the numbers from `low` to `high`."""

    low: FiniteFloat
    high: FiniteFloat
    keep: bool = True

    @model_validator(mode="after")
    def _ascends(self) -> Self:
        if self.low > self.high:
            raise DataError("The range of the axis ends before it starts. Give its low end first.")
        return self


class LowCounts(Settings):
    """Keep the features that reach `count` in at least this many `rows`."""

    count: FiniteFloat = 10
    rows: PositiveInt = 3


class RelativeSd(Settings):
    """Keep the features whose SD in some `rows` is at most this `percent` of their mean there."""

    rows: RowFilter
    percent: FiniteFloat = Field(default=30, gt=0)


class ColumnTransform(Settings):
    columns: tuple[str, ...]
    transform: str

    @field_validator("transform")
    @classmethod
    def _works_cell_by_cell(cls, name: str) -> str:
        if name not in CELL_TRANSFORMS:
            raise ValueError(f"Choose one of {', '.join(CELL_TRANSFORMS)}")
        return name


class Smoothing(Settings):
    """A Savitzky-Golay filter: a polynomial of this `order` through each `window` of columns."""

    window: int = Field(default=11, ge=3)
    order: NonNegativeInt = 2
    derivative: NonNegativeInt = 0

    @model_validator(mode="after")
    def _can_be_fitted(self) -> Self:
        if self.window % 2 == 0:
            raise DataError("The window must be an odd number, so that it has a middle.")
        if not self.derivative <= self.order < self.window:
            raise DataError(
                "The polynomial's order must be below the window, and at least the derivative."
            )
        return self


class Adjust(Settings):
    """Remove the effects of some columns from the features, and leave those of others in."""

    remove: tuple[str, ...] = Field(min_length=1)
    keep: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.remove, *self.keep)

    def describe(self) -> str:
        return named(self.remove) + (f" while keeping {named(self.keep)}" if self.keep else "")

    @field_validator("remove", "keep", mode="before")
    @classmethod
    def _one_or_several(cls, names: object) -> object:
        return [names] if isinstance(names, str) else names

    @model_validator(mode="after")
    def _names_each_once(self) -> Self:
        if twice := sorted({name for name in self.columns if self.columns.count(name) > 1}):
            raise DataError(f"{named(twice)} is named twice. Either remove its effect or keep it.")
        return self


class Rotation(Settings):
    """Rotate this many leading `components`. With `kaiser`, every feature has the same say."""

    method: Literal["varimax", "promax", "oblimin"]
    components: PositiveInt
    kaiser: bool = True

    @field_validator("components")
    @classmethod
    def _are_not_too_many(cls, count: int) -> int:
        if count > MOST_ROTATED:
            raise DataError(f"At most {MOST_ROTATED} components can be rotated. Keep fewer.")
        return count


class Scale(Settings):
    """The `columns` are scored 1, 2, 3... in the order of `levels`. `unscored` ones are missing."""

    columns: tuple[str, ...]
    levels: tuple[str, ...] = Field(min_length=2)
    unscored: tuple[str, ...] = ()
