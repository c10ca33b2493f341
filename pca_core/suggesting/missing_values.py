"""Advice on gaps, where there are enough of them to move the result."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.fitting.analysis import Analysis
from pca_core.fitting.fit_notes import MANY_FILLED
from pca_core.suggesting.suggestion import Suggestion, Weight

_FEWEST_COLUMNS = 10
_ROWS_LOOKED_AT = 2_000
# In standard errors of a rank correlation, and at least this strong.
_CLEARLY, _WEAKEST = 3, 0.4


def many_gaps(analysis: Analysis) -> Iterator[Suggestion]:
    fill, share = analysis.encoder.fill, analysis.filled_share
    is_automatic = analysis.recipe.is_automatic
    is_open = fill and (fill.weakens_correlations or is_automatic)
    if not (fill and is_open and share > MANY_FILLED and analysis.n_numbers > 1):
        return
    missing = f"{share:.0%} of the numbers are missing."
    if _low_columns_lack_most(analysis):
        yield Suggestion(
            Weight.ADVICE,
            "The gaps lie mostly in the columns with the lowest values, as where amounts were too "
            "low to detect. Those are usually given half their column's minimum.",
            f"{missing} A typical value would be too high for such a cell.",
            "Fill with half the minimum",
            recipe={"missing": "half_minimum"},
        )
    elif not is_automatic:
        yield Suggestion(
            Weight.ADVICE,
            f"Filling this many gaps {fill.source} makes the leading components look smaller than "
            "they are.",
            f"{missing} The automatic method uses only the cells that are there.",
            "Use the automatic method",
            recipe={"missing": "auto"},
        )


def _low_columns_lack_most(analysis: Analysis) -> bool:
    columns = list(analysis.numeric_columns)
    if len(columns) < _FEWEST_COLUMNS:
        return False
    rows = analysis.rows[:: 1 + analysis.n_rows // _ROWS_LOOKED_AT]
    values = analysis.frame.iloc[rows][columns].astype(float)
    ranks = pd.DataFrame({"level": values.median(), "gaps": values.isna().mean()}).dropna().rank()
    if values.min().min() <= 0 or ranks.nunique().min() < 2:
        return False
    return bool(ranks.corr().to_numpy()[0, 1] < -max(_CLEARLY / np.sqrt(len(ranks) - 1), _WEAKEST))
