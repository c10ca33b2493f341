"""The result tables, ready to be written: identifying columns first, and no index."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Ints
from pca_core.columns import unique_names
from pca_core.preparing.recipe import Recipe


def scores_table(analysis: Analysis, components: int) -> pd.DataFrame:
    return beside_ids(analysis.scores(components), analysis.frame, analysis.rows, analysis.recipe)


def beside_ids(
    values: pd.DataFrame, frame: pd.DataFrame, rows: Ints, recipe: Recipe
) -> pd.DataFrame:
    """`values` after each row's number (from 1), id and label."""
    names = [name for name in dict.fromkeys((recipe.id_column, recipe.label)) if name in frame]
    ids = frame[names].iloc[rows].reset_index(drop=True)
    numbers = pd.DataFrame({"row": np.asarray(rows) + 1})
    table = pd.concat([numbers, ids, values.reset_index(drop=True)], axis=1)
    # Where names clash, the results keep theirs.
    headings = unique_names([*values.columns, *ids.columns, "row"])[0]
    width = values.shape[1]
    return table.set_axis([headings[-1], *headings[width:-1], *headings[:width]], axis=1)
