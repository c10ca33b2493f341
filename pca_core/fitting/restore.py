"""Give a stored Model its rows back. Nothing is fitted again, so no later release can differ."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints
from pca_core.base.columns import (
    FEATURE_INFORMATION,
    numeric_names,
    require_columns,
    with_text_names,
)
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.column_statistics import StatisticsOfRows
from pca_core.fitting.covariances import final_moments
from pca_core.fitting.full_data import Summary
from pca_core.fitting.matrices import measure_matrix
from pca_core.fitting.measured import Measured
from pca_core.fitting.model import Model
from pca_core.fitting.solver import solve
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.derived_columns import YEAR

_ROUNDING = 1e-9
# An iterated estimate magnifies another machine's last bits.
_ITERATED_ROUNDING = 1e-7
# A table that was stored with the model is surely its own, unless it is this far off.
_ANOTHER_TABLE = 0.05
_WRONG_TABLE = "This is not the table that the saved analysis was fitted on."
_DRIFTED = Caution(
    "This release would give slightly different numbers for the saved table. You see the saved "
    "ones, until you change a choice."
)


def restore(
    model: Model, table: pd.DataFrame, positions: Ints | None = None, *, stored: bool = False
) -> Analysis:
    """The Analysis that `model` was, with its own steps, axes and notes.

    Args:
        model: As it was saved.
        table: The table that it was fitted on. Another one raises DataError.
        positions: Of the fitted rows, if they are known.
        stored: Whether the table was saved with the model, and so need not match to rounding.
    """
    source = with_text_names(table)[0]
    if model.information:
        source.attrs[FEATURE_INFORMATION] = model.information
    # A label may have come from joined sample information, which the fit does not need.
    roles = {role: getattr(model.recipe, role) for role in ("label", "id_column")}
    present = _columns_of(model, source)
    absent = {role: None for role, name in roles.items() if name not in present}
    pipeline = Pipeline.of(model.recipe.replace(**absent))
    with np.errstate(over="ignore", invalid="ignore"):
        measured = _measure(model, pipeline, pipeline.derive(source)[0], positions)
        gap = _distance(model, measured)
    rounding = _ROUNDING if measured.covariance.is_plain else _ITERATED_ROUNDING
    if not gap <= (_ANOTHER_TABLE if stored else rounding):
        raise DataError(_WRONG_TABLE)
    drifted = gap > rounding and _DRIFTED not in model.notes
    parts = vars(model.bare())
    parts |= {"pipeline": pipeline, "notes": (*model.notes, _DRIFTED) if drifted else model.notes}
    if not pipeline.recipe.matrix:
        parts["encoder"] = measured.rows.encoder
    return Analysis(**parts, source=source, _measured=measured, _reusable=None)


def on_sample(model: Model, sample: pd.DataFrame, summary: Summary) -> Analysis:
    """The Analysis of a `model` of files, with a `sample` of its fitted rows."""
    pipeline = model.pipeline
    frame, positions = pipeline.derive(sample)[0], np.arange(len(sample))
    require_columns(frame, (*model.numeric_columns, *model.encoder.categorical))
    rows = _fitted_rows(model, frame, positions, bool(summary.missing_cells))
    about = (summary.missing_cells, summary.lost_rows_to_gaps, summary.notes)
    measured = Measured(pipeline, rows, summary.moments, None, *about, whole=summary.whole)
    if not _distance(model, measured) <= _ROUNDING:
        raise DataError("The saved moments do not give the saved components.")
    return Analysis(**vars(model.bare()), source=sample, _measured=measured, _reusable=measured)


def absent_columns(model: Model, table: pd.DataFrame) -> tuple[str, ...]:
    """List the columns that the fit read and `table` lacks, such as joined ones."""
    read = (name for step in model.pipeline.steps for name in step.columns)
    present = _columns_of(model, table)
    needed = (*(model.recipe.features or ()), *read, *(model.recipe.supplementary or ()))
    return tuple(name for name in dict.fromkeys(needed) if name not in present)


def _columns_of(model: Model, table: pd.DataFrame) -> set[str]:
    """Its own, and those that the steps add."""
    added = (name for step in model.pipeline.table_steps for name in step.adds)
    return {*table.columns.tolist(), YEAR, *added}


def _measure(
    model: Model, pipeline: Pipeline, frame: pd.DataFrame, positions: Ints | None
) -> Measured:
    require_columns(
        frame, (*(pipeline.recipe.features or ()), *(pipeline.recipe.supplementary or ()))
    )
    if pipeline.recipe.matrix:
        return measure_matrix(frame, pipeline)
    gaps, chosen, _ = pipeline.choose_cells(frame)
    if positions is None:
        positions = pipeline.gappy_rows.usable(gaps, chosen)[0]
    if len(positions) != model.n_rows or set(model.numeric_columns) - set(numeric_names(frame)):
        raise DataError(_WRONG_TABLE)
    missing_cells = gaps.counts(positions)
    rows = _with_kept_rows(_fitted_rows(model, frame, positions, bool(missing_cells)))
    moments = final_moments(rows)
    return Measured(pipeline, rows, moments, None, missing_cells, len(rows) < chosen.sum(), ())


def _fitted_rows(model: Model, frame: pd.DataFrame, positions: Ints, has_gaps: bool) -> Rows:
    zeros, weights = model.pipeline.zero_is_missing, model.pipeline.weights_in(frame, positions)
    return Rows(frame, positions, model.encoder, has_gaps, (), zeros, weights)


def _with_kept_rows(rows: Rows) -> Rows:
    """A step that consults the fitted rows was stored without them."""
    encoder = rows.encoder
    steps = tuple(
        step.fit(StatisticsOfRows(rows.under(encoder.before(step)))) if step.keeps_rows else step
        for step in encoder.steps
    )
    return rows if steps == encoder.steps else rows.under(replace(encoder, steps=steps))


def _distance(model: Model, measured: Measured) -> float:
    """How far the rows' means and eigenvalues, under the stored steps, are from the stored ones."""
    if not np.isfinite(measured.moments.scatter).all():
        return np.inf
    found = solve(measured, model.scaling, model.convention, axes=False).components.variances
    stored, centre = model.solved.variances, model.scaling.centre
    moved = np.abs(measured.moments.mean - centre) / (np.abs(centre) + model.scaling.scale)
    return float(max(np.abs(found - stored).max() / stored[0], moved.max()))
