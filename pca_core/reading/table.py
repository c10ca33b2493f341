"""`read_table`: open the file, bring the table to its shape, and type the columns."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pca_core.base.columns import INPUT_FILES, require_columns
from pca_core.base.errors import DataError
from pca_core.base.notes import Hint, Notes, named
from pca_core.reading.bookkeeping import leave_out_bookkeeping, recognise
from pca_core.reading.detection_limits import fill_undetected
from pca_core.reading.draft import Draft, Format, Signs
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.matrices import covariance_matrix
from pca_core.reading.options import ReadOptions
from pca_core.reading.orientation import why_transposed
from pca_core.reading.pivot import pivot_draft
from pca_core.reading.several.bundle import FileSource, opened
from pca_core.reading.several.combine import OWN_LAYOUT, read_files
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


def read_table(source: FileSource, options: ReadOptions | None = None, **changes: Any) -> Table:
    """Read a file into a Table. Whatever is not given is guessed.

    Args:
        source: Its path or its bytes; or a folder, a pattern, a zip or a list of files.
        options: How to read it.
        **changes: ReadOptions fields to change, such as `separator=";"`.

    Raises:
        DataError: It is no table. The message names the cause.
    """
    given = (options or ReadOptions()).replace(**changes)
    data, inputs = opened(source)
    table = table_of(read_files(data, given, inputs.shared_path), given)
    if inputs:
        table.frame.attrs[INPUT_FILES] = inputs
    return table


def table_of(draft: Draft, given: ReadOptions) -> Table:
    """Shape and type the `draft`, which was read with the `given` options."""
    _require_rows(draft)
    draft.number_repeated_names()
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
    is_by_sample = draft.is_combined and draft.options.several_files == "samples"
    if given.pivot:
        frame = pivot_draft(draft, frame, given.pivot)
    elif not (given.transpose or is_by_sample) and covariance_matrix(frame) is None:
        draft.signs.samples_in_columns = why_transposed(frame, draft.other_headers, file_columns)
        if draft.signs.samples_in_columns:
            draft.notes += (Hint("The samples seem to be in the columns. If so, transpose."),)
    frame.attrs.update(draft.attrs.items())
    if draft.is_combined:
        draft.options = draft.options.replace(**{x: getattr(given, x) for x in OWN_LAYOUT})
    about = (draft.format, draft.sheets, file_columns, draft.decimal_in_doubt, draft.signs)
    return Table(frame, draft.options, draft.notes, *about)


def _require_rows(draft: Draft) -> None:
    if not draft.rows:
        raise DataError(
            "The file has a header but no rows of data, so there is nothing to analyse."
        )
