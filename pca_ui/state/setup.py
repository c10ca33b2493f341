"""A Study's choices without its data or results: small enough to list for undo, and to save."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from pydantic import AliasChoices, Field, SerializerFunctionWrapHandler, model_serializer

import pca_core as pc
from pca_core.base.settings import Settings
from pca_core.suggesting.applied import Applied
from pca_ui.state.upgrade import upgrade_record
from pca_ui.state.view import View

ROLES = ("features", "label", "id_column", "categorical")


class FileRef(Settings):
    """A file, known by the SHA-256 of its bytes."""

    name: str
    digest: str = Field(pattern="^[0-9a-f]{64}$")


class SheetRef(Settings):
    file: FileRef
    on: str | None
    samples_on: str | None
    # Its reading options with their guesses filled in. Older studies did not keep them.
    found: pc.ReadOptions | None = None


class FeatureSheetRef(Settings):
    file: FileRef
    # Of a workbook, which may be the table's own.
    sheet: str | None
    on: str | None
    literal_cells: tuple[str, ...] = ()
    found: pc.ReadOptions | None = None


class Origin(Settings):
    """Where a table comes from: a demo, a file as `options` read it, or a saved analysis."""

    demo: str | None = None
    file: FileRef | None = None
    is_saved_analysis: bool = False
    options: pc.ReadOptions = pc.ReadOptions()
    sheet: SheetRef | None = None
    feature_sheet: FeatureSheetRef | None = None

    @property
    def files(self) -> list[FileRef]:
        joined = (sheet.file for sheet in (self.sheet, self.feature_sheet) if sheet)
        return [*([self.file] if self.file else []), *joined]


class Setup(Settings):
    """All that undo takes back."""

    origin: Origin
    # The reading options with their guesses filled in.
    found: pc.ReadOptions
    recipe: pc.Recipe
    suggested: pc.Recipe | None = None
    dormant: tuple[str, ...] = Field((), validation_alias=AliasChoices("dormant", "benched"))
    dismissed: tuple[str, ...] = ()
    applied: tuple[Applied, ...] = ()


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
