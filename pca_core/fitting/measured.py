"""Run a pipeline up to the scaling: choose the rows, fit each step, and sum the moments."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import require_columns
from pca_core.base.errors import DataError
from pca_core.base.limits import check_matrix
from pca_core.base.notes import Caution, Notes, counted, named
from pca_core.base.weights import weight_array, weighted_quantiles, weights_at
from pca_core.fitting.column_statistics import (
    StatisticsOfRows,
    means_of,
    observed_cells,
    quantiles_of,
    skews_of,
)
from pca_core.fitting.covariances import Covariance, covariance_for, final_moments
from pca_core.fitting.full_data import FullDataSummary, NeedsTheFilesError
from pca_core.fitting.moments import Moments
from pca_core.fitting.presentation import PRESENTING
from pca_core.fitting.remedies import with_remedies
from pca_core.fitting.requirements import require_measurable
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.new_rows import outside_rows
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.preparing.step_order import number_steps
from pca_core.preparing.steps.adjustment import RemoveEffects
from pca_core.preparing.steps.em_imputation import MaximumLikelihood, method_for
from pca_core.preparing.steps.encoding import Category
from pca_core.preparing.steps.feature_selection import MostVariable
from pca_core.preparing.steps.step import Fill, NumberStep
from pca_core.preparing.steps.transforms import BlockedError

# The Recipe fields that act only after the rows have been measured.
_AFTER_MEASURING = {
    *("scaling", "convention", "features", "feature_names"),
    *("label", "supplementary", "subject_column", "independent_rows"),
}


@dataclass(frozen=True, eq=False)
class Measured:
    """What the fitted rows say, before any scaling. It is the Sample that the fit solves."""

    pipeline: Pipeline
    rows: Rows
    moments: Moments
    # Of each feature. None where it was not looked at.
    skews: Floats | None
    missing_cells: dict[str, int]
    lost_rows_to_gaps: bool
    notes: Notes
    # Notes that read whole columns, by the features and the label that they were written for.
    column_notes: dict[object, Notes] = field(default_factory=dict)
    # Where `rows` are only a sample. All else here is then of every fitted row in the files.
    whole: FullDataSummary | None = None

    @property
    def effective_rows(self) -> float:
        """Kish's count."""
        return self.whole.effective_rows if self.whole else self.rows.effective_count

    @property
    def n_rows(self) -> int:
        return self.moments.n

    @property
    def expected_rank(self) -> int:
        """Count the components that there must be, unless some features are redundant."""
        encoder = self.rows.encoder
        lost = encoder.adjustment.lost_freedom if encoder.adjustment else 0
        return min(self.moments.n - 1 - lost, len(encoder.sources) - encoder.idle_dimensions)

    @property
    def covariance(self) -> Covariance:
        return covariance_for(self.rows.encoder, self.moments.skips_gaps)

    @property
    def n_numbers(self) -> int:
        return len(self.rows.encoder.numbers)

    @property
    def weights(self) -> Floats | None:
        return self.rows.weights

    def matrix(self) -> Floats:
        return observed_cells(self.rows) if self.moments.skips_gaps else self.rows.matrix()

    def quartiles(self) -> Floats:
        if self.whole:
            raise NeedsTheFilesError
        if self.moments.skips_gaps:
            cells = observed_cells(self.rows)[: self.n_numbers]
            return weighted_quantiles(cells, [0.25, 0.75], self.weights)
        return quantiles_of(self.rows, [0.25, 0.75])

    def take(self, features: Ints) -> "Measured":
        """For only the `features` at these ascending positions, with no pass over the rows."""
        if len(features) == len(self.moments.mean):
            return self
        return replace(
            self,
            rows=self.rows.under(self.rows.encoder.take(features)),
            moments=self.moments.take(features),
            skews=None if self.skews is None else self.skews[features],
        )

    def with_method(self, recipe: Recipe) -> Recipe:
        """Name our treatment of gaps in `recipe`, where both leave that to be chosen."""
        own = self.pipeline.recipe
        return (
            recipe.having_chosen(own.missing)
            if own.is_automatic and recipe.is_automatic
            else recipe
        )

    def serves(self, recipe: Recipe) -> bool:
        """Whether `recipe` measures the same rows in the same way, on these or fewer columns."""
        own = self.pipeline.recipe
        recipe = self.with_method(recipe)
        fields = Recipe.model_fields.keys() - {*_AFTER_MEASURING, *PRESENTING}
        if not recipe.features or any(getattr(own, f) != getattr(recipe, f) for f in fields):
            return False
        if (fill := self.pipeline.fill) and (
            fill.standardises != fill.under(recipe.scaling).standardises
        ):
            return False
        if recipe.features == own.features:
            return True
        wanted = set(recipe.features)
        # Files cannot be fitted afresh, and have no need where only complete columns stay.
        predicted = wanted & self.missing_cells.keys() if self.whole else self.missing_cells
        complete = (wanted & set(self.rows.encoder.numeric)) - self.missing_cells.keys()
        return (
            recipe.features == tuple(name for name in own.features or () if name in wanted)
            and not self.pipeline.needs_every_column
            and not self.lost_rows_to_gaps
            and not (predicted and fill and fill.predicts)
            and (self.whole is not None or self._would_choose_again(wanted))
            # Otherwise a row could be left with no measurement.
            and (bool(complete) or not self.missing_cells)
        )

    def _would_choose_again(self, wanted: set[str]) -> bool:
        """Say whether a fresh fit of only the `wanted` columns would treat gaps as we did."""
        own = self.pipeline.recipe
        method = _method(own, self.moments.n, self.rows.encoder, wanted, self.missing_cells)
        return not own.is_automatic or method == own.missing


