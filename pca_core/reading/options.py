"""How a file is read."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator

from pca_core.base.settings import Settings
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


class MissingCodes(Settings):
    """Values that mean "missing" in these columns."""

    codes: tuple[str, ...]
    columns: tuple[str, ...]


class Pivot(Settings):
    """A long table's columns: those that name the sample, the variable's name, and its value."""

    samples: tuple[str, ...] = Field(min_length=1)
    variable: str
    value: str
    # What becomes of several values for one sample and variable.
    repeats: Repeats = "mean"


class ReadOptions(Settings):
    """None means guess. A Table's options have every guess filled in."""

    encoding: str | None = None
    # One character. One space stands for any run of spaces; two, for runs of two or more.
    separator: str | None = Field(default=None, pattern=r"^([ -!#-~\t]|  )$")
    # The other mark, a space or an apostrophe may then group the thousands.
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    # Of several tables in one file or sheet, from 1. The next three then count within it.
    table_number: PositiveInt | None = None
    skip_lines: NonNegativeInt | None = None
    header_rows: NonNegativeInt | None = None
    footer_rows: NonNegativeInt | None = None
    # The program that wrote the file, whose bookkeeping is then left out. Never guessed.
    export: str | None = None

    missing_codes: tuple[str, ...] = ()
    # The columns in which those codes apply. None given means all.
    missing_code_columns: tuple[str, ...] = ()
    # More codes, each set with its own columns.
    column_codes: tuple[MissingCodes, ...] = ()
    # What a cell such as <0.8 or <LOD is: missing, or half of its limit.
    below_limit: Literal["missing", "half"] = "missing"
    # With "half": each variable's limit for cells that state none. It is its lowest value.
    detection_limits: tuple[tuple[str, float], ...] | None = None
    # Cells such as NA that are labels, not missing, in text columns.
    literal_cells: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()
    number_columns: tuple[str, ...] = ()
    # Columns in which an empty cell repeats the one above, as merged cells are saved.
    fill_down: tuple[str, ...] = ()

    transpose: bool = False
    # With `transpose`: the file's columns that are not samples, or a pattern for those that are.
    annotation_columns: tuple[str, ...] | None = None
    sample_columns: str | None = None
    pivot: Pivot | None = None

    def codes_in(self, column: str) -> tuple[str, ...]:
        """The missing codes that apply in `column`."""
        general = not self.missing_code_columns or column in self.missing_code_columns
        own = (code for more in self.column_codes if column in more.columns for code in more.codes)
        return (*(self.missing_codes if general else ()), *own)

    @field_validator("export")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        if name is not None and name not in EXPORTS:
            raise ValueError(f"Choose one of {', '.join(EXPORTS)}")
        return name
