"""A fitted model: enough to score new rows, with none of the fitted rows."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import label_of, unique_names
from pca_core.base.errors import DataError, NotAvailableError
from pca_core.base.notes import Caution, Notes, counted, named, quoted
from pca_core.fitting.components import Components
from pca_core.fitting.needs import Need, first_reason, unmet_by
from pca_core.fitting.presentation import PRESENTING, shown
from pca_core.preparing.conventions import Convention
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.new_rows import prepare_new_rows
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.derived_columns import YEAR
from pca_core.preparing.steps.encoding import Category
from pca_core.preparing.steps.scaling import Scaling
from pca_core.reading.feature_information import information_in

_FAR_OFF = 10


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """docs/reference/library.md lists what is public.

    `encoder` and `scaling` are the fitted steps. Only fitting/ and the saved file touch them.
    """

    pipeline: Pipeline
    encoder: Encoder
    scaling: Scaling
    # The principal axes as they were solved, and the matrix of any rotation.
    solved: Components
    turn: Floats | None
    # For a matrix, the sample size that was given, or 0.
    n_rows: int
    # Kish's count of them, which is lower where they have weights.
    effective_rows: float
    # The feature information, as `information_in` reads it.
    information: str
    notes: Notes
    # The reasons of the corrections that were still open. Every export carries them.
    doubts: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.extent}>"

    def bare(self) -> "Model":
        """Only what a Model has, with no rows or files."""
        return Model(**{part.name: getattr(self, part.name) for part in fields(Model)})

    def sampled(self, components: int | None = None) -> "Model":
        """What is saved with the data. Only a fit of files has to go and draw its rows."""
        return self

    def lacks(self, *needs: Need) -> str:
        """Give the reason why this kind of fit cannot meet one of the `needs`, or nothing."""
        return first_reason(needs, self._unmet)

    def require(self, *needs: Need) -> None:
        if reason := self.lacks(*needs):
            raise NotAvailableError(reason)

    @property
    def _unmet(self) -> set[Need]:
        return unmet_by(self.recipe)

    @property
    def extent(self) -> str:
        """Such as "178 rows by 13 features"."""
        features = counted(self.n_features, "feature")
        return (
            f"a matrix of {features}"
            if self.recipe.matrix
            else f"{counted(self.n_rows, 'row')} by {features}"
        )

    @property
    def recipe(self) -> Recipe:
        """With every role filled in."""
        return self.pipeline.recipe

    @cached_property
    def components(self) -> Components:
        """As they are shown and scored: rotated, reversed and named as the Recipe asks."""
        return shown(self.solved, self.turn, self.recipe)

    @cached_property
    def principal(self) -> Components:
        """The principal axes, with scores of their natural size."""
        if not self.components.standardised:
            return self.components
        return shown(self.solved, None, self._unrotated_recipe)

    @property
    def _unrotated_recipe(self) -> Recipe:
        # Names and reversals belong to the rotated components, where there are any.
        fields = PRESENTING if self.recipe.rotation else ("standardised_scores",)
        return self.recipe.replace(**{name: getattr(Recipe(), name) for name in fields})

    @property
    def convention(self) -> Convention:
        return self.pipeline.convention

    @property
    def features(self) -> list[str]:
        """The names of the prepared matrix's columns: the numeric ones, then the indicators."""
        return list(self._display_names)

    @property
    def feature_information(self) -> pd.DataFrame | None:
        """What was joined to the table, under its columns' own names."""
        return information_in(self.information)

    def about_features(self, column: str) -> pd.Series:
        """One `column` of the feature information, with a value or a gap for each feature."""
        if (information := self.feature_information) is None or column not in information:
            raise DataError(f"No feature information has a column {quoted(column)}.")
        return information[column].reindex(self.encoder.sources).set_axis(self._feature_index)

    @property
    def n_features(self) -> int:
        return len(self.encoder.sources)

    @property
    def n_numbers(self) -> int:
        """How many of the features are numeric."""
        return len(self.encoder.numbers)

    @property
    def numeric_columns(self) -> tuple[str, ...]:
        """List the numeric columns that new rows must have."""
        return self.encoder.numeric

    @property
    def measured_columns(self) -> tuple[str, ...]:
        """The `numeric_columns` that were numbers in the file, before any step."""
        derived = {name for step in self.pipeline.table_steps for name in step.makes_numbers}
        return tuple(name for name in self.numeric_columns if name not in derived)

    @property
    def categories(self) -> tuple[Category, ...]:
        """The categorical columns that new rows must have, with their fitted levels."""
        return self.encoder.encoding.categories

    @property
    def category_spans(self) -> list[slice]:
        """Where each category's indicators lie among the features."""
        return self.encoder.category_spans

    @property
    def dimensions(self) -> int:
        """The number of features, less those that the encoding makes redundant by design."""
        return self.n_features - self.encoder.encoding.idle_dimensions

    @property
    def rank(self) -> int:
        """How many components have any variance."""
        return len(self.solved)

    @property
    def eigenvalues(self) -> pd.Series:
        """min(n - 1, p) of them, descending."""
        return self._by_component(self.solved.variances, "eigenvalue")

    @property
    def explained_ratio(self) -> pd.Series:
        """Each eigenvalue as a share of their sum."""
        return self._by_component(self.solved.shares, "share")

    @property
    def cumulative_ratio(self) -> pd.Series:
        """The running sum of the shares. It ends at exactly 1."""
        running = np.cumsum(self.solved.variances)
        return self._by_component(running / running[-1], "cumulative share")

    @property
    def eigenvectors(self) -> pd.DataFrame:
        """Features by components. Each column has length one."""
        names = self.principal.names[: self.rank]
        return pd.DataFrame(self.principal.weights, self._feature_index, names)

    def components_for(self, share: float) -> int:
        """The fewest components that keep this `share` (0.95 for 95%) of the variance."""
        if not 0 < share <= 1:
            raise DataError(f"The share must be above 0 and at most 1, such as 0.95; got {share}.")
        if share == 1:
            return self.rank
        reached = self.cumulative_ratio.to_numpy() >= share - 1e-12
        return int(reached.argmax()) + 1

    def transform(
        self, new: pd.DataFrame, components: int | None = None, *, start_year: int | None = None
    ) -> pd.DataFrame:
        """Score new rows. Nothing is refitted.

        Args:
            new: Rows by columns, which are matched by name.
            components: How many, from the first. None means all.
            start_year: The first row's year, where the fit derived one and `new` has none.

        Returns:
            Rows by components, under `new`'s index. What was filled, left out or not seen before
            is in its `attrs["notes"]`, and what needs checking is also a warning.
        """
        rows = self.new_rows(new, start_year)
        for note in rows.notes:
            if isinstance(note, Caution):
                warnings.warn(note, stacklevel=2)
        return self.scores_of(rows, components)

    def needs_start_year(self, new: pd.DataFrame) -> bool:
        """Whether `new` lacks a year that the fit derived and used."""
        used = YEAR in (*self.encoder.numeric, *self.encoder.categorical)
        return self.recipe.start_year is not None and used and YEAR not in new

    def new_rows(self, new: pd.DataFrame, start_year: int | None = None) -> Rows:
        """`new` under the fitted steps, with a note on any column that seems in another unit."""
        self.require(Need.ROWS)
        rows = prepare_new_rows(self.pipeline, self.encoder, new, start_year)
        mean = sum(batch.values.sum(axis=1) for batch in rows.batches()) / len(rows)
        sd = np.linalg.norm(self.solved.loadings(range(self.rank)), axis=1) * self.scaling.scale
        far = np.flatnonzero((np.abs(mean - self.scaling.centre) > _FAR_OFF * sd)[: self.n_numbers])
        if not len(far):
            return rows
        note = Caution(
            f"The new rows lie more than {_FAR_OFF} standard deviations from the fitted ones in "
            f"{named(self.encoder.names[i] for i in far)}. Check the unit and the decimal mark."
        )
        return replace(rows, notes=(*rows.notes, note))

    def scores_of(self, rows: Rows, components: int | None) -> pd.DataFrame:
        """`rows` by the first `components`, with the rows' notes in `attrs["notes"]`."""
        count = self.checked_count(components)
        scores = self.project(rows, range(count))
        table = pd.DataFrame(scores, rows.index, self.components.names[:count])
        table.attrs["notes"] = rows.notes
        return table

    def project(self, rows: Rows, components: Sequence[int]) -> Floats:
        """Y = ZW: `rows` by the `components` at these positions. The scale is folded into W."""
        weights = self.components.weights[:, components].T / self.scaling.scale
        centre = self.scaling.centre[:, np.newaxis]
        return rows.map(lambda values: weights @ np.subtract(values, centre, out=values))

    def standardise(self, values: Floats) -> Floats:
        """Centre and scale unscaled `values`, features by rows, in place."""
        return self.scaling.apply(values)

    def in_original_units(self, prepared: Floats) -> Floats:
        """Take `prepared`, features by rows, back through the steps, in place."""
        return self.encoder.undo(self.scaling.undo(prepared))

    def checked_count(self, components: int | None) -> int:
        """`components` if that many exist, and otherwise raises DataError.

        None means all, or the rotated ones where there is a rotation.
        """
        if components is None:
            return self.recipe.rotation.components if self.recipe.rotation else self.rank
        if not isinstance(components, int | np.integer) or not 1 <= components <= self.rank:
            raise DataError(
                f"The number of components must be a whole number from 1 to {self.rank}; "
                f"got {components}."
            )
        return int(components)

    def kept_count(self, components: int | None) -> int:
        """As `checked_count`, for a whole result. Part of a rotation is not one."""
        count, rotated = self.checked_count(components), self.components.rotated
        if rotated not in (0, count):
            raise DataError(
                f"The rotation is of {counted(rotated, 'component')}, so that many are kept, not "
                f"{count}. To keep another number, rotate that many."
            )
        return count

    def by_feature(self, values: Floats) -> pd.DataFrame:
        """`values`, features by the leading components, with their names."""
        return pd.DataFrame(values, self._feature_index, self.components.names[: values.shape[1]])

    def variance_table(self) -> pd.DataFrame:
        """Each eigenvalue, its share and the cumulative share."""
        return pd.concat([self.eigenvalues, self.explained_ratio, self.cumulative_ratio], axis=1)

    @cached_property
    def _display_names(self) -> list[str]:
        """A name that several features share is followed by the column's own."""
        own, information = self.encoder.names, self.feature_information
        if information is None or self.recipe.feature_names is None:
            return own
        given = information[self.recipe.feature_names].reindex(self.encoder.numbers).tolist()
        names = [name if pd.isna(x) else label_of(x) for name, x in zip(own, given, strict=False)]
        counts = Counter(names)
        names = [x if counts[x] == 1 else f"{x} ({n})" for n, x in zip(own, names, strict=False)]
        return unique_names([*names, *own[len(names) :]])[0]

    @cached_property
    def _feature_index(self) -> pd.Index:
        return pd.Index(self._display_names, name="feature")

    def _by_component(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, pd.Index(self.principal.names, name="component"), name=name)