@dataclass(frozen=True, eq=False)
class Counts:
    """What is known of the rows to fit before any step is fitted, in memory or in files."""

    n_rows: int
    table_rows: int
    numeric: list[str]
    categories: list[Category]
    missing_cells: dict[str, int]
    lost_rows_to_gaps: bool
    notes: Notes
    # Gives those rows under an encoder, and is told whether they have gaps.
    rows: Callable[[Encoder, bool], Rows]


def measure_table(frame: pd.DataFrame, pipeline: Pipeline, notes: Notes) -> Measured:
    """Measure the derived `frame`. `notes` are those of the steps so far."""
    require_columns(frame, (name for step in pipeline.steps for name in step.columns))
    gaps, chosen, row_notes = pipeline.choose_cells(frame)
    positions, gap_notes = pipeline.gappy_rows.usable(gaps, chosen)
    weights = pipeline.weights_in(frame, positions) if len(positions) else None
    own = weights_at(weights, positions)
    counts = Counts(
        len(positions),
        len(frame),
        gaps.numeric,
        [Category.of(frame[name], positions, own) for name in gaps.categorical],
        gaps.counts(positions),
        bool(len(positions) < chosen.sum()),
        notes + row_notes + gap_notes,
        partial(
            Rows, frame, positions, zero_is_missing=pipeline.zero_is_missing, table_weights=weights
        ),
    )
    measured, recipe = measure(pipeline, counts, final_moments), pipeline.recipe
    # A transform is the remedy for skew, so there is nothing to advise once one is chosen.
    if recipe.transform != "none" or recipe.correlation != "pearson":
        return measured
    return replace(measured, skews=skews_of(measured.rows, measured.moments))


def _method(
    recipe: Recipe, n_rows: int, encoder: Encoder, columns: Container[str], gaps: dict[str, int]
) -> str:
    """Choose how to treat the gaps in those of the `encoder`'s columns that are in `columns`."""
    numeric = [name for name in encoder.numeric if name in columns]
    indicators = sum(name in columns for name in encoder.encoding.sources)
    n_gaps = sum(gaps.get(name, 0) for name in numeric)
    return method_for(n_rows, len(numeric), indicators, n_gaps, is_smoothed=bool(recipe.smoothing))


def measure(pipeline: Pipeline, counts: Counts, moments_of: Callable[[Rows], Moments]) -> Measured:
    """Make the passes that follow the `counts`: one for each step that learns, then the moments."""
    _require_two_rows(counts.n_rows, counts.table_rows)
    encoder, missing_cells, left_out = _first_encoder(pipeline, counts)
    if is_automatic := (recipe := pipeline.recipe).is_automatic:
        method = _method(recipe, counts.n_rows, encoder, set(encoder.sources), missing_cells)
        pipeline = _having_chosen(pipeline, method)
    unfitted = counts.rows(encoder, bool(missing_cells))
    require_measurable(pipeline, unfitted)
    rows, moments, step_notes = _fit_steps(pipeline, unfitted, moments_of)
    fill = rows.encoder.fill
    if is_automatic and isinstance(fill, MaximumLikelihood) and not fill.has_converged:
        pipeline = _having_chosen(pipeline, "pairwise")
        rows, moments, step_notes = _fit_steps(pipeline, unfitted, moments_of)
        step_notes += ("Maximum likelihood did not converge, so the covariances are pairwise.",)
    notes = counts.notes + left_out + step_notes
    return Measured(pipeline, rows, moments, None, missing_cells, counts.lost_rows_to_gaps, notes)


def _having_chosen(pipeline: Pipeline, method: str) -> Pipeline:
    recipe = pipeline.recipe.having_chosen(method)
    return replace(pipeline, recipe=recipe, number_steps=number_steps(recipe))


def _require_two_rows(count: int, out_of: int) -> None:
    if count < 2:
        raise DataError(
            f"Only {counted(count, 'row')} of {out_of:,} would be left, and PCA needs at least "
            "two. Fill missing values instead of dropping rows, leave out the emptiest columns, or "
            "filter less."
        )


