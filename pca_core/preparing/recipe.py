"""The Recipe: every choice that turns a table into an analysis."""

from collections.abc import Iterable
from typing import Any, Literal, Self, get_args

from pydantic import Field, NonNegativeInt, ValidationInfo, field_validator, model_validator

from pca_core.base.settings import Settings
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.conventions import CONVENTIONS

Role = Literal["label", "id_column", "categorical"]


class RowFilter(Settings):
    """Keep, or with `keep=False` leave out, the rows whose `column` has one of `values`."""

    column: str
    values: tuple[str, ...]
    keep: bool = True

    def __init__(self, *in_order: str | Iterable[object] | bool, **fields: Any):
        names = list(RowFilter.model_fields)[: len(in_order)]
        super().__init__(**dict(zip(names, in_order, strict=True)), **fields)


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

    # Whether the table is a correlation or covariance matrix; and of how many rows, for the tests.
    matrix: bool = False
    sample_size: int | None = Field(default=None, ge=3)

    ordered: tuple[Scale, ...] = ()
    month_columns: tuple[str, ...] = ()
    tidy_labels: bool = False
    # Adds the column "year" from the order of the first month column.
    start_year: int | None = None

    row_filters: tuple[RowFilter, ...] = ()
    # Positions in the table, from 0.
    excluded_rows: tuple[NonNegativeInt, ...] = ()

    # Shares from 0 to 1. None is no limit.
    most_missing_in_column: float | None = Field(default=None, ge=0, le=1)
    most_missing_in_row: float | None = Field(default=None, ge=0, le=1)

    row_normalisation: str = "none"
    row_total: float = Field(default=1_000_000, gt=0, allow_inf_nan=False)
    transform: str = "none"
    missing: str = "mean"
    fill_components: int = Field(default=2, ge=1)
    most_variable: int | None = Field(default=None, ge=1)

    encoding: str = "famd"
    scaling: str = "standard"
    convention: str = "sklearn"

    def replace(self, **changes: Any) -> Self:
        """A checked copy with `changes`, by field name. Naming the features settles every role."""
        still_open = () if changes.get("features") is not None else self._open_after(changes)
        return super().replace(**{"suggest": still_open} | changes)

    def for_fit(self, **changes: Any) -> Self:
        """As `replace`, but as keywords of a fit are meant.

        A new label stops being a feature, and naming the features leaves the other roles open.
        """
        if self.features and "label" in changes and "features" not in changes:
            changes["features"] = [name for name in self.features if name != changes["label"]]
        return self.replace(**{"suggest": self._open_after(changes)} | changes)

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

    @field_validator("features")
    @classmethod
    def _without_repeats(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if names is None else tuple(dict.fromkeys(names))
