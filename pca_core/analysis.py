"""An Analysis: a Model together with the rows that it was fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Ints
from pca_core.columns import label_of, with_text_names
from pca_core.conventions import CONVENTIONS
from pca_core.eigen import covariance_of, decompose_covariance, decompose_rows
from pca_core.errors import DataError
from pca_core.model import Model, component_names
from pca_core.notes import Caution, Notes, counted, named
from pca_core.preparing.advice import advise
from pca_core.preparing.derive import derive, require_columns
from pca_core.preparing.measuring import Measured, measure, missing_cell_notes
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.scaling import SCALINGS, Spread
from pca_core.preparing.suggest import unused_column_notes, with_roles

_REMEMBERED_SCORES = 12


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Model):
    """The result of `fit`. `measured` covers its features; `_reusable` may cover more."""

    measured: Measured
    _reusable: Measured
    # The table as it was given.
    source: pd.DataFrame
    _scores: dict[int, Floats] = field(default_factory=dict)

    @property
    def frame(self) -> pd.DataFrame:
        """Every row of the table, with the derived columns."""
        return self.measured.frame

    @property
    def rows(self) -> Ints:
        """The fitted rows' positions in the table."""
        return self.measured.rows

    @property
    def variances(self) -> Floats:
        """Of each prepared feature. They sum to the sum of the eigenvalues."""
        return self.measured.moments.variance(self.convention.covariance_ddof) / self.scale**2

    def scores(self, components: int | None = None) -> pd.DataFrame:
        """Fitted rows by components, under the table's own index."""
        count = self.checked_count(components)
        return pd.DataFrame(
            self.score_columns(range(count)),
            index=self.frame.index[self.rows],
            columns=component_names(count),
            copy=False,
        )

    def score_columns(self, components: Sequence[int]) -> Floats:
        """Fitted rows by the components at these positions. The leading ones are remembered."""
        known = dict(self._scores)
        if wanted := sorted(set(components) - known.keys()):
            known |= zip(wanted, self.project(self.measured.encoded, wanted).T, strict=True)
            if len(known) <= _REMEMBERED_SCORES:
                self._scores.update(known)
        return np.array([known[component] for component in components]).T

    def prepared(self, fitted_rows: Ints | None = None) -> pd.DataFrame:
        """The centred, scaled matrix, or its rows at these ascending places among the fitted."""
        rows = self.rows if fitted_rows is None else self.rows[fitted_rows]
        matrix = self.standardise(self.measured.encoded.matrix(rows))
        return pd.DataFrame(matrix, self.frame.index[rows], self.features, copy=False)

    def row_names(self, positions: Ints) -> list[str]:
        return row_names(self.frame, self.recipe.id_column, positions)

    def refit(self, recipe: Recipe | None = None, **changes: Any) -> "Analysis":
        """The same table under another Recipe.

        On tall data, a change of scaling (other than to robust), of convention or to fewer
        columns reads no row again.
        """
        recipe = (recipe or self.recipe).replace(**changes)
        if recipe.features and self._reusable.serves(recipe):
            return _analyse(self.source, self._reusable, recipe)
        return fit(self.source, recipe)


def row_names(frame: pd.DataFrame, id_column: str | None, positions: Ints) -> list[str]:
    """A row's id; else its index label, where that is text; else its number from 1."""
    if id_column is not None and id_column in frame:
        ids = frame[id_column].iloc[positions].tolist()
    elif frame.index.dtype.kind not in "iu":
        ids = frame.index[positions].tolist()
    else:
        return [f"row {position + 1}" for position in positions.tolist()]
    return [
        f"row {position + 1}" if pd.isna(name) else label_of(name)
        for position, name in zip(positions.tolist(), ids, strict=True)
    ]


def row_titles(frame: pd.DataFrame, id_column: str | None, positions: Ints) -> list[str]:
    """Names that stand alone: an id may be repeated, or be a number that is not the row's."""
    numbers = [f"row {position + 1}" for position in positions.tolist()]
    names = row_names(frame, id_column, positions)
    return [n if n == row else f"{n} ({row})" for n, row in zip(names, numbers, strict=True)]