def _first_encoder(pipeline: Pipeline, counts: Counts) -> tuple[Encoder, dict[str, int], Notes]:
    """Make one with no step, no empty column and no single level. Also count the others' gaps."""
    numeric, categories, n_rows = counts.numeric, counts.categories, counts.n_rows
    missing_cells = counts.missing_cells
    notes: Notes = ()
    if empty := [name for name, count in missing_cells.items() if count == n_rows]:
        notes += (f"Left out {counted(len(empty), 'column')} (empty): {named(empty)}.",)
        missing_cells = {name: n for name, n in missing_cells.items() if n < n_rows}
        numeric = [name for name in numeric if name not in set(empty)]
    if single := [c.column for c in categories if len(c.levels) == 1 and c.column not in empty]:
        notes += (f"Left out {counted(len(single), 'column')} (constant): {named(single)}.",)
    encoding = pipeline.encoding.fitted_to(c for c in categories if len(c.levels) > 1)
    if not numeric and not encoding.categories:
        raise DataError("No feature varies among these rows, so there is nothing to analyse.")
    return Encoder(tuple(numeric), (), encoding), missing_cells, notes


def _fit_steps(
    pipeline: Pipeline, rows: Rows, moments_of: Callable[[Rows], Moments]
) -> tuple[Rows, Moments, Notes]:
    """`rows` under the fitted number steps, their `moments_of`, and what the steps say."""
    offered = len(rows.encoder.numeric)
    most = min(offered, pipeline.recipe.most_variable or offered)
    check_matrix(len(rows), len(rows.encoder.sources) - offered + most)
    aside = supplementary_rows(pipeline, rows)
    # With no gap, a fill serves only new rows. Fitted last, it can use the moments.
    gappy = rows.has_gaps or (aside is not None and aside.has_gaps)
    late = [pipeline.fill] if pipeline.fill and pipeline.fills_last and not gappy else []
    notes: Notes = ()
    try:
        for step in pipeline.number_steps:
            if step in late or (isinstance(step, MostVariable) and most == offered):
                continue
            step = _fitted(step, rows)
            if isinstance(step, MostVariable):
                notes += (step.note(offered),)
            elif not isinstance(step, Fill):
                notes += tuple(map(Caution, step.caveats(rows.encoder.numbers)))
            rows = rows.under(rows.encoder.then(step))
        moments = moments_of(rows)
        if aside:
            if adjustment := rows.encoder.adjustment:
                adjustment.require_known(aside.frame, aside.positions)
            # So that a row that the steps cannot take is refused now, and not by some later page.
            means_of(aside.under(rows.encoder))
    except BlockedError as error:
        parts = [rows, aside.under(rows.encoder)] if aside else [rows]
        raise with_remedies(error, pipeline.recipe, parts) from None
    for step in late:
        rows = rows.under(rows.encoder.then(step.fit(StatisticsOfRows(rows, moments))))
    return rows, moments, notes


def _fitted(step: NumberStep, rows: Rows) -> NumberStep:
    if isinstance(step, RemoveEffects):
        values, weights = StatisticsOfRows(rows).matrix(), weight_array(rows.weights, len(rows))
        return step.fitted_to(values, rows.frame, rows.positions, weights)
    if isinstance(step, MostVariable) and rows.encoder.adjustment:
        # Or the features in which the kept groups differ by chance would be favoured.
        rows = rows.under(rows.encoder.keeping_nothing())
    return step.fit(StatisticsOfRows(rows))


def supplementary_rows(pipeline: Pipeline, fitted: Rows) -> Rows | None:
    """Return the rows that `pipeline` sets aside, under the `fitted` steps. They may be none."""
    if not (aside := pipeline.supplementary_in(fitted.frame)).any():
        return None
    return outside_rows(pipeline, fitted.encoder, fitted.frame, aside)


def varying_features(measured: Measured, recipe: Recipe) -> tuple[Measured, Notes]:
    """`measured` for only those of `recipe`'s features that are not constant."""
    if recipe.features != measured.pipeline.recipe.features:
        wanted = set(recipe.features or ())
        sources = measured.rows.encoder.sources
        measured = measured.take(np.flatnonzero([name in wanted for name in sources]))
    sources, varying = measured.rows.encoder.sources, measured.moments.varying()
    if not len(varying):
        raise DataError("Every feature is constant in these rows, so there is nothing to analyse.")
    constant = [sources[i] for i in np.delete(np.arange(len(sources)), varying)]
    note = f"Left out {counted(len(constant), 'column')} (constant): {named(constant)}."
    measured = measured.take(varying)
    variance, names = measured.moments.variance(0), measured.rows.encoder.names
    if len(extreme := np.flatnonzero(~((variance > 1e-290) & (variance < 1e290)))):
        raise DataError(
            f"The numbers in {named(names[i] for i in extreme)} are too large or too small to be "
            "squared. Change their unit."
        )
    return measured, (note,) if constant else ()
