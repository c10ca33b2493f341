"""Tables as one xlsx workbook, in which users' text stays text and numbers stay numbers.

Spreadsheet libraries take a Python call for each cell. Here Arrow formats a block of rows at once,
as SpreadsheetML (ECMA-376). A cell is a number or an inline string, so none can be a formula.
"""

import io
import math
import re
from collections.abc import Iterator, Mapping
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow

from pca_core.base.arrays import Floats, Ints
from pca_core.results.sheet import Sheet

_BLOCK_CELLS = 100_000
_LONGEST_TEXT = 32_767
# What XML cannot hold is written as _xHHHH_, and so is the start of text that looks like that.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FROZEN_HEADINGS = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)
# Places in `cellXfs`.
_PLAIN, _BOLD, _BOLD_WRAPPED = range(3)
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1" applyAlignment="1">
<alignment wrapText="1"/></xf></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


def to_workbook(sheets: Mapping[str, Sheet], doubt: str = "") -> bytes:
    """Make an xlsx file. Any `doubt` has the first sheet, which is the one that opens."""
    pages = [("In doubt", _message(doubt, _BOLD_WRAPPED))] if doubt else []
    pages += [(sheet.title, _page(name, sheet)) for name, sheet in sheets.items()]
    # Digits hardly compress, so a higher level takes far longer for a slightly smaller file.
    with ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as package:
        for name, xml in _package_parts([title for title, _ in pages]).items():
            package.writestr(name, _DECLARATION + xml)
        for number, (_, page) in enumerate(pages, 1):
            with package.open(f"xl/worksheets/sheet{number}.xml", "w") as part:
                part.write(f'{_DECLARATION}<worksheet xmlns="{_MAIN}">'.encode())
                part.writelines(xml.encode() for xml in page)
                part.write(b"</worksheet>")
    return out.getvalue()


def _package_parts(titles: list[str]) -> dict[str, str]:
    """Make every part but the worksheets, by its name."""
    kinds = {f"worksheets/sheet{n}.xml": "worksheet" for n in range(1, len(titles) + 1)}
    kinds["styles.xml"] = "styles"
    types = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
    )
    tabs = "".join(
        f'<sheet name="{escape(title)}" sheetId="{n}" r:id="rId{n}"/>'
        for n, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>'
        ),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
            f"<bookViews><workbookView/></bookViews><sheets>{tabs}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(kinds),
        "xl/styles.xml": _STYLES,
    }


def _relationships(kinds: Mapping[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATIONS}/{kind}" Target="{name}"/>'
        for n, (name, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _message(text: str, style: int) -> Iterator[str]:
    yield f'<dimension ref="A1"/>{_widths([100])}'
    yield f'<sheetData><row r="1">{_text_cell(text, style)}</row></sheetData>'


def _page(name: str, sheet: Sheet) -> Iterator[str]:
    if not sheet.fits_a_sheet:
        size = "{:,} rows by {:,} columns".format(*sheet.shape)
        yield from _message(f"Too large for a sheet ({size}). Download {name}.csv.", _PLAIN)
        return
    table = sheet.build()
    rows, width = len(table), max(table.shape[1], 1)
    headings = "".join(_text_cell(str(heading), _BOLD) for heading in table.columns)
    yield f'<dimension ref="A1:{_letters(width)}{rows + 1}"/>{_FROZEN_HEADINGS}'
    yield _widths(_needed_widths(table))
    yield f'<sheetData><row r="1">{headings}</row>'
    numbers, codes, others = _cells(table)
    for start in range(0, rows, step := _BLOCK_CELLS // width):
        block = numbers[start : start + step]
        digits = pa.array(block.ravel(), from_pandas=True).cast(pa.string())
        cells = arrow.binary_join_element_wise("<c><v>", digits, "</v></c>", "")
        if cells.null_count:
            cells = arrow.coalesce(cells, others.take(codes[start : start + step].ravel()))
        ends = pa.array(np.arange(len(block) + 1) * block.shape[1], pa.int32())
        lines = arrow.binary_join(pa.ListArray.from_arrays(ends, cells), pa.scalar("", cells.type))
        yield "".join(f'<row r="{n}">{x}</row>' for n, x in enumerate(lines.tolist(), start + 2))
    yield "</sheetData>"


def _cells(table: pd.DataFrame) -> tuple[Floats, Ints, pa.Array]:
    """Give the finite numbers, with NaN elsewhere, and codes into the XML of the other cells."""
    is_number = np.array([dtype.kind in "biuf" for dtype in table.dtypes], bool)
    numbers, codes = np.full(table.shape, np.nan), np.zeros(table.shape, np.int32)
    numbers[:, is_number] = table.iloc[:, is_number].to_numpy(float, na_value=np.nan)
    others = ["<c/>"]
    for place in np.flatnonzero(~is_number | np.isinf(numbers).any(axis=0)).tolist():
        own, values = pd.factorize(table.iloc[:, place])
        numbers[:, place], codes[:, place] = np.nan, np.where(own < 0, 0, own + len(others))
        others += map(_cell, values.tolist())
    return numbers, codes, pa.array(others, pa.large_string())


def _cell(value: object) -> str:
    if isinstance(value, int | float) and math.isfinite(value):
        return f"<c><v>{float(value)!r}</v></c>"
    return _text_cell(str(value), _PLAIN)


def _text_cell(text: str, style: int) -> str:
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:_LONGEST_TEXT])
    text = escape(text, quote=False)
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _needed_widths(table: pd.DataFrame) -> list[int]:
    """Count the characters of each heading, and of the first rows of the first columns."""
    longest = [len(str(heading)) for heading in table.columns] or [0]
    for place, (_, cells) in enumerate(table.iloc[:200, :10].items()):
        if cells.dtype.kind not in "biuf":
            longest[place] = max([longest[place], *(len(str(cell)) for cell in cells)])
    return [min(max(length + 2, 16), 50) for length in longest]


def _widths(characters: list[int]) -> str:
    """Size the first columns. A width includes 5 pixels of padding, at 7 to a character."""
    columns = (
        f'<col min="{n}" max="{n}" width="{count + 5 / 7:.2f}" customWidth="1"/>'
        for n, count in enumerate(characters, 1)
    )
    return f"<cols>{''.join(columns)}</cols>"


def _letters(column: int) -> str:
    """Name a column, counted from 1."""
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""
