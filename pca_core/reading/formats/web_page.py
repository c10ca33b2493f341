"""A table in an HTML page, which many sites export under the name .xls. Nothing is fetched."""

import re

from lxml import etree

from pca_core.base.columns import clean_text, unique_names
from pca_core.base.errors import NotATableError
from pca_core.base.limits import check_bytes, check_columns
from pca_core.reading.cells import draft_of
from pca_core.reading.draft import Draft
from pca_core.reading.formats.archives import not_a_table
from pca_core.reading.formats.merged_cells import Span, fill_merged
from pca_core.reading.formats.sheet_choice import choice_notes, likely_sheet, require_sheet
from pca_core.reading.grid import Row, RowsGrid
from pca_core.reading.options import ReadOptions

_ROWS = "./tr | ./*[not(self::table or self::tr)]/tr"
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\^\s*\[[^\]]*\]")
_BYTES_PER_TAG = 150
_BYTES_PER_CELL = 8
_WIDEST_SPAN = 1000  # As in browsers.


def read_web_page(text: bytes, options: ReadOptions) -> Draft:
    """`text` is UTF-8. The page's tables stand for sheets, named by their captions or numbers."""
    tables = _tables(text)
    chosen = options.sheet
    if chosen is None:
        chosen = likely_sheet({name: _count_filled(table) for name, table in tables.items()})
    require_sheet(chosen, list(tables), "table")
    rows, spans = _cells(tables[chosen])
    merges = fill_merged(rows, spans)
    grid = RowsGrid(rows, options.skip_lines or 0)
    draft = draft_of(grid, options.replace(sheet=chosen), "web page")
    merges.apply_to(draft)
    draft.sheets = tuple(tables)
    draft.notes += choice_notes(chosen, draft.sheets, "table")
    return draft


def _tables(text: bytes) -> dict[str, etree._Element]:
    check_bytes(text.count(b"<") * _BYTES_PER_TAG, "In memory, the web page")
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = etree.fromstring(text, parser)
    if parser.error_log.filter_from_fatals():
        raise NotATableError("The web page is damaged. Copy its table, and paste that instead.")
    tables = [] if page is None else [t for t in page.iter("table") if _count_filled(t, most=1)]
    if not tables:
        is_page = re.search(rb"<(!doctype )?html", text[:2000], re.IGNORECASE)
        is_xml = text.lstrip().startswith(b"<?xml") and not is_page
        raise not_a_table("an XML file" if is_xml else "a web page of text or links")
    captions = (table.find("caption") for table in tables)
    names, _ = unique_names(
        (caption is not None and _text(caption)) or f"Table {number}"
        for number, caption in enumerate(captions, start=1)
    )
    return dict(zip(names, tables, strict=True))


def _count_filled(table: etree._Element, most: int | None = None) -> int:
    count = 0
    for row in table.xpath(_ROWS):
        count += sum(bool(_text(cell)) for cell in row.iterchildren("td", "th"))
        if most and count >= most:
            break
    return count


def _cells(table: etree._Element) -> tuple[list[Row], list[Span]]:
    """Rows of one length, in which a cell that spans others is followed by empty ones."""
    # A footer is shown last, wherever it is written.
    elements = sorted(table.xpath(_ROWS), key=lambda row: row.getparent().tag == "tfoot")
    rows: list[Row] = []
    spans = []
    covered_until: dict[int, int] = {}
    for top, element in enumerate(elements):
        row: Row = []
        for cell in element.iterchildren("td", "th"):
            while covered_until.get(len(row), 0) > top:
                row.append("")
            left, down = len(row), _span(cell, "rowspan")
            across = min(_span(cell, "colspan"), _WIDEST_SPAN)
            row += [_text(cell), *[""] * (across - 1)]
            if across > 1 or down > 1:
                name = f"row {top + 1} column {left + 1}"
                spans.append(Span(top, left, top + down, len(row), name))
                covered_until.update(dict.fromkeys(range(left, len(row)), top + down))
                check_columns(len(row))
        check_bytes(len(row) * len(elements) * _BYTES_PER_CELL, "Unpacked, the table")
        while row and not row[-1]:
            row.pop()
        rows.append(row)
    width = max(map(len, rows))
    check_columns(width)
    return [row + [""] * (width - len(row)) for row in rows], spans


def _span(cell: etree._Element, attribute: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(attribute, ""))
    return max(int(digits[1]), 1) if digits else 1


def _text(cell: etree._Element) -> str:
    """What a browser shows in the cell, less any table inside it."""
    if not len(cell):
        return clean_text(cell.text or "")
    parts = []
    walk = etree.iterwalk(cell, events=("start", "end"))
    for event, element in walk:
        gap = " " if element.tag in ("br", "p", "div", "li") else ""
        if event == "end":
            parts += [gap, element.tail or ""] if element is not cell else []
        elif element.tag in ("script", "style", "table") or _HIDDEN.search(
            element.get("style", "")
        ):
            walk.skip_subtree()
        else:
            # Unmarked, the footnote in 12<sup>3</sup> would make it 123.
            parts += ["^" if element.tag == "sup" else gap, element.text or ""]
    return clean_text(_FOOTNOTE_MARK.sub("", "".join(parts)))
