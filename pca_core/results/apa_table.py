"""A table in APA style, as HTML, as plain text and as a Word document."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from pca_core.results.sheet import inert

# XML cannot hold these, and a tab or a line break would start another cell of the plain text.
_CONTROLS = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_OFFICE = "http://schemas.openxmlformats.org"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
_PACKAGE = {
    "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" ContentType="application/'
    'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>',
}
# In twentieths of a point, between the margins of A4 or Letter.
_TEXT_WIDTH = 9_000


@dataclass(frozen=True)
class Cell:
    """Plain text, which every format escapes."""

    text: str
    bold: bool = False
    italic: bool = False


Row = Sequence[Cell]


@dataclass(frozen=True)
class ApaTable:
    """The first cell of each row names it. A rule parts the `body` from the `foot`."""

    number: int
    title: str
    head: Row
    body: Sequence[Row]
    foot: Sequence[Row]
    note: str

    def html(self) -> str:
        """Every style is on its own element, since a word processor gets no style sheet."""
        head, *rows = (_html_row(*ruled, is_head=not i) for i, ruled in enumerate(self._ruled()))
        *above, note = (f'<p style="margin:6pt 0">{_html(line)}</p>' for line in self._lines())
        return (
            f'{"".join(above)}<table style="border-collapse:collapse;border:none;width:100%">'
            f"<thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>{note}"
        )

    def text(self) -> str:
        """With tabs between the cells."""
        *above, note = ("".join(_clean(cell) for cell in line) for line in self._lines())
        rows = ("\t".join(inert(_clean(cell)) for cell in row) for row, _ in self._ruled())
        return "\n".join([*above, *rows, note])

    def docx(self) -> bytes:
        """A document that holds only the table."""
        *above, note = (_word_paragraph(line) for line in self._lines())
        width = _TEXT_WIDTH // (len(self.head) + 2)
        grid = "".join(
            f'<w:gridCol w:w="{w}"/>' for w in (3 * width, *[width] * len(self.head[1:]))
        )
        rows = "".join(_word_row(*ruled, is_head=not i) for i, ruled in enumerate(self._ruled()))
        document = (
            f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main"><w:body>{"".join(above)}'
            '<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/></w:tblPr>'
            f"<w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>{note}</w:body></w:document>"
        )
        with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
            for name, part in {**_PACKAGE, "word/document.xml": document}.items():
                package.writestr(name, _XML + part)
        return out.getvalue()

    def _lines(self) -> list[Row]:
        return [
            [Cell(f"Table {self.number}", bold=True)],
            [Cell(self.title, italic=True)],
            [Cell("Note.", italic=True), Cell(f" {self.note}")],
        ]

    def _ruled(self) -> Iterator[tuple[Row, Sequence[str]]]:
        """Each row, and the sides on which it has a rule."""
        yield self.head, ("top", "bottom")
        for part in (self.body, self.foot):
            for place, row in enumerate(part, start=1):
                yield row, ("bottom",) if place == len(part) else ()


def _clean(cell: Cell) -> str:
    return _CONTROLS.sub(" ", cell.text)


def _html(cells: Iterable[Cell]) -> str:
    def marked(cell: Cell) -> str:
        text = escape(_clean(cell))
        text = f"<i>{text}</i>" if cell.italic else text
        return f"<b>{text}</b>" if cell.bold else text

    return "".join(map(marked, cells))


def _html_row(row: Row, rules: Sequence[str], *, is_head: bool) -> str:
    tag = "th" if is_head else "td"
    style = "padding:1pt 6pt;font-weight:normal;border:none;"
    style += "".join(f"border-{side}:1px solid;" for side in rules)
    sides = ["left;white-space:normal", *["right"] * len(row[1:])]
    cells = (
        f'<{tag} style="{style}text-align:{side}">{_html([cell])}</{tag}>'
        for cell, side in zip(row, sides, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"


def _word_paragraph(cells: Iterable[Cell], side: str = "left", space: int = 120) -> str:
    runs = "".join(
        '<w:r><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>'
        f'{"<w:b/>" if cell.bold else ""}{"<w:i/>" if cell.italic else ""}<w:sz w:val="22"/>'
        f'</w:rPr><w:t xml:space="preserve">{escape(_clean(cell))}</w:t></w:r>'
        for cell in cells
    )
    spacing = f'<w:spacing w:before="{space}" w:after="{space}"/>'
    return f'<w:p><w:pPr>{spacing}<w:jc w:val="{side}"/></w:pPr>{runs}</w:p>'


def _word_row(row: Row, rules: Sequence[str], *, is_head: bool) -> str:
    borders = "".join(f'<w:{side} w:val="single" w:sz="6" w:color="auto"/>' for side in rules)
    cells = "".join(
        f"<w:tc><w:tcPr><w:tcBorders>{borders}</w:tcBorders></w:tcPr>"
        f"{_word_paragraph([cell], 'right' if place else 'left', 20)}</w:tc>"
        for place, cell in enumerate(row)
    )
    return f"<w:tr>{'<w:trPr><w:tblHeader/></w:trPr>' if is_head else ''}{cells}</w:tr>"
