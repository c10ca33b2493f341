"""Decide from the bytes what a file is, and read it as that."""

import re

from pca_core.base.errors import NotATableError
from pca_core.reading.cells import draft_of
from pca_core.reading.delimited import TextGrid
from pca_core.reading.draft import Draft
from pca_core.reading.formats.archives import unpack
from pca_core.reading.formats.arff import is_arff, read_arff
from pca_core.reading.formats.labelled import read_labelled
from pca_core.reading.formats.parquet import read_parquet
from pca_core.reading.formats.refusals import TEXT, refuse_known
from pca_core.reading.formats.text_encoding import after_mark, encoding_notes, to_utf8
from pca_core.reading.formats.workbook import read_workbook
from pca_core.reading.options import ReadOptions

# Tags are listed, because a column may be called <DATE>.
_MARKUP = re.compile(
    rb"\s*<(!doctype|!--|\?xml|(html|head|body|meta|title|link|style|script|table|div|span|center"
    rb"|form|font|section|h\d|p|b|br)(\s|/?>(?![,;\t|])))",
    re.IGNORECASE,
)


def is_markup(text: bytes | memoryview) -> bool:
    """Whether the text starts as HTML or XML does."""
    return bool(_MARKUP.match(text))


def read_draft(data: bytes, options: ReadOptions, most_side: int | None = None) -> Draft:
    """The table in the file `data`, with its columns not yet typed.

    Of a file that states more rows and more columns than `most_side`, only the ends are read.

    Raises:
        NotATableError: No reading option can help.
        DataError: It cannot be read with these options.
    """
    data, kind, notes = unpack(data)
    match kind:
        case "workbook":
            draft = read_workbook(data, options)
        case "parquet":
            draft = read_parquet(data, options, most_side)
        case "SPSS" | "Stata":
            draft = read_labelled(data, kind, options, most_side)
        case "several":
            raise NotATableError("The zip holds several files. Unpack it and use those.")
        case "text":
            draft = _read_text(data, options)
    draft.notes = notes + draft.notes
    return draft


def _read_text(data: bytes, given: ReadOptions) -> Draft:
    text, encoding = to_utf8(data, given.encoding)
    if not re.search(rb"\S", content := after_mark(text)):
        raise NotATableError("The file is empty.")
    if given.format_version > 1:
        refuse_known(content, TEXT)
    options = given.replace(encoding=encoding)
    if is_arff(content):
        draft = read_arff(bytes(content), options)
    elif is_markup(content):
        from pca_core.reading.formats.web_page import read_web_page  # lxml is slow to import.

        draft = read_web_page(bytes(content), options)
    else:
        grid = TextGrid(text, options)
        draft = draft_of(grid, options.replace(separator=grid.separator), "text")
    if not given.encoding:
        draft.notes += encoding_notes(text, encoding)
    return draft
