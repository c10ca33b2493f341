"""Information on the features, from a second table with one row for each."""

import json
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from pca_core.base.columns import (
    FEATURE_INFORMATION,
    INPUT_FILES,
    number_label,
    numeric_names,
    require_columns,
)
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, counted, named, prefixed, quoted
from pca_core.reading.sample_information import (
    distinct_ids,
    ids_in,
    input_files_of,
    one_row_for_each,
    shared_ids,
)
from pca_core.reading.table import Table

_MOST_CANDIDATES = 30
_AS_A_NUMBER = r"[-+.\d]"


def join_features(table: Table, information: Table, on: str | None = None) -> Table:
    """`table`, with what `information` says about its columns. No cell of it changes.

    A Recipe can then filter the features by it, and take their display names from it.

    Args:
        table: The measurements.
        information: One row for each feature.
        on: Its column that holds the features' names. None means the one that matches most.
    """
    on = name_column(table.frame, information.frame, on)
    keys = ids_in(information.frame[on]).map(number_label, na_action="ignore")
    sheet = one_row_for_each(information.frame, keys, "feature information")
    names = [name for name in table.frame.columns.tolist() if number_label(name) in sheet.index]
    matched = sheet.loc[list(map(number_label, names))].drop(columns=on)
    frame = table.frame.copy(deep=False)
    frame.attrs[FEATURE_INFORMATION] = _as_text(names, matched)
    frame.attrs[INPUT_FILES] = input_files_of(table, information)

    notes = [
        f"Joined feature information to {counted(len(names), 'column')}, by {quoted(on)}.",
        *prefixed("In the feature information: ", information.notes),
    ]
    known = set(names)
    if lacking := [name for name in numeric_names(frame) if name not in known]:
        said = f"Numeric columns with no feature information: {named(lacking, 10)}."
        notes.append(Caution(said) if len(lacking) > len(names) / 10 else said)
    if len(unused := sheet.index.difference(matched.index, sort=False)):
        notes.append(f"Only in the feature information: {named(unused, 10)}.")
    return replace(table, frame=frame, notes=(*table.notes, *notes))


def name_column(frame: pd.DataFrame, information: pd.DataFrame, on: str | None = None) -> str:
    """The column of `information` that names most columns of `frame`: `on`, if that is given."""
    require_columns(information, [] if on is None else [on])
    wanted = pd.Index(list(set(map(number_label, frame.columns.tolist()))), dtype="str")
    passed_over = () if wanted.str.match(_AS_A_NUMBER).any() else numeric_names(information)
    shared = {
        name: 0
        if name in passed_over
        else len(shared_ids(_feature_names(information[name]), wanted))
        for name in (information.columns[:_MOST_CANDIDATES] if on is None else [on])
    }
    if not shared[best := max(shared, key=shared.__getitem__)]:
        where = "The feature information" if on is None else quoted(on)
        raise DataError(
            f"{where} names none of the data's columns, such as "
            f"{named((numeric_names(frame) or frame.columns.tolist())[-3:])}. It needs one row for "
            "each feature, and a column with their names."
        )
    return best


def _feature_names(column: pd.Series) -> pd.Index:
    """As `number_label` spells them. Only text that starts as a number can change."""
    if (names := distinct_ids(column)).dtype != "str":
        return names
    numeric = names.str.match(_AS_A_NUMBER)
    return names[~numeric].append(names[numeric].map(number_label)).astype("str").unique()


def information_of(frame: pd.DataFrame) -> pd.DataFrame | None:
    """What was joined to `frame`, under the names of its columns. None if nothing was."""
    return information_in(frame.attrs.get(FEATURE_INFORMATION, ""))


def information_in(text: str) -> pd.DataFrame | None:
    """The table that is kept as `text`. None for no text."""
    return _parsed(text).copy(deep=False) if text else None


def _as_text(names: list[str], matched: pd.DataFrame) -> str:
    """pandas copies and compares `attrs` at every turn, and writes them as JSON, so it is text."""
    numeric, columns = set(numeric_names(matched)), {}
    for name, column in matched.items():
        cells = (
            [x if np.isfinite(x) else None for x in column.astype(float).tolist()]
            if name in numeric
            else ids_in(column).tolist()
        )
        columns[name] = {"numeric": name in numeric, "cells": cells}
    return json.dumps({"features": names, "columns": columns})


@lru_cache(maxsize=4)
def _parsed(text: str) -> pd.DataFrame:
    stored = json.loads(text)
    index = pd.Index(stored["features"], name="feature")
    columns = {
        name: pd.Series(column["cells"], index, float if column["numeric"] else "category")
        for name, column in stored["columns"].items()
    }
    return pd.DataFrame(columns, index)
