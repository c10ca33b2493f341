"""Where a table starts and which rows are its header, judged against rows that are surely data."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from pca_core.base.columns import is_date
from pca_core.reading.grid import Row, distinct, filled
from pca_core.reading.numbers import is_content, parse_either

_COLUMNS_LOOKED_AT = 200
_ROWS_LOOKED_AT = 40
_MOST_HEADER_ROWS = 30
_YEARS = range(1700, 2201)
# A number is foreign to its column when it lies this many of the column's ranges outside it.
_FAR_RANGES = 5
# So many numbers in order are hardly chance.
_LONG_RUN = 8
# What people call the column that names the rows.
_CORNER = re.compile(
    r"(sample|subject|patient|gene|compound|cmpd|country|site|row)?s?[ _.]?(id|name)?(?<=\w\w)",
    re.IGNORECASE,
)


class Sample:
    """What the later of a file's first `rows` say about the table."""

    def __init__(self, rows: list[Row]):
        self.rows = rows
        used = [row for row in rows if any(row)]
        later = used[len(used) // 3 :]
        later = [row for row in later if filled(row) > 1 and row[0] != "#"] or later
        self.width = Counter(map(len, later)).most_common(1)[0][0]
        regular = [row[:_COLUMNS_LOOKED_AT] for row in later if len(row) == self.width]
        self.data = regular[-_ROWS_LOOKED_AT:]
        self.usual_fill = median(map(filled, later))
        # For each numeric column, its sampled values, and whether they carry a unit.
        self.values: dict[int, list[float]] = {}
        self.with_unit: set[int] = set()
        for i, cells in enumerate(zip(*self.data, strict=True)):
            numbers = [number for cell in cells if (number := parse_either(cell))]
            if numbers and len(numbers) * 2 >= sum(map(is_content, cells)):
                self.values[i] = [value for value, _ in numbers]
                if all(unit for _, unit in numbers):
                    self.with_unit.add(i)

    def first_row(self) -> int:
        """The place of the table's first row, below any titles and comments."""
        rows = [Judged(self, row) for row in self.rows]
        in_table = [i for i, row in enumerate(rows) if row.fits_the_table]
        if not in_table:
            return 0
        first = in_table[0]
        for later in in_table[1:_MOST_HEADER_ROWS]:
            if _supersedes(rows, later, first):
                first = later
        joins = first > 0 and any(rule(rows[first - 1], rows[first]) for rule in _ABOVE_RULES)
        return first - 1 if joins else first

    def count_header_rows(self, rows: list[Row]) -> int:
        """Count the header rows of the table that starts with `rows`."""
        if not Judged(self, without_comment_mark(rows[0], self.width)).is_header:
            return 0
        count = 1
        while count < min(len(rows) - 1, _MOST_HEADER_ROWS) and Judged(self, rows[count]).is_names:
            count += 1
        # pandas writes the name of the dates on a line of its own, under a header of several rows.
        if 1 < count < len(rows) - 1 and filled(rows[count]) == 1 and rows[count][0].isalpha():
            count += any(map(is_date, rows[count + 1][:1]))
        return count


@dataclass(frozen=True)
class Judged:
    """One row, beside the sample."""

    sample: Sample
    cells: Row

    @cached_property
    def in_numeric_columns(self) -> dict[int, str]:
        cells = ["", *self.cells] if self.is_one_short else self.cells
        return {i: cells[i] for i in self.sample.values if i < len(cells)}

    @cached_property
    def numbers(self) -> dict[int, float]:
        """Its numbers in the numeric columns, by column."""
        parsed = {i: parse_either(cell) for i, cell in self.in_numeric_columns.items()}
        return {
            i: n[0] for i, n in parsed.items() if n and (not n[1] or i in self.sample.with_unit)
        }

    @cached_property
    def words(self) -> int:
        """How many cells of text it has in the numeric columns."""
        return sum(map(is_content, self.in_numeric_columns.values())) - len(self.numbers)

    @cached_property
    def others(self) -> list[Row]:
        """The sampled data, without this row."""
        return [row for row in self.sample.data if row != self.cells[:_COLUMNS_LOOKED_AT]]

    @property
    def is_one_short(self) -> bool:
        return len(self.cells) == self.sample.width - 1

    @property
    def is_data(self) -> bool:
        numeric = max(len(self.sample.values), 2)
        return len(self.cells) == self.sample.width and len(self.numbers) >= numeric

    @property
    def is_names(self) -> bool:
        return self.words > 3 * len(self.numbers)

    @property
    def runs_in_order(self) -> bool:
        steps = [after - before for before, after in pairwise(self.numbers.values())]
        return all(step > 0 for step in steps) or all(step < 0 for step in steps)

    @property
    def is_evenly_spaced(self) -> bool:
        """Four or more equal steps, or pandas' own 0, 1, 2."""
        values = list(self.numbers.values())
        steps = {round(after - before, 6) for before, after in pairwise(values)}
        return len(steps) == 1 and len(values) >= (3 if values[:2] == [0, 1] else 5)

    @property
    def is_header(self) -> bool:
        if not self.sample.values:
            return _is_unlike_the_text_below(self)
        return any(rule(self) for rule in _HEADER_RULES)

    @property
    def fits_the_table(self) -> bool:
        """Whether it is as wide and as full as the table's rows, and no comment."""
        row, width, usual_fill = self.cells, self.sample.width, self.sample.usual_fill
        if not any(row) or len(row) < width - 1:
            return False
        if row[0].startswith("#") and (len(row) != width or not self.numbers):
            return False
        if filled(row) == 1 and usual_fill > 1:
            return len(row) == width == 2 and not row[0]
        # Words split at spaces can outnumber the columns.
        return usual_fill / 2 <= filled(row) <= width + max(2, width)


def without_comment_mark(row: Row, width: int) -> Row:
    """A header of `width` names may be written as a comment."""
    if row[0] == "#" and len(row) == width + 1:
        return row[1:]
    return [row[0].removeprefix("# "), *row[1:]]


# Any one of these rules makes a row the header.


def _is_unlike_the_text_below(row: Judged) -> bool:
    columns = zip(*row.others, strict=True)
    recurring = sum(cell in column for cell, column in zip(row.cells, columns, strict=False))
    return recurring * 2 <= min(len(row.cells), _COLUMNS_LOOKED_AT)


def _has_words_above_numbers(row: Judged) -> bool:
    """A row of failed measurements, such as BDL, has neither."""
    failed = not row.words and any(row.in_numeric_columns.values()) and not row.numbers
    return row.words >= len(row.numbers) and not failed


def _lacks_a_name_for_the_row_names(row: Judged) -> bool:
    return row.is_one_short


def _is_years(row: Judged) -> bool:
    columns = (row.sample.values[i] for i in row.numbers)
    return (
        len(row.numbers) > 1
        and row.runs_in_order
        and all(value in _YEARS for value in row.numbers.values())
        and not all(_YEARS[0] <= median(column) <= _YEARS[-1] for column in columns)
    )


def _starts_with_a_word_for_names(row: Judged) -> bool:
    corner = row.cells[0]
    return bool(_CORNER.fullmatch(corner)) and all(other[0] != corner for other in row.others)


def _lies_far_from_its_columns(row: Judged) -> bool:
    def is_far(value: float, column: list[float]) -> bool:
        low, high = min(column), max(column)
        return len(column) >= 3 and max(low - value, value - high) > _FAR_RANGES * (high - low)

    far = (is_far(value, row.sample.values[i]) for i, value in row.numbers.items())
    return len(row.numbers) >= 3 and all(far)


def _runs_in_order_beside_a_word_or_an_empty_corner(row: Judged) -> bool:
    empty_corner = not row.cells[0] and all(other[0] for other in row.others)
    return row.runs_in_order and bool(row.words or empty_corner)


def _runs_in_order_unlike_the_rows_below(row: Judged) -> bool:
    """As wavelengths, doses and positions do."""
    below = [Judged(row.sample, other) for other in row.others[:10]]
    alone_even = row.is_evenly_spaced and not any(other.is_evenly_spaced for other in below)
    alone_in_order = len(row.numbers) >= _LONG_RUN and not any(b.runs_in_order for b in below)
    return row.runs_in_order and (alone_even or alone_in_order)


_HEADER_RULES = (
    _has_words_above_numbers,
    _lacks_a_name_for_the_row_names,
    _is_years,
    _starts_with_a_word_for_names,
    _lies_far_from_its_columns,
    _runs_in_order_beside_a_word_or_an_empty_corner,
    _runs_in_order_unlike_the_rows_below,
)


def _supersedes(rows: list[Judged], later: int, first: int) -> bool:
    """A later row of names wins if it is fuller than all above it, or set apart by a gap."""
    row, earlier = rows[later].cells, rows[first].cells
    fuller = distinct(row) > max(filled(above.cells) for above in rows[:later])
    apart = not any(rows[later - 1].cells) and later < len(rows) / 2 + 1 and row != earlier
    if not (fuller or (apart and distinct(row) >= distinct(earlier))):
        return False
    return rows[later].is_names or _is_years(rows[later])


# Any one of these rules makes the row `above` the table's `first` part of its header.


def _is_a_commented_header(above: Judged, first: Judged) -> bool:
    if not any(above.cells) or not above.cells[0].startswith("#") or first.is_header:
        return False
    names = Judged(above.sample, without_comment_mark(above.cells, above.sample.width))
    return len(names.cells) == above.sample.width and names.is_names


def _tells_repeated_names_apart(above: Judged, first: Judged) -> bool:
    repeats = distinct(first.cells) < filled(first.cells)
    spans = filled(above.cells) > 1 and len(above.cells) == len(first.cells)
    return repeats and spans and first.is_header


_ABOVE_RULES = (_is_a_commented_header, _tells_repeated_names_apart)
