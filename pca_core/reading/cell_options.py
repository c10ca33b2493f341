"""What a file's cells mean."""

from typing import Annotated, Literal

from pca_core.base.fields import About
from pca_core.base.settings import Settings


class MissingCodes(Settings):
    """Values that mean "missing" in these columns."""

    codes: tuple[str, ...]
    columns: tuple[str, ...]


class CellOptions(Settings):
    """The part of the ReadOptions that holds whatever the table's shape."""

    missing_codes: Annotated[tuple[str, ...], About("Missing codes", "--missing-code CODE")] = ()
    # The columns in which those codes apply. None given means all.
    missing_code_columns: Annotated[tuple[str, ...], About("Missing code columns")] = ()
    # More codes, each set with its own columns.
    column_codes: Annotated[tuple[MissingCodes, ...], About("Missing codes")] = ()
    # What a cell such as <0.8 or <LOD is: missing, or half of its limit.
    below_limit: Annotated[
        Literal["missing", "half"],
        About("Cells below a limit", "--below-limit", "what a cell such as <0.8 is"),
    ] = "missing"
    # With "half": each variable's limit for cells that state none. It is its lowest value.
    detection_limits: Annotated[tuple[tuple[str, float], ...] | None, About(None)] = None
    # Cells such as NA that are labels, not missing, in text columns.
    literal_cells: Annotated[tuple[str, ...], About("Literal cells")] = ()
    text_columns: Annotated[
        tuple[str, ...], About("Text columns", "--text-column COLUMN", "not as numbers")
    ] = ()
    number_columns: Annotated[tuple[str, ...], About("Number columns")] = ()

    def codes_in(self, column: str) -> tuple[str, ...]:
        """The missing codes that apply in `column`."""
        general = not self.missing_code_columns or column in self.missing_code_columns
        own = (code for more in self.column_codes if column in more.columns for code in more.codes)
        return (*(self.missing_codes if general else ()), *own)
