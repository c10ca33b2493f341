"""What a step is: one object that does a piece of the preparing, and can describe and repeat it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as dataclass_field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import pandas as pd
from numpy.typing import NDArray

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import require_columns
from pca_core.base.notes import Notes, counted
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.observed import Summariser


class Batch(NamedTuple):
    """Some rows. `values` is `columns` by rows, with NaN in a gap; `positions` are in the table."""

    values: Floats
    columns: Sequence[str]
    positions: Ints
    weights: Floats | None = None
    # For a step that reads other columns.
    table: pd.DataFrame | None = None


class ColumnStatistics(Protocol):
    """What a step may learn about the fitted rows, as the steps before it left them.

    Each answer has one number for each column, skips the gaps, and follows any weights. How the
    rows are gone through is not the step's concern.
    """

    @property
    def columns(self) -> Sequence[str]: ...

    @property
    def weights(self) -> Floats | None: ...

    def mean(self, of: Callable[[Floats], Floats] | None = None) -> Floats:
        """Average the values, or a function of them."""

    def extremes(self) -> Floats:
        """The lowest values, and the highest."""

    def first_rows(self, count: int) -> Floats:
        """As `matrix`, of at most `count` rows."""

    def variance(self) -> Floats: ...

    def quantile(self, level: float) -> Floats: ...

    def summariser(self) -> Summariser:
        """Offer the values for any other summary that merges."""

    def known_covariance(self) -> tuple[Floats, Floats] | None:
        """Give the mean, and the covariances over n, if they have been summed already."""

    def plain_covariance(self) -> tuple[Floats, Floats]:
        """The mean, and the covariances over n, of values with no gap. It ignores any weights."""

    def matrix(self) -> Floats:
        """A copy of all the values, columns by rows, with NaN in a gap."""


@dataclass(frozen=True, eq=False)
class Facts:
    """What the fit met, for the steps' sentences and lines of script."""

    # The table as it was given, and with its derived columns.
    source: pd.DataFrame
    frame: pd.DataFrame
    id_column: str | None
    # The Recipe's features, by kind.
    numeric: list[str]
    categorical: list[str]
    # Every column that the pipeline reads.
    used: set[str]
    # What became of the features.
    n_numbers: int
    levels: Mapping[str, Sequence[str]]
    filled_cells: int
    lost_rows_to_gaps: bool
    sd_ddof: int
    # Each fitted number step by its field, with the columns that reach it.
    fitted: Mapping[str, tuple["NumberStep", list[str]]]
    is_weighted: bool
    zero_is_missing: bool
    # Kish's count of the rows, the steps that took no notice of weights, and the rows set aside.
    effective_rows: float
    unweighted: list[str]
    supplementary_rows: int
    # Whether the matrix had negative eigenvalues.
    repaired: bool
    # Whether pairs of rows stood in for pairs of features.
    is_by_rows: bool
    # The entry of COVARIANCES that was used.
    estimator: str

    @cached_property
    def has_gaps(self) -> bool:
        """In any row of the table, fitted or not."""
        gaps = Gaps(self.frame, self.numeric, self.categorical, self.zero_is_missing)
        return bool(gaps.by_column)

    @property
    def fill(self) -> "NumberStep | None":
        """The fitted fill, if there is one."""
        return self.fitted[Fill.field][0] if Fill.field in self.fitted else None

    @property
    def on_repair(self) -> str:
        """A sentence with a space before it, or nothing."""
        said = (
            " The matrix had negative eigenvalues. They were set to 0, and as much was taken from "
            "the smallest of the others."
        )
        return said if self.repaired else ""


@dataclass(frozen=True)
class Parameter:
    """A number that a step takes from the Recipe field of this name."""

    field: str
    label: str
    type: type[int] | type[float]
    minimum: float
    # What an empty control means. None where the number is required.
    when_empty: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """`title` and `help` are what a control shows. `learned` is the fit, as named arrays."""

    title: str = ""
    help: str = ""
    learned: Mapping[str, NDArray[Any]] = dataclass_field(default_factory=dict)

    # The Recipe field that asks for the step, which also names it in a saved file.
    field: ClassVar[str]
    # Each is an attribute of the step too.
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    # What it is called, if it learns from the rows and takes no notice of their weights.
    unweighted: ClassVar[str] = ""
    # Why it cannot be fitted on files, a part at a time. Empty if it can.
    unmergeable: ClassVar[str] = ""

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that it reads, whether or not they are features."""
        return ()

    def in_version_1(self) -> "Step":
        """Give the step as it works where the Recipe's `step_version` is 1."""
        return self

    def sentence(self, facts: Facts) -> str:
        """For the methods paragraph. Empty where the step had nothing to do."""
        raise NotImplementedError

    def script(self, facts: Facts) -> list[str] | None:
        """Write lines of pandas that repeat it, on the DataFrame `table` or, later, `features`.

        Only plain steps have any. With None, the script calls pca_core instead.
        """
        return None


