"""The Recipe: every choice that turns a table into an analysis."""

from collections import Counter
from typing import Annotated, Any, Literal, Self, get_args

from pandas.api.types import is_list_like
from pydantic import (
    Field,
    FiniteFloat,
    NonNegativeInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from pca_core.base.columns import clean_text
from pca_core.base.errors import DataError
from pca_core.base.fields import About
from pca_core.base.notes import named
from pca_core.base.settings import Settings
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.recipe_parts import (
    MOST_ROTATED,
    AxisRange,
    ColumnTransform,
    LowCounts,
    RelativeSd,
    Rotation,
    RowFilter,
    Scale,
    Smoothing,
)

__all__ = [
    "LONGEST_COMPONENT_NAME",
    "MOST_ROTATED",
    "OUTSIDE_ROLES",
    "AxisRange",
    "ColumnTransform",
    "LowCounts",
    "Recipe",
    "RelativeSd",
    "Role",
    "Rotation",
    "RowFilter",
    "Scale",
    "Smoothing",
]

Role = Literal["label", "id_column", "categorical", "weights"]


LONGEST_COMPONENT_NAME = 60
# A column with one of these roles is not analysed, unless it is named among the features too.
OUTSIDE_ROLES = (
    "label",
    "weights",
    "date_column",
    "series_column",
    "subject_column",
    "supplementary",
)


def _choice(field: str, *, any_table: bool = False) -> About:
    choice, flag = CHOICES[field], f"--{field.replace('_', '-')}"
    return About(choice.label, flag, options=tuple(choice.options), any_table=any_table)


class Recipe(Settings):
    """A frozen value. `replace` gives a changed copy; `to_json` and `from_json` store it.

    Equal Recipes fit a table alike. After the roles, the fields stand in the order in which their
    steps run; docs/preparing.md describes each.

    >>> Recipe(scaling="none", transform="log", label="class").suggest
    ('id_column', 'categorical', 'weights')
    """

    # None means that they are suggested from the table.
    features: Annotated[
        tuple[str, ...] | None,
        About("Features", "--features PATTERN", "as in A1:O5,gene_*", columns="the feature"),
    ] = None
    label: Annotated[str | None, About("Label", "--label COLUMN", columns="the label")] = None
    id_column: Annotated[
        str | None, About("Row names", "--id-column COLUMN", columns="the row names in")
    ] = None
    categorical: Annotated[
        tuple[str, ...], About("Numbers as categories", columns="the categories in")
    ] = ()
    # The roles still to be suggested. Unless given: those not named, where `features` is None.
    suggest: Annotated[tuple[Role, ...], About(None)] = ()
    weights: Annotated[
        str | None, About("Row weights", "--weights COLUMN", columns="the weights in")
    ] = None
    # They are set against the components. None means those that describe the rows.
    supplementary: Annotated[
        tuple[str, ...] | None,
        About(
            "Supplementary columns", "--supplementary PATTERN", columns="the supplementary role of"
        ),
    ] = None
    date_column: Annotated[
        str | None, About("Date", "--date-column COLUMN", columns="the order by the date")
    ] = None
    # What 03/04/2020 means, where no date settles it.
    day_first: Annotated[
        bool | None,
        About("Order of day and month", "--day-first", "in 03/04/2020", tunes="date_column"),
    ] = None
    # It tells several series in one table apart.
    series_column: Annotated[
        str | None,
        About(
            "Series column", "--series-column COLUMN", columns="the series in", tunes="differences"
        ),
    ] = None
    # For the p-values. With neither, subjects and series in time are recognised.
    subject_column: Annotated[
        str | None,
        About(
            "Subjects", "--subject-column COLUMN", "each row's subject", columns="the subjects in"
        ),
    ] = None
    independent_rows: Annotated[
        bool, About("Independent rows", "--independent-rows", "look for no subjects or series")
    ] = False
    # The column of the feature information that has their display names.
    feature_names: Annotated[
        str | None,
        About(
            "Feature names",
            "--feature-names COLUMN",
            "of the feature information",
            columns="the display names in",
            in_information=True,
        ),
    ] = None

    # Whether the table is a correlation or covariance matrix; and of how many rows, for the tests.
    matrix: Annotated[bool, About("Matrix", "--matrix", "of correlations or covariances")] = False
    sample_size: Annotated[
        int | None, About("Sample size", "--matrix-rows N", "its sample size")
    ] = Field(default=None, ge=3)

    ordered: Annotated[
        tuple[Scale, ...],
        About(
            "Ordered categories",
            "--order PATTERN LEVELS",
            "score these columns 1, 2, 3... as in: Q* low,mid,high",
            columns="the order of",
        ),
    ] = ()
    month_columns: Annotated[tuple[str, ...], About("Month columns", columns="the months in")] = ()
    tidy_labels: Annotated[bool, About("Tidy labels")] = False
    # Adds the column "year" from the order of the first month column.
    start_year: Annotated[int | None, About("Start year")] = None

    # Clusters and named selections.
    added_columns: Annotated[tuple[AddedColumn, ...], About("Added columns")] = ()
    differences: Annotated[str, _choice("differences")] = "none"
    row_filters: Annotated[
        tuple[RowFilter, ...],
        About("Row filter", "--filter RULE", "keep only these rows", columns="the filter on"),
    ] = ()
    # Positions in the table, from 0.
    excluded_rows: Annotated[
        tuple[NonNegativeInt, ...], About("Excluded rows", rows="exclusion")
    ] = ()

    # Rows that are scored but not fitted: those that pass any of these, and by position.
    supplementary_filters: Annotated[
        tuple[RowFilter, ...],
        About(
            "Supplementary rows by filter",
            "--supplementary-rows RULE",
            "score these rows, but do not fit them",
            columns="the supplementary rows by",
        ),
    ] = ()
    supplementary_rows: Annotated[
        tuple[NonNegativeInt, ...], About("Supplementary rows", rows="supplementary role")
    ] = ()
    zero_is_missing: Annotated[bool, About("Zero means missing", "--zero-is-missing")] = False
    # On the rows of the feature information.
    feature_filters: Annotated[
        tuple[RowFilter, ...],
        About(
            "Feature filter",
            "--filter-features RULE",
            "by the feature information",
            columns="the feature filter on",
            in_information=True,
        ),
    ] = ()
    axis_range: Annotated[AxisRange | None, About("Range of the axis", "--axis-range LOW HIGH")] = (
        None
    )
    low_counts: Annotated[
        LowCounts | None, About("Filter on low counts", "--low-counts COUNT ROWS")
    ] = None
    relative_sd: Annotated[
        RelativeSd | None,
        About(
            "Filter on relative spread",
            "--relative-sd RULE PERCENT",
            columns="the relative SD in the rows chosen by",
        ),
    ] = None
    # Shares from 0 to 1. None is no limit.
    most_missing_in_column: Annotated[
        float | None, About("Largest missing share of a column", "--most-missing-in-column N")
    ] = Field(default=None, ge=0, le=1)
    most_missing_in_row: Annotated[
        float | None, About("Largest missing share of a row", "--most-missing-in-row N")
    ] = Field(default=None, ge=0, le=1)

    reversed_items: Annotated[
        tuple[str, ...], About("Reversed items", "--reverse PATTERN", columns="the reversal of")
    ] = ()
    # Their scale's ends. None means the lowest and the highest answer among them.
    item_range: Annotated[
        tuple[FiniteFloat, FiniteFloat] | None,
        About("Scale of the reversed items", "--item-range LOW HIGH", tunes="reversed_items"),
    ] = None
    column_transforms: Annotated[
        tuple[ColumnTransform, ...],
        About(
            "Transform of some columns",
            "--transform-columns PATTERN TRANSFORM",
            columns="the transform of",
        ),
    ] = ()
    row_normalisation: Annotated[str, _choice("row_normalisation")] = "none"
    row_total: Annotated[
        float, About("Total of each row", "--row-total N", tunes="row_normalisation")
    ] = Field(default=1_000_000, gt=0, allow_inf_nan=False)
    smoothing: Annotated[
        Smoothing | None, About("Smoothing", "--smoothing WINDOW ORDER DERIVATIVE")
    ] = None
    transform: Annotated[str, _choice("transform")] = "none"
    log_offset: Annotated[
        FiniteFloat, About("Number added before the logarithm", "--log-offset N", tunes="transform")
    ] = Field(default=0, ge=0)
    correlation: Annotated[str, _choice("correlation")] = "pearson"
    missing: Annotated[str, _choice("missing", any_table=True)] = "auto"
    # The method that "auto" chose. While `missing` names it, another fit chooses again.
    chosen_missing: Annotated[
        str | None, About(None, options=tuple(CHOICES["missing"].options), any_table=True)
    ] = None
    fill_components: Annotated[
        int, About("Components that fill the gaps", "--fill-components N", tunes="missing")
    ] = Field(default=2, ge=1)
    most_variable: Annotated[int | None, About("Most variable features", "--most-variable N")] = (
        Field(default=None, ge=1)
    )

    encoding: Annotated[str, _choice("encoding", any_table=True)] = "famd"
    scaling: Annotated[str, _choice("scaling", any_table=True)] = "standard"
    convention: Annotated[
        str, About("Convention", "--convention", options=tuple(CONVENTIONS), any_table=True)
    ] = "sklearn"
    # Stored work keeps its own, and so its numbers. docs/saved-format.md says what differs.
    step_version: Annotated[Literal[1, 2], About("Version of the steps")] = 2
    # How the components are presented. Names and reversals go by position, from 0.
    rotation: Annotated[
        Rotation | None, About("Rotation", "--rotation", "of the kept components")
    ] = None
    component_names: Annotated[
        tuple[str, ...], About("Component names", "--component-names NAME...", "from the first")
    ] = ()
    reversed_components: Annotated[
        tuple[NonNegativeInt, ...],
        About("Reversed components", "--reverse-components N...", "from 1"),
    ] = ()
    standardised_scores: Annotated[bool, About("Standardised scores", "--standardised-scores")] = (
        False
    )

    def replace(self, **changes: Any) -> Self:
        """A checked copy with `changes`, by field name. Naming the features settles every role."""
        still_open = () if changes.get("features") is not None else self._open_after(changes)
        by_hand = {"chosen_missing": None} if "missing" in changes else {}
        return super().replace(**{"suggest": still_open} | by_hand | changes)

    @property
    def is_automatic(self) -> bool:
        """Say whether the treatment of gaps is left to the fit."""
        return self.missing in ("auto", self.chosen_missing)

    def having_chosen(self, missing: str) -> Self:
        return self.replace(missing=missing, chosen_missing=missing)

    @property
    def as_asked(self) -> Self:
        """Return it with "auto" in place of the method that was chosen."""
        return self.replace(missing="auto") if self.missing == self.chosen_missing else self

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
        """List the columns that were given a role other than feature or row name."""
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

    @field_validator("step_version")
    @classmethod
    def _old_only_where_it_matters(cls, version: int, info: ValidationInfo) -> int:
        get = info.data.get
        differs = get("missing") == "knn" or get("scaling") == "robust" or get("smoothing")
        return version if differs else 2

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
