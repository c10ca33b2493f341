"""The columns that say which row of the file a row of results is."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints
from pca_core.base.columns import unique_names
from pca_core.fitting.full_data import ORIGIN
from pca_core.preparing.recipe import Recipe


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


def identifying(recipe: Recipe) -> list[str]:
    roles = (recipe.id_column, recipe.series_column, recipe.date_column, recipe.label)
    added = (column.name for column in recipe.added_columns)
    return [name for name in dict.fromkeys((*roles, *added)) if name is not None]
