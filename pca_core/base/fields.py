"""What a field of a Recipe or of ReadOptions says about itself."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from functools import cache

from pydantic import BaseModel


@dataclass(frozen=True)
class About:
    """It stands in the field's `Annotated` type. Undo, the command and rereading follow it.

    Attributes:
        title: For Undo and comparisons. None where the field only follows from others.
        flag: As `--help` shows it, such as "--label COLUMN". None where the command has none.
        help: The flag's.
        options: The values to choose from.
        columns: Whether it names columns.
        in_information: Whether those are columns of the feature information.
        rows: Whether it goes by the positions of rows.
        tunes: The field whose step it is a setting of.
        follows: The fields without whose values it would mean something else.
        any_table: Whether it suits any table, and so is never dormant.
        moves_rows: Whether under another value a position names another row.
    """

    title: str | None
    flag: str | None = None
    help: str | None = None
    _: KW_ONLY
    options: Collection[str] = ()
    columns: bool = False
    in_information: bool = False
    rows: bool = False
    tunes: str = ""
    follows: tuple[str, ...] = ()
    any_table: bool = False
    moves_rows: bool = False


@cache
def fields_of(kind: type[BaseModel]) -> dict[str, About]:
    """Map each field's name to its About, in the fields' order."""
    fields = kind.model_fields.items()
    return {name: x for name, field in fields for x in field.metadata if isinstance(x, About)}
