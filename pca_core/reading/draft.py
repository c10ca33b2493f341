"""A table on its way from cells to typed columns."""

from dataclasses import dataclass, field
from typing import Literal

from pca_core.base.columns import unique_names
from pca_core.base.notes import Notes
from pca_core.reading.cell_signs import CellSigns
from pca_core.reading.grid import RawColumn, Row
from pca_core.reading.missing_codes import Suspect
from pca_core.reading.options import ReadOptions

# "typed" is any format whose columns come with their names and types, so that it has no layout.
Format = Literal["text", "workbook", "web page", "typed"]
# Of a file that may be too large to fit, so many rows show which columns are features.
ROWS_AT_EACH_END = 30


@dataclass(frozen=True)
class Evidence:
    """What shows something, and whether independent signs agree on it."""

    text: str
    certain: bool = False


@dataclass
class Signs:
    """What the reader saw and did not act on. The suggestions are made from it."""

    # The titles, which may be empty, of several tables in one file; and the likeliest one's number.
    tables: tuple[str, ...] = ()
    main_table: int = 1
    # The known export that the file is.
    export: str | None = None
    samples_in_columns: Evidence | None = None
    # A column of units that differ within a pivoted variable, and were not converted.
    mixed_units: str | None = None
    suspects: list[Suspect] = field(default_factory=list)
    cells: CellSigns = field(default_factory=CellSigns)
    starts_with_total: bool = False
    # How many last rows sum up the others.
    closing_summaries: int = 0


@dataclass
class Draft:
    """`options` have the guesses so far filled in."""

    names: list[str]
    columns: list[RawColumn]
    options: ReadOptions
    notes: Notes = ()
    format: Format = "typed"
    # Header rows besides the names: units, or annotations where samples are in columns.
    other_headers: list[Row] = field(default_factory=list)
    # What `options.sheet` can be.
    sheets: tuple[str, ...] = ()
    # Columns that the file itself declares to be text or categories, whatever they look like.
    declared_text: set[str] = field(default_factory=set)
    # Columns that describe the samples, and so are features only by choice.
    annotations: tuple[str, ...] = ()
    # What the file declares of its table, for `frame.attrs`.
    attrs: dict[str, str] = field(default_factory=dict)
    # True where no number in the file settles the decimal mark.
    decimal_in_doubt: bool = False
    signs: Signs = field(default_factory=Signs)
    # Made of files that each have their own layout.
    is_combined: bool = False
    # Of stacked files: how many rows each gave, from its first on.
    rows_by_file: dict[str, int] = field(default_factory=dict)
    # Where only a large file's first and last rows were read: at least so many lie between.
    unread_rows: int | None = None

    def keep_columns(self, places: list[int]) -> None:
        """Keep the columns at these `places`, in that order."""
        self.names = [self.names[i] for i in places]
        self.columns = [self.columns[i] for i in places]
        self.other_headers = [[row[i] for i in places] for row in self.other_headers]

    def drop_columns(self, names: list[str]) -> None:
        self.keep_columns([i for i, name in enumerate(self.names) if name not in names])

    def put_first(self, place: int) -> None:
        self.keep_columns([place, *range(place), *range(place + 1, len(self.names))])

    def number_repeated_names(self) -> None:
        self.names, renamed = unique_names(self.names)
        self.notes += renamed

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0
