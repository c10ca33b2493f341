"""The supplementary columns as one table."""

import pandas as pd

from pca_core.base.columns import as_categories
from pca_core.fitting.analysis import Analysis
from pca_core.results.sheet import Sheet
from pca_core.results.variables.supplementary import (
    COUNT,
    describe_supplementary,
    has_supplementary,
    numbers_and_categories,
)

_HEADINGS = ["column", "category", "statistic", COUNT]


def supplementary_sheet(analysis: Analysis, components: int) -> dict[str, Sheet]:
    """By its file's name, or nothing where no column is supplementary."""
    if not has_supplementary(analysis):
        return {}
    numbers, categories = numbers_and_categories(analysis)
    codes = (as_categories(analysis.frame[name])[0][analysis.rows] for name in categories)
    levels = sum(int((pd.unique(column) >= 0).sum()) for column in codes)
    sheet = Sheet(
        "Supplementary columns",
        "Each numeric supplementary column's correlations, and each category's mean scores.",
        (len(numbers) + levels, len(_HEADINGS) + components),
        lambda: supplementary_table(analysis, components),
    )
    return {"supplementary_columns": sheet}


def supplementary_table(analysis: Analysis, components: int) -> pd.DataFrame:
    """A row for each number and then for each category, with its count and the components."""
    found = describe_supplementary(analysis, components)
    numbers = found.correlations.join(found.counts).assign(category="", statistic="correlation")
    parts = (numbers, found.centres.assign(statistic="mean score"))
    table = pd.concat([part.reset_index() for part in parts], ignore_index=True)
    return table[[*_HEADINGS, *found.correlations.columns]]
