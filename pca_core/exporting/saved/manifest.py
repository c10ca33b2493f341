"""What a .pca file holds."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from pca_core.base.notes import Caution, Notes, Unmatched
from pca_core.base.version import VERSION
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.full_data import FullDataSummary
from pca_core.fitting.model import Model
from pca_core.fitting.needs import Need
from pca_core.preparing.linear_model import Term
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.encoding import Category
from pca_core.reading.formats.archives import is_packed
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.results.outliers.distances import Limits, find_outliers
from pca_core.suggesting.suggestion import MethodsNote

FORMAT, FORMAT_VERSION = "pca-workbench", 2
MANIFEST, DATA, ORIGINAL = "manifest.json", "data.parquet", "original.bin"
EIGENVALUES, EIGENVECTORS = "components/eigenvalues.npy", "components/eigenvectors.npy"
ROTATION = "components/rotation.npy"
# The positions of the table's rows that were not fitted.
LEFT_OUT = "left_out.npy"
# Of a fit of files, by the fields of Moments. Not every fit has the last.
MOMENTS = {x: f"moments/{x}.npy" for x in ("mean", "scatter", "low", "high", "shared_rows")}

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Original:
    """A file as it was uploaded, with the options that were given, or the ids of its join."""

    name: str
    data: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    ids: tuple[str | None, str | None] = (None, None)

    def if_only(self, table: Table) -> "Original | None":
        """Return it only if it is plain text whose every line and column is in `table`.

        Anything else may hold what its owner does not mean to pass on, such as a hidden sheet.
        """
        options, frame = table.options, table.frame
        if table.format != "text" or options.export or tuple(frame) != table.file_columns:
            return None
        lines = self.data.count(b"\n", 0, len(self.data.rstrip())) + 1
        is_whole = lines == (options.header_rows or 0) + len(frame)
        return self if is_whole and not is_packed(self.data) else None


@dataclass(frozen=True, eq=False)
class Saved:
    """`model` is a whole Analysis if the data was saved. `view` belongs to the app."""

    model: Model
    components: int
    options: ReadOptions = field(default_factory=ReadOptions)
    name: str = "data"
    reading_notes: Notes = ()
    view: dict[str, Any] = field(default_factory=dict)
    # It is written only with the data.
    original: Original | None = None
    # Only older files hold the sample information, and the feature information, as files.
    samples: Original | None = None
    # Only a file without data has them.
    stored_limits: Limits | None = None
    level: float = 0.95
    features: Original | None = None
    # The release that wrote the file that it was read from.
    written_by: str = VERSION

    @cached_property
    def limits(self) -> Limits | None:
        """For new rows. None for a matrix, and for an older file that was saved without data."""
        if isinstance(self.model, Analysis) and not self.model.lacks(Need.ROWS):
            return find_outliers(self.model, self.components, self.level).limits_new
        return self.stored_limits


class _Part(BaseModel):
    """A field that a later release added is passed over, and an absent one takes its default."""

    model_config = ConfigDict(frozen=True, extra="ignore")


class StoredNote(_Part):
    text: str
    caution: bool
    in_methods: bool = False


class StoredStep(_Part):
    """`name` is the Recipe field that asks for it. `arrays` gives each one's member of the zip."""

    name: str
    arrays: dict[str, str]


class StoredOriginal(_Part):
    name: str
    member: str
    options: ReadOptions = ReadOptions()
    ids: tuple[str | None, str | None] = (None, None)


class StoredLimits(_Part):
    """The fields of Limits, for the manifest's own `components` and `level`."""

    t2: float = Field(gt=0, allow_inf_nan=False)
    q: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    typical_q: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    filled_share: float = Field(default=0, ge=0, lt=1)


class StoredFiles(_Part):
    """With it, the data is a sample of the fitted rows. See `fitting.full_data.Summary`."""

    whole: FullDataSummary
    weight: float = Field(gt=0, allow_inf_nan=False)
    missing_cells: dict[str, NonNegativeInt] = {}
    lost_rows_to_gaps: bool = False
    notes: tuple[StoredNote, ...] = ()


class Manifest(_Part):
    format: str
    format_version: int
    written_by: str
    name: str
    read_options: ReadOptions
    recipe: Recipe
    components: PositiveInt
    n_rows: NonNegativeInt
    numeric: tuple[str, ...]
    categories: tuple[Category, ...]
    # The columns whose effects are removed.
    removed: tuple[Term, ...] = ()
    # Those on the numeric features, in order, then the scaling.
    steps: tuple[StoredStep, ...]
    has_data: bool
    view: dict[str, Any] = {}
    notes: tuple[StoredNote, ...] = ()
    reading_notes: tuple[StoredNote, ...] = ()
    doubts: tuple[str, ...] = ()
    annotations: tuple[str, ...] = ()
    original: StoredOriginal | None = None
    samples: StoredOriginal | None = None
    features: StoredOriginal | None = None
    feature_information: str = ""
    effective_rows: float | None = Field(default=None, ge=1, allow_inf_nan=False)
    level: float = Field(default=0.95, gt=0, lt=1)
    limits: StoredLimits | None = None
    files: StoredFiles | None = None

    def n_eigenvalues(self, n_features: int) -> int:
        return n_features if self.recipe.matrix else min(self.n_rows - 1, n_features)


def stored_notes(notes: Notes) -> tuple[StoredNote, ...]:
    shared = (note for note in notes if not isinstance(note, Unmatched))
    return tuple(
        StoredNote(text=x, caution=isinstance(x, Caution), in_methods=isinstance(x, MethodsNote))
        for x in shared
    )


def plain_notes(stored: tuple[StoredNote, ...]) -> Notes:
    return tuple(
        (Caution if x.caution else MethodsNote if x.in_methods else str)(x.text) for x in stored
    )
