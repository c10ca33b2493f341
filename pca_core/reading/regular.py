"""Delimited rows that all have one width, which Arrow can take without Python seeing a cell."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, pairwise
from math import ceil

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pca_core.base.partitions import in_threads, usable_cores
from pca_core.reading.grid import (
    BATCH_CELLS,
    BodyPlan,
    RawColumn,
    as_floats,
    columns_from_cells,
)
from pca_core.reading.numbers import MISSING_SPELLINGS

# One `read_csv` of the whole text holds every number twice: on 300,000 × 50, Arrow's peak was
# 156 MB against 21 MB in pieces, at no less CPU time. It also spends time and memory on each
# column, 15 times the CPU time on 20 × 40,000. So past this many, lines are split instead.
_MOST_COLUMNS = 1_000
_PIECE_BYTES = 2**23
# Arrow goes through a block once for each column, so one that fits the cache can halve the time.
_BLOCK_BYTES, _BLOCK_BYTES_FOR_A_COLUMN = 2**20, 2**12
_NUMBER_TYPES = (pa.float64(), pa.int64(), pa.null())


def regular_columns(
    text: bytes, offset: int, separator: str, plan: BodyPlan
) -> list[RawColumn] | None:
    """Parse the UTF-8 `text` from `offset` on. Return None if some row is unlike the others."""
    read = _by_lines if plan.usual_width > _MOST_COLUMNS else _by_columns
    if (columns := read(text, offset, separator, plan)) is None:
        return None
    return columns + [pa.repeat("", len(columns[0]))] * (len(plan.numeric) - plan.usual_width)


def _by_lines(text: bytes, offset: int, separator: str, plan: BodyPlan) -> list[RawColumn] | None:
    lines = list(filter(None, text[offset:].splitlines()))
    step = 1 + BATCH_CELLS // plan.usual_width

    def split(start: int) -> pa.Array | None:
        rows = _cells_of(lines[start : start + step], separator)
        is_regular = pc.list_value_length(rows).unique().to_pylist() == [plan.usual_width]
        return rows.values if is_regular else None

    batches = in_threads(split, range(0, len(lines), step))
    if any(batch is None for batch in batches):
        return None
    return columns_from_cells(batches, plan.numeric[: plan.usual_width], plan.decimal)


def _cells_of(lines: list[bytes], separator: str) -> pa.Array:
    """A list for each line. There is none if a quote goes on into the next line."""
    other = f"[^{re.escape(separator)}]"
    needless_quotes = re.compile(
        f'"(?<!{other}")([^"{re.escape(separator)}]*)"(?!{other})'.encode()
    )
    bare = [needless_quotes.sub(rb"\1", line) if b'"' in line else line for line in lines]
    if not any(b'"' in line for line in bare):
        return pc.split_pattern(pa.array(bare, pa.binary()).view(pa.string()), separator)
    rows = []
    with suppress(csv.Error):
        rows = [next(csv.reader([x.decode()], delimiter=separator, strict=True)) for x in lines]
    return pa.array(rows, pa.list_(pa.string()))


def _by_columns(text: bytes, offset: int, separator: str, plan: BodyPlan) -> list[RawColumn] | None:
    cuts, size = [offset], _piece_size(len(text) - offset)
    while 0 < (cut := text.find(b"\n", cuts[-1] + size) + 1) < len(text):
        cuts.append(cut)
    parser = _Parser(separator, plan, b"\r" in text, b'"' in text)
    # A cut may fall inside a quoted cell, and only the text in one piece then parses.
    for starts in (cuts, [offset]) if len(cuts) > 1 and parser.has_quotes else (cuts,):
        pieces = [memoryview(text)[a:b] for a, b in pairwise([*starts, len(text)])]
        with suppress(pa.ArrowInvalid, _OpenQuoteError):
            return parser.columns(pieces)
    return None


def _piece_size(total: int) -> int:
    """Give each core as many pieces, so that none waits for another at the end."""
    if total <= _PIECE_BYTES:
        return _PIECE_BYTES
    cores = usable_cores()
    return ceil(total / (cores * ceil(total / (cores * _PIECE_BYTES))))


class _OpenQuoteError(Exception):
    """Arrow lets a quote that is never closed take in the rest of the text as one last cell."""


@dataclass(frozen=True)
class _Parser:
    """Each piece goes into the matrix while it is in the cache, and its memory serves the next."""

    separator: str
    plan: BodyPlan
    has_returns: bool
    has_quotes: bool

    def columns(self, pieces: list[memoryview]) -> list[RawColumn]:
        names = [str(column) for column in range(self.plan.usual_width)]
        numbers = list(compress(names, self.plan.numeric))
        text_type = pa.dictionary(pa.int32(), pa.string()) if numbers else pa.string()
        texts = dict.fromkeys(set(names).difference(numbers), text_type)
        expected = texts | dict.fromkeys(numbers, pa.float64())
        block = max(_BLOCK_BYTES, _BLOCK_BYTES_FOR_A_COLUMN * len(names))
        starts = np.cumsum([0, *in_threads(self._most_rows, pieces)])
        matrix, is_row = np.empty((len(numbers), starts[-1])), np.zeros(starts[-1], dtype=bool)

        def convert(number: int) -> pa.Table:
            try:
                table = self._read(pieces[number], expected, block=block)
            except pa.ArrowInvalid:
                # Left to itself, Arrow takes as text only the columns that hold something else.
                # And in a larger block, a very long row fits.
                table = self._read(pieces[number], texts)
            rows = slice(starts[number], starts[number] + table.num_rows)
            plain = {name for name in numbers if table[name].type in _NUMBER_TYPES}
            if table.num_rows and numbers and all(table[x].type == pa.float64() for x in numbers):
                # One call for each block, in which Arrow frees the GIL.
                blocks = (
                    x.to_tensor(null_to_nan=True, row_major=False)
                    for x in table.select(numbers).to_batches()
                )
                np.concatenate([x.to_numpy().T for x in blocks], axis=1, out=matrix[:, rows])
            else:
                for name, values in zip(numbers, matrix, strict=True):
                    values[rows] = as_floats(table[name]) if name in plain else np.nan
            is_row[rows] = True
            return table.drop_columns(list(plain))

        tables = in_threads(convert, range(len(pieces)))
        found = dict(zip(numbers, matrix if is_row.all() else matrix[:, is_row], strict=True))
        if mixed := {x: pa.string() for t in tables for x in t.column_names if x not in texts}:
            again = in_threads(lambda piece: self._read(piece, mixed, list(mixed)), pieces)
            found |= _joined(again, mixed)
        found |= _joined(tables, texts)
        return [found[name] for name in names]

    def _most_rows(self, piece: memoryview) -> int:
        """The lines that are not empty. A quoted cell may span several."""
        codes, count = np.frombuffer(piece, np.uint8), 0
        for start in range(0, len(codes), _BLOCK_BYTES):
            some = codes[start : start + _BLOCK_BYTES + 1]
            ends = some == ord("\n")
            if self.has_returns:
                ends |= some == ord("\r")
            count += int(np.count_nonzero(ends[:-1] > ends[1:])) + (start == 0 and not ends[0])
        return count

    def _read(
        self,
        piece: memoryview,
        types: dict[str, pa.DataType],
        only: Sequence[str] = (),
        block: int | None = None,
    ) -> pa.Table:
        names = [str(column) for column in range(self.plan.usual_width)]
        is_long = len(piece) > 2 * _PIECE_BYTES
        table = pyarrow.csv.read_csv(
            pa.BufferReader(piece),
            pyarrow.csv.ReadOptions(
                column_names=names,
                block_size=block or (_PIECE_BYTES if is_long else len(piece) + 1),
                use_threads=is_long,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                # Not looking for quotes saves a sixth of the time.
                quote_char='"' if self.has_quotes else False,
                newlines_in_values=self.has_quotes,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=types,
                include_columns=only,
                null_values=MISSING_SPELLINGS,
                true_values=[],
                false_values=[],
                decimal_point=self.plan.decimal,
            ),
        )
        last = table.column(table.num_columns - 1)[-1].as_py() if table.num_rows else None
        if not only and isinstance(last, str) and ("\n" in last or "\r" in last):
            raise _OpenQuoteError
        return table


def _joined(tables: list[pa.Table], names: Iterable[str]) -> dict[str, pa.Array]:
    table = pa.concat_tables(table.select(list(names)) for table in tables)
    return {name: table[name].combine_chunks() for name in names}
