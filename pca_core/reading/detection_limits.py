"""Cells such as <LOD, which lie below a limit that they do not state."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Mask
from pca_core.base.columns import as_categories
from pca_core.base.notes import Caution, Notes, counted, named
from pca_core.reading.options import ReadOptions


def fill_undetected(
    frame: pd.DataFrame, undetected: dict[str, Mask], options: ReadOptions
) -> tuple[ReadOptions, Notes]:
    """Give the `undetected` rows of each column half of their variable's limit, in `frame`.

    The limit is the variable's lowest value, unless `options` have the limits already, as they do
    for new rows. Returns the options with the limits, and what was done.
    """
    if not undetected:
        return options, ()
    limits = dict(options.detection_limits or ())
    filled, unknown = 0, []
    for column, below in undetected.items():
        values: Floats = frame[column].to_numpy().copy()
        for variable, rows in _variables(frame, column, below, options):
            if options.detection_limits is None and (positive := values[rows & (values > 0)]).size:
                limits[variable] = float(positive.min())
            if variable in limits:
                values[rows & below] = limits[variable] / 2
                filled += int((rows & below).sum())
            else:
                unknown.append(variable)
        frame[column] = values
    notes: list[str] = []
    if filled:
        notes.append(
            f"Gave {counted(filled, 'cell')} below a limit that is not stated half of the lowest "
            f"value, in {named(limits)}."
        )
    if unknown:
        notes.append(
            Caution(f"No limit is known for {named(unknown)}: cells below it are missing.")
        )
    return options.replace(detection_limits=tuple(limits.items())), tuple(notes)


def _variables(
    frame: pd.DataFrame, column: str, below: Mask, options: ReadOptions
) -> list[tuple[str, Mask]]:
    """Each variable that has a cell `below`, with its rows. A long table has many in one column."""
    pivot = options.pivot
    if pivot is None or column != pivot.value or pivot.variable not in frame:
        return [(column, np.ones(len(frame), dtype=bool))]
    codes, levels = as_categories(frame[pivot.variable])
    return [(levels[code], codes == code) for code in np.unique(codes[below]).tolist() if code >= 0]
