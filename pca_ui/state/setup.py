"""A Study's choices without its data or results: small enough to list for undo, and to save."""

from pydantic import Field

import pca_core as pc
from pca_core.base.settings import Settings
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


class FeatureSheetRef(Settings):
    file: FileRef
    # Of a workbook, which may be the table's own.
    sheet: str | None
    on: str | None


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
    benched: tuple[str, ...] = ()
    dismissed: tuple[str, ...] = ()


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

    @property
    def digests(self) -> set[str]:
        """Of every file that it needs, now or after an undo."""
        setups = (*self.past, self.setup, *self.future)
        files = [file for setup in setups for file in setup.origin.files]
        return {file.digest for file in files + ([self.new_file.file] if self.new_file else [])}
