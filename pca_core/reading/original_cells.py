"""A file's table with its cells as they were typed, before any was taken for a number or a gap."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow

from pca_core.base.columns import unique_names
from pca_core.reading.bookkeeping import leave_out_bookkeeping
from pca_core.reading.draft import Draft
from pca_core.reading.formats.archives import unpack
from pca_core.reading.formats.dispatch import read_draft
from pca_core.reading.grid import RawColumn, is_numbers, trimmed
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.numbers import MISSING_SPELLINGS
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import unbundle
from pca_core.reading.several.combine import read_files
from pca_core.reading.several.members import read_members
from pca_core.reading.several.stacking import stacked


def original_cells(data: bytes, options: ReadOptions) -> pd.DataFrame:
    """Read the rows that a Table with these `options` has, under the file's own headers.

    The Table must be neither transposed, nor pivoted, nor made of files that are one sample each.
    What a format stores as numbers stays so.
    """
    draft = read_files(data, options)
    rows = np.arange(draft.rows)
    as_text = _stacked(data, options, draft) if draft.rows_by_file else _as_typed(data, draft)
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


def _as_typed(data: bytes, read: Draft) -> Draft:
    """Read the rows of `read` again, as text."""
    draft = read_draft(data, read.options.replace(text_columns=tuple(read.names)))
    if draft.rows > read.rows:
        # Among numbers, a row of NA was skipped as empty.
        gaps = (pa.array(MISSING_SPELLINGS if is_numbers(x) else [""]) for x in read.columns)
        is_gap = [arrow.is_in(trimmed(x), own) for x, own in zip(draft.columns, gaps, strict=True)]
        kept = np.flatnonzero(~np.all(is_gap, axis=0))
        draft.columns = [column.take(kept) for column in draft.columns]
    return draft


def _stacked(data: bytes, options: ReadOptions, whole: Draft) -> Draft:
    """Put the files' own cells in place of those in `whole`, before the columns that it added."""
    files, drafts = unbundle(unpack(data)[0])[0], {}
    read = read_members(files, options)[0]
    for name, rows in whole.rows_by_file.items():
        drafts[name] = draft = _as_typed(files[name], read[name])
        draft.number_repeated_names()
        draft.columns = [column[:rows] for column in draft.columns]
        # With one decimal mark for all, stacking rewrites no cell.
        draft.options = draft.options.replace(decimal=".")
    own = stacked(drafts, guess_footer=False)[0].columns
    return replace(whole, names=[*whole.names], columns=[*own, *whole.columns[len(own) :]])


def _without_blanks(column: RawColumn) -> pa.Array:
    texts = arrow.cast(column, pa.large_string())
    return arrow.if_else(arrow.equal(texts, ""), None, texts)
