"""What calamine cannot tell of an xlsx sheet before loading it, or at all: a look at its XML."""

import io
import posixpath
import re
import zipfile
from itertools import compress
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.base.arrays import Ints
from pca_core.base.notes import Caution, Notes, joined, quoted
from pca_core.reading.formats.extent import find_extent
from pca_core.reading.formats.hidden_cells import Hidden

# The start of a cell that has content, with its address. Formatting alone makes no content.
_CELL = rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,3}[0-9]{1,7})["'][^>]*+(?<!/)>(?!\s*</)"""
_CELL_START = re.compile(_CELL)
_WHOLE_CELL = re.compile(_CELL + rb".*?</(?:\w+:)?c>", re.DOTALL)
_ERROR_TYPE = re.compile(rb"""t=["']e["']""")
_ERROR = re.compile(rb">(#[^<]*)<")
# The end of a formula, when its cell ends with no value, or with an empty one.
_NO_VALUE = re.compile(
    rb"<(?:/(?:\w+:)?f|(?:\w+:)?f\b[^>]*/)>\s*(?:<(?:\w+:)?v\s*(?:/|></(?:\w+:)?v)>\s*)?</"
)
# A formula that gives "" is stored so, and is an empty cell by intent.
_EMPTY_TEXT = re.compile(rb"""t=["']str["'].*<(?:\w+:)?v\b""", re.DOTALL)
_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_COLUMN = re.compile(rb"<(?:\w+:)?col\s([^>]*)>")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_IS_HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
_LONGEST_CELL = 20_000


class Xlsx:
    """The zip of XML parts that an xlsx file is."""

    def __init__(self, data: bytes):
        self._data = data
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._paths = self._sheet_paths()

    def count_filled(self, sheet: str) -> int:
        """The number of cells with a value or a formula."""
        xml = self._archive.read(self._paths[sheet])
        return xml.count(b"</c>") + xml.count(b":c>") - xml.count(b'"></c>')

    def prepare(self, sheet: str) -> tuple[bytes, Notes, Notes, Hidden]:
        """Give the file without far cells, notes on those and on formulas, and what is hidden."""
        xml = self._archive.read(self._paths[sheet])
        addresses = _CELL_START.findall(xml)
        extent = find_extent(*_positions(addresses)) if addresses else None
        if extent is None or not extent.is_far.any():
            return self._data, (), _formula_notes(xml), _hidden(xml)
        far = set(compress(addresses, extent.is_far))
        xml = _WHOLE_CELL.sub(lambda cell: b"" if cell[1] in far else cell[0], xml)
        return self._with_sheet(sheet, xml), extent.notes, _formula_notes(xml), _hidden(xml)

    def _sheet_paths(self) -> dict[str, str]:
        links = ElementTree.fromstring(self._archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        parts = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        paths = {}
        book = ElementTree.fromstring(self._archive.read("xl/workbook.xml"))
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            target = targets.get(link, "").lower().removeprefix("/").removeprefix("xl/")
            if part := parts.get(posixpath.normpath(f"xl/{target}")):
                paths[sheet.attrib["name"]] = part
        return paths

    def _with_sheet(self, sheet: str, xml: bytes) -> bytes:
        out = io.BytesIO()
        others = set(self._paths.values())
        with zipfile.ZipFile(out, "w") as copy:
            for name in dict.fromkeys(self._archive.namelist()):
                if name == self._paths[sheet]:
                    copy.writestr(name, xml)
                elif name not in others:
                    copy.writestr(name, self._archive.read(name))
        return out.getvalue()


def _positions(addresses: list[bytes]) -> tuple[Ints, Ints]:
    """AB1 is row 0 and column 27."""
    texts = pa.array(addresses, pa.string())
    rows = pc.ascii_ltrim(texts, "ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pa.int32())
    letters = pc.ascii_rtrim(texts, "0123456789").dictionary_encode()
    numbers = [
        sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(name[::-1]))
        for name in letters.dictionary.to_pylist()
    ]
    return np.asarray(rows) - 1, np.array(numbers, np.int32)[np.asarray(letters.indices)] - 1


def _hidden(xml: bytes) -> Hidden:
    hidden, number = Hidden(), 0
    if not _IS_HIDDEN.search(xml):
        return hidden
    for attributes in _ROW.findall(xml):
        number = int(dict(_ATTRIBUTE.findall(attributes)).get(b"r", number + 1))
        if _IS_HIDDEN.search(attributes):
            hidden.rows.append(range(number - 1, number))
    for attributes in filter(_IS_HIDDEN.search, _COLUMN.findall(xml)):
        ends = dict(_ATTRIBUTE.findall(attributes))
        hidden.columns.append(range(int(ends[b"min"]) - 1, int(ends[b"max"])))
    return hidden


def _formula_notes(xml: bytes) -> Notes:
    """calamine gives an error, or a formula that was never worked out, as an empty cell."""
    notes = []
    errors = [
        f"{quoted(error[1].decode(errors='replace'))} in {cell[1].decode()}"
        for cell in _cells_with(_ERROR_TYPE, xml)
        if (error := _ERROR.search(cell[0]))
    ]
    if errors:
        notes.append(Caution(f"Cells that hold an error count as missing: {joined(errors)}."))
    has_formulas = b"</f>" in xml or b":f>" in xml
    cells = _cells_with(_NO_VALUE, xml) if has_formulas else []
    if uncomputed := [cell[1].decode() for cell in cells if not _EMPTY_TEXT.search(cell[0])]:
        notes.append(
            Caution(
                f"Formulas with no stored value count as missing: {joined(uncomputed)}. Open the "
                "workbook in a spreadsheet program and save it, so that they are worked out."
            )
        )
    return tuple(notes)


def _cells_with(sign: re.Pattern[bytes], xml: bytes) -> list[re.Match[bytes]]:
    """Searching for the sign and going back to its cell is quicker than visiting every cell."""
    cells = []
    for found in sign.finditer(xml):
        start = found.start()
        earliest = max(start - _LONGEST_CELL, 0)
        while (start := xml.rfind(b"<", earliest, start)) >= 0:
            if cell := _WHOLE_CELL.match(xml, start):
                cells += [cell] if cell.end() >= found.end() else []
                break
    return cells
