"""A file that has not yet become a study."""

from dataclasses import dataclass

import pca_core as pc
from pca_ui.state.dataset import Dataset
from pca_ui.state.sources import Sheet, Source


@dataclass(frozen=True, eq=False)
class Rejected:
    """A file that gave no analysis. It waits here while its reading options are corrected."""

    source: Source
    reason: str
    table: pc.Table | None
    # Whether any reading option could help.
    correctable: bool
    # Whether it is the study's own file, under other options.
    is_reread: bool
    # Whether it is a table, which Prepare may put right.
    loadable: bool = False

    def size(self) -> int:
        return len(self.source.data) + (8 * self.table.frame.size if self.table else 0)


@dataclass(frozen=True, eq=False)
class Restoring:
    """The table of a model that was saved without data. It is `lacking` some joined columns."""

    dataset: Dataset
    lacking: tuple[str, ...]

    def size(self) -> int:
        return self.dataset.size


@dataclass(frozen=True, eq=False)
class Matching:
    """A file that names `count` of the study's samples or features, and may be about them."""

    sheet: Sheet
    count: int

    def size(self) -> int:
        return len(self.sheet.source.data) + 8 * self.sheet.table.frame.size


Pending = Rejected | Restoring | Matching
