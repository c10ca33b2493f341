"""Decide from the bytes what a file is, and read it as that."""

from pca_core.base.columns import clean_text
from pca_core.base.notes import Caution, named, quoted
from pca_core.reading.cells import draft_of
from pca_core.reading.delimited import TextGrid
from pca_core.reading.draft import Draft
from pca_core.reading.formats.decoding import to_utf8
from pca_core.reading.formats.parquet import parquet_columns
from pca_core.reading.formats.unpacking import unpack
from pca_core.reading.formats.workbook import SheetGrid
from pca_core.reading.options import ReadOptions

_WESTERN = ("windows-1252", "iso-8859-1")


def read_draft(data: bytes, options: ReadOptions) -> Draft:
    """The table in the file `data`, with its columns not yet typed."""
    data, kind, notes = unpack(data)
    if kind == "parquet":
        names, columns = parquet_columns(data)
        draft = Draft([clean_text(name) for name in names], columns, options)
    else:
        draft = _read_sheet(data, options) if kind == "workbook" else _read_text(data, options)
    draft.notes = notes + draft.notes
    return draft


def _read_text(data: bytes, options: ReadOptions) -> Draft:
    text, encoding = to_utf8(data, options.encoding)
    grid = TextGrid(text, options)
    draft = draft_of(grid, options.replace(encoding=encoding, separator=grid.separator), "text")
    if not options.encoding and not encoding.lower().startswith(("ascii", "utf")):
        # A few accents fit several encodings, and chardet has to pick one.
        note = f"Read as {encoding}. If the accents look wrong, choose another encoding."
        draft.notes += (note if encoding.lower() in _WESTERN else Caution(note),)
    return draft


def _read_sheet(data: bytes, options: ReadOptions) -> Draft:
    grid = SheetGrid(data, options)
    draft = draft_of(grid, options.replace(sheet=grid.sheet), "workbook", grid.guess)
    draft.sheets = grid.sheets
    if others := [name for name in grid.sheets if name != grid.sheet]:
        draft.notes += (f"Read the sheet {quoted(grid.sheet)}, not {named(others)}.",)
    return draft
