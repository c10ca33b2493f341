"""Parquet, whose columns come with names and types."""

import base64
import json
import uuid
from collections import Counter, deque
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from pca_core.base.columns import BOOLEAN_SPELLINGS, column_names
from pca_core.base.errors import DataError, NotATableError
from pca_core.base.limits import check_bytes, check_columns
from pca_core.base.notes import Caution, named
from pca_core.reading.draft import ROWS_AT_EACH_END, Draft
from pca_core.reading.grid import RawColumn, as_floats, labels_of
from pca_core.reading.numbers import LARGEST_EXACT
from pca_core.reading.options import ReadOptions

_TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_UUID_BYTES = 16
_ROWS_AT_ONCE = 1_024
PARQUET_ERRORS = (pa.ArrowException, OSError, ValueError, KeyError, TypeError)


def read_parquet(data: bytes, options: ReadOptions, most_side: int | None = None) -> Draft:
    """Every column that can be numbers or text. A note names the others."""
    try:
        return _load(data, options, most_side)
    except DataError:
        raise
    except PARQUET_ERRORS as error:
        raise NotATableError(
            "The Parquet file is damaged or cut short. Copy it or write it again."
        ) from error


def unpacked_size(about: pyarrow.parquet.FileMetaData) -> int:
    """Estimate the bytes of the whole table in memory, from what the file states."""
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    values = 8 * about.num_rows * about.num_columns
    for place, column in enumerate(about.schema):
        # A row may hold a list of any length, and a fixed width is spelled out in every row.
        if column.max_repetition_level or column.length > 8:
            count = sum(group.column(place).num_values for group in groups)
            values += max(column.length, 8) * count - 8 * about.num_rows
    return int(max(values, sum(group.total_byte_size for group in groups)))


def stated_size(data: bytes) -> int:
    """Give the `unpacked_size` of the file `data`. A damaged one is refused when it is read."""
    with suppress(*PARQUET_ERRORS):
        return unpacked_size(pyarrow.parquet.read_metadata(pa.BufferReader(data)))
    return len(data)


def open_parquet(
    source: str | pa.NativeFile, about: pyarrow.parquet.FileMetaData, **options: Any
) -> pyarrow.parquet.ParquetFile:
    # As dictionaries, so that one long text repeated in every row is held once.
    texts = [column.path for column in about.schema if column.physical_type == "BYTE_ARRAY"]
    return pyarrow.parquet.ParquetFile(
        source, metadata=about, read_dictionary=texts, page_checksum_verification=True, **options
    )


def _load(data: bytes, options: ReadOptions, most_side: int | None) -> Draft:
    about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
    check_columns(about.num_columns, NotATableError)
    check_bytes(unpacked_size(about), "Unpacked, the file")
    file = open_parquet(pa.BufferReader(data), about)
    is_large = most_side is not None and min(about.num_rows, about.num_columns) > most_side
    table, unread = _ends(file) if is_large else (file.read(), None)
    table.validate(full=True)
    draft = parquet_draft(table, written_categories(about), options)
    draft.unread_rows = unread
    return draft


def _ends(file: pyarrow.parquet.ParquetFile) -> tuple[pa.Table, int]:
    """Take them without the columns that are mostly empty, and count the filled rows between."""
    about, gaps = file.metadata, Counter[str]()
    for group in map(about.row_group, range(about.num_row_groups)):
        for chunk in map(group.column, range(about.num_columns)):
            gaps[chunk.path_in_schema] += getattr(chunk.statistics, "null_count", 0) or 0
    first = next(file.iter_batches(ROWS_AT_EACH_END, use_threads=False))
    # A row group can only be gone through from its start.
    closing = file.iter_batches(_ROWS_AT_ONCE, [about.num_row_groups - 1], use_threads=False)
    last = [batch[-ROWS_AT_EACH_END:] for batch in deque(closing, maxlen=1)]
    ends = pa.Table.from_batches([first, *last])
    filled = [i for i, name in enumerate(ends.column_names) if gaps[name] <= about.num_rows / 2]
    fewest_gaps = min(gaps[name] for name in ends.column_names)
    return ends.select(filled or [0]), about.num_rows - ends.num_rows - fewest_gaps


