"""A Study's choices without its data or results: small enough to list for undo, and to save."""

from collections.abc import Mapping

from pydantic import Field

import pca_core as pc
from pca_core.base.settings import Settings
from pca_core.suggesting.applied import Applied
from pca_ui.state.dormant.choices import Dormant

# Roles of the Recipe, with their values.
Suggested = Mapping[str, tuple[str, ...] | str | None]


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
    # Information that cannot be joined to the table as it is now read.
    dormant_sheets: tuple[SheetRef | FeatureSheetRef, ...] = ()

    @property
    def files(self) -> list[FileRef]:
        joined = (x.file for x in (self.sheet, self.feature_sheet, *self.dormant_sheets) if x)
        return [*([self.file] if self.file else []), *joined]


class Setup(Settings):
    """All that undo takes back."""

    origin: Origin
    # The reading options with their guesses filled in.
    found: pc.ReadOptions
    recipe: pc.Recipe
    suggested: Suggested = Field(default_factory=dict)
    dormant: Dormant = Dormant()
    dismissed: tuple[str, ...] = ()
    applied: tuple[Applied, ...] = ()

    def __hash__(self) -> int:
        return hash((self.origin, self.found, self.recipe))
