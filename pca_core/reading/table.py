"""`read_table`: unpack, find the layout, trim, transpose, and type the columns."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.base.columns import ANNOTATIONS, unique_names
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import Caution, Notes, counted, named, quoted
from pca_core.reading.draft import Draft, Format
from pca_core.reading.formats.opening import read_draft
from pca_core.reading.missing_codes import blank_out_codes
from pca_core.reading.options import ReadOptions
from pca_core.reading.transposing import guess_annotation_columns, seems_transposed, transposed
from pca_core.reading.trimming import ends_with_sums, summary_number_notes, summary_row_notes
from pca_core.reading.typing_columns import ColumnTyper


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers are float64 and text is categorical. `options` reads the same table again."""

    frame: pd.DataFrame
    options: ReadOptions
    notes: Notes
    format: Format = "text"
    sheets: tuple[str, ...] = ()
    # As named in the file, before any transposing.
    file_columns: tuple[str, ...] = ()
    suggests_transpose: bool = False
    # True where no number in the file settles the decimal mark.
    decimal_in_doubt: bool = False


def read_table(
    source: str | PathLike[str] | bytes, options: ReadOptions | None = None, **changes: Any
) -> Table:
    """Read a file into a Table. Whatever is not given is guessed.

    Args:
        source: Its path, or its bytes.
        options: How to read it.
        **changes: ReadOptions fields to change, such as `separator=";"`.

    Raises:
        DataError: It is no table. The message names the cause.
    """
    given = (options or ReadOptions()).replace(**changes)
    draft = read_draft(file_bytes(source), given)
    if not draft.columns or not len(draft.columns[0]):
        raise DataError(
            "The file has a header but no rows of data, so there is nothing to analyse."
        )
    draft.names, renamed = unique_names(draft.names)
    draft.notes = draft.notes + renamed
    file_columns = tuple(draft.names)
    if given.transpose:
        _transpose(draft)

    frame = _typed_frame(draft, look_for_sums=given.footer_rows is None and not given.transpose)
    suggest = not given.transpose and seems_transposed(frame, draft.other_headers)
    if suggest:
        draft.notes += (Caution("The samples seem to be in the columns. If so, transpose."),)
    return Table(
        frame,
        draft.options,
        draft.notes,
        draft.format,
        draft.sheets,
        file_columns,
        suggest,
        draft.decimal_in_doubt,
    )


def file_bytes(
    source: str | PathLike[str] | bytes, check: Callable[[int], None] = check_bytes
) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    try:
        check(Path(source).stat().st_size)
        return Path(source).read_bytes()
    except OSError as error:
        raise DataError(f"{quoted(source, 200)} cannot be opened: {error.strerror}.") from error


def _transpose(draft: Draft) -> None:
    left_out = draft.options.annotation_columns
    if left_out is None:
        left_out = guess_annotation_columns(draft.names, draft.columns)
        draft.options = draft.options.replace(annotation_columns=left_out)
    names, draft.columns = transposed(
        draft.names, draft.columns, draft.other_headers, left_out, draft.options.decimal or "."
    )
    draft.names, renamed = unique_names(names)
    draft.notes += renamed
    if left_out:
        draft.notes += (f"Left out as not being samples: {named(left_out)}.",)


def _typed_frame(draft: Draft, *, look_for_sums: bool) -> pd.DataFrame:
    typer = ColumnTyper(
        draft.options.replace(
            text_columns=(
                *draft.options.text_columns,
                *draft.declared_text - set(draft.options.number_columns),
            )
        )
    )
    numbers, texts, empty = {}, {}, []
    for name, raw in zip(draft.names, draft.columns, strict=True):
        column = typer.typed(name, raw)
        if isinstance(column, np.ndarray):
            numbers[name] = column
        elif len(column.categories):
            texts[name] = column
        elif name.startswith(("unnamed ", "column ")):
            empty.append(name)
        else:
            # A named column stays, so that the table has the same columns as its siblings.
            numbers[name] = np.full(len(column), np.nan)
    if not numbers and not texts:
        raise DataError("Every cell below the header is empty, so there is nothing to analyse.")
    matrix = np.array(list(numbers.values())).reshape(len(numbers), len(draft.columns[0]))
    draft.columns.clear()
    draft.notes += blank_out_codes(matrix, list(numbers), typer) + typer.notes()
    if blank := [name for name, x in zip(numbers, matrix, strict=True) if _is_blank(x)] + empty:
        draft.notes += (
            f"Dropped {counted(len(blank), 'empty column')} from the analysis: {named(blank)}.",
        )

    if look_for_sums and draft.options.footer_rows is not None and ends_with_sums(matrix):
        matrix = matrix[:, :-1]
        texts = {name: cells[:-1].remove_unused_categories() for name, cells in texts.items()}
        draft.options = draft.options.replace(footer_rows=draft.options.footer_rows + 1)
        draft.notes += (Caution("Left out the last row: it is the total of the others."),)
    draft.notes += summary_row_notes(texts) or summary_number_notes(matrix)

    frame = pd.DataFrame(matrix.T, columns=list(numbers), copy=False)
    frame = pd.concat([frame, pd.DataFrame(texts, index=frame.index)], axis=1)
    frame = frame[[name for name in draft.names if name in numbers or name in texts]]
    if draft.annotations:
        frame.attrs[ANNOTATIONS] = draft.annotations
    if draft.options.transpose:
        frame.attrs[ANNOTATIONS] = tuple(draft.names[: 1 + len(draft.other_headers)])
    return frame


def _is_blank(column: np.ndarray[Any, Any]) -> bool:
    return bool(np.isnan(column[0]) and np.isnan(column).all())
