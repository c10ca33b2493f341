"""Parquet, whose columns come with names and types."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes, check_columns
from pca_core.base.notes import quoted
from pca_core.reading.grid import RawColumn, as_floats


def parquet_columns(data: bytes) -> tuple[list[str], list[RawColumn]]:
    try:
        about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        check_columns(about.num_columns)
        stored = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        check_bytes(max(stored, 8 * about.num_rows * about.num_columns), "Unpacked, the file")
        # As dictionaries, so that one long text repeated in every row is held once.
        texts = [column.path for column in about.schema if column.physical_type == "BYTE_ARRAY"]
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=texts).read()
        names = table.column_names
        return names, [_raw(name, c) for name, c in zip(names, table.columns, strict=True)]
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError("The Parquet file is damaged. Write it again.") from error


def _raw(name: str, column: pa.ChunkedArray) -> RawColumn:
    kind = column.type
    if pa.types.is_nested(kind):
        raise DataError(f"{quoted(name)} holds lists or records. Flatten or remove that column.")
    # A float holds integers exactly only up to 2**53. Longer ones are ids, and go on as text.
    fits = pa.types.is_integer(kind) and (pc.max(column).as_py() or 0) <= 2**53
    if fits or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return as_floats(column)
    if pa.types.is_dictionary(kind):
        cells = column.combine_chunks()
        texts = pa.concat_arrays([cells.dictionary.cast(pa.string()), pa.array([""])])
        return pa.DictionaryArray.from_arrays(
            cells.indices.cast(pa.int32()).fill_null(len(texts) - 1), texts
        )
    return column.cast(pa.large_string()).fill_null("").combine_chunks()
