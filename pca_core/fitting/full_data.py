"""What is known of files too large to hold, where only some of their rows are at hand."""

from dataclasses import dataclass

from pca_core.base.errors import DataError
from pca_core.base.notes import Notes
from pca_core.fitting.moments import Moments

# The name of the index of a sample. Its labels say where in the files each row is.
ORIGIN = "origin"


@dataclass(frozen=True)
class FullDataSummary:
    """Counts of every row in the files. The moments beside it are of every fitted row too."""

    files: int
    table_rows: int
    effective_rows: float
    supplementary_rows: int
    # The places of the rows that are in the sample only because they are among the worst.
    outliers: tuple[int, ...] = ()


class NeedsTheFilesError(DataError):
    """A change that the stored moments cannot answer."""

    def __init__(self, message: str = ""):
        super().__init__(
            message
            or "That needs a new pass over the files, and only a sample of their rows is here. "
            "The scaling (but not by quartiles), the convention, the rotation and the label can "
            "change, and often features can be left out. For the rest, run pca-workbench fit "
            "again."
        )


@dataclass(frozen=True, eq=False)
class Summary:
    """All that a new scaling, or fewer features, needs in place of the files."""

    whole: FullDataSummary
    moments: Moments
    missing_cells: dict[str, int]
    lost_rows_to_gaps: bool
    # Of the steps before the scaling.
    notes: Notes
