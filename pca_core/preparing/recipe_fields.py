"""The fields of a Recipe, by stage. Each stage extends the last, which keeps them in order."""

from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    FiniteFloat,
    NonNegativeInt,
)

from pca_core.base.fields import About
from pca_core.base.settings import ColumnNames, Settings
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.recipe_parts import (
    Adjust,
    AxisRange,
    ColumnTransform,
    LowCounts,
    RelativeSd,
    Rotation,
    RowFilter,
    Scale,
    Smoothing,
)
from pca_core.preparing.repairs import CellEdit, Derived, Recode

Role = Literal["label", "id_column", "categorical", "weights"]


def _choice(field: str, flag_help: str, **more: Any) -> About:
    choice, flag = CHOICES[field], f"--{field.replace('_', '-')}"
    return About(choice.label, flag, flag_help, options=tuple(choice.options), **more)


class RoleFields(Settings):
    """What each column is for."""

    # None means that they are suggested from the table.
    features: Annotated[
        tuple[str, ...] | None,
        About(
            "Features",
            "--features PATTERN",
            "columns to analyse, such as A1:O5,gene_*",
            columns=True,
        ),
    ] = None
    label: Annotated[
        str | None,
        About(
            "Label",
            "--label COLUMN",
            "the column of groups, which colours the points and is not analysed",
            columns=True,
        ),
    ] = None
    id_column: Annotated[
        str | None,
        About(
            "Row names",
            "--id-column COLUMN",
            "the column that names each row, such as a sample id",
            columns=True,
        ),
    ] = None
    categorical: Annotated[ColumnNames, About("Numbers as categories", columns=True)] = ()
    # The roles still to be suggested. Unless given: those not named, where `features` is None.
    suggest: Annotated[tuple[Role, ...], About(None)] = ()
    weights: Annotated[
        str | None,
        About(
            "Row weights",
            "--weights COLUMN",
            "the column of row weights, such as survey weights",
            columns=True,
        ),
    ] = None
    # They are set against the components. None means those that describe the rows.
    supplementary: Annotated[
        tuple[str, ...] | None,
        About(
            "Supplementary columns",
            "--supplementary PATTERN",
            "columns to compare with the components, without analysing them",
            columns=True,
        ),
    ] = None
    date_column: Annotated[
        str | None,
        About(
            "Date",
            "--date-column COLUMN",
            "the column of dates or years that puts the rows in order",
            columns=True,
        ),
    ] = None
    # What 03/04/2020 means, where no date settles it.
    day_first: Annotated[
        bool | None,
        About(
            "Order of day and month",
            "--day-first",
            "read 03/04/2020 as 3 April",
            tunes="date_column",
        ),
    ] = None
    # It tells several series in one table apart.
    series_column: Annotated[
        str | None,
        About(
            "Series column",
            "--series-column COLUMN",
            "the column that tells several time series apart",
            columns=True,
            tunes="differences",
        ),
    ] = None
    # For the p-values. With neither, subjects and series in time are recognised.
    subject_column: Annotated[
        str | None,
        About(
            "Subjects", "--subject-column COLUMN", "subject id, for repeated measures", columns=True
        ),
    ] = None
    independent_rows: Annotated[
        bool,
        About(
            "Independent rows",
            "--independent-rows",
            "do not detect repeated measures or time series",
        ),
    ] = False
    # The column of the feature information that has their display names.
    feature_names: Annotated[
        str | None,
        About(
            "Feature names",
            "--feature-names COLUMN",
            "the column of the feature metadata that has the names to show",
            columns=True,
            in_information=True,
        ),
    ] = None


