"""An Analysis: a Model together with the rows that it was fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import FEATURE_INFORMATION, require_columns, row_names, with_text_names
from pca_core.base.dates import has_day_first
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted
from pca_core.base.weights import weight_array
from pca_core.fitting.covariances import Covariance
from pca_core.fitting.fit_notes import notes_on, unweighted_steps
from pca_core.fitting.full_data import FullDataSummary, NeedsTheFilesError, Summary
from pca_core.fitting.matrices import measure_matrix
from pca_core.fitting.measured import Measured, measure_table, supplementary_rows, varying_features
from pca_core.fitting.model import Model
from pca_core.fitting.moments import Moments
from pca_core.fitting.needs import Need
from pca_core.fitting.presentation import (
    PRESENTING,
    UNSETTLED,
    differ_only_in_presenting,
    find_turn,
)
from pca_core.fitting.requirements import require_solvable
from pca_core.fitting.solver import solve
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.step import Facts
from pca_core.preparing.suggested_recipe import unaveraged, unused_column_notes, with_roles

_REMEMBERED_SCORES = 12


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Model):
    """The result of `fit`."""

    # The table as it was given.
    source: pd.DataFrame
    _measured: Measured
    # What a refit may use again. It can cover more features than ours.
    _reusable: Measured | None
    _scores: dict[int, Floats] = field(default_factory=dict)

    @property
    def fitted(self) -> Rows:
        """The rows that were fitted. Raises NotAvailableError for a matrix."""
        self.require(Need.ROWS)
        return self._measured.rows

    @property
    def whole(self) -> FullDataSummary | None:
        """Return the files' summary, where `source` is only a sample of their fitted rows."""
        return self._measured.whole

    @property
    def n_held(self) -> int:
        """How many of the fitted rows are here: `n_rows`, unless they are a sample."""
        return len(self._measured.rows) if self.whole else self.n_rows

    @property
    def typical_places(self) -> Ints:
        """List the fitted rows' places, less those that were sampled only as the worst outliers."""
        return np.delete(np.arange(self.n_held), self.whole.outliers if self.whole else [])

    @property
    def typical(self) -> "Analysis":
        """With only the rows at the `typical_places`, so that a statistic of them is fair."""
        return self._typical if self.whole and self.whole.outliers else self

    @cached_property
    def _typical(self) -> "Analysis":
        whole = self.whole and replace(self.whole, outliers=())
        measured = replace(self._measured, rows=self.fitted.at(self.typical_places), whole=whole)
        return replace(self, _measured=measured, _reusable=None, _scores={})

    @property
    def frame(self) -> pd.DataFrame:
        """Every row of the table, with the derived columns."""
        return self._measured.rows.frame

    @property
    def rows(self) -> Ints:
        """The fitted rows' positions in the table."""
        return self.fitted.positions

    @property
    def weights(self) -> Floats | None:
        """Return the fitted rows' weights, with the mean 1. None where all count alike."""
        return self._measured.weights

    @cached_property
    def row_weights(self) -> Floats:
        """One for each fitted row, with the mean 1. Statistics take these, and never ask."""
        return weight_array(self.weights, len(self._measured.rows))

    @property
    def is_weighted(self) -> bool:
        """For the wording."""
        return self.weights is not None

    @property
    def covariance(self) -> Covariance:
        """How the decomposed matrix was estimated."""
        return self._measured.covariance

    @property
    def _unmet(self) -> set[Need]:
        return super()._unmet | self.covariance.unmet | ({Need.EVERY_ROW} if self.whole else set())

    @cached_property
    def supplementary(self) -> Rows | None:
        """The rows of `frame` that are scored though they were not fitted, if there are any."""
        return supplementary_rows(self.pipeline, self._measured.rows) or None

    @property
    def unrotated(self) -> "Analysis":
        """On the principal axes, with scores of their natural size. Distances are true there."""
        return self._unrotated if self.components.standardised else self

    @cached_property
    def _unrotated(self) -> "Analysis":
        return self._presented(self._unrotated_recipe)

    @property
    def moments(self) -> Moments:
        """Return the features' moments before scaling."""
        return self._measured.moments

    @property
    def divisors(self) -> Floats:
        """What each feature was divided by."""
        return self.scaling.scale

    @property
    def variances(self) -> Floats:
        """Return each prepared feature's variance. They sum to the sum of the eigenvalues."""
        return self.moments.variance(self.convention.covariance_ddof) / self.divisors**2

    def scores(self, components: int | None = None) -> pd.DataFrame:
        """Fitted rows by the first `components` (all for None), under the table's own index."""
        count = self.checked_count(components)
        scores = self.score_columns(range(count))
        return pd.DataFrame(scores, self.fitted.index, self.components.names[:count], copy=False)

    def score_columns(self, components: Sequence[int]) -> Floats:
        """Fitted rows by the `components` at these positions. The leading ones are remembered."""
        known = dict(self._scores)
        if wanted := sorted(set(components) - known.keys()):
            known |= zip(wanted, self.project(self.fitted, wanted).T, strict=True)
            if len(known) <= _REMEMBERED_SCORES:
                self._scores.update(known)
        return np.array([known[component] for component in components]).T

    def prepared(self, fitted_rows: Ints | None = None) -> pd.DataFrame:
        """The centred, scaled rows by features: all, or the ascending places `fitted_rows`."""
        rows = self.fitted if fitted_rows is None else self.fitted.at(fitted_rows)
        matrix = self.standardise(rows.matrix()).T
        return pd.DataFrame(matrix, rows.index, self.features, copy=False)

    def row_names(self, positions: Ints) -> list[str]:
        """Name the table's rows at `positions`."""
        return row_names(self.frame, self.recipe.id_column, positions)

    def supplementary_scores(self, components: int | None = None) -> pd.DataFrame:
        """As `scores`, of the supplementary rows. It has no row where there are none."""
        if self.supplementary is None:
            return self.scores(components).iloc[:0]
        return self.scores_of(self.supplementary, components)

    @property
    def filled_share(self) -> float:
        """Return the share of the fitted rows' numbers that was missing."""
        return self._filled_cells / max(self.n_rows * self.n_numbers, 1)

    @property
    def _filled_cells(self) -> int:
        missing = self._measured.missing_cells
        return sum(missing.get(name, 0) for name in self.encoder.numbers) if missing else 0

    def summary_of_files(self) -> Summary:
        """Only for a fit that has a `whole`."""
        own = self._measured
        if own.whole is None:
            raise TypeError("This is no fit of files.")
        return Summary(own.whole, own.moments, own.missing_cells, own.lost_rows_to_gaps, own.notes)

    def facts(self) -> Facts:
        """What the steps need to describe and repeat this fit."""
        self.require(Need.ROWS)
        numeric, categorical = self.pipeline.split_features(self.frame)
        read = (name for step in self.pipeline.steps for name in step.columns)
        return Facts(
            source=self.source,
            frame=self.frame,
            id_column=self.recipe.id_column,
            numeric=numeric,
            categorical=categorical,
            used={*numeric, *categorical, *read},
            n_numbers=self.n_numbers,
            levels={category.column: category.levels for category in self.categories},
            filled_cells=self._filled_cells,
            lost_rows_to_gaps=self._measured.lost_rows_to_gaps,
            sd_ddof=self.convention.sd_ddof,
            fitted={x.field: (x, self.encoder.before(x).numbers) for x in self.encoder.steps},
            is_weighted=self.is_weighted,
            zero_is_missing=self.pipeline.zero_is_missing,
            effective_rows=self.effective_rows,
            unweighted=unweighted_steps(self._measured),
            supplementary_rows=(
                self.whole.supplementary_rows if self.whole else len(self.supplementary or ())
            ),
            is_by_rows=not self.moments.has_cross_products,
            estimator=self.covariance.name,
            repaired=self.moments.skips_gaps
            and solve(self._measured, self.scaling, self.convention, axes=False).repair > 0,
        )

    def refit(self, recipe: Recipe | None = None, **changes: Any) -> "Analysis":
        """What `fit` gives for the same table, reusing the moments where it can.

        Args:
            recipe: None means our own.
            **changes: Recipe fields to change.
        """
        recipe = (recipe or self.recipe).for_fit(**changes)
        if recipe != self.recipe and differ_only_in_presenting(recipe, self.recipe):
            return self._presented(
                self.recipe.replace(**{x: getattr(recipe, x) for x in PRESENTING})
            )
        if self._reusable and self._reusable.serves(recipe):
            refitted = analysis_of(self.source, self._reusable, Pipeline.of(recipe))
        elif self.whole:
            raise NeedsTheFilesError
        else:
            refitted = fit(self.source, recipe)
        # It is the same table, so the same doubts hang over it.
        return replace(refitted, doubts=self.doubts)

    def _presented(self, recipe: Recipe) -> "Analysis":
        """The same axes under `recipe`'s rotation, names and directions."""
        turn, notes = self.turn, self.notes
        if recipe.rotation is None or turn is None or recipe.rotation != self.recipe.rotation:
            turn, notes = None, tuple(note for note in notes if note != UNSETTLED)
        if recipe.rotation and turn is None:
            turn, ended = find_turn(self.solved, self.variances, recipe.rotation, self.convention)
            notes += () if ended else (UNSETTLED,)
        pipeline = replace(self.pipeline, recipe=recipe)
        return replace(self, pipeline=pipeline, turn=turn, notes=notes, _scores={})


