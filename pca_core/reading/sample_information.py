"""Add sample information from a second table, matched by id."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow

from pca_core.base.columns import (
    ANNOTATIONS,
    DECLARED_WEIGHTS,
    FEATURE_INFORMATION,
    INPUT_FILES,
    as_categories,
    label_of,
    numeric_names,
    require_columns,
    text_names,
    unique_names,
)
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Unmatched, counted, named, prefixed, quoted
from pca_core.reading.several.bundle import InputFiles
from pca_core.reading.table import Table

_MOST_CANDIDATES = 12
# As `label_of` spells a number.
_NUMBER_LABEL = r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?(e[-+][0-9]+)?"


def join_samples(
    table: Table, samples: Table, on: str | None = None, samples_on: str | None = None
) -> Table:
    """`table`, with every row kept and in order, plus the columns of `samples`.

    The new columns can colour a plot, and become features only by choice.

    Args:
        table: The measurements.
        samples: One row for each sample.
        on: The id column of `table`.
        samples_on: That of `samples`. Where either is None, the pair that share the most values.
    """
    on, samples_on = id_columns(table.frame, samples.frame, on, samples_on)
    ids, sheet_ids = ids_in(table.frame[on]), ids_in(samples.frame[samples_on])
    sheet = one_row_for_each(samples.frame, sheet_ids, "sample information")
    added = sheet.drop(columns=samples_on).reindex(ids).set_axis(table.frame.index)
    names, renamed = unique_names([*table.frame.columns, *added.columns])
    frame = pd.concat([table.frame, added], axis=1).set_axis(names, axis=1)
    new_names = names[table.frame.shape[1] :]
    frame.attrs[ANNOTATIONS] = (*table.frame.attrs.get(ANNOTATIONS, ()), on, *new_names)
    frame.attrs[INPUT_FILES] = input_files_of(table, samples)
    for key in table.frame.attrs.keys() & {FEATURE_INFORMATION, DECLARED_WEIGHTS}:
        frame.attrs[key] = table.frame.attrs[key]

    matched = ids.isin(sheet.index)
    notes = [
        f"Joined {named(new_names)} to {counted(matched.sum(), 'row')}, matching {quoted(on)} "
        f"with {quoted(samples_on)}.",
        *prefixed("In the sample information: ", samples.notes),
        *renamed,
    ]
    if not matched.all():
        lacking = ids[~matched].fillna("(no id)").unique()
        notes.append(Caution(f"Unmatched, with no sample information: {named(lacking, 20)}."))
    if len(unused := sheet.index[~sheet.index.isin(ids)]):
        notes.append(Unmatched(f"Unmatched, only in the sample information: {named(unused, 20)}."))
    return replace(table, frame=frame, notes=(*table.notes, *notes))


def one_row_for_each(frame: pd.DataFrame, ids: pd.Index, what: str) -> pd.DataFrame:
    """`frame` under its `ids`, without the rows that have none or only repeat another."""
    sheet = frame.set_axis(ids)[ids.notna()]
    sheet = sheet[~sheet.duplicated().to_numpy()]
    if len(repeated := sheet.index[sheet.index.duplicated()].unique()):
        raise DataError(
            f"The {what} has different rows for the same id: {named(repeated)}. "
            "Keep one row for each."
        )
    return sheet


def input_files_of(*tables: Table) -> tuple[str, ...]:
    return InputFiles(path for table in tables for path in table.frame.attrs.get(INPUT_FILES, ()))


def id_columns(
    frame: pd.DataFrame, samples: pd.DataFrame, on: str | None, samples_on: str | None
) -> tuple[str, str]:
    left, right = _candidates(frame, on), _candidates(samples, samples_on)
    # Row numbers on both sides overlap fully and mean nothing, so text and equal names come first.
    overlap = {
        (a, b): (len(shared_ids(left[a], right[b])), a.casefold() == b.casefold())
        for a in left
        for b in right
    }
    numeric = set(numeric_names(frame))
    pairs = [pair for pair in overlap if overlap[pair][0]]
    if not pairs:
        ours, theirs = (_some_of(next(iter(side.values()))) for side in (left, right))
        raise DataError(
            f"No id is in both tables. The data has {ours}; the sample information has {theirs}."
        )

    def merit(pair: tuple[str, str]) -> tuple[bool, bool, int]:
        shared, same_name = overlap[pair]
        is_key = len(right[pair[1]]) * 1.25 >= len(samples)
        return is_key, same_name or pair[0] not in numeric, shared

    return max(pairs, key=merit)


def _some_of(ids: pd.Index) -> str:
    return named(map(label_of, ids[:3])) + (f", among {len(ids):,}" if len(ids) > 3 else "")


def _candidates(frame: pd.DataFrame, given: str | None) -> dict[str, pd.Index]:
    if given is not None:
        require_columns(frame, (given,))
        return {given: distinct_ids(frame[given])}
    numeric = numeric_names(frame)
    texts = text_names(frame)[:_MOST_CANDIDATES]
    whole = [name for name in numeric[:_MOST_CANDIDATES] if (frame[name].dropna() % 1 == 0).all()]
    return {name: distinct_ids(frame[name]) for name in texts + whole or numeric[:1]}


def distinct_ids(column: pd.Series) -> pd.Index:
    """List a Table's column without repeats or gaps. Numbers stay so, as labels are slow."""
    ids: pd.Index = pd.Index(column.dropna().unique())
    return ids.astype(float if column.dtype.kind in "iuf" else "str")


def shared_ids(first: pd.Index, second: pd.Index) -> pd.Index:
    """Find the `distinct_ids` that have the same label in both."""
    if first.dtype != second.dtype:
        first, texts = (first, second) if second.dtype == "str" else (second, first)
        second = texts[texts.str.fullmatch(_NUMBER_LABEL)].astype(float)
    # pandas would go through text in Python.
    return first[np.asarray(arrow.is_in(pa.array(first), pa.array(second)))]


def ids_in(column: pd.Series) -> pd.Index:
    """Each cell as a label, or None."""
    codes, levels = as_categories(column)
    ids: pd.Index = pd.Index(np.array([*levels, None], dtype=object)[codes], dtype=object)
    return ids
