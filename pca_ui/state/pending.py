"""A file that has not yet become a study."""

from dataclasses import dataclass, field

import pca_core as pc
from pca_core.exporting.saved.manifest import Saved
from pca_ui.state.dataset import Dataset, NewFile, Source
from pca_ui.state.memo import Memo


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
class Opened:
    """A saved model that came without its data."""

    saved: Saved
    new_file: NewFile | None = None
    # Its table, once that is here and still lacks the columns of some sample information.
    dataset: Dataset | None = None
    lacking: tuple[str, ...] = ()
    memo: Memo = field(default_factory=Memo)

    def size(self) -> int:
        size = 2 * self.saved.model.components.weights.nbytes
        return size + sum(part.size for part in (self.new_file, self.dataset) if part)


Pending = Rejected | Opened
