"""A report as one HTML file that needs no network, with the app's own charts."""

from dataclasses import replace
from functools import partial

import jinja2
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from pca_core.base.notes import Caution
from pca_ui.charts.figure import Figure
from pca_ui.charts.plotly_figure import draw
from pca_ui.report.document import Block, Chart, Document, Table
from pca_ui.server.locations import STATIC, chart_extras

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(STATIC), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.tests["caution"] = lambda note: isinstance(note, Caution)
_TEMPLATES.tests["a"] = lambda block, kind: type(block).__name__ == kind


def to_html(document: Document) -> bytes:
    sections = [replace(x, blocks=[*map(_labelled, x.blocks)]) for x in document.sections]
    page = _TEMPLATES.get_template("report.html.jinja").render(
        document=replace(document, sections=sections),
        plotly=Markup(get_plotlyjs()),
        chart_extras=Markup(chart_extras()),
        embedded=partial(_embedded, in_doubt=bool(document.doubt)),
    )
    return page.encode()


def _labelled(block: Block) -> Block:
    if not isinstance(block, Chart | Table):
        return block
    kind = "Figure" if isinstance(block, Chart) else "Table"
    return replace(block, caption=f"{kind} {block.number}. {block.caption}")


def _embedded(figure: Figure, *, in_doubt: bool) -> Markup:
    """Plotly writes `<` as an escape inside its JSON, so no text can end the script."""
    drawn = draw(
        figure, in_doubt=in_doubt, template="plotly_white", font_family="system-ui, sans-serif"
    )
    config = {"displaylogo": False, "responsive": True, "showSendToCloud": False}
    return Markup(drawn.to_html(full_html=False, include_plotlyjs=False, config=config))
