"""New rows judged by the limits of a fit, with the causes of those that fail."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution
from pca_core.fitting.model import Model
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.results.imputed_cells import filled_column
from pca_core.results.outliers.distances import (
    Limits,
    distances,
    feature_parts,
    kept_axes,
    real_causes,
)
from pca_core.results.outliers.measured_cells import without_gaps
from pca_core.results.outliers.outlier_wording import NO_LIMITS, limit_cautions

_STATISTICS = ("T²", "Q")


def check_new_rows(
    model: Model, new: pd.DataFrame, limits: Limits | None, *, start_year: int | None = None
) -> pd.DataFrame:
    """Judge new rows by T² and Q. Nothing is refitted.

    Args:
        model: An Analysis, or a saved model.
        new: Rows by columns, which are matched by name.
        limits: The model's own: `find_outliers(...).limits_new`, or `load_analysis(...).limits`.
        start_year: The first row's year, where the fit derived one and `new` has none.

    Returns:
        t2, q, flagged (0 or 1) and causes under `new`'s index, and filled_cells if it has gaps.
        The notes are in its `attrs["notes"]`, and what needs checking is also a warning.

    Raises:
        DataError: There are no `limits`, or the rows cannot be scored.
    """
    if limits is None:
        raise DataError(NO_LIMITS)
    rows = model.new_rows(new, start_year)
    table = judged(model, rows, limits).set_axis(rows.index)
    table.attrs["notes"] = (*rows.notes, *limit_cautions(model, limits, table))
    for note in table.attrs["notes"]:
        if isinstance(note, Caution):
            warnings.warn(note, stacklevel=2)
    return table


def judged(model: Model, rows: Rows, limits: Limits) -> pd.DataFrame:
    """t2, q, flagged and causes of `rows`, by their places, and any counts of filled cells."""
    table = distances(model, rows, model.checked_count(limits.components))
    flagged = beyond_limits(model, rows, table, limits)
    causes = np.full(len(rows), "", dtype=object)
    if flagged.any():
        places = np.flatnonzero(flagged)
        causes[places] = causes_in_words(model, rows.at(places), table.iloc[places], limits)
    return table.assign(flagged=flagged.astype(int), causes=causes, **filled_column(rows))


def beyond_limits(model: Model, rows: Rows, table: pd.DataFrame, limits: Limits) -> Mask:
    """Flag the new `rows`, whose t2 and q are in `table`, but none for a cell that was filled."""
    flagged = limits.excess(table) > 1
    if rows.has_gaps and flagged.any():
        parts = _measured_parts(model, rows.at(np.flatnonzero(flagged)), limits.components)
        sums = np.vstack([np.column_stack([t2.sum(axis=1), q.sum(axis=1)]) for t2, q, _ in parts])
        flagged[flagged.copy()] = limits.excess(pd.DataFrame(sums, columns=["t2", "q"])) > 1
    return flagged


def failing(table: pd.DataFrame, limits: Limits) -> Ints:
    """The places of the rows that `judged` flagged in `table`, worst first."""
    places = np.flatnonzero(table["flagged"].to_numpy())
    return places[np.argsort(-limits.excess(table)[places], kind="stable")]


def causes_in_words(model: Model, rows: Rows, table: pd.DataFrame, limits: Limits) -> list[str]:
    """For each of `rows`, whose t2 and q are in `table`: the worse of the two, and its causes."""
    worse, names, words = limits.ratios(table).argmax(axis=1), model.features, list[str]()
    for t2, q, gaps in _measured_parts(model, rows, limits.components):
        which = worse[len(words) : len(words) + len(q)]
        found = real_causes(np.where(gaps, 0, np.where(which[:, np.newaxis], q, t2)))
        words += [
            f"{_STATISTICS[statistic]}: {', '.join(names[i] for i in own) or 'no single feature'}"
            for statistic, own in zip(which.tolist(), found, strict=True)
        ]
    return words


def _measured_parts(
    model: Model, rows: Rows, components: int
) -> Iterator[tuple[Floats, Floats, Mask]]:
    """For each batch, rows by features: the parts of T² and Q without the fills, and the gaps."""
    gaps, start = rows.gaps().T, 0
    for category, span in zip(model.categories, model.category_spans, strict=True):
        if MISSING_LEVEL not in category.levels:
            gaps[as_categories(rows.frame[category.column])[0][rows.positions] < 0, span] = True
    axes, variances = kept_axes(model, components)
    for batch in rows.batches():
        own = gaps[start : (start := start + len(batch.positions))]
        prepared = without_gaps(model.standardise(batch.values).T, own, axes, variances)
        yield (*feature_parts(model, prepared, components), own)