def written_categories(about: pyarrow.parquet.FileMetaData) -> set[str]:
    """Name the categories. Parquet has no type for them, so only the writer's record tells."""
    records = about.metadata or {}
    by_pandas = json.loads(records.get(b"pandas", "{}")).get("columns", ())
    categories = {c["name"] for c in by_pandas if c["pandas_type"] == "categorical"}
    if by_arrow := records.get(b"ARROW:schema"):
        schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(by_arrow)))
        categories |= {field.name for field in schema if pa.types.is_dictionary(field.type)}
    return categories


def parquet_draft(table: pa.Table, categories: set[str], options: ReadOptions) -> Draft:
    """`categories` are the names of the columns that were written as such."""
    table, index_count = _with_index_first(table)
    draft = Draft([], [], options)
    left_out, durations = [], []
    for place, name in enumerate(column_names(table.column_names)):
        column = table.column(place)
        if (raw := _raw(column)) is None:
            left_out.append(name)
            continue
        draft.names.append(name)
        draft.columns.append(raw)
        is_index = place < index_count
        names_rows = is_index and isinstance(raw, np.ndarray) and pd.Index(raw).is_unique
        if pa.types.is_duration(column.type):
            durations.append(name)
        elif names_rows or table.field(place).name in categories or _are_long_ids(column):
            draft.declared_text.add(name)
        elif is_index:
            draft.annotations += (name,)
    draft.annotations += tuple(durations)
    if durations:
        draft.notes += (
            f"Durations are in seconds, and are features only if you choose: {named(durations)}.",
        )
    if left_out:
        what = f"hold lists, records or binary data: {named(left_out)}."
        if not draft.names:
            raise NotATableError(f"All the columns {what} Give each value a column of its own.")
        draft.notes += (Caution(f"Left out the columns that {what}"),)
    return draft


def _with_index_first(table: pa.Table) -> tuple[pa.Table, int]:
    """pandas stores its index last or, where it is a range, only as a start and a step."""
    index: list[Any] = (table.schema.pandas_metadata or {}).get("index_columns", [])
    names = table.column_names
    first = [names.index(level) for level in index if level in names]
    table = table.select(first + [i for i in range(len(names)) if i not in first])
    if named_range := range_index(table.schema, table.num_rows):
        return table.add_column(0, named_range[0], pa.array(named_range[1], pa.int64())), 1
    return table, len(first)


def range_index(schema: pa.Schema, rows: int) -> tuple[str, range] | None:
    """Return the name and the values of a named pandas index that is stored only as a range."""
    for level in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(level, dict) and level["name"] is not None:
            values = range(level["start"], level["stop"], level["step"])
            # Rows may have been added or removed by a program that kept the old record.
            if len(values) == rows and str(level["name"]) not in schema.names:
                return str(level["name"]), values
    return None


def _are_long_ids(column: pa.ChunkedArray) -> bool:
    kind = column.type
    whole = pa.types.is_integer(kind) or (pa.types.is_decimal(kind) and kind.scale == 0)
    ends = pc.min_max(column).as_py().values() if whole else ()
    return any(abs(end or 0) > LARGEST_EXACT for end in ends)


def _raw(column: pa.ChunkedArray) -> RawColumn | None:
    """None if the column is neither numbers nor text."""
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return _text(column) if _are_long_ids(column) else as_floats(column)
    if pa.types.is_boolean(kind):
        codes = column.cast(pa.int32()).fill_null(2).combine_chunks()
        return pa.DictionaryArray.from_arrays(codes, [*BOOLEAN_SPELLINGS[0], ""])
    if pa.types.is_duration(kind):
        return as_floats(column.cast(pa.int64())) / _TICKS_PER_SECOND[kind.unit]
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name.startswith("pandas."):  # Intervals and periods.
            return labels_of(column.to_pandas())
        return _raw(column.cast(kind.storage_type))
    if pa.types.is_fixed_size_binary(kind) and kind.byte_width == _UUID_BYTES:
        return pa.array([str(uuid.UUID(bytes=v)) if v else "" for v in column.to_pylist()])
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return _text(column)
    return None


def _text(column: pa.ChunkedArray) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        cells = column.combine_chunks()
        texts = pa.concat_arrays([cells.dictionary.cast(pa.string()), pa.array([""])])
        return pa.DictionaryArray.from_arrays(
            cells.indices.cast(pa.int32()).fill_null(len(texts) - 1), texts
        )
    return column.cast(pa.large_string()).fill_null("").combine_chunks()
