"""A Word document, built from named styles so that a journal's template can restyle it."""

import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from pca_core.results.apa_table import ApaTable, Cell, Row, printable

# Between the margins of A4.
_TEXT_WIDTH_MM = 160
_TALLEST_PICTURE_MM = 190
# A generous letter of a table's text, and a cell's margins.
_LETTER_MM, _PADDING_MM = 1.8, 4.2
# Longer text wraps.
_MOST_LETTERS = 32
# A longer table may break across pages.
_MOST_ROWS_TOGETHER = 36
# Word's limit for a document's property.
_LONGEST_TITLE = 255
_W = nsdecls("w")
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="auto"'
_TABLE_STYLE = (
    f'<w:style {_W} w:type="table" w:customStyle="1" w:styleId="APATable">'
    '<w:name w:val="APA Table"/><w:basedOn w:val="TableNormal"/>'
    f"<w:tblPr><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders></w:tblPr>"
    f'<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders>'
    "</w:tcPr></w:tblStylePr></w:style>"
)
# In points: the text's size, the space before, and the space after.
_PARAGRAPH_STYLES = {
    "Normal": (11, 0, 8),
    "Title": (20, 0, 6),
    "Subtitle": (11, 0, 12),
    "Heading 1": (14, 16, 6),
    "Caption": (10, 4, 12),
    "Figure": (11, 8, 0),
    "Table Caption": (10, 12, 4),
    "Table Text": (9.5, 1, 1),
    "Table Number": (9.5, 1, 1),
    "Note": (9, 4, 10),
    "Bibliography": (10, 0, 4),
    "Footer": (9, 0, 0),
}


class WordFile:
    """Each method appends to the document. All text is literal."""

    def __init__(self, title: str):
        self._document = document = docx.Document()
        about = document.core_properties
        about.title, about.author, about.comments = printable(title)[:_LONGEST_TITLE], "", ""
        about.created = about.modified = datetime.now(UTC)
        page = document.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = Mm((210 - _TEXT_WIDTH_MM) / 2)
        _define_styles(document.styles)
        _add_field(page.footer.paragraphs[0], "PAGE", "1")

    def paragraph(self, text: str | Row, style: str = "Normal") -> Paragraph:
        paragraph = self._document.add_paragraph(style=style)
        _add_runs(paragraph, [Cell(text)] if isinstance(text, str) else text)
        return paragraph

    def figure(self, png: bytes, height_mm: float, number: int, caption: str, alt: str) -> None:
        """Add a picture, with its caption below."""
        run, height = self.paragraph([], "Figure").add_run(), min(height_mm, _TALLEST_PICTURE_MM)
        run.add_picture(io.BytesIO(png), height=Mm(height))
        # python-docx has no call for alternative text.
        run.element.xpath(".//wp:docPr")[0].set("descr", printable(alt))
        self.caption("Figure", number, Cell(caption))

    def caption(self, kind: str, number: int, text: Cell, style: str = "Caption") -> None:
        """Add one whose number is a field, which Word can cross-reference and update."""
        paragraph = self.paragraph([Cell(f"{kind} ", bold=True)], style)
        _add_field(paragraph, f"SEQ {kind} \\* ARABIC", str(number), bold=True)
        _add_runs(paragraph, [Cell(". ", bold=True), text])

    def table(self, table: ApaTable, numeric: Sequence[bool] = ()) -> None:
        """Add it, in parts if it is too wide. By default, all columns but the first are numeric."""
        numeric = numeric or [False, *[True] * len(table.head[1:])]
        self.caption("Table", table.number, Cell(table.title, italic=True), "Table Caption")
        widths = _widths(table)
        for part, columns in enumerate(_fitting_columns(widths)):
            if part:
                self.paragraph(f"Table {table.number}, continued", "Table Caption")
            self._grid(table, {column: widths[column] for column in columns}, numeric)
        note = [Cell("Note.", italic=True), Cell(f" {table.note}")] if table.note else []
        # Even an empty one keeps the next paragraph off the table's rule.
        self.paragraph(note, "Note" if note else "Table Text")

    def to_bytes(self) -> bytes:
        self._document.save(file := io.BytesIO())
        return file.getvalue()

    def _grid(self, table: ApaTable, widths: dict[int, float], numeric: Sequence[bool]) -> None:
        grid = self._document.add_table(0, len(widths), "APA Table")
        grid.autofit = False
        for column, width in zip(grid.columns, widths.values(), strict=True):
            column.width = Mm(width * _TEXT_WIDTH_MM / sum(widths.values()))
        rows = [table.head, *table.body, *table.foot]
        # By id, since python-docx searches all styles for each name.
        styles = ["TableNumber" if numeric[column] else "TableText" for column in widths]
        for place, texts in enumerate(rows):
            row = grid.add_row()
            for flag in ("cantSplit", "tblHeader")[: 1 if place else 2]:
                row._tr.get_or_add_trPr().append(parse_xml(f"<w:{flag} {_W}/>"))
            is_last = place == len(rows) - 1
            keep = bool(table.note) if is_last else not place or len(rows) <= _MOST_ROWS_TOGETHER
            for cell, column, style in zip(row.cells, widths, styles, strict=True):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = style
                paragraph.paragraph_format.keep_with_next = keep or None
                _add_runs(paragraph, [texts[column]])
                if place == 1 + len(table.body):
                    rule = f"<w:tcBorders {_W}><w:top {_RULE}/></w:tcBorders>"
                    cell._tc.get_or_add_tcPr().append(parse_xml(rule))


