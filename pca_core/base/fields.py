"""What a field of a Recipe or of ReadOptions says about itself."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Literal

from pydantic import BaseModel


@dataclass(frozen=True)
class About:
    """It stands in the field's `Annotated` type. Undo, the command and rereading follow it.

    Attributes:
        title: For Undo and comparisons. None where the field only follows from others.
        flag: As `--help` shows it, such as "--label COLUMN". None where the command has none.
        help: The flag's.
        options: The values to choose from.
        columns: Where it names columns: what is lost with one, to stand before its name.
        in_information: Whether those are columns of the feature information.
        rows: Where it holds positions of rows: what is lost with one.
        tunes: The field whose step it is a setting of.
        any_table: Whether it is kept when the file turns out to hold another table.
        changes: Whether another value makes another table of the file, or moves its rows.
    """

    title: str | None
    flag: str | None = None
    help: str | None = None
    _: KW_ONLY
    options: Collection[str] = ()
    columns: str = ""
    in_information: bool = False
    rows: str = ""
    tunes: str = ""
    any_table: bool = False
    changes: Literal["table", "rows"] | None = None


@cache
def fields_of(kind: type[BaseModel]) -> dict[str, About]:
    """Map each field's name to its About, in the fields' order."""
    fields = kind.model_fields.items()
    return {name: x for name, field in fields for x in field.metadata if isinstance(x, About)}
