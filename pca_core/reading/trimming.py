"""Rows that are not data: empty ones, footnotes and totals."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Ints
from pca_core.columns import label_of
from pca_core.notes import Caution, Notes, counted, joined, quoted, rows_named
from pca_core.reading.grid import Body, RawColumn, Row, is_numbers
from pca_core.reading.numbers import parse_either

_SUMMARY = re.compile(
    r"((grand|sub|overall|column) ?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|mean"
    r"|average|avg|median|std\.? ?dev\.?|standard deviation|итого|合计|合計)( ?\(.*\))? ?:?",
    re.IGNORECASE,
)
_MOST_FOOTNOTES = 50


def trim(body: Body, footer_rows: int | None) -> tuple[list[RawColumn], int, Notes]:
    """The columns without empty rows or the footer, and the number of rows in the footer."""
    columns, notes = body.columns, []
    n = len(columns[0])
    kept = np.delete(np.arange(n), _empty_rows(columns))
    if len(kept) < n:
        notes.append(f"Skipped {counted(n - len(kept), 'empty row')}.")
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


def ends_with_sums(numbers: Floats) -> bool:
    """Whether the last row sums the others, in `numbers`, which is columns by rows."""
    if numbers.shape[1] < 4:
        return False
    last = numbers[:, -1]
    stated = np.flatnonzero(np.isfinite(last) & (last != 0)).tolist()

    def matches(column: int) -> bool:
        above = numbers[column, :-1]
        with np.errstate(over="ignore", invalid="ignore"):
            is_sum = abs(np.nansum(above) - last[column]) <= 2e-3 * abs(last[column])
        return bool(is_sum and np.count_nonzero(np.nan_to_num(above)) > 1)

    # An id or a ratio may not add up, so most is enough. The first few settle the usual case.
    if len(stated) < 2 or not any(map(matches, stated[:3])):
        return False
    return sum(map(matches, stated)) >= max(2, 0.6 * len(stated))


def summary_row_notes(texts: dict[str, pd.Categorical]) -> Notes:
    """Point at totals inside the table, which may be real rows and so are not removed."""
    for name, cells in list(texts.items())[:3]:
        levels = [i for i, level in enumerate(cells.categories[:5000]) if _SUMMARY.fullmatch(level)]
        rows = np.flatnonzero(np.isin(cells.codes, levels)) if levels else np.arange(0)
        if 0 < len(rows) <= len(cells) / 4:
            return (
                Caution(
                    f"{quoted(name)} says {quoted(cells[rows[0]])} in {rows_named(rows)}. If that "
                    "sums up other rows, exclude it."
                ),
            )
    return ()


def _empty_rows(columns: list[RawColumn]) -> Ints:
    rows = None
    for column in sorted(columns, key=is_numbers, reverse=True):
        cells = column if rows is None else column.take(rows)
        if is_numbers(cells):
            empty = np.isnan(cells)
        else:
            empty = np.asarray(pc.equal(pc.utf8_trim_whitespace(cells.cast(pa.large_string())), ""))
        rows = np.flatnonzero(empty) if rows is None else rows[empty]
        if not len(rows):
            break
    return np.arange(0) if rows is None else rows


def _row(columns: list[RawColumn], row: int) -> Row:
    cells = (c[row] if is_numbers(c) else c[int(row)].as_py().strip() for c in columns[:200])
    return ["" if pd.isna(cell) else label_of(cell) for cell in cells]


def _count_footer(body: Body, rows: Ints) -> int:
    first = [_row(body.columns, row) for row in rows[: min(5, len(rows) // 2 + 1)]]
    usual = max((len(row) - row.count("") for row in first), default=0)
    count = 0
    for row in rows[:0:-1][:_MOST_FOOTNOTES]:
        cells = _row(body.columns, row)
        filled = [cell for cell in cells if cell]
        if not filled:
            break
        has_words = not parse_either(filled[0])
        alone = len(filled) == 1 and bool(cells[0]) and usual > 1
        # A sample's name with no values is a row of data. A footnote is a phrase.
        is_phrase = not re.fullmatch(r"[\w.-]+", filled[0]) or row in body.short_rows
        sentence = row in body.short_rows and (
            filled[0].endswith(":") or not any(map(parse_either, filled))
        )
        # "Average" may be a rating, and then it is in other rows too.
        summary = any(
            _SUMMARY.fullmatch(cell) and _occurs_once(body.columns[i], cell)
            for i, cell in enumerate(cells[:3])
            if cell == filled[0]
        )
        if not (has_words and ((alone and is_phrase) or sentence or summary)):
            break
        count += 1
    return count


def _occurs_once(column: pa.Array, cell: str) -> bool:
    texts = pc.utf8_trim_whitespace(column.cast(pa.large_string()))
    return bool(pc.sum(pc.equal(texts, cell)).as_py() <= 1)
