"""`read_table`: open the file, bring the table to its shape, and type the columns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from os.path import realpath
from pathlib import Path
from typing import Any

import pandas as pd

from pca_core.base.columns import INPUT_FILES, require_columns, unique_names
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import Hint, Notes, named, quoted
from pca_core.reading.bookkeeping import leave_out_bookkeeping, recognise
from pca_core.reading.detection_limits import fill_undetected
from pca_core.reading.draft import Draft, Format, Signs
from pca_core.reading.formats.dispatch import read_draft
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.matrices import covariance_matrix
from pca_core.reading.options import ReadOptions
from pca_core.reading.orientation import why_transposed
from pca_core.reading.pivot import pivot_draft
from pca_core.reading.transpose import put_names_first, transpose
from pca_core.reading.typed_frame import typed_frame


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers are float64 and text is categorical. `options` reads the same table again."""

    frame: pd.DataFrame
    options: ReadOptions
    notes: Notes
    format: Format = "typed"
    sheets: tuple[str, ...] = ()
    # As named in the file, before any transposing or pivoting.
    file_columns: tuple[str, ...] = ()
    # True where no number in the file settles the decimal mark.
    decimal_in_doubt: bool = False
    signs: Signs = field(default_factory=Signs)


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
    _require_rows(draft)
    draft.names, renamed = unique_names(draft.names)
    draft.notes += renamed
    draft.signs.export = draft.signs.export or recognise(draft)
    if given.export:
        leave_out_bookkeeping(draft, EXPORTS[given.export])
        _require_rows(draft)
    if given.transpose:
        put_names_first(draft)
    file_columns = tuple(draft.names)
    if given.transpose:
        transpose(draft)

    frame, undetected = typed_frame(draft, guess_footer=given.footer_rows is None)
    if given.fill_down:
        require_columns(frame, given.fill_down)
        frame[list(given.fill_down)] = frame[list(given.fill_down)].ffill()
        draft.notes += (f"Filled empty cells from the one above in {named(given.fill_down)}.",)
    if given.below_limit == "half":
        draft.options, notes = fill_undetected(frame, undetected, draft.options)
        draft.notes += notes
    if given.pivot:
        frame = pivot_draft(draft, frame, given.pivot)
    elif not given.transpose and covariance_matrix(frame) is None:
        draft.signs.samples_in_columns = why_transposed(frame, draft.other_headers, file_columns)
        if draft.signs.samples_in_columns:
            draft.notes += (Hint("The samples seem to be in the columns. If so, transpose."),)
    frame.attrs.update(draft.attrs.items())
    if isinstance(source, str | PathLike):
        frame.attrs[INPUT_FILES] = (realpath(source),)
    about = (draft.format, draft.sheets, file_columns, draft.decimal_in_doubt, draft.signs)
    return Table(frame, draft.options, draft.notes, *about)


def file_bytes(
    source: str | PathLike[str] | bytes, check: Callable[[int], None] = check_bytes
) -> bytes:
    """The bytes of `source`, which may be a path. `check` is given a file's size first."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    try:
        check(Path(source).stat().st_size)
        return Path(source).read_bytes()
    except OSError as error:
        raise DataError(f"{quoted(source, 200)} cannot be opened: {error.strerror}.") from error


def _require_rows(draft: Draft) -> None:
    if not draft.columns or not len(draft.columns[0]):
        raise DataError(
            "The file has a header but no rows of data, so there is nothing to analyse."
        )
