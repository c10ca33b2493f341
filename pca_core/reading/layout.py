"""The table in the first rows of a file: the lines above it, its header and its names."""

from collections import Counter
from dataclasses import dataclass

from pca_core.base.columns import column_names
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, counted, joined, quoted
from pca_core.reading.grid import Row, distinct
from pca_core.reading.headers import Judged, Sample, without_comment_mark
from pca_core.reading.numbers import is_content, parse_either
from pca_core.reading.options import ReadOptions

_ROWS_FOR_THE_WIDTH = 50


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
    """Find the layout of a file from its first rows. What `options` give is not guessed."""
    skip, header_rows = options.skip_lines, options.header_rows
    if not any(map(any, head[skip or 0 :])):
        raise DataError(
            "Nothing is left after the skipped lines." if skip else "The file is empty."
        )
    sample = Sample(head[skip or 0 :])
    if skip is None:
        skip = sample.first_row()
    while not any(head[skip]):
        skip += 1
    if header_rows is None:
        header_rows = sample.count_header_rows(head[skip:])

    notes = _skipped_lines(head[:skip], sample, guessed=options.skip_lines is None)
    headers = [row for row in head[skip : skip + header_rows] if any(row)]
    data = [row for row in head[skip + header_rows :] if any(row)]
    widths = Counter(map(len, data[:_ROWS_FOR_THE_WIDTH]))
    usual = widths.most_common(1)[0][0] if data else sample.width
    if not headers:
        names = [f"column {number}" for number in range(1, usual + 1)]
        return Layout(skip, 0, usual, names, [], notes + _no_header(options))

    headers = [without_comment_mark(row, usual) for row in headers]
    if options.header_rows is None:
        notes += _numbers_as_names(Judged(sample, max(headers, key=distinct)))
    headers, width_notes = _of_one_width(headers, [row for row in data if len(row) == usual], usual)
    place = headers.index(max(headers, key=distinct))
    names, notes = headers.pop(place), notes + width_notes
    if headers and not options.transpose:
        names, header_note = _combined(names, headers, place)
        notes += (header_note,)
    names = column_names(names)
    return Layout(skip, header_rows, usual, names, headers, notes)


def _skipped_lines(rows: list[Row], sample: Sample, *, guessed: bool) -> Notes:
    if not (above := [" ".join(filter(None, row)) for row in rows if any(row)]):
        return ()
    note = (
        f"Skipped {counted(len(above), 'line')} above the table: {joined(map(quoted, above), 3)}."
    )
    lost_data = guessed and sum(Judged(sample, row).is_data for row in rows) > 1
    return (Caution(f"{note} Some look like data.") if lost_data else note,)


def _no_header(options: ReadOptions) -> Notes:
    note = "There is no header: the first row is data, and the columns are numbered."
    guessed = options.header_rows is None
    return (Caution(f"{note} If it holds names, set one header row.") if guessed else note,)


def _numbers_as_names(header: Judged) -> Notes:
    if not header.is_data:
        return ()
    note = "The numbers in the first row were taken as names. If they are data, set no header."
    return (note if header.runs_in_order else Caution(note),)


def _of_one_width(headers: list[Row], data: list[Row], usual: int) -> tuple[list[Row], Notes]:
    """`data` is the rows that have the `usual` number of fields."""
    notes: Notes = ()
    one_short = len(max(headers, key=distinct)) == usual - 1 and any(row[-1] for row in data)
    if one_short and _starts_with_row_names(data):
        notes += ("The header is one name short, so the first column holds row names, as in R.",)
        headers = [["row name", *row] if len(row) == usual - 1 else row for row in headers]
    names = max(headers, key=distinct)
    named_width = max((i + 1 for i, cell in enumerate(names) if cell), default=0)
    if named_width > usual or len(names) < (usual if one_short else usual - 1):
        notes += (
            Caution(
                f"The header has {counted(named_width, 'name')}, but most rows have "
                f"{counted(usual, 'field')}. Names were matched from the left: check the preview."
            ),
        )
    width = max(usual, named_width)
    return [(row + [""] * width)[:width] for row in headers], notes


def _starts_with_row_names(rows: list[Row]) -> bool:
    """Whether the column with no name is the first, and not a last one of occasional remarks."""
    firsts = [row[0] for row in rows]
    counters = all(map(str.isdigit, firsts)) and len(set(firsts)) == len(firsts)
    words = not all(parse_either(cell) for cell in firsts if is_content(cell))
    return (counters or words) and sum(bool(row[-1]) for row in rows) * 2 > len(rows)


def _combined(names: Row, others: list[Row], place: int) -> tuple[Row, str]:
    """Use the other header rows only where the names alone do not tell the columns apart."""
    if distinct(names) == len(names) or (not names[0] and distinct(names) == len(names) - 1):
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