class TableStep(Step):
    """Rewrites or adds columns. It sees every row, so it may mix rows."""

    @property
    def adds(self) -> tuple[str, ...]:
        """Name the columns that it adds."""
        return ()

    @property
    def makes_numbers(self) -> tuple[str, ...]:
        """The columns that it makes measurements of, whatever they then look like."""
        return ()

    def run(self, frame: pd.DataFrame) -> Notes:
        """Check that `frame` has the step's `columns`, and `apply` it."""
        require_columns(frame, self.columns)
        return self.apply(frame)

    def apply(self, frame: pd.DataFrame) -> Notes:
        """Assign the changed columns to `frame`, and say what was done."""
        raise NotImplementedError

    def relabel(self, label: str, column: pd.Series) -> str:
        """How a `label` of the original table is spelled in the derived `column`."""
        return label

    def for_new_rows(
        self, new: pd.DataFrame, needed: set[str], start_year: int | None
    ) -> "TableStep | None":
        """The step as it applies to `new`, of which the model reads the columns `needed`."""
        return self


@dataclass(frozen=True, eq=False)
class ToNumbers(TableStep):
    """Rewrites the columns with these `names` as numbers."""

    names: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.names

    @property
    def makes_numbers(self) -> tuple[str, ...]:
        return self.names


class RowStep(Step):
    """Chooses the rows to fit. It does not apply to new rows."""

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        """Return which of the rows `chosen` so far stay, and what was left out."""
        raise NotImplementedError

    def lost(self, count: int) -> str:
        """That it took `count` rows away, with no full stop. Not asked of the `unmergeable`."""
        raise NotImplementedError

    def note(self, rows: int, effective_rows: float, unweighted: list[str]) -> str:
        """Say what it means for the finished fit, if anything. See `Facts` for the arguments."""
        return ""


class NumberStep(Step):
    """Changes the numeric features, a batch at a time. No row's result depends on its batch."""

    # Whether a column's result depends on the other columns, so that fewer columns need a new fit.
    mixes_columns: ClassVar[bool] = False
    # Whether it leaves rows that have no gap as they are.
    only_fills: ClassVar[bool] = False
    # How many eigenvalues it makes zero by design.
    idle_dimensions: ClassVar[int] = 0
    can_be_undone: ClassVar[bool] = True
    # Whether its result is kept, so that each pass need not work it out again.
    is_slow: ClassVar[bool] = False
    # Whether its fit holds the rows themselves. Those are never saved with it.
    keeps_rows: ClassVar[bool] = False
    # The arrays that `fit` learns, each with one entry for each column.
    learns: ClassVar[tuple[str, ...]] = ()

    def fit(self, statistics: ColumnStatistics) -> Self:
        """A copy that has learned what it needs from the fitted rows."""
        return self

    def apply(self, batch: Batch) -> Batch:
        """The changed batch. Its values may be overwritten."""
        raise NotImplementedError

    def undo(self, values: Floats) -> Floats:
        """The inverse, on columns by rows. Only asked of a step that `can_be_undone`."""
        return values

    def caveats(self, columns: list[str]) -> list[str]:
        """What needs checking about the fit to these `columns`."""
        return []

    def take(self, columns: Ints) -> Self:
        """The fitted step for only these columns. Of one that `mixes_columns`, only to `undo`."""
        return replace(self, learned={name: x[columns] for name, x in self.learned.items()})


class Fill(NumberStep):
    """Gives a number to every gap."""

    field = "missing"
    only_fills = True
    # Whether it runs before the other number steps, and not after the transform.
    comes_first: ClassVar[bool] = False
    weakens_correlations: ClassVar[bool] = False
    # The entry of COVARIANCES that goes with it. Any but "sample" ignores what it fills in.
    estimator: ClassVar[str] = "sample"
    # Whether it fills a gap from the row's other cells.
    predicts: ClassVar[bool] = False

    @property
    def source(self) -> str:
        """Ends "We filled 3 missing cells"."""
        raise NotImplementedError

    @property
    def source_for_others(self) -> str:
        """The same, of rows that were not fitted."""
        return self.source

    @property
    def standardises(self) -> bool:
        """Whether it works on columns of equal spread."""
        return False

    def under(self, scaling: str) -> Self:
        """The step for a Recipe with this `scaling`."""
        return self

    def roughly(self) -> Self:
        """The step as a resampling can afford to repeat it."""
        return self

    def estimation(self, facts: Facts) -> str:
        """Say how its `estimator` found the covariances, unless that goes without saying."""
        return ""

    def sentence(self, facts: Facts) -> str:
        if not facts.filled_cells:
            return ""
        how = self.estimation(facts) if facts.estimator == self.estimator else ""
        cells = counted(facts.filled_cells, "missing cell")
        return f"{how} We filled {cells} {self.source}.".lstrip()


@dataclass(frozen=True, eq=False, kw_only=True)
class NoStep(Step):
    """The option to do nothing. It never enters a pipeline."""

    title: str = "None"