class TableFields(RoleFields):
    """What the table is, and the columns that are derived in it."""

    # Whether the table is a correlation or covariance matrix; and of how many rows, for the tests.
    matrix: Annotated[
        bool, About("Matrix", "--matrix", "the table is a correlation or covariance matrix")
    ] = False
    sample_size: Annotated[
        int | None, About("Sample size", "--matrix-rows N", "the matrix's sample size")
    ] = Field(default=None, ge=3)

    cell_edits: Annotated[
        tuple[CellEdit, ...],
        About(
            "Corrected cells",
            "--correct ROW COLUMN VALUE",
            "change one cell; rows are numbered from 1",
            columns=True,
            rows=True,
        ),
    ] = ()
    recodes: Annotated[
        tuple[Recode, ...],
        About(
            "Recoded values",
            "--recode COLUMNS OLD NEW",
            "replace a value; an empty NEW makes it missing",
            columns=True,
        ),
    ] = ()
    ordered: Annotated[
        tuple[Scale, ...],
        About(
            "Ordered categories",
            "--order PATTERN LEVELS",
            "score ordered categories 1, 2, 3..., such as: Q* low,mid,high",
            columns=True,
        ),
    ] = ()
    month_columns: Annotated[tuple[str, ...], About("Month columns", columns=True)] = ()
    tidy_labels: Annotated[bool, About("Tidy labels")] = False
    # Adds the column "year" from the order of the first month column.
    start_year: Annotated[int | None, About("Start year", follows=("month_columns",))] = None
    derived: Annotated[
        tuple[Derived, ...],
        About(
            "Derived columns",
            "--derive NAME OPERATION COLUMNS",
            "add a computed column, such as: r ratio a,b",
            columns=True,
        ),
    ] = ()

    # Clusters and named selections.
    added_columns: Annotated[tuple[AddedColumn, ...], About("Added columns", rows=True)] = ()
    differences: Annotated[
        str,
        _choice(
            "differences",
            "analyse each row's change from the one before",
            follows=("date_column", "series_column"),
        ),
    ] = "none"


class FilterFields(TableFields):
    """Which rows, features and cells go in."""

    row_filters: Annotated[
        tuple[RowFilter, ...],
        About("Row filter", "--filter RULE", "keep only these rows", columns=True),
    ] = ()
    # Positions in the table, from 0.
    excluded_rows: Annotated[tuple[NonNegativeInt, ...], About("Excluded rows", rows=True)] = ()
    # Only the rows that pass the filters and are not excluded are averaged.
    average_by: Annotated[
        tuple[str, ...],
        About(
            "Averaged replicates",
            "--average-by COLUMN",
            "average the rows that share this column's value; can be repeated",
            columns=True,
        ),
    ] = ()

    # Rows that are scored but not fitted: those that pass any of these, and by position.
    supplementary_filters: Annotated[
        tuple[RowFilter, ...],
        About(
            "Supplementary rows by filter",
            "--supplementary-rows RULE",
            "score these rows, but do not fit them",
            columns=True,
        ),
    ] = ()
    supplementary_rows: Annotated[
        tuple[NonNegativeInt, ...], About("Supplementary rows", rows=True)
    ] = ()
    zero_is_missing: Annotated[
        bool,
        About(
            "Zero means missing",
            "--zero-is-missing",
            "treat a 0 in a numeric feature as a missing value",
        ),
    ] = False
    # On the rows of the feature information.
    feature_filters: Annotated[
        tuple[RowFilter, ...],
        About(
            "Feature filter",
            "--filter-features RULE",
            "keep only the features whose metadata matches",
            columns=True,
            in_information=True,
        ),
    ] = ()
    axis_range: Annotated[
        AxisRange | None,
        About(
            "Range of the axis",
            "--axis-range LOW HIGH",
            "keep the features named by numbers in this range, such as wavelengths",
        ),
    ] = None
    low_counts: Annotated[
        LowCounts | None,
        About(
            "Filter on low counts",
            "--low-counts COUNT ROWS",
            "keep features that reach COUNT in at least ROWS rows",
        ),
    ] = None
    relative_sd: Annotated[
        RelativeSd | None,
        About(
            "Filter on relative spread",
            "--relative-sd RULE PERCENT",
            "keep features whose relative SD in the RULE's rows is at most PERCENT",
            columns=True,
        ),
    ] = None
    # Shares from 0 to 1. None is no limit.
    most_missing_in_column: Annotated[
        float | None,
        About(
            "Largest missing share of a column",
            "--most-missing-in-column N",
            "leave out columns with more than this share missing, from 0 to 1",
        ),
    ] = Field(default=None, ge=0, le=1)
    most_missing_in_row: Annotated[
        float | None,
        About(
            "Largest missing share of a row",
            "--most-missing-in-row N",
            "leave out rows with more than this share missing, from 0 to 1",
        ),
    ] = Field(default=None, ge=0, le=1)


