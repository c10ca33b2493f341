"""What a file's cells mean."""

from typing import Annotated, Any, Literal

from pca_core.base.fields import About
from pca_core.base.notes import named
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
    ] = "half"
    # Found by the reader: whether any cell was halved, so that the methods say so only then.
    has_halved_cells: Annotated[bool, About(None)] = False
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

    @property
    def every_code(self) -> tuple[str, ...]:
        own = (code for more in self.column_codes for code in more.codes)
        return tuple(dict.fromkeys((*self.missing_codes, *own)))

    def cells_in_new_rows(self) -> dict[str, Any]:
        """Give the fields that make new rows' cells mean what this file's did."""
        # The model says which columns are text, and a limit never comes from the new rows.
        own = {"literal_cells", "text_columns", "number_columns", "has_halved_cells"}
        fields = {name: getattr(self, name) for name in CellOptions.model_fields.keys() - own}
        return fields | {"detection_limits": self.detection_limits or ()}

    def cell_sentences(self) -> list[str]:
        """Say, for the methods, which cells were given another value than they show."""
        sentences = []
        if self.every_code:
            sentences.append(f"The codes {named(self.every_code, 20)} were taken as missing.")
        if self.below_limit == "half" and self.has_halved_cells:
            unstated = ", or to half the variable's lowest value" if self.detection_limits else ""
            sentences.append(f"Values below a detection limit were set to half of it{unstated}.")
        return sentences
