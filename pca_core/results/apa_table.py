"""A table in APA style, as HTML, as plain text and as a Word document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from pca_core.results.sheet import inert

# XML cannot hold these, and a tab or a line break would start another cell of the plain text.
_CONTROLS = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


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
        *above, note = ("".join(printable(cell.text) for cell in line) for line in self._lines())
        rows = ("\t".join(inert(printable(cell.text)) for cell in row) for row, _ in self._ruled())
        return "\n".join([*above, *rows, note])

    def docx(self) -> bytes:
        """A document that holds only the table."""
        # Loaded only here, as most runs write no Word file.
        from pca_core.results.word_file import WordFile

        file = WordFile(self.title)
        file.table(self)
        return file.to_bytes()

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


def printable(text: str) -> str:
    """Put a space for each control character."""
    return _CONTROLS.sub(" ", text)


def _html(cells: Iterable[Cell]) -> str:
    def marked(cell: Cell) -> str:
        text = escape(printable(cell.text))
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
