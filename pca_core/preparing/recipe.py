"""The Recipe: every choice that turns a table into an analysis."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from numbers import Real
from typing import Any, Literal, Self, get_args

import pandas as pd
from pandas.api.types import is_list_like
from pydantic import (
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from pca_core.base.columns import clean_text
from pca_core.base.errors import DataError
from pca_core.base.notes import joined, named, quoted
from pca_core.base.settings import Settings
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.steps.transforms import CELL_TRANSFORMS

Role = Literal["label", "id_column", "categorical"]


MOST_ROTATED = 30
LONGEST_COMPONENT_NAME = 60
# A column with one of these roles is not analysed, unless it is named among the features too.
OUTSIDE_ROLES = ("label", "weights", "date_column", "series_column", "supplementary")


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


class Rotation(Settings):
    """Of this many leading `components`. With `kaiser`, every feature has the same say."""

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


class Recipe(Settings):
    """A frozen value. `replace` gives a changed copy; `to_json` and `from_json` store it.

    Equal Recipes fit a table alike. After the roles, the fields stand in the order in which their
    steps run; docs/preparing.md describes each.

    >>> Recipe(scaling="none", transform="log", label="class").suggest
    ('id_column', 'categorical')
    """

    # None means that they are suggested from the table.
    features: tuple[str, ...] | None = None
    label: str | None = None
    id_column: str | None = None
    categorical: tuple[str, ...] = ()
    # The roles still to be suggested. Unless given: those not named, where `features` is None.
    suggest: tuple[Role, ...] = ()
    weights: str | None = None
    # They are set against the components. None means those that describe the rows.
    supplementary: tuple[str, ...] | None = None
    date_column: str | None = None
    # What 03/04/2020 means, where no date settles it.
    day_first: bool | None = None
    # It tells several series in one table apart.
    series_column: str | None = None
    # The column of the feature information that has their display names.
    feature_names: str | None = None

    # Whether the table is a correlation or covariance matrix; and of how many rows, for the tests.
    matrix: bool = False
    sample_size: int | None = Field(default=None, ge=3)

    ordered: tuple[Scale, ...] = ()
    month_columns: tuple[str, ...] = ()
    tidy_labels: bool = False
    # Adds the column "year" from the order of the first month column.
    start_year: int | None = None

    # Clusters and named selections.
    added_columns: tuple[AddedColumn, ...] = ()
    differences: str = "none"
    row_filters: tuple[RowFilter, ...] = ()
    # Positions in the table, from 0.
    excluded_rows: tuple[NonNegativeInt, ...] = ()

    # Rows that are scored but not fitted: those that pass any of these, and by position.
    supplementary_filters: tuple[RowFilter, ...] = ()
    supplementary_rows: tuple[NonNegativeInt, ...] = ()
    zero_is_missing: bool = False
    # On the rows of the feature information.
    feature_filters: tuple[RowFilter, ...] = ()
    axis_range: AxisRange | None = None
    low_counts: LowCounts | None = None
    relative_sd: RelativeSd | None = None
    # Shares from 0 to 1. None is no limit.
    most_missing_in_column: float | None = Field(default=None, ge=0, le=1)
    most_missing_in_row: float | None = Field(default=None, ge=0, le=1)

    reversed_items: tuple[str, ...] = ()
    # Their scale's ends. None means the lowest and the highest answer among them.
    item_range: tuple[FiniteFloat, FiniteFloat] | None = None
    column_transforms: tuple[ColumnTransform, ...] = ()
    row_normalisation: str = "none"
    row_total: float = Field(default=1_000_000, gt=0, allow_inf_nan=False)
    smoothing: Smoothing | None = None
    transform: str = "none"
    log_offset: FiniteFloat = Field(default=0, ge=0)
    correlation: str = "pearson"
    missing: str = "mean"
    fill_components: int = Field(default=2, ge=1)
    most_variable: int | None = Field(default=None, ge=1)

    encoding: str = "famd"
    scaling: str = "standard"
    convention: str = "sklearn"
    # How the components are presented. Names and reversals go by position, from 0.
    rotation: Rotation | None = None
    component_names: tuple[str, ...] = ()
    reversed_components: tuple[NonNegativeInt, ...] = ()
    standardised_scores: bool = False

    def replace(self, **changes: Any) -> Self:
        """A checked copy with `changes`, by field name. Naming the features settles every role."""
        still_open = () if changes.get("features") is not None else self._open_after(changes)
        return super().replace(**{"suggest": still_open} | changes)

    def for_fit(self, **changes: Any) -> Self:
        """As `replace`, but as keywords of a fit are meant.

        A column that gets another role stops being a feature, and naming the features leaves the
        other roles open.
        """
        if self.features and "features" not in changes and (taken := _named_in(changes)):
            changes["features"] = [name for name in self.features if name not in taken]
        return self.replace(**{"suggest": self._open_after(changes)} | changes)

    @property
    def outside_columns(self) -> set[str]:
        """Those that were given a role other than feature or row name."""
        return _named_in(dict(self))

    def _open_after(self, changes: dict[str, Any]) -> tuple[Role, ...]:
        return tuple(role for role in self.suggest if role not in changes)

    @model_validator(mode="before")
    @classmethod
    def _with_open_roles(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("features") is None:
            return {"suggest": [role for role in get_args(Role) if role not in given]} | given
        return given

    @field_validator(*CHOICES, "convention")
    @classmethod
    def _is_registered(cls, value: str, info: ValidationInfo) -> str:
        choice = CHOICES.get(str(info.field_name))
        options = choice.options if choice else CONVENTIONS
        if value not in options:
            raise ValueError(f"Choose one of {', '.join(options)}")
        return value

    @field_validator("component_names")
    @classmethod
    def _as_clean_lines(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        cleaned = list(map(clean_text, names))
        if max(map(len, cleaned), default=0) > LONGEST_COMPONENT_NAME:
            raise ValueError(f"A name may have at most {LONGEST_COMPONENT_NAME} characters")
        return tuple(cleaned[: max((i + 1 for i, name in enumerate(cleaned) if name), default=0)])

    @field_validator("reversed_components")
    @classmethod
    def _ascending(cls, positions: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(positions)))

    @field_validator("features")
    @classmethod
    def _without_repeats(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if names is None else tuple(dict.fromkeys(names))

    @field_validator("column_transforms")
    @classmethod
    def _one_for_a_column(cls, rules: tuple[ColumnTransform, ...]) -> tuple[ColumnTransform, ...]:
        counts = Counter(name for rule in rules for name in set(rule.columns))
        if twice := [name for name, count in counts.items() if count > 1]:
            raise DataError(f"{named(twice)} is given two transforms. Keep one.")
        return rules


def _named_in(fields: dict[str, Any]) -> set[str]:
    values = (fields.get(role) or () for role in OUTSIDE_ROLES)
    return {str(x) for value in values for x in (value if is_list_like(value) else [value])}
