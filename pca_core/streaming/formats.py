"""Each file has its own format, encoding and layout."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from pca_core.base.columns import unique_names
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, quoted
from pca_core.reading.delimited import TextGrid
from pca_core.reading.draft import Draft
from pca_core.reading.formats.arff import is_arff
from pca_core.reading.formats.dispatch import is_markup, read_draft
from pca_core.reading.formats.parquet import open_parquet, range_index
from pca_core.reading.formats.text_encoding import shows_unicode, to_utf8
from pca_core.reading.layout import find_layout
from pca_core.reading.numbers import guess_decimal
from pca_core.reading.options import ReadOptions
from pca_core.streaming.parts import Part

_BUFFER_BYTES = 2**16
_UNNAMED_INDEX = re.compile(r"__(index_level_\d+|null_dask_index)__")


def decoded(data: bytes, options: ReadOptions) -> tuple[bytes, str]:
    """Return UTF-8 and the encoding. One that is given is for the files that are not Unicode."""
    given = options.encoding if options.encoding and not shows_unicode(data) else None
    text, encoding = to_utf8(data, given)
    return text.removeprefix(codecs.BOM_UTF8), encoding


def is_delimited(text: bytes) -> bool:
    return bool(text) and not is_arff(text) and not is_markup(text)


def without_layout(options: ReadOptions) -> ReadOptions:
    return options.replace(separator=None, skip_lines=None, header_rows=None)


def whole_draft(data: bytes, options: ReadOptions) -> Draft:
    """Read a file of a format that cannot be cut, such as a workbook."""
    return read_draft(data, without_layout(options).replace(decimal=None))


def own_layout(
    text: bytes, columns: Sequence[str], shared: ReadOptions
) -> tuple[ReadOptions, Notes]:
    """Find the layout in which the file `text` has these `columns`, or else return `shared`."""
    afresh = without_layout(shared)
    for options in (shared, afresh, afresh.replace(header_rows=1)):
        with suppress(DataError):
            grid = TextGrid(text, options)
            layout = find_layout(grid.head, options)
            if set(unique_names(layout.names)[0]) != set(columns):
                continue
            lines = {"skip_lines": layout.skip_lines, "header_rows": layout.header_rows}
            options = options.replace(separator=grid.separator, **lines)
            if shared.decimal and shared.separator in (None, grid.separator):
                return options, ()
            rows = grid.head[sum(lines.values()) :]
            guess = guess_decimal((cell for row in rows for cell in row[:500]), grid.separator)
            doubt = Caution(
                f"{quoted(guess.doubtful)} can be read in two ways. The decimal mark was taken to "
                f"be {quoted(guess.mark)}."
            )
            return options.replace(decimal=guess.mark), (doubt,) if guess.doubtful else ()
    return shared, ()


def parquet_tables(part: Part, rows: int) -> Iterator[pa.Table]:
    """Yield so many `rows` at a time. A pandas index is a column, unless it only numbers them."""
    about = pyarrow.parquet.read_metadata(part.path)
    groups = range(about.num_row_groups)[part.start : part.stop]
    # Buffered, so that a row group of any size is read a page at a time.
    with open_parquet(part.path, about, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file:
        schema, first = file.schema_arrow, part.rows_before
        places = [
            place
            for place, column in enumerate(schema)
            if not (_UNNAMED_INDEX.fullmatch(column.name) and pa.types.is_integer(column.type))
        ]
        named_range = range_index(schema, about.num_rows)
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        record = {"index_columns": [named_range[0]] if named_range else index}
        for batch in file.iter_batches(rows, groups, use_threads=False):
            table = pa.table(batch.select(places))
            if named_range:
                own = named_range[1][first : first + table.num_rows]
                values = np.arange(own.start, own.stop, own.step)
                table = table.append_column(named_range[0], pa.array(values))
            first += table.num_rows
            yield table.replace_schema_metadata({"pandas": json.dumps(record)})