def fit(frame: pd.DataFrame, recipe: Recipe | None = None, **changes: Any) -> Analysis:
    """Principal component analysis of `frame`.

    With no Recipe, the suggested one is used. `changes` are Recipe fields, such as
    `scaling="minmax"`. Raises DataError where the table cannot be analysed that way.
    """
    source, notes = with_text_names(frame)
    if len(source) < 2:
        raise DataError(
            f"The table has {counted(len(source), 'row')} of data. PCA compares rows, so there is "
            "nothing to analyse with fewer than two."
        )
    suggest = recipe is None or recipe.features is None
    if recipe and recipe.features and changes.keys() & {"label", "features"} == {"label"}:
        changes["features"] = [name for name in recipe.features if name != changes["label"]]
    recipe = (recipe or Recipe()).replace(**changes)
    derived, derived_notes = derive(source, recipe)
    if suggest or recipe.features is None:
        recipe = with_roles(derived, recipe)
    require_columns(derived, recipe.features or ())
    if not recipe.features:
        raise DataError(
            " ".join(
                [
                    "There is nothing to analyse: no column that varies is a feature.",
                    *unused_column_notes(derived, recipe),
                    "Check how the file was read, or choose the features.",
                ]
            )
        )
    with np.errstate(over="ignore", invalid="ignore"):
        measured = measure(derived, recipe, notes + derived_notes)
    return _analyse(source, measured, recipe)


def _analyse(source: pd.DataFrame, reusable: Measured, recipe: Recipe) -> Analysis:
    require_columns(reusable.frame, tuple(filter(None, (recipe.label, recipe.id_column))))
    measured, notes = _varying_features(reusable, recipe)
    moments, convention = measured.moments, CONVENTIONS[recipe.convention]
    scale, scale_notes = _scale(measured, recipe)

    if moments.has_cross_products:
        covariance = covariance_of(moments, scale, convention)
        pairs = decompose_covariance(covariance, moments.n, convention)
    else:
        matrix = measured.encoded.matrix()
        matrix -= moments.mean[:, np.newaxis]
        matrix /= scale[:, np.newaxis]
        pairs = decompose_rows(matrix.T, convention)

    notes = (
        *unused_column_notes(measured.frame, recipe),
        *measured.notes,
        *notes,
        *missing_cell_notes(measured, recipe),
        *scale_notes,
        *advise(measured, recipe, moments.variance(0) / scale**2, pairs),
    )
    return Analysis(
        recipe, notes, moments.n, measured.encoder, moments.mean, scale, pairs,
        measured, reusable, source,
    )  # fmt: skip


def _varying_features(measured: Measured, recipe: Recipe) -> tuple[Measured, Notes]:
    if recipe.features != measured.encoder.recipe.features:
        wanted = set(recipe.features or ())
        measured = measured.take(np.flatnonzero([s in wanted for s in measured.encoder.sources]))
    sources, varying = measured.encoder.sources, measured.moments.varying()
    if not len(varying):
        raise DataError("Every feature is constant in these rows, so there is nothing to analyse.")
    constant = [sources[i] for i in np.delete(np.arange(len(sources)), varying)]
    note = f"Left out {counted(len(constant), 'column')} (constant): {named(constant)}."
    measured = measured.take(varying)
    variance = measured.moments.variance(0)
    if len(extreme := np.flatnonzero(~((variance > 1e-290) & (variance < 1e290)))):
        raise DataError(
            f"The numbers in {named(measured.encoder.names[i] for i in extreme)} are too large or "
            "too small to be squared. Change their unit."
        )
    return measured, (note,) if constant else ()


def _scale(measured: Measured, recipe: Recipe) -> tuple[Floats, Notes]:
    moments, encoder = measured.moments, measured.encoder
    ddof = CONVENTIONS[recipe.convention].sd_ddof
    spread = Spread(
        np.sqrt(moments.variance(ddof)), moments.high - moments.low, lambda: measured.iqr
    )
    scale = SCALINGS[recipe.scaling].divisor(spread).copy()
    if recipe.encoding == "famd":
        scale[len(encoder.kept) :] = np.sqrt(encoder.shares)
    flat = np.flatnonzero(scale == 0)
    scale[flat] = 1
    if not len(flat):
        return scale, ()
    return scale, (
        Caution(
            f"{counted(len(flat), 'feature')} kept their own unit, because their interquartile "
            f"range is 0: {named(encoder.names[i] for i in flat)}."
        ),
    )
