"""Store, and take back, how the saved table stands to the fit: as its rows, or a sample of them."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd

from pca_core.exporting.saved import manifest as layout
from pca_core.exporting.saved.manifest import (
    Arrays,
    Manifest,
    StoredFiles,
    plain_notes,
    stored_notes,
)
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.full_data import ORIGIN, Summary
from pca_core.fitting.model import Model
from pca_core.fitting.moments import Moments
from pca_core.fitting.needs import Need
from pca_core.fitting.restore import on_sample, restore


def stored_rows(analysis: Analysis) -> tuple[Arrays, StoredFiles | None]:
    """Give the arrays that go with the data, and the manifest's `files`."""
    if analysis.lacks(Need.ROWS):
        return {}, None
    if not analysis.whole:
        return {layout.LEFT_OUT: np.delete(np.arange(len(analysis.source)), analysis.rows)}, None
    summary = analysis.summary_of_files()
    arrays = {member: getattr(summary.moments, x) for x, member in layout.MOMENTS.items()}
    return {member: x for member, x in arrays.items() if x is not None}, StoredFiles(
        whole=summary.whole,
        weight=summary.moments.weight or analysis.n_rows,
        missing_cells=summary.missing_cells,
        lost_rows_to_gaps=summary.lost_rows_to_gaps,
        notes=stored_notes(summary.notes),
    )


def with_rows(
    model: Model,
    frame: pd.DataFrame,
    manifest: Manifest,
    members: Collection[str],
    read: Callable[[str], Any],
) -> Model:
    """Join `model` to its saved `frame`. `read` gives the array in one of the zip's `members`."""
    positions = None
    if stored := manifest.files:
        arrays = {x: read(member) for x, member in layout.MOMENTS.items() if member in members}
        p, outliers = model.n_features, set(stored.whole.outliers)
        expected = [(p,), (p, p), (p,), (p,), (p, p)]
        shapes = [array.shape for array in arrays.values()]
        if shapes not in (expected, expected[:-1]) or not outliers < set(range(len(frame))):
            raise ValueError("inconsistent arrays")
        moments = Moments(model.n_rows, **arrays, weight=stored.weight)
        about = (stored.missing_cells, stored.lost_rows_to_gaps, plain_notes(stored.notes))
        return on_sample(model, frame.rename_axis(ORIGIN), Summary(stored.whole, moments, *about))
    if layout.LEFT_OUT in members:
        positions = np.delete(np.arange(len(frame)), read(layout.LEFT_OUT))
    return restore(model, frame, positions, stored=True)