def fit(frame: pd.DataFrame, recipe: Recipe | None = None, **changes: Any) -> Analysis:
    """Principal component analysis of a table.

    Args:
        frame: Rows by columns. Anything that `pandas.DataFrame` takes will do.
        recipe: None means the suggested one.
        **changes: Recipe fields to change, such as `scaling="minmax"`.

    Raises:
        DataError: The table cannot be analysed that way.

    Example:
        >>> fit(pd.DataFrame({"a": [1.0, 2, 4], "b": [2.0, 1, 5]}), scaling="none").rank
        2
    """
    source, notes = with_text_names(frame)
    if len(source) < 2:
        raise DataError(
            f"The table has {counted(len(source), 'row')} of data. PCA compares rows, so there is "
            "nothing to analyse with fewer than two."
        )
    recipe, derived, derived_notes = settled(source, (recipe or Recipe()).for_fit(**changes))
    pipeline = Pipeline.of(recipe)
    with np.errstate(over="ignore", invalid="ignore"):
        if recipe.matrix:
            measured = measure_matrix(source, pipeline)
        else:
            measured = measure_table(derived, pipeline, notes + derived_notes)
    return analysis_of(source, measured, pipeline)


def settled(source: pd.DataFrame, recipe: Recipe) -> tuple[Recipe, pd.DataFrame, Notes]:
    """`recipe` with its open roles filled in; `source` after the table steps; and their notes."""
    derived, derived_notes = Pipeline.of(recipe).derive(source)
    if recipe.features is None or recipe.suggest:
        asked, recipe = (
            recipe,
            with_roles(unaveraged(source, recipe) if recipe.average_by else derived, recipe),
        )
        changes_features = recipe.missing == "zero" or Pipeline.of(recipe).differences
        if recipe.average_by or (asked.features is None and changes_features):
            derived, derived_notes = Pipeline.of(recipe).derive(source)
    if recipe.date_column is not None:
        # So that a few new rows are read as these were.
        recipe = recipe.replace(
            day_first=has_day_first(derived[recipe.date_column], recipe.day_first)
        )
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
    return recipe, derived, derived_notes


def analysis_of(source: pd.DataFrame, reusable: Measured, pipeline: Pipeline) -> Analysis:
    """Scale and solve what was measured of the table `source`."""
    if (recipe := reusable.with_method(pipeline.recipe)) is not pipeline.recipe:
        pipeline = Pipeline.of(recipe)
    frame = reusable.rows.frame
    require_solvable(frame, pipeline)
    measured, left_out = varying_features(reusable, recipe)
    solution = solve(measured, pipeline.scaling, pipeline.convention)
    analysis = Analysis(
        pipeline=pipeline,
        encoder=measured.rows.encoder,
        scaling=solution.scaling,
        solved=solution.components,
        turn=None,
        n_rows=measured.n_rows,
        effective_rows=measured.effective_rows,
        information=frame.attrs.get(FEATURE_INFORMATION, ""),
        notes=notes_on(measured, recipe, solution, left_out),
        doubts=(),
        source=source,
        _measured=measured,
        _reusable=reusable,
    )
    return analysis._presented(recipe)
