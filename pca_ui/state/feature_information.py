"""Feature information: finding what suits a table, and taking it along to another table."""

import re
from contextlib import suppress

import pandas as pd

import pca_core as pc
from pca_core.base.columns import numeric_names
from pca_core.reading.feature_information import information_of
from pca_ui.state.dataset import Dataset
from pca_ui.state.sources import FeatureSheet, Sheet, Source

# Other sheets are read unasked only where that is quick.
_MOST_SHEETS_TRIED, _LARGEST_SEARCHED_FILE = 4, 2_000_000
# The last word of a heading over names, the likeliest first.
_NAME_WORDS = ("label", "symbol", "name", "metabolite", "compound", "gene")


def other_sheets(dataset: Dataset) -> list[str]:
    """List the sheets of its file that the table is not read from."""
    table = dataset.unjoined
    return [name for name in table.sheets if name != table.options.sheet] if dataset.source else []


def likely_sheet(dataset: Dataset) -> FeatureSheet | None:
    """The first of the `other_sheets` that describes most of the numeric columns."""

    def search() -> FeatureSheet | None:
        if (source := dataset.source) is None or len(source.data) > _LARGEST_SEARCHED_FILE:
            return None
        for name in other_sheets(dataset)[:_MOST_SHEETS_TRIED]:
            with suppress(pc.DataError):
                sheet = FeatureSheet.in_sheet(source, name)
                if _described_share(dataset.unjoined, sheet) > 0.5:
                    return sheet
        return None

    return dataset.memo.get("likely sheet", search)


def sheet_in(source: Source, table: pc.Table) -> FeatureSheet:
    """The file's table; or, where that names no column of `table`, its first sheet that does."""
    first = FeatureSheet.of(source)
    if not _described_share(table, first):
        for name in first.table.sheets[: _MOST_SHEETS_TRIED + 1]:
            with suppress(pc.DataError):
                if _described_share(table, sheet := FeatureSheet.in_sheet(source, name)):
                    return sheet
    return first


def likely_names(dataset: Dataset) -> str | None:
    """A text column such as "Label" or "gene_name", in which most features have their own name."""
    if (information := information_of(dataset.frame)) is None:
        return None
    texts = information.columns.difference(numeric_names(information), sort=False)
    for word in _NAME_WORDS:
        for name in texts:
            is_distinct = 2 * information[name].nunique() > len(information)
            if _last_word(name).removesuffix("s") == word and is_distinct:
                return str(name)
    return None


def own_copy(sheet: Sheet, earlier: Dataset, dataset: Dataset) -> Sheet:
    """Take `sheet` from `dataset`'s workbook, if it came from `earlier`'s: the copy is newer."""
    was_own = earlier.source and earlier.source.data == sheet.source.data
    if isinstance(sheet, FeatureSheet) and was_own and sheet.sheet in other_sheets(dataset):
        with suppress(pc.DataError):
            return FeatureSheet.in_sheet(dataset.source or sheet.source, sheet.sheet, sheet.on)
    return sheet


def _last_word(heading: str) -> str:
    words = re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", heading)
    return words[-1].lower() if words else ""


def _described_share(table: pc.Table, sheet: FeatureSheet) -> float:
    """Return the share of the numeric columns of `table` that `sheet` describes."""
    with suppress(pc.DataError):
        information = information_of(pc.join_features(table, sheet.table).frame)
        if information is not None and (numeric := numeric_names(table.frame)):
            return float(pd.Index(numeric).isin(information.index).mean())
    return 0
