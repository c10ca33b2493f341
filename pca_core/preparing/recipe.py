"""The Recipe: every choice that turns a table into an analysis."""

from typing import Literal

from pydantic import Field, NonNegativeInt, ValidationInfo, field_validator

from pca_core.conventions import CONVENTIONS
from pca_core.preparing.scaling import SCALINGS
from pca_core.settings import Settings


class RowFilter(Settings):
    """Keep, or leave out, the rows whose `column` has one of `values`."""

    column: str
    values: tuple[str, ...]
    keep: bool = True


class Recipe(Settings):
    """A frozen value. `replace` gives a changed copy; `to_json` and `from_json` store it.

    After the roles, the fields stand in the order in which their steps run.
    """

    # Roles. Where `features` is None they are suggested, and so is each role that is not given.
    features: tuple[str, ...] | None = None
    label: str | None = None
    id_column: str | None = None
    categorical: tuple[str, ...] = ()

    tidy_labels: bool = False
    month_columns: tuple[str, ...] = ()
    # Adds the column "year" from the order of the first month column.
    start_year: int | None = None

    row_filters: tuple[RowFilter, ...] = ()
    # Positions in the table, from 0.
    excluded_rows: tuple[NonNegativeInt, ...] = ()
    missing: Literal["mean", "median", "drop"] = "mean"

    row_normalisation: Literal["none", "total", "snv"] = "none"
    row_total: float = Field(default=1_000_000, gt=0, allow_inf_nan=False)
    transform: Literal["none", "log", "log1p"] = "none"
    most_variable: int | None = Field(default=None, ge=1)

    encoding: Literal["famd", "dummy"] = "famd"
    scaling: str = "standard"
    convention: str = "sklearn"

    @field_validator("scaling", "convention")
    @classmethod
    def _is_registered(cls, value: str, info: ValidationInfo) -> str:
        choices = list(SCALINGS if info.field_name == "scaling" else CONVENTIONS)
        if value not in choices:
            raise ValueError(f"Choose one of {', '.join(choices)}")
        return value

    @field_validator("features")
    @classmethod
    def _without_repeats(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if names is None else tuple(dict.fromkeys(names))
