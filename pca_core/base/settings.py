"""The base of every frozen, hashable value that round-trips through JSON."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.base.stored_defaults import completed


class _QuickTuple(tuple[str, ...]):
    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self)

    def __contains__(self, name: object) -> bool:
        return name in self._members


# A wide table asks of each column whether it is among them, which a plain tuple makes quadratic.
ColumnNames = Annotated[tuple[str, ...], AfterValidator(_QuickTuple)]


class Settings(BaseModel):
    """However it is made, a value that is not allowed raises DataError."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    def __init__(self, /, **fields: Any):
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise _explained(error) from None

    def replace(self, **changes: Any) -> Self:
        """A checked copy in which `changes`, given by field name, take the place of our values."""
        return type(self)(**dict(self) | changes)

    def to_json(self) -> str:
        """Every field, as `from_json` reads it."""
        return self.model_dump_json(indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read a stored value. An absent field means what it did, whatever today's default."""
        # Editors on Windows start a file with a byte-order mark, and `json` knows each kind.
        if isinstance(text, bytes):
            text = text.decode(json.detect_encoding(text), "replace")
        text = text.removeprefix("\ufeff")
        # What is no JSON is explained below.
        with suppress(ValueError):
            text = json.dumps(completed(cls, from_json(text)))
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise _explained(error) from None


def _explained(error: ValidationError) -> DataError:
    first = error.errors()[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), DataError):
        return cause
    reason = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return DataError(f"{error.title} is not valid: {reason}.")
    field = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        return DataError(f"{error.title}: {field} must be given.")
    return DataError(f"{error.title}: {field} cannot be {quoted(first['input'])}. {reason}.")
