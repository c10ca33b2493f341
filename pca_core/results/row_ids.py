"""The columns that say which row of the file a row of results is."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints
from pca_core.base.columns import unique_names
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.full_data import ORIGIN
from pca_core.preparing.recipe import Recipe
from pca_core.results.sheet import Sheet


def beside_ids(
    values: pd.DataFrame, frame: pd.DataFrame, rows: Ints, recipe: Recipe
) -> pd.DataFrame:
    """`values` after each row's number (from 1), id, date, label and added columns."""
    names = [name for name in identifying(recipe) if name in frame]
    ids = frame[names].iloc[rows].reset_index(drop=True)
    if frame.index.name == ORIGIN and ORIGIN not in ids:
        ids.insert(0, ORIGIN, frame.index[rows])
    numbers = pd.DataFrame({"row": np.asarray(rows) + 1})
    table = pd.concat([numbers, ids, values.reset_index(drop=True)], axis=1)
    # Where names clash, the results keep theirs.
    headings = unique_names([*values.columns, *ids.columns, "row"])[0]
    width = values.shape[1]
    return table.set_axis([headings[-1], *headings[width:-1], *headings[:width]], axis=1)


def row_sheet(
    title: str,
    meaning: str,
    analysis: Analysis,
    rows: Ints,
    width: int,
    build: Callable[[], pd.DataFrame],
) -> Sheet:
    """Offer the `width` columns that `build` gives for the table's `rows`, beside their ids."""
    frame, recipe = analysis.frame, analysis.recipe
    shape = len(rows), id_count(analysis) + width
    return Sheet(title, meaning, shape, lambda: beside_ids(build(), frame, rows, recipe))


def id_count(analysis: Analysis) -> int:
    """Count the columns that `beside_ids` adds."""
    return beside_ids(pd.DataFrame(), analysis.frame, np.arange(0), analysis.recipe).shape[1]


def identifying(recipe: Recipe) -> list[str]:
    roles = (recipe.id_column, recipe.series_column, recipe.date_column, recipe.label)
    added = (column.name for column in recipe.added_columns)
    return [name for name in dict.fromkeys((*roles, *added)) if name is not None]
