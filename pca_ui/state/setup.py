"""A Study's choices without its data or results: small enough to list for undo, and to save."""

from pydantic import AliasChoices, Field

import pca_core as pc
from pca_core.base.settings import Settings
from pca_core.suggesting.applied import Applied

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
