"""Rows that are not data: empty ones, footnotes and totals."""

import re
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.base.arrays import Ints
from pca_core.base.columns import label_of
from pca_core.base.notes import Caution, Notes, counted, joined, quoted
from pca_core.reading.grid import Body, RawColumn, Row, is_numbers, trimmed
from pca_core.reading.numbers import parse_either
from pca_core.reading.summary_rows import SUMMARY

# Also names and countries, so these count only below another summary row.
_WEAK_SUMMARY = re.compile(
    r"(s\.?d|se|sem|std|cv|rsd|min|max|minimum|maximum|n|count)[.:]?", re.IGNORECASE
)
_MOST_FOOTNOTES = 50


def trim(body: Body, footer_rows: int | None, names: Row) -> tuple[list[RawColumn], int, Notes]:
    """The columns with only their data, and the number of rows in the footer."""
    columns, notes = body.columns, []
    n = len(columns[0])
    kept = np.delete(np.arange(n), _rows_equal_to([""] * len(columns), columns))
    if len(kept) < n:
        notes.append(f"Skipped {counted(n - len(kept), 'empty row')}.")
    if len(columns) > 1 and len(repeats := _rows_equal_to(names, columns)):
        kept = np.setdiff1d(kept, repeats)
        notes.append(f"Skipped {counted(len(repeats), 'repeat')} of the header among the rows.")
    guessed = footer_rows is None
    if footer_rows is None:
        footer_rows = _count_footer(body, kept)
    kept, footer = np.split(kept, [max(len(kept) - footer_rows, 0)])
    if len(footer):
        texts = (" ".join(filter(None, _row(columns, row))) for row in footer[:_MOST_FOOTNOTES])
        shown = joined(map(quoted, texts), 3)
        note = f"Left out {counted(len(footer), 'row')} below the data: {shown}."
        notes.append(Caution(note) if guessed else note)
    if body.comment_lines:
        lines = joined(map(str, body.comment_lines))
        notes.append(f"Skipped comments that start with #, on line {lines}.")
    last = kept[-1] if len(kept) else -1
    if short := [str(line) for row, line in body.short_rows.items() if row <= last]:
        notes.append(
            Caution(
                f"Line {joined(short)}: too few fields. The last columns were taken as missing. "
                "If an earlier value is the absent one, the rest are in the wrong columns."
            )
        )
    if len(kept) < n:
        columns = [column.take(kept) for column in columns]
    return columns, footer_rows, tuple(notes)


def _rows_equal_to(wanted: Row, columns: list[RawColumn]) -> Ints:
    rows = None
    # Numbers are the quickest to compare, and one column mostly settles it.
    first = next((i for i, column in enumerate(columns) if is_numbers(column)), 0)
    for text, column in chain([(wanted[first], columns[first])], zip(wanted, columns, strict=True)):
        text = "" if text.startswith("unnamed ") else text
        cells = column if rows is None else column.take(rows)
        if is_numbers(cells):
            number = parse_either(text) or (np.nan,)
            equal = cells == number[0] if text else np.isnan(cells)
        else:
            equal = np.asarray(pc.equal(trimmed(cells), text))
        rows = np.flatnonzero(equal) if rows is None else rows[equal]
        if not len(rows):
            break
    return np.arange(0) if rows is None else rows


def _row(columns: list[RawColumn], row: int) -> Row:
    cells = (c[row] if is_numbers(c) else c[int(row)].as_py().strip() for c in columns[:200])
    return ["" if pd.isna(cell) else label_of(cell) for cell in cells]


def may_be_footer(cells: Row) -> bool:
    """Tell whether a last row that has all its fields needs a closer look."""
    filled = list(filter(None, cells))
    return len(filled) < 2 or any(x.fullmatch(filled[0]) for x in (SUMMARY, _WEAK_SUMMARY))


def _count_footer(body: Body, rows: Ints) -> int:
    if not len(rows) or not (body.short_rows or may_be_footer(_row(body.columns, rows[-1]))):
        return 0
    first = [_row(body.columns, row) for row in rows[: min(5, len(rows) // 2 + 1)]]
    usual = max((len(row) - row.count("") for row in first), default=0)
    # A sheet's table need not start in its first column.
    left = min((i for row in first for i, cell in enumerate(row) if cell), default=0)
    count = weak = 0
    for seen, row in enumerate(rows[:0:-1][:_MOST_FOOTNOTES], start=1):
        cells = _row(body.columns, row)
        filled = [cell for cell in cells if cell]
        if not filled:
            break
        has_words = not parse_either(filled[0])
        alone = len(filled) == 1 and any(cells[: left + 1]) and usual > 1
        # A sample's name with no values is a row of data. A footnote is a phrase.
        is_phrase = not re.fullmatch(r"[\w.-]+", filled[0]) or row in body.short_rows
        sentence = row in body.short_rows and (
            filled[0].endswith(":") or not any(map(parse_either, filled))
        )
        # "Average" may be a rating, and then it is in other rows too.
        summary = any(
            SUMMARY.fullmatch(cell) and _occurs_once(body.columns[i], cell)
            for i, cell in enumerate(cells[: left + 3])
            if cell == filled[0]
        )
        if has_words and ((alone and is_phrase) or sentence or summary):
            if weak and not summary:
                break
            count, weak = seen, 0
        elif _WEAK_SUMMARY.fullmatch(filled[0]):
            weak += 1
        else:
            break
    return count


def _occurs_once(column: pa.Array, cell: str) -> bool:
    return bool(pc.sum(pc.equal(trimmed(column), cell)).as_py() <= 1)
