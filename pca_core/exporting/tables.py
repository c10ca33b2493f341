"""The result tables, ready to be written: identifying columns first, and no index."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Ints
from pca_core.columns import unique_names
from pca_core.interpreting.outliers import Outliers
from pca_core.interpreting.variables import describe_variables
from pca_core.preparing.recipe import Recipe


def scores_table(analysis: Analysis, components: int) -> pd.DataFrame:
    return beside_ids(analysis.scores(components), analysis.frame, analysis.rows, analysis.recipe)


def variables_table(
    analysis: Analysis, components: int, ranked_by: int | None = None
) -> pd.DataFrame:
    """In the features' order, or from the largest contribution to the component `ranked_by`."""
    found = describe_variables(analysis, components)
    parts = {
        "correlation": found.correlations,
        "cos2": found.cos2,
        "contribution": found.contributions,
    }
    table = pd.concat([part.add_suffix(f" {name}") for name, part in parts.items()], axis=1)
    if ranked_by is not None:
        table = table.iloc[np.argsort(-found.contributions.to_numpy()[:, ranked_by], kind="stable")]
    return table.reset_index()


def outliers_table(analysis: Analysis, found: Outliers) -> pd.DataFrame:
    values = found.table.assign(flagged=(found.excess() > 1).astype(int))
    return beside_ids(values, analysis.frame, analysis.rows, analysis.recipe)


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
