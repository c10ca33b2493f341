"""Find the table in the first rows of a file: the lines above it, its header and its names."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pca_core.base.columns import clean_text
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, counted, joined, quoted
from pca_core.reading.grid import Row
from pca_core.reading.numbers import MISSING_AMONG_NUMBERS, is_failed_measurement, parse_either
from pca_core.reading.options import ReadOptions

_COLUMNS_LOOKED_AT = 200
_MOST_HEADER_ROWS = 30
# What people call the column that names the rows.
_CORNER = re.compile(
    r"(sample|subject|patient|gene|compound|cmpd|country|site|row)?s?[ _.]?(id|name)?(?<=\w\w)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    skip_lines: int
    header_rows: int
    usual_width: int
    names: list[str]
    # Header rows besides the names: units, or annotations where samples are in columns.
    other_headers: list[Row]
    notes: Notes


def find_layout(head: list[Row], options: ReadOptions) -> Layout:
    skip = options.skip_lines
    if not any(map(any, head[skip or 0 :])):
        raise DataError(
            "Nothing is left after the skipped lines." if skip else "The file is empty."
        )
    sample = _Sample(head[skip or 0 :])
    if skip is None:
        skip = sample.first_row()
    while not any(head[skip]):
        skip += 1
    header_rows = options.header_rows
    if header_rows is None:
        header_rows = sample.count_header_rows(head[skip:])

    notes: list[str] = []
    if above := [" ".join(filter(None, row)) for row in head[:skip] if any(row)]:
        shown = joined(map(quoted, above), 3)
        note = f"Skipped {counted(len(above), 'line')} above the table: {shown}."
        lost_data = options.skip_lines is None and sum(map(sample.is_data, head[:skip])) > 1
        notes.append(Caution(f"{note} Some look like data.") if lost_data else note)
    headers = [row for row in head[skip : skip + header_rows] if any(row)]
    data = [row for row in head[skip + header_rows :] if any(row)]
    usual = Counter(map(len, data[:50])).most_common(1)[0][0] if data else sample.width
    if not headers:
        note = "There is no header: the first row is data, and the columns are numbered."
        guessed = options.header_rows is None
        notes.append(Caution(f"{note} If it holds names, set one header row.") if guessed else note)
        names = [f"column {number}" for number in range(1, usual + 1)]
        return Layout(skip, 0, usual, names, [], tuple(notes))

    headers = [_without_comment_mark(row, usual) for row in headers]
    best = max(headers, key=_distinct)
    if options.header_rows is None and sample.is_data(best):
        note = "The numbers in the first row were taken as names. If they are data, set no header."
        notes.append(note if sample.runs_in_order(best) else Caution(note))
    full = [row for row in data if len(row) == usual]
    one_short = len(best) == usual - 1 and any(row[-1] for row in full)
    if one_short and _starts_with_row_names(full):
        notes.append("The header is one name short, so the first column holds row names, as in R.")
        headers = [["row name", *row] if len(row) == usual - 1 else row for row in headers]
        best = max(headers, key=_distinct)
    named_width = max(i + 1 for i, cell in enumerate(best) if cell) if any(best) else 0
    if named_width > usual or len(best) < usual - (not one_short):
        notes.append(
            Caution(
                f"The header has {counted(named_width, 'name')}, but most rows have "
                f"{counted(usual, 'field')}. Names were matched from the left: check the preview."
            )
        )
    width, chosen = max(usual, named_width), headers.index(best)
    headers = [(row + [""] * width)[:width] for row in headers]
    names = headers.pop(chosen)
    if headers and not options.transpose:
        names, header_note = _combined(names, headers, chosen)
        notes.append(header_note)
    names = [clean_text(name) or f"unnamed {i}" for i, name in enumerate(names, start=1)]
    return Layout(skip, header_rows, usual, names, headers, tuple(notes))


def _starts_with_row_names(rows: list[Row]) -> bool:
    """Whether the column with no name is the first, and not a last one of occasional remarks."""
    firsts = [row[0] for row in rows]
    counters = all(map(str.isdigit, firsts)) and len(set(firsts)) == len(firsts)
    words = not all(parse_either(cell) for cell in firsts if _is_content(cell))
    return (counters or words) and sum(bool(row[-1]) for row in rows) * 2 > len(rows)


def _distinct(row: Row) -> int:
    return len(set(row) - {""})


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _without_comment_mark(row: Row, width: int) -> Row:
    if row[0] == "#" and len(row) == width + 1:
        return row[1:]
    return [row[0].removeprefix("# "), *row[1:]]


def _combined(names: Row, others: list[Row], place: int) -> tuple[Row, str]:
    """Use the other header rows only where the names alone do not tell the columns apart."""
    if _distinct(names) == len(names) or (not names[0] and _distinct(names) == len(names) - 1):
        shown = joined((quoted(" ".join(filter(None, row))) for row in others), 3)
        return names, f"Set aside {counted(len(others), 'more header row')}: {shown}."
    rows = [*others[:place], names, *others[place:]]
    for level, row in enumerate(rows[:-1]):
        # A merged cell is saved as its text followed by empty cells.
        rows[level] = row = list(row)
        for i in range(1, len(row)):
            row[i] = row[i] or row[i - 1]
    joined_names = [" ".join(filter(None, parts)) for parts in zip(*rows, strict=True)]
    return joined_names, f"Joined {len(rows)} header rows into the column names."


class _Sample:
    """The file's first rows, judged against the later ones, which are surely data."""

    def __init__(self, rows: list[Row]):
        self.rows = rows
        filled = [row for row in rows if any(row)]
        later = filled[len(filled) // 3 :]
        later = [row for row in later if _filled(row) > 1 and row[0] != "#"] or later
        self.width = Counter(map(len, later)).most_common(1)[0][0]
        self.data = [row[:_COLUMNS_LOOKED_AT] for row in later if len(row) == self.width][-40:]
        self.usual_fill = median(_filled(row) for row in later)
        # For each numeric column, its sampled values, and whether they carry a unit.
        self.values: dict[int, list[float]] = {}
        self.with_unit: set[int] = set()
        for i, cells in enumerate(zip(*self.data, strict=True)):
            numbers = [number for cell in cells if (number := parse_either(cell))]
            if numbers and len(numbers) * 2 >= sum(map(_is_content, cells)):
                self.values[i] = [value for value, _ in numbers]
                if all(unit for _, unit in numbers):
                    self.with_unit.add(i)

    def first_row(self) -> int:
        rows = self.rows
        in_table = [i for i, row in enumerate(rows) if self._is_table_row(row)]
        if not in_table:
            return 0
        first = in_table[0]
        # A later row of names wins if it is fuller than all above it, or set apart by a gap.
        for i in in_table[1:_MOST_HEADER_ROWS]:
            fuller = _distinct(rows[i]) > max(map(_filled, rows[:i]))
            apart = not any(rows[i - 1]) and i < len(rows) / 2 + 1 and rows[i] != rows[first]
            is_names = self._is_names(rows[i]) or (self._years(rows[i]) and (fuller or apart))
            if is_names and (fuller or (apart and _distinct(rows[i]) >= _distinct(rows[first]))):
                first = i
        above = rows[first - 1] if first else []
        if not any(above):
            return first
        if not self._is_header(rows[first]):
            commented = _without_comment_mark(above, self.width)
            is_header = above[0].startswith("#") and len(commented) == self.width
            return first - (is_header and self._is_names(commented))
        repeats = _distinct(rows[first]) < _filled(rows[first])
        return first - (repeats and _filled(above) > 1 and len(above) == len(rows[first]))

    def count_header_rows(self, rows: list[Row]) -> int:
        if not self._is_header(_without_comment_mark(rows[0], self.width)):
            return 0
        count = 1
        while count < min(len(rows) - 1, _MOST_HEADER_ROWS) and self._is_names(rows[count]):
            count += 1
        return count

    def is_data(self, row: Row) -> bool:
        return len(row) == self.width and len(self._numbers(row)) >= max(len(self.values), 2)

    def runs_in_order(self, row: Row) -> bool:
        return _is_monotonic(list(self._numbers(row).values()))

    def _is_table_row(self, row: Row) -> bool:
        if not any(row) or len(row) < self.width - 1:
            return False
        if row[0].startswith("#") and (len(row) != self.width or not self._numbers(row)):
            return False
        if _filled(row) == 1 and self.usual_fill > 1:
            return len(row) == self.width == 2 and not row[0]
        # Words split at spaces can outnumber the columns.
        return self.usual_fill / 2 <= _filled(row) <= self.width + max(2, self.width)

    def _aligned(self, row: Row) -> Row:
        return ["", *row] if len(row) == self.width - 1 else row

    def _numbers(self, row: Row) -> dict[int, float]:
        row = self._aligned(row)
        parsed = {i: parse_either(row[i]) for i in self.values if i < len(row)}
        return {i: n[0] for i, n in parsed.items() if n and (not n[1] or i in self.with_unit)}

    def _count_words(self, row: Row) -> int:
        """Cells of text in numeric columns."""
        cells = self._aligned(row)
        content = sum(_is_content(cells[i]) for i in self.values if i < len(cells))
        return content - len(self._numbers(row))

    def _is_names(self, row: Row) -> bool:
        return self._count_words(row) > 3 * len(self._numbers(row))

    def _years(self, row: Row) -> bool:
        numbers = self._numbers(row)
        return (
            len(numbers) > 1
            and _is_monotonic(list(numbers.values()))
            and all(value.is_integer() and 1700 <= value <= 2200 for value in numbers.values())
            and not all(1700 <= median(self.values[i]) <= 2200 for i in numbers)
        )

    def _is_header(self, row: Row) -> bool:
        others = [other for other in self.data if other != row[:_COLUMNS_LOOKED_AT]]
        if not self.values:
            columns = zip(*others, strict=True)
            recurring = sum(cell in column for cell, column in zip(row, columns, strict=False))
            return recurring * 2 <= min(len(row), _COLUMNS_LOOKED_AT)
        numbers = self._numbers(row)
        words = self._count_words(row)
        if words >= len(numbers) or len(row) == self.width - 1 or self._years(row):
            return True
        values = list(numbers.values())
        foreign = all(_is_far(value, self.values[i]) for i, value in numbers.items())
        named_corner = _CORNER.fullmatch(row[0]) and not any(other[0] == row[0] for other in others)
        if named_corner or (len(values) >= 3 and foreign):
            return True
        # Numbers as names (wavelengths, doses, positions) run in order, unlike the rows below.
        if not _is_monotonic(values):
            return False
        if words or (not row[0] and all(other[0] for other in others)):
            return True
        below = [list(self._numbers(other).values()) for other in others[:10]]
        return (_is_evenly_spaced(values) and not any(map(_is_evenly_spaced, below))) or (
            len(values) >= 8 and not any(map(_is_monotonic, below))
        )


def _is_content(cell: str) -> bool:
    return cell.lower() not in MISSING_AMONG_NUMBERS and not is_failed_measurement(cell)


def _is_monotonic(values: list[float]) -> bool:
    steps = [after - before for before, after in pairwise(values)]
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)


def _is_evenly_spaced(values: list[float]) -> bool:
    """Four or more equal steps, or pandas' own 0, 1, 2."""
    steps = {round(after - before, 6) for before, after in pairwise(values)}
    return len(steps) == 1 and (len(values) >= 5 or (len(values) >= 3 and values[:2] == [0, 1]))


def _is_far(value: float, column: list[float]) -> bool:
    low, high = min(column), max(column)
    return len(column) >= 3 and max(low - value, value - high) > 5 * (high - low)
