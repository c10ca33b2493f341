"""A report as a Word document, with its figures drawn for print."""

from pca_core.base.errors import DataError
from pca_core.base.notes import Caution
from pca_core.results.apa_table import ApaTable, Cell
from pca_core.results.word_file import WordFile
from pca_ui.figures import printed
from pca_ui.report.document import Bullets, Chart, Document, Table
from pca_ui.state.figure_style import FigureStyle

_STYLES = {"prose": "Normal", "list": "List Bullet", "references": "Bibliography"}
_FOR_PRINT = FigureStyle(width_mm=135, font_size=8, format="png", dpi=300)


def to_docx(document: Document) -> bytes:
    file = WordFile(document.title)
    file.paragraph(document.title, "Title")
    file.paragraph(document.subtitle, "Subtitle")
    if document.doubt:
        file.paragraph([Cell(document.doubt, bold=True)])
    for section in document.sections:
        file.paragraph(section.title, "Heading 1")
        for block in section.blocks:
            match block:
                case str():
                    file.paragraph(block)
                case Bullets():
                    _add_notes(file, block)
                case Chart():
                    _add_chart(file, block, document)
                case Table():
                    head, *body = ([*map(Cell, row)] for row in (block.head, *block.rows))
                    table = ApaTable(block.number, block.caption, head, body, (), "")
                    file.table(table, block.numeric)
                case ApaTable():
                    file.table(block)
    return file.to_bytes()


def _add_notes(file: WordFile, bullets: Bullets) -> None:
    for note in filter(None, bullets.notes):
        mark = [Cell("Check: ", bold=True)] if isinstance(note, Caution) else []
        file.paragraph([*mark, Cell(note)], _STYLES[bullets.kind])


def _add_chart(file: WordFile, chart: Chart, document: Document) -> None:
    style = _FOR_PRINT.replace(groups=document.groups)
    try:
        page = printed({"": chart.figure}, style, in_doubt=bool(document.doubt))
    except DataError as error:
        # One crowded chart must not cost the whole report.
        file.caption("Figure", chart.number, Cell(f"This figure could not be drawn. {error}"))
        return
    file.figure(page.data, page.height_mm, chart.number, chart.caption, chart.alt)
    for note in page.notes:
        file.paragraph(note, "Note")
