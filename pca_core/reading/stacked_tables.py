"""Several tables, one under the other, in one file or sheet."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from pca_core.reading.format_options import FormatOptions
from pca_core.reading.grid import Row, filled
from pca_core.reading.numbers import is_content, parse_either, stated_score

_COLUMNS_LOOKED_AT = 30
_IDS_LOOKED_AT = 200
_FEWEST_ROWS = 2


@dataclass
class Part:
    """One table: the rows from `start` up to `stop`. Its title lies above them."""

    start: int
    title: str = ""
    header: Row = field(default_factory=list)
    stop: int = 0
    data_rows: int = 0
    ids: set[str] = field(default_factory=set)


def find_tables(rows: Iterable[Row], options: FormatOptions) -> list[Part]:
    """The tables among `rows`. None where there is one, even in pieces, as joined files are."""
    parts = [Part(0)]
    # The rows since the last row of data, with their numbers.
    between: list[tuple[int, Row]] = []
    number = -1
    for number, row in enumerate(rows):
        last = parts[-1]
        if not _is_data(row) or (between and row == last.header):
            between.append((number, row))
            continue
        if not last.header:
            last.header = next((cells for _, cells in between if filled(cells) > 1), row)
            last.title = _title(between)
        elif (place := _header_among(between, row, last, options)) >= 0:
            title = _title(between[:place])
            above = (n for n, cells in between if title and title in cells)
            last.stop = next(above, between[place][0])
            parts.append(last := Part(between[place][0], title, between[place][1]))
        between.clear()
        last.data_rows += 1
        if len(last.ids) < _IDS_LOOKED_AT:
            last.ids.add(row[0])
    parts[-1].stop = number + 1
    if len(parts) > 1 and parts[-1].data_rows < _FEWEST_ROWS:
        parts[-2].stop = parts.pop().stop
    return [] if len(parts) == 1 or _are_pieces_of_one(parts) else parts


def share_a_header(parts: list[Part]) -> bool:
    """Whether the tables can be read as one."""
    return len({tuple(filter(None, part.header)) for part in parts}) == 1


def main_table(parts: list[Part]) -> int:
    """The number, from 1, of the first table that is not tiny beside another."""
    sizes = [part.data_rows * filled(part.header) for part in parts]
    return next(number for number, size in enumerate(sizes, start=1) if size * 4 >= max(sizes))


def _is_data(row: Row) -> bool:
    return len(list(islice(filter(parse_either, row[:_COLUMNS_LOOKED_AT]), 2))) == 2


def _title(between: list[tuple[int, Row]]) -> str:
    """The last line that has a single cell."""
    return next((max(row) for _, row in reversed(between) if filled(row) == 1), "")


def _header_among(
    between: list[tuple[int, Row]], data: Row, last: Part, options: FormatOptions
) -> int:
    """The place of the row that names the columns of `data`, or -1."""
    if not between or last.data_rows < _FEWEST_ROWS:
        return -1
    numeric = [i for i, cell in enumerate(data[:_COLUMNS_LOOKED_AT]) if parse_either(cell)]
    for place, (_, row) in enumerate(between):
        names = {row[i] for i in numeric if i < len(row) and is_content(row[i])}
        set_apart = place > 0 and filled(between[place - 1][1]) <= 1
        if not set_apart and options.format_version > 1:
            # "(5) Very clear" is an answer.
            names = {name for name in names if not stated_score(name)}
        # With no gap above it, a row of remarks could pass for names, so it must name them all.
        needed = max(2, len(numeric) / 2) if set_apart else max(3, len(numeric) - 1)
        if row == last.header or len(names) >= needed:
            return place
    return -1


def _are_pieces_of_one(parts: list[Part]) -> bool:
    first, *others = parts
    has_ids = len(first.ids) == min(first.data_rows, _IDS_LOOKED_AT)
    same_rows = has_ids and all(len(p.ids & first.ids) >= 0.8 * len(p.ids) for p in others)
    retitled = any(part.title not in ("", first.title) for part in others)
    return share_a_header(parts) and not same_rows and not retitled
