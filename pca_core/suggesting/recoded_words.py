"""A word among numbers is gone once the file is read, so its recode is a reading option."""

import pandas as pd

from pca_core.base.columns import numeric_names
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.repairs import typed_cell
from pca_core.reading.cell_options import StandIn
from pca_core.reading.options import ReadOptions


def as_stand_ins(
    frame: pd.DataFrame, options: ReadOptions, recipe: Recipe
) -> tuple[ReadOptions, Recipe]:
    """Move the recodes that give a word a number, in `frame`'s numeric columns, to `options`."""
    numeric = set(numeric_names(frame)) if recipe.recodes else set()
    stand_ins, left = list(options.stand_ins), []
    for recode in recipe.recodes:
        columns = tuple(name for name in recode.columns if name in numeric)
        words = {
            old: new
            for old, new in recode.values.items()
            if columns and isinstance(typed_cell(old), str) and isinstance(new, int | float)
        }
        stand_ins += [StandIn(cell=old, value=new, columns=columns) for old, new in words.items()]
        others = {old: new for old, new in recode.values.items() if old not in words}
        texts = [name for name in recode.columns if name not in numeric]
        left += [recode.replace(values=others)] if others else []
        left += [recode.replace(columns=texts, values=words)] if texts and words else []
    return options.replace(stand_ins=stand_ins), recipe.for_fit(recodes=left)
