"""calamine refuses an ods file with a very far cell just as it does a damaged one."""

import io
import zipfile
from contextlib import suppress
from xml.etree import ElementTree

from pca_core.base.errors import NotATableError
from pca_core.base.notes import quoted
from pca_core.reading.formats.archives import ARCHIVE_ERRORS
from pca_core.reading.formats.extent import address

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MOST_CELLS = 100_000_000  # calamine's own limit.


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
