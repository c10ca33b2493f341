"""A file's table with its cells as they were typed, before any was taken for a number or a gap."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow

from pca_core.base.columns import unique_names
from pca_core.reading.bookkeeping import leave_out_bookkeeping
from pca_core.reading.formats.dispatch import read_draft
from pca_core.reading.grid import RawColumn, is_numbers
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.options import ReadOptions


def original_cells(data: bytes, options: ReadOptions) -> pd.DataFrame:
    """Read the rows that a Table with these `options` has, under the file's own headers.

    The Table must be neither transposed nor pivoted. What a format stores as numbers stays so.
    """
    draft = read_draft(data, options)
    rows = np.arange(draft.rows)
    as_text = read_draft(data, options.replace(text_columns=tuple(draft.names)))
    if options.export:
        # The rows' numbers ride along, to show which of them are the program's bookkeeping.
        draft.names = unique_names([*draft.names, "position"])[0]
        draft.columns.append(rows.astype(float))
        draft.other_headers = [[*row, ""] for row in draft.other_headers]
        leave_out_bookkeeping(draft, EXPORTS[options.export])
        rows = np.asarray(draft.columns[-1]).astype(int)
    headers = ["" if x == f"unnamed {n}" else x for n, x in enumerate(as_text.names, start=1)]
    columns = [x if is_numbers(x) else _without_blanks(x) for x in as_text.columns]
    cells: pd.DataFrame = pa.table(columns, as_text.names).take(rows).to_pandas()
    return cells.set_axis(headers, axis=1)


def _without_blanks(column: RawColumn) -> pa.Array:
    texts = arrow.cast(column, pa.large_string())
    return arrow.if_else(arrow.equal(texts, ""), None, texts)
