"""One value of each fitted row, summed up for each group as a box plot does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_numbers
from pca_core.base.weights import weighted_quantiles
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.gaps import are_gaps
from pca_core.results.groups.group_codes import Grouping, group_rows
from pca_core.results.resampling import weights_at

# As many as the projection has colours, so that both fold the same groups into "other".
MOST_BOXES = 20
BOX_COLUMNS = (
    *("group", "rows", "mean", "lower_whisker", "lower_quartile", "median"),
    *("upper_quartile", "upper_whisker"),
)
# In lengths of the box.
_REACH = 1.5


@dataclass(frozen=True, eq=False)
class Boxes:
    """`values` has one for each fitted row, NaN in a gap. `table` is under the groups' codes."""

    groups: Grouping
    values: Floats
    table: pd.DataFrame


def boxes_of(analysis: Analysis, column: str, values: Floats) -> Boxes:
    """A box for each group of `column` that has any of the `values`, with the rows' weights."""
    groups, is_known = group_rows(analysis, column, MOST_BOXES), np.isfinite(values)
    boxes = {}
    for code in np.unique(groups.codes[is_known]).tolist():
        inside = is_known & (groups.codes == code)
        own, weights = values[inside], weights_at(analysis.weights, inside)
        low, median, high = weighted_quantiles(own[np.newaxis], [0.25, 0.5, 0.75], weights)[:, 0]
        # The slack keeps a value that lies on the limit, as rounded data often do.
        reach = _REACH * (high - low) * (1 + 1e-9)
        near = own[(own >= low - reach) & (own <= high + reach)]
        summary = near.min(initial=low), low, median, high, near.max(initial=high)
        boxes[code] = groups.levels[code], len(own), np.average(own, weights=weights), *summary
    return Boxes(groups, values, pd.DataFrame(boxes.values(), list(boxes), list(BOX_COLUMNS)))


def table_values(analysis: Analysis, feature: int) -> Floats:
    """The numeric feature at this position, as the table has it in each fitted row."""
    values = as_numbers(analysis.frame[analysis.encoder.numbers[feature]])[analysis.rows]
    return np.where(are_gaps(values, analysis.pipeline.zero_is_missing), np.nan, values)


def prepared_values(analysis: Analysis, feature: int) -> Floats:
    """As `table_values`, but as it was decomposed: filled, transformed, centred and scaled."""
    return analysis.fitted.map(lambda values: analysis.standardise(values)[[feature]])[:, 0]
