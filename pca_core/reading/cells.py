"""From a grid of cells to a Draft: find the table and its layout, take the columns, and trim."""

from dataclasses import replace
from itertools import islice

import numpy as np

from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Hint, counted, quoted
from pca_core.base.partitions import for_strips
from pca_core.reading.bookkeeping import find_preamble, sample_lines
from pca_core.reading.delimited import TextGrid
from pca_core.reading.draft import Draft, Format
from pca_core.reading.footer_rows import trim
from pca_core.reading.grid import SAMPLE_ROWS, Body, BodyPlan, Grid, Row, RowsGrid, is_numbers
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.layout import Layout, find_layout
from pca_core.reading.matrices import as_plain_matrix
from pca_core.reading.numbers import (
    LARGEST_EXACT,
    MISSING_AMONG_NUMBERS,
    DecimalGuess,
    are_codes,
    are_plain,
    guess_decimal,
)
from pca_core.reading.options import ReadOptions
from pca_core.reading.stacked_tables import Part, find_tables, main_table, share_a_header

_SAMPLED_CELLS = 20_000


def draft_of(
    grid: Grid, options: ReadOptions, format: Format, guess: DecimalGuess | None = None
) -> Draft:
    """`guess` is given where the cells' text cannot tell the decimal mark, as in a workbook."""
    if preamble := find_preamble(grid):
        draft = _after_preamble(grid, options, guess, *preamble)
    elif not options.table_number and (matrix := as_plain_matrix(grid.head)):
        whole = options.replace(skip_lines=0, header_rows=1, footer_rows=0)
        draft = _read(RowsGrid(matrix), whole, guess)[0]
        if sum(map(any, grid.head)) > len(matrix) or max(map(len, grid.head)) > len(matrix):
            draft.notes += ("Read only the square matrix, not the rows or columns round it.",)
    else:
        draft = _among_tables(grid, options, guess)
    draft.format = format
    return draft


def _after_preamble(
    grid: Grid, options: ReadOptions, guess: DecimalGuess | None, export: str, preamble: list[Row]
) -> Draft:
    if options.skip_lines is None:
        options = options.replace(skip_lines=len(preamble))
        if isinstance(grid, TextGrid):
            grid = grid.under(options)
    draft = _read(grid, options, guess)[0]
    draft.signs.export = export
    if options.export == export and options.transpose:
        draft.other_headers += sample_lines(EXPORTS[export], preamble, len(draft.names))
    return draft


def _among_tables(grid: Grid, options: ReadOptions, guess: DecimalGuess | None) -> Draft:
    """Looking through a whole file is slow, so it is done only where something hints at a need."""
    if options.table_number or find_tables(grid.head, options):
        return _one_of(find_tables(grid.rows(), options), grid, options, guess)
    try:
        draft, words_among_numbers = _read(grid, options, guess)
    except DataError:
        if not (parts := find_tables(grid.rows(), options)):
            raise
        return _one_of(parts, grid, options, guess)
    unseen_rows = draft.rows > min(len(grid.head), SAMPLE_ROWS) / 2
    if words_among_numbers and unseen_rows and (parts := find_tables(grid.rows(), options)):
        return _one_of(parts, grid, options, guess)
    return draft


def _one_of(
    parts: list[Part], grid: Grid, options: ReadOptions, guess: DecimalGuess | None
) -> Draft:
    """Tables that share a header are read as one, until one of them is chosen."""
    number = options.table_number
    if number and number > max(len(parts), 1):
        found = counted(max(len(parts), 1), "table")
        raise DataError(f"There is no table {number}: the file holds {found}.")
    skipped_to_the_last = len(parts) > 1 and (options.skip_lines or 0) >= parts[-2].stop
    if not parts or (number is None and skipped_to_the_last):
        return _read(grid, options, guess)[0]
    if number is None and options.skip_lines is None and not share_a_header(parts):
        number = main_table(parts)
    if number is None:
        draft = _read(grid, options, guess)[0]
        note = f"The file holds {len(parts)} tables, which were read as one."
    else:
        rows = list(islice(grid.rows(), parts[number - 1].start, parts[number - 1].stop))
        part = RowsGrid(rows, options.skip_lines or 0)
        draft = _read(part, options.replace(table_number=number), guess)[0]
        note = f"Read table {number} of the {len(parts)} in the file."
    draft.notes += (note if options.table_number else Hint(note),)
    draft.signs.tables = tuple(part.title for part in parts)
    draft.signs.main_table = main_table(parts)
    return draft


def _read(grid: Grid, options: ReadOptions, guess: DecimalGuess | None) -> tuple[Draft, bool]:
    """Also whether most numeric columns turned out to hold words, as under a second header."""
    layout = find_layout(grid.head, options)
    sample = _sampled_data(grid, layout)
    guess = guess or guess_decimal((c for row in sample for c in row[:500]), options.separator)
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
    for i, sampled in enumerate(zip(*sample, strict=True)):
        cells = [cell for cell in sampled if cell.lower() not in MISSING_AMONG_NUMBERS]
        plain = bool(cells) and are_plain(cells, decimal)
        numeric[i] = plain and not are_codes(cells) and layout.names[i] not in options.text_columns
    plan = BodyPlan(layout.skip_lines + layout.header_rows, layout.usual_width, numeric, decimal)
    body = _with_long_numbers_as_text(grid, plan)
    as_planned = sum(map(is_numbers, body.columns))
    columns, footer_rows, trim_notes = trim(body, options.footer_rows, layout.names)
    options = options.replace(
        decimal=decimal,
        skip_lines=layout.skip_lines,
        header_rows=layout.header_rows,
        footer_rows=footer_rows,
    )
    draft = Draft(layout.names, columns, options, notes + trim_notes)
    draft.other_headers, draft.decimal_in_doubt = layout.other_headers, not guess.settled
    return draft, as_planned * 2 <= sum(numeric) > 1 or bool(body.short_rows)


def _sampled_data(grid: Grid, layout: Layout) -> list[Row]:
    rows = grid.head[layout.skip_lines + layout.header_rows :]
    rows = [row for row in rows if len(row) == layout.usual_width]
    return rows[: 2 + _SAMPLED_CELLS // layout.usual_width]


def _with_long_numbers_as_text(grid: Grid, plan: BodyPlan) -> Body:
    """A float rounds a long id. Such columns are taken again as text, to be typed cell by cell."""
    body = grid.body(plan)
    numbers = [x for x in body.columns if is_numbers(x)]
    # A call for each of many short columns would cost more than their copy.
    is_wide = len(numbers) > len(body.columns[0])
    strips = [np.array(numbers)] if is_wide else [x[np.newaxis] for x in numbers]
    highest = for_strips(lambda strip: np.fmax.reduce(strip, axis=1, initial=0).tolist(), strips)
    are_long = (LARGEST_EXACT <= high < np.inf for some in highest for high in some)
    exact = [
        not (is_numbers(x) and next(are_long)) and numeric
        for numeric, x in zip(plan.numeric, body.columns, strict=True)
    ]
    return body if exact == plan.numeric else grid.body(replace(plan, numeric=exact))
