"""From a grid of cells to a Draft: find the layout, take the columns, and trim the rows."""

from pca_core.base.notes import Caution, quoted
from pca_core.reading.draft import Draft, Format
from pca_core.reading.grid import BodyPlan, Grid, Row
from pca_core.reading.layout import Layout, find_layout
from pca_core.reading.numbers import (
    MISSING_AMONG_NUMBERS,
    DecimalGuess,
    are_codes,
    guess_decimal,
    is_plain,
)
from pca_core.reading.options import ReadOptions
from pca_core.reading.trimming import trim

_SAMPLED_CELLS = 20_000


def draft_of(
    grid: Grid, options: ReadOptions, format: Format, guess: DecimalGuess | None = None
) -> Draft:
    """`guess` is given where the cells' text cannot tell the decimal mark, as in a workbook."""
    layout = find_layout(grid.head, options)
    cells = (cell for row in _sampled_data(grid, layout) for cell in row[:500])
    draft = _read_grid(grid, layout, options, guess or guess_decimal(cells, options.separator))
    draft.format = format
    return draft


def _sampled_data(grid: Grid, layout: Layout) -> list[Row]:
    rows = grid.head[layout.skip_lines + layout.header_rows :]
    rows = [row for row in rows if len(row) == layout.usual_width]
    return rows[: 2 + _SAMPLED_CELLS // layout.usual_width]


def _read_grid(grid: Grid, layout: Layout, options: ReadOptions, guess: DecimalGuess) -> Draft:
    decimal, notes = options.decimal or guess.mark, layout.notes
    if (doubtful := guess.doubtful) and not options.decimal:
        reading = "a decimal mark" if decimal in doubtful else "a thousands mark"
        notes += (
            Caution(
                f"{quoted(doubtful)} can be read in two ways, and its mark was taken as {reading}. "
                "If that is wrong, set the decimal mark."
            ),
        )
    numeric = [False] * len(layout.names)
    for i, sampled in enumerate(zip(*_sampled_data(grid, layout), strict=True)):
        cells = [cell for cell in sampled if cell.lower() not in MISSING_AMONG_NUMBERS]
        plain = bool(cells) and all(is_plain(cell, decimal) for cell in cells)
        numeric[i] = plain and not are_codes(cells) and layout.names[i] not in options.text_columns
    start = layout.skip_lines + layout.header_rows
    body = grid.body(BodyPlan(start, layout.usual_width, numeric, decimal))
    columns, footer_rows, trim_notes = trim(body, options.footer_rows, layout.names)
    options = options.replace(
        decimal=decimal,
        skip_lines=layout.skip_lines,
        header_rows=layout.header_rows,
        footer_rows=footer_rows,
    )
    notes += trim_notes
    return Draft(
        layout.names,
        columns,
        options,
        notes,
        other_headers=layout.other_headers,
        decimal_in_doubt=not guess.settled,
    )