class NumberFields(FilterFields):
    """What is done to the numbers before they are decomposed."""

    reversed_items: Annotated[
        ColumnNames,
        About(
            "Reversed items",
            "--reverse PATTERN",
            "reverse-score these questionnaire items",
            columns=True,
        ),
    ] = ()
    # Their scale's ends. None means the lowest and the highest answer among them.
    item_range: Annotated[
        tuple[FiniteFloat, FiniteFloat] | None,
        About(
            "Scale of the reversed items",
            "--item-range LOW HIGH",
            "the ends of the answer scale for --reverse (default: as observed)",
            tunes="reversed_items",
        ),
    ] = None
    column_transforms: Annotated[
        tuple[ColumnTransform, ...],
        About(
            "Transform of some columns",
            "--transform-columns PATTERN TRANSFORM",
            "transform only these columns, such as: income log",
            columns=True,
        ),
    ] = ()
    row_normalisation: Annotated[
        str, _choice("row_normalisation", "make rows comparable, such as in depth or dilution")
    ] = "none"
    row_total: Annotated[
        float,
        About(
            "Total of each row",
            "--row-total N",
            "each row's sum under --row-normalisation total (default: a million)",
            tunes="row_normalisation",
        ),
    ] = Field(default=1_000_000, gt=0, allow_inf_nan=False)
    smoothing: Annotated[
        Smoothing | None,
        About(
            "Smoothing",
            "--smoothing WINDOW ORDER DERIVATIVE",
            "a Savitzky-Golay filter along each row, such as: 11 2 0",
        ),
    ] = None
    transform: Annotated[
        str, _choice("transform", "transform every numeric feature before scaling")
    ] = "none"
    log_offset: Annotated[
        FiniteFloat,
        About(
            "Number added before the logarithm",
            "--log-offset N",
            "a number to add before taking logarithms, to allow for zeros",
            tunes="transform",
        ),
    ] = Field(default=0, ge=0)
    correlation: Annotated[
        str, _choice("correlation", "spearman uses ranks; polychoric suits rating scales")
    ] = "pearson"
    adjust: Annotated[
        Adjust | None,
        About(
            "Removed effect",
            "--remove-effect COLUMNS",
            "remove a batch or other effect; see --keep-effect",
            columns=True,
        ),
    ] = None
    missing: Annotated[
        str, _choice("missing", "how to handle missing values (default: auto)", any_table=True)
    ] = "auto"
    # The method that "auto" chose. While `missing` names it, another fit chooses again.
    chosen_missing: Annotated[
        str | None, About(None, options=tuple(CHOICES["missing"].options), any_table=True)
    ] = None
    fill_components: Annotated[
        int,
        About(
            "Components that fill the gaps",
            "--fill-components N",
            "number of components for --missing iterative",
            tunes="missing",
        ),
    ] = Field(default=2, ge=1)
    most_variable: Annotated[
        int | None,
        About("Most variable features", "--most-variable N", "keep the N most variable features"),
    ] = Field(default=None, ge=1)

    encoding: Annotated[
        str, _choice("encoding", "how categories become numbers (default: famd)", any_table=True)
    ] = "famd"
    scaling: Annotated[
        str, _choice("scaling", "how features are scaled (default: standard)", any_table=True)
    ] = "standard"
    convention: Annotated[
        str,
        About(
            "Convention",
            "--convention",
            "whose divisors and signs to match (default: sklearn)",
            options=tuple(CONVENTIONS),
            any_table=True,
        ),
    ] = "sklearn"
    # Stored work keeps its own, and so its numbers. docs/reference/saved-format.md has more.
    step_version: Annotated[Literal[1, 2], About("Version of the steps")] = 2


class PresentationFields(NumberFields):
    """How the components are presented. Names and reversals go by position, from 0."""

    rotation: Annotated[
        Rotation | None, About("Rotation", "--rotation", "rotate the kept components")
    ] = None
    component_names: Annotated[
        tuple[str, ...],
        About("Component names", "--component-names NAME...", "names for the components, in order"),
    ] = ()
    reversed_components: Annotated[
        tuple[NonNegativeInt, ...],
        About(
            "Reversed components",
            "--reverse-components N...",
            "flip these components' signs; PC1 is 1",
        ),
    ] = ()
    standardised_scores: Annotated[
        bool,
        About(
            "Standardised scores",
            "--standardised-scores",
            "scale each component's scores to a variance of 1",
        ),
    ] = False
