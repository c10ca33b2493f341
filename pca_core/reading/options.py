"""How a file is read."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator

from pca_core.base.fields import About
from pca_core.base.settings import Settings
from pca_core.reading.cell_options import CellOptions
from pca_core.reading.format_options import FormatOptions
from pca_core.reading.known_exports import EXPORTS

SPACES = " "
ALIGNED = "  "
SEPARATORS = {
    "\t": "tab",
    ";": "semicolon",
    "|": "vertical bar",
    ",": "comma",
    SPACES: "spaces",
    ALIGNED: "two or more spaces",
}
Repeats = Literal["mean", "median", "sum", "first"]
_TABLE = ("sheet", "table_number")


class Pivot(Settings):
    """A long table's columns: those that name the sample, the variable's name, and its value."""

    samples: tuple[str, ...] = Field(min_length=1)
    variable: str
    value: str
    # What becomes of several values for one sample and variable.
    repeats: Repeats = "mean"


class ReadOptions(CellOptions, FormatOptions):
    """None means guess. A Table's options have every guess filled in."""

    encoding: Annotated[
        str | None,
        About(
            "Text encoding",
            "--text-encoding NAME",
            "the file's character encoding, such as utf-8 or cp1252",
        ),
    ] = None
    # One character. One space stands for any run of spaces; two, for runs of two or more.
    separator: Annotated[
        str | None,
        About("Separator", "--separator MARK", "a character, tab or spaces", moves_rows=True),
    ] = Field(default=None, pattern=r"^([ -!#-~\t]|  )$")
    # The other mark, a space or an apostrophe may then group the thousands.
    decimal: Annotated[
        Literal[".", ","] | None,
        About("Decimal mark", "--decimal TEXT", "the decimal mark: a point or a comma"),
    ] = None
    sheet: Annotated[
        str | None,
        About("Sheet", "--sheet TEXT", "the name of the workbook's sheet to read", moves_rows=True),
    ] = None
    # Of several tables in one file or sheet, from 1. The next three then count within it.
    table_number: Annotated[
        PositiveInt | None,
        About(
            "Table number",
            "--table-number N",
            "which of several tables in the file or sheet to read, from 1",
            moves_rows=True,
            follows=("sheet",),
        ),
    ] = None
    skip_lines: Annotated[
        NonNegativeInt | None,
        About(
            "Lines to skip",
            "--skip-lines N",
            "how many lines to skip above the table",
            follows=_TABLE,
            moves_rows=True,
        ),
    ] = None
    header_rows: Annotated[
        NonNegativeInt | None,
        About(
            "Header rows",
            "--header-rows N",
            "how many rows hold the column names; 0 for none",
            follows=_TABLE,
            moves_rows=True,
        ),
    ] = None
    footer_rows: Annotated[
        NonNegativeInt | None,
        About(
            "Footer rows",
            "--footer-rows N",
            "how many rows to drop from the end, such as totals",
            follows=_TABLE,
        ),
    ] = None
    # The program that wrote the file, whose bookkeeping is then left out. Never guessed.
    export: Annotated[
        str | None,
        About(
            "Known export",
            "--known-export",
            "the program that wrote the file, so as to read its layout",
            options=tuple(EXPORTS),
            moves_rows=True,
        ),
    ] = None

    # Columns in which an empty cell repeats the one above, as merged cells are saved.
    fill_down: Annotated[
        tuple[str, ...],
        About(
            "Fill down", "--fill-down COLUMN", "fill empty cells from above, as for merged cells"
        ),
    ] = ()

    transpose: Annotated[
        bool,
        About(
            "Transpose",
            "--transpose",
            "swap rows and columns, for a file with one sample in each column",
            moves_rows=True,
        ),
    ] = False
    # With `transpose`: the file's columns that are not samples, or a pattern for those that are.
    annotation_columns: Annotated[
        tuple[str, ...] | None,
        About(
            "Columns that are not samples",
            follows=(*_TABLE, "separator", "skip_lines", "header_rows"),
            moves_rows=True,
        ),
    ] = None
    sample_columns: Annotated[
        str | None,
        About(
            "Sample columns",
            "--columns-as-samples PATTERN",
            "the columns that are samples, with --transpose",
        ),
    ] = None
    pivot: Annotated[
        Pivot | None,
        About(
            "Pivot",
            "--pivot SAMPLES VARIABLE VALUE",
            "pivot a long table by these columns",
            moves_rows=True,
        ),
    ] = None
    # With `pivot`: the rows to use, as "Sex=Total". The others are subgroups.
    pivot_rows: Annotated[
        tuple[str, ...],
        About(
            "Rows to pivot", "--pivot-rows COLUMN=VALUE", "pivot only these rows", moves_rows=True
        ),
    ] = ()
    # With `pivot`: the column of units, by which each variable is converted to one.
    unit_column: Annotated[
        str | None,
        About("Unit column", "--unit-column COLUMN", "the column of units, with --pivot"),
    ] = None
    # With `unit_column`: each variable's unit. It is its commonest.
    variable_units: Annotated[tuple[tuple[str, str], ...] | None, About("Units")] = None

    @field_validator("export")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        if name is not None and name not in EXPORTS:
            raise ValueError(f"Choose one of {', '.join(EXPORTS)}")
        return name
