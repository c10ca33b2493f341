"""The base of every frozen, hashable value that round-trips through JSON."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from pca_core.errors import DataError
from pca_core.notes import quoted


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    def given(self) -> dict[str, Any]:
        """The fields that were set, not left to their defaults."""
        return {name: getattr(self, name) for name in self.model_fields_set}

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        try:
            return self.model_validate(self.given() | changes)
        except ValidationError as error:
            raise _explained(error) from None

    def to_json(self) -> str:
        return self.model_dump_json(indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise _explained(error) from None


def _explained(error: ValidationError) -> DataError:
    first = error.errors()[0]
    reason = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return DataError(f"{error.title} is not valid: {reason}.")
    field = ".".join(map(str, first["loc"]))
    return DataError(f"{error.title}: {field} cannot be {quoted(first['input'])}. {reason}.")