def _define_styles(styles: Any) -> None:
    for name, (size, before, after) in _PARAGRAPH_STYLES.items():
        if name not in styles:
            added = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, name == "Bibliography")
            added.base_style = styles["Caption" if name == "Table Caption" else "Normal"]
        style = styles[name]
        # The template's own fonts and colours would win over these.
        style.element._remove_rPr()
        style.font.name, style.font.size = "Times New Roman", Pt(size)
        style.font.color.rgb, style.font.bold = RGBColor(0, 0, 0), name in ("Title", "Heading 1")
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.1 if name == "Normal" else 1
    for name in ("Figure", "Table Caption"):
        styles[name].paragraph_format.keep_with_next = True
    styles["Caption"].paragraph_format.keep_together = True
    for name in ("Figure", "Footer"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    hanging = styles["Bibliography"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(8), Mm(-8)
    styles.element.append(parse_xml(_TABLE_STYLE))


def _add_runs(paragraph: Paragraph, cells: Row) -> None:
    for cell in cells:
        run = paragraph.add_run(printable(cell.text))
        if cell.bold or cell.italic:
            run.bold, run.italic = cell.bold, cell.italic


def _add_field(paragraph: Paragraph, code: str, value: str, *, bold: bool = False) -> None:
    """Add it as runs, as Word does, so that a program that reads only runs still sees `value`."""
    begin, separate, end = (
        f'<w:fldChar {_W} w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end")
    )
    instruction = f'<w:instrText {_W} xml:space="preserve"> {code} </w:instrText>'
    for part in (begin, instruction, separate, f"<w:t {_W}>{value}</w:t>", end):
        run = paragraph.add_run()
        run.bold = bold
        run.element.append(parse_xml(part))


def _widths(table: ApaTable) -> list[float]:
    """Give each column the millimetres that it needs. A heading may wrap between its words."""

    def letters(head: Cell, *cells: Cell) -> int:
        return max(map(len, ["", *head.text.split(), *(cell.text for cell in cells)]))

    columns = zip(table.head, *table.body, *table.foot, strict=True)
    return [_PADDING_MM + _LETTER_MM * min(letters(*x), _MOST_LETTERS) for x in columns]


def _fitting_columns(widths: Sequence[float]) -> Iterator[list[int]]:
    """Split the columns into parts that fit the page. Each part starts with the first column."""
    part = [0]
    for column in range(1, len(widths)):
        if sum(widths[i] for i in (*part, column)) > _TEXT_WIDTH_MM:
            yield part
            part = [0]
        part.append(column)
    yield part
