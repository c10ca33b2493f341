"""What calamine does not tell of an ods file: what is hidden, and that a cell lies too far."""

import io
import re
import zipfile
from contextlib import suppress
from xml.etree import ElementTree

from pca_core.base.errors import NotATableError
from pca_core.base.notes import quoted
from pca_core.reading.formats.archives import ARCHIVE_ERRORS
from pca_core.reading.formats.extent import address
from pca_core.reading.formats.hidden_cells import Hidden

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MOST_CELLS = 100_000_000  # calamine's own limit.


def hidden_in_ods(data: bytes, sheet: str) -> Hidden:
    """Find the rows and columns of `sheet` that are collapsed or filtered out."""
    hidden, xml = Hidden(), zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    if not re.search(rb"visibility=.(collapse|filter)", xml):
        return hidden
    runs = {f"{_TABLE}table-row": hidden.rows, f"{_TABLE}table-column": hidden.columns}
    counts, is_wanted = dict.fromkeys(runs, 0), False
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "end":
            element.clear()
        elif element.tag == f"{_TABLE}table":
            is_wanted = element.get(f"{_TABLE}name") == sheet
        elif is_wanted and (tag := element.tag) in runs:
            start, noun = counts[tag], tag.rpartition("-")[2]
            counts[tag] += int(element.get(f"{_TABLE}number-{noun}s-repeated", 1))
            if element.get(f"{_TABLE}visibility", "visible") != "visible":
                runs[tag].append(range(start, counts[tag]))
    return hidden


def far_cell_refusal(data: bytes) -> NotATableError | None:
    """The true cause, if `data` is an ods file in which a sheet reaches too far."""
    with (
        suppress(KeyError, ElementTree.ParseError, *ARCHIVE_ERRORS),
        zipfile.ZipFile(io.BytesIO(data)).open("content.xml") as content,
    ):
        sheet, rows, widest = "", 0, 0
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if (event, element.tag) == ("start", f"{_TABLE}table"):
                sheet, rows, widest = element.get(f"{_TABLE}name", ""), 0, 0
            elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
                rows += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                width = _filled_width(element)
                widest = max(widest, width)
                if width and rows * widest > _MOST_CELLS:
                    return NotATableError(
                        f"The sheet {quoted(sheet)} reaches as far as "
                        f"{address(rows - 1, widest - 1)}, which is too far for an ods file. "
                        "Delete the far cells, or save it as xlsx."
                    )
                element.clear()
    return None


def _filled_width(row: ElementTree.Element) -> int:
    width = columns = 0
    for cell in row:
        columns += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        if any(key.endswith("}value-type") for key in cell.attrib):
            width = columns
    return width
