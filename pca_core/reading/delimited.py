"""Delimited text: its separator and its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_COLUMNS, check_columns
from pca_core.base.notes import counted
from pca_core.reading.formats.text_encoding import after_mark
from pca_core.reading.grid import (
    SAMPLE_ROWS,
    Body,
    BodyPlan,
    Row,
    columns_of,
)
from pca_core.reading.numbers import parse_either
from pca_core.reading.options import ALIGNED, SEPARATORS, SPACES, ReadOptions
from pca_core.reading.regular import regular_columns

_SAMPLE_CHARACTERS = 400_000
_LONGEST_LINE = 300 * MAX_COLUMNS
_SPACED_FIELD = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S[^ \t\r\n]*)'),
    ALIGNED: re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \S+)*)'),
}


class TextGrid:
    def __init__(self, data: bytes, options: ReadOptions):
        """`data` is UTF-8."""
        self._data, self._start = data, len(data) - len(after_mark(data))
        self._sample = self._sample_lines(options.skip_lines or 0)
        declared = (
            re.fullmatch(r'"?sep=([ -~\t])"?[\s,;]*', self._sample[0]) if self._sample else None
        )
        self.separator = (
            options.separator
            or (declared[1] if declared and declared[1] != '"' else None)
            or _guess_separator(self._sample[options.skip_lines or 0 :], options.format_version)
        )
        records = list(_records(self._sample, self.separator))
        self._lines_before = [0, *(line for line, _ in records)]
        self.head = [[cell.strip() for cell in row] for _, row in records]
        if declared:
            self.head[0] = []
        check_columns(max(map(len, self.head), default=0))

    def under(self, options: ReadOptions) -> "TextGrid":
        """The same text, with the head that other `options` need."""
        return TextGrid(self._data, options)

    def rows(self) -> Iterator[Row]:
        return (row for _, row in self.records())

    def records(self) -> Iterator[tuple[int, Row]]:
        """Each of the `rows`, after the number of its last line."""
        for line, row in _records(self._lines(), self.separator):
            yield line, [cell.strip() for cell in row]

    def body(self, plan: BodyPlan) -> Body:
        skipped = self._lines_before[min(plan.start, len(self.head))]
        offset = self._start + len("".join(self._sample[:skipped]).encode())
        # Arrow knows neither runs of spaces nor a space before an opening quote.
        spaced_quotes = any(f'{self.separator} "' in line for line in self._sample)
        is_for_arrow = self.separator not in _SPACED_FIELD and not spaced_quotes
        if is_for_arrow and (columns := regular_columns(self._data, offset, self.separator, plan)):
            return Body(columns)
        body = Body([])
        body.columns = columns_of(self._irregular_rows(offset, skipped, plan, body), plan)
        return body

    def _lines(self, offset: int = 0) -> io.TextIOWrapper:
        stream = io.BytesIO(self._data)
        stream.seek(offset or self._start)
        return io.TextIOWrapper(stream, encoding="utf-8", newline="")

    def _sample_lines(self, skipped: int) -> list[str]:
        stream, size = self._lines(), 0
        lines: list[str] = []
        while line := stream.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise DataError(
                    f"Line {len(lines) + 1} is too long for a table of at most {MAX_COLUMNS:,} "
                    "columns."
                )
            lines.append(line)
            size += len(line)
            rows = len(lines) - skipped
            if rows >= SAMPLE_ROWS or (size > _SAMPLE_CHARACTERS and rows >= 12):
                break
        return lines

    def _irregular_rows(
        self, offset: int, skipped: int, plan: BodyPlan, body: Body
    ) -> Iterator[Row]:
        """Rows brought to one width, with the short ones and the comments recorded in `body`."""
        width, position, previous = len(plan.numeric), 0, skipped
        for last_line, row in _records(self._lines(offset), self.separator, skipped, whole=True):
            line, previous = previous + 1, last_line
            if not any(cell.strip() for cell in row):
                continue
            if row[0].startswith("#") and (len(row) != plan.usual_width or row[0] == "#"):
                body.comment_lines.append(line)
                continue
            if any(cell.strip() for cell in row[width:]):
                if any(parse_either(cell.strip()) for cell in row[1:width][-2:]) or not position:
                    raise DataError(
                        f"Line {line} has {counted(len(row), 'field')}, but the table has "
                        f"{counted(width, 'column')}. Put quotes round text that holds the "
                        f"separator ({SEPARATORS.get(self.separator, self.separator)}), or "
                        "change the separator or the lines to skip."
                    )
                # A sentence, not data. Below the table it is a footnote; inside, it is named.
                row = [self.separator.join(row)]
            if len(row) < plan.usual_width:
                body.short_rows[position] = line
            position += 1
            yield row[:width] + [""] * (width - len(row))


def _records(
    lines: Iterable[str], separator: str, skipped: int = 0, *, whole: bool = False
) -> Iterator[tuple[int, Row]]:
    """Each record's last line number and fields. Only a sample may end inside a quote."""
    if pattern := _SPACED_FIELD.get(separator):
        for number, line in enumerate(lines, start=skipped + 1):
            yield number, [bare or text.replace('""', '"') for text, bare in pattern.findall(line)]
        return
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    last = skipped
    try:
        for row in reader:
            # Only an open quote makes the reader look past the last line for a record's end.
            if ended and whole:
                raise csv.Error
            last = skipped + reader.line_num
            yield last, row
    except csv.Error:
        raise DataError(
            f"Line {last + 1} opens a quote that is never closed, or has a cell too long for a "
            "table. Close or remove the quote."
        ) from None


