"""How a file is read."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from pca_core.base.settings import Settings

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


class ReadOptions(Settings):
    """None means guess. A Table's options have every guess filled in."""

    encoding: str | None = None
    # One character. One space stands for any run of spaces; two, for runs of two or more.
    separator: str | None = Field(default=None, pattern=r"^([ -!#-~\t]|  )$")
    # The other mark, a space or an apostrophe may then group the thousands.
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    skip_lines: NonNegativeInt | None = None
    header_rows: NonNegativeInt | None = None
    footer_rows: NonNegativeInt | None = None

    missing_codes: tuple[str, ...] = ()
    # The columns in which the codes apply. None given means all.
    missing_code_columns: tuple[str, ...] = ()
    # Cells such as NA that are labels, not missing, in text columns.
    literal_cells: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()
    number_columns: tuple[str, ...] = ()

    transpose: bool = False
    # With `transpose`: the file's columns that are not samples.
    annotation_columns: tuple[str, ...] | None = None
