"""What a file's cells mean."""

from typing import Annotated, Any, Literal, Self

from pydantic import FiniteFloat, field_validator, model_validator

from pca_core.base.columns import label_of
from pca_core.base.fields import About
from pca_core.base.notes import named, quoted
from pca_core.base.settings import ColumnNames, Settings


class MissingCodes(Settings):
    """Values that mean "missing" in these columns."""

    codes: tuple[str, ...]
    columns: ColumnNames


class StandIn(Settings):
    """The `value` of a `cell` such as Undetermined, among the numbers of `columns`, or of all."""

    # Case is ignored. "" stands for every cell that is empty or says NA.
    cell: str
    # None puts it below a detection limit that is not stated, as <LOD is.
    value: FiniteFloat | None = None
    columns: ColumnNames = ()

    @model_validator(mode="after")
    def _empty_cells_need_a_number(self) -> Self:
        if not self.cell and self.value is None:
            raise ValueError("The stand-in for empty cells must be a number")
        return self

    def describe(self) -> str:
        cells = f"Cells with {quoted(self.cell)}" if self.cell else "Empty cells"
        where = f" in {named(self.columns, 20)}" if self.columns else ""
        value = "below the detection limit" if self.value is None else label_of(self.value)
        return f"{cells}{where} were taken as {value}."


def _stand_in(text: str) -> dict[str, str | None]:
    cell, sign, value = map(str.strip, text.rpartition("="))
    if not sign:
        raise ValueError("Write it as in Undetermined=40, or n.d.=low")
    return {"cell": cell, "value": None if value == "low" else value}


class CellOptions(Settings):
    """The part of the ReadOptions that holds whatever the table's shape."""

    missing_codes: Annotated[
        tuple[str, ...],
        About(
            "Missing codes",
            "--missing-code CODE",
            "a value that means missing, such as -999; can be repeated",
        ),
    ] = ()
    # The columns in which those codes apply. None given means all.
    missing_code_columns: Annotated[ColumnNames, About("Missing code columns")] = ()
    # More codes, each set with its own columns.
    column_codes: Annotated[tuple[MissingCodes, ...], About("Missing codes")] = ()
    # What a cell such as <0.8 or <LOD is: missing, or half of its limit.
    below_limit: Annotated[
        Literal["missing", "half"],
        About("Cells below a limit", "--below-limit", "how to read a cell such as <0.8"),
    ] = "half"
    # Found by the reader: whether any cell was halved, so that the methods say so only then.
    has_halved_cells: Annotated[bool, About(None)] = False
    # With "half": each variable's limit for cells that state none. It is its lowest value.
    detection_limits: Annotated[tuple[tuple[str, float], ...] | None, About(None)] = None
    above_limit: Annotated[
        Literal["missing", "limit"],
        About("Cells above a limit", "--above-limit", "how to read a cell such as >2400"),
    ] = "missing"
    stand_ins: Annotated[
        tuple[StandIn, ...],
        About(
            "Stand-ins",
            "--stand-in CELL=VALUE",
            "read a text as a value, such as Undetermined=40 or n.d.=low",
        ),
    ] = ()
    scored_columns: Annotated[
        ColumnNames,
        About("Scored columns", "--scored-column COLUMN", "read “(7) Very clear” as 7"),
    ] = ()
    # Cells such as NA that are labels, not missing, in text columns.
    literal_cells: Annotated[tuple[str, ...], About("Literal cells")] = ()
    text_columns: Annotated[
        ColumnNames, About("Text columns", "--text-column COLUMN", "read this column as text")
    ] = ()
    number_columns: Annotated[ColumnNames, About("Number columns")] = ()

    @field_validator("stand_ins", mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if not isinstance(given, list | tuple):
            return given
        return tuple(_stand_in(one) if isinstance(one, str) else one for one in given)

    def codes_in(self, column: str) -> tuple[str, ...]:
        """The missing codes that apply in `column`."""
        general = not self.missing_code_columns or column in self.missing_code_columns
        own = (code for more in self.column_codes if column in more.columns for code in more.codes)
        return (*(self.missing_codes if general else ()), *own)

    def stand_ins_in(self, column: str) -> dict[str, float | None]:
        """Map the cells that have a stand-in in `column`, in lower case, to it."""
        own = (x for x in self.stand_ins if not x.columns or column in x.columns)
        return {x.cell.lower(): x.value for x in own}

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
            sentences.append(f"We took {named(self.every_code, 20)} to mark missing values.")
        if self.scored_columns:
            columns = named(self.scored_columns, 20)
            sentences.append(f"Each answer in {columns} was scored by the number that it states.")
        sentences += [stand_in.describe() for stand_in in self.stand_ins]
        if self.above_limit == "limit":
            sentences.append("Values above a limit were set to that limit.")
        if self.below_limit == "half" and self.has_halved_cells:
            unstated = ", or to half the variable's lowest value" if self.detection_limits else ""
            sentences.append(f"Values below a detection limit were set to half of it{unstated}.")
        return sentences