class _Split(NamedTuple):
    """How well a separator suits the lines. The `regular` rows are those of the usual width."""

    score: float = 0
    regular: int = 0
    has_header: bool = False


def _guess_separator(lines: list[str], format_version: int) -> str:
    """The separator that gives rows of one width and, among those, the most numbers.

    `csv.Sniffer` is misled by title lines and by decimal commas, which this weighs.
    """
    lines = [line for line in lines if line.strip() and not line.startswith("#")] or lines
    text = "".join(lines)
    splits = {mark: _split(lines, mark) for mark in SEPARATORS if mark in text}
    marks = {mark: split for mark, split in splits.items() if mark not in _SPACED_FIELD}
    # Spaces find more numbers in "week 1,week 2". They yield to a mark that finds a whole table.
    headed = max((split.regular for split in marks.values() if split.has_header), default=0)
    if format_version > 1:
        splits = {mark: x for mark, x in splits.items() if mark in marks or x.regular > headed}
    best = max(splits, key=lambda mark: splits[mark].score, default=None)
    return best if best and splits[best].score > 0.3 else ","


def _split(lines: list[str], separator: str) -> _Split:
    try:
        rows = [row for _, row in _records(lines, separator)]
    except DataError:
        return _Split()
    if separator not in _SPACED_FIELD and _is_a_triangle(rows):
        return _Split(2)
    widths = Counter(len(row) for row in rows[len(rows) // 3 :] if len(row) > 1)
    if not widths:
        return _Split()
    width = widths.most_common(1)[0][0]
    regular = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in regular[-20:] for cell in islice(row, 30) if cell.strip()]
    numbers = sum(bool(parse_either(cell)) for cell in cells) / max(len(cells), 1)
    # Spaces occur inside names and sentences, so they have to be clearly better.
    handicap = 0.25 if separator in _SPACED_FIELD else 0
    # Splitting at decimal commas gives regular rows too, but none of them is a header.
    has_names = not any(parse_either(cell.strip()) for cell in regular[0][:30])
    score = len(regular) / len(rows) + numbers * (0.7 if has_names else 0.5) - handicap
    return _Split(round(score, 2), len(regular), has_names and width > 2)


def _is_a_triangle(rows: list[Row]) -> bool:
    """Half a matrix: but for a title, a header and a note, each row is one number longer."""
    grows = (
        len(b) == len(a) + 1 and bool(parse_either(b[-2].strip("* ")))
        for a, b in pairwise(rows)
        if a
    )
    longest = max((len(list(run)) for grown, run in groupby(grows) if grown), default=0)
    return longest >= max(3, len(rows) - 7)
