"""Find a `pandas.read_csv` call that gives the table that we read, for the exported script."""

import io
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pca_core.base.columns import numeric_names
from pca_core.reading.options import ALIGNED, SPACES, ReadOptions

Arguments = dict[str, Any]
_MOST_LISTED_NAMES = 100


def read_csv_arguments(
    data: bytes, options: ReadOptions, all_names: Sequence[str], cleaned: pd.DataFrame
) -> Arguments | None:
    """Each candidate is run, and counts only if it gives `cleaned`, cell for cell."""
    if options.separator is None or options.transpose or options.pivot:
        return None
    for arguments in _candidates(options, all_names, cleaned):
        try:
            with warnings.catch_warnings(action="ignore"):
                found: Any = pd.read_csv(io.BytesIO(data), **arguments)
            if _same(found, cleaned):
                return arguments
        except (ValueError, KeyError, TypeError, IndexError):
            continue
    return None


def _candidates(
    options: ReadOptions, names: Sequence[str], cleaned: pd.DataFrame
) -> Iterator[Arguments]:
    spaced = options.separator in (SPACES, ALIGNED)
    encoding = "utf-8" if options.encoding == "ascii" else options.encoding
    common: Arguments = {"sep": r"\s+" if spaced else options.separator, "encoding": encoding}
    if options.decimal == ",":
        common["decimal"] = ","
    if texts := cleaned.select_dtypes("category").columns.tolist():
        common["dtype"] = dict.fromkeys(texts, "str")
    skip, header_rows = options.skip_lines or 0, options.header_rows or 0
    layouts: list[Arguments] = [{"skiprows": skip} if skip else {}] * (header_rows == 1)
    if len(names) <= _MOST_LISTED_NAMES:
        layouts.append({"skiprows": skip + header_rows, "names": list(names), "index_col": False})
    for layout in layouts:
        plain = common | layout
        yield plain
        # The rows below the data may be footnotes or empty.
        tokens = ["", "NA", "N/A", "NaN", "n/a", "?", *options.missing_codes]
        tokens += [code for more in options.column_codes for code in more.codes]
        yield plain | {"nrows": len(cleaned), "keep_default_na": False, "na_values": tokens}


def _same(found: pd.DataFrame, cleaned: pd.DataFrame) -> bool:
    numbers = numeric_names(cleaned)
    if len(found) != len(cleaned) or not isinstance(found.index, pd.RangeIndex):
        return False
    if not found.index.equals(cleaned.index) or not set(numbers) <= set(numeric_names(found)):
        return False
    return np.array_equal(found[numbers].to_numpy(float), cleaned[numbers], equal_nan=True) and all(
        found[name].fillna("").equals(cleaned[name].astype("str").fillna(""))
        for name in cleaned.select_dtypes("category")
    )
