"""What is saved of a study: its name, its choices, its look and its history."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from pydantic import SerializerFunctionWrapHandler, model_serializer

import pca_core as pc
from pca_core.base.settings import Settings
from pca_ui.state.setup import FileRef, Setup
from pca_ui.state.upgrade import upgrade_record
from pca_ui.state.view import View


class NewFileRef(Settings):
    file: FileRef
    options: pc.ReadOptions
    start_year: int | None


class Record(Settings):
    """All there is to a study, given its files."""

    name: str
    started: float
    setup: Setup
    view: View
    # Oldest first, and next first.
    past: tuple[Setup, ...] = ()
    future: tuple[Setup, ...] = ()
    new_file: NewFileRef | None = None
    # Some of the file's column names, by which a later copy of it is recognised.
    columns: tuple[str, ...] = ()
    # The release that started the study. It stays when a later one saves it.
    started_by: str = "1.0.0"
    # To be said once, when it is next opened.
    notice: str = ""

    @property
    def digests(self) -> set[str]:
        """List those of every file that it needs, now or after an undo."""
        setups = (*self.past, self.setup, *self.future)
        files = [file for setup in setups for file in setup.origin.files]
        return {file.digest for file in files + ([self.new_file.file] if self.new_file else [])}

    @model_serializer(mode="wrap")
    def _without_repeats(self, dump: SerializerFunctionWrapHandler) -> Any:
        """An added column's labels are written once, however many steps of undo have them."""
        fields, numbers = dump(self), dict[str, int]()
        for column in _added_columns(fields):
            if column["packed"] in numbers:
                column["packed"] = numbers[column["packed"]]
            else:
                numbers[column["packed"]] = len(numbers)
        return fields

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read a record of any release, with each added column's labels back in every place."""
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            fields, written = json.loads(text), list[str]()
            for column in _added_columns(fields):
                if isinstance(column["packed"], int):
                    column["packed"] = written[column["packed"]]
                else:
                    written.append(column["packed"])
            upgrade_record(fields, _setups(fields))
            text = json.dumps(fields)
        return super().from_json(text)


def _setups(record: dict[str, Any]) -> list[dict[str, Any]]:
    return [record["setup"], *record.get("past", ()), *record.get("future", ())]


def _added_columns(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for setup in _setups(record):
        yield from setup["recipe"].get("added_columns", ())
