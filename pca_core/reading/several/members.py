"""Read each of several files as it would be read alone."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import quoted
from pca_core.base.stopping import checkpoint
from pca_core.reading.column_types import ColumnTyper
from pca_core.reading.draft import Draft
from pca_core.reading.footer_rows import trim
from pca_core.reading.formats.archives import is_labelled, unpack
from pca_core.reading.formats.dispatch import read_draft
from pca_core.reading.formats.parquet import stated_size
from pca_core.reading.grid import Body, BodyPlan, RawColumn, cell_texts, columns_of, is_numbers
from pca_core.reading.numbers import LARGEST_EXACT, parse_number
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import TOGETHER
from pca_core.reading.several.file_names import COPY_ENDING

Drafts = dict[str, Draft]
# Past this, guessing a file's layout takes little of the time.
_SMALL_BYTES = 200_000
_NEEDS_CARE = re.compile(r'["#]|(?<![\w.,+-])0\d')
_OTHER_MARK = str.maketrans(".,", ",.")


def read_members(files: dict[str, bytes], given: ReadOptions) -> tuple[Drafts, dict[str, str]]:
    """Read the `files`. Also give the cause for each that is left out."""
    unpacked, causes, size = {}, {}, 0
    for name, data in files.items():
        try:
            unpacked[name], kind, _ = unpack(data)
        except DataError as error:
            causes[name] = _unreadable(error) if data else "it is empty"
        else:
            size += stated_size(unpacked[name]) if kind == "parquet" else len(unpacked[name])
            check_bytes(size, TOGETHER)
    drafts: Drafts = {}
    last = None
    for name, data in unpacked.items():
        checkpoint()
        try:
            if not (draft := last and last.read(data, given)):
                draft = read_draft(data, given)
                draft.number_repeated_names()
                last = _Template.of(data, draft, given) or last
        except DataError as error:
            causes[name] = _unreadable(error)
            continue
        if is_labelled(data) and draft.columns:
            # Their rows may be compressed, and not all of them state how many there are.
            size += 8 * len(draft.columns) * draft.rows - len(data)
            check_bytes(size, TOGETHER)
        if draft.rows:
            drafts[name] = draft
        else:
            causes[name] = "it has no rows"
    causes |= _copies(drafts)
    return {name: x for name, x in drafts.items() if name not in causes}, causes


def _unreadable(error: DataError) -> str:
    return f"it cannot be read ({str(error).rstrip('.')})"


@dataclass(frozen=True)
class _Template:
    """A plain file's layout. It saves guessing for a small file that starts and goes on alike."""

    draft: Draft
    head: list[str]

    @classmethod
    def of(cls, data: bytes, draft: Draft, given: ReadOptions) -> "_Template | None":
        options = draft.options
        is_plain = draft.format == "text" and options.separator in tuple(",;\t|")
        is_whole = not (draft.notes and options.footer_rows) and not draft.signs.tables
        if not (is_plain and is_whole and any(map(is_numbers, draft.columns))):
            return None
        template = cls(replace(draft), _head(_lines(data), options))
        # Its notes are then about the layout alone, and hold for the others too.
        return template if template.read(data, given) else None

    def read(self, data: bytes, given: ReadOptions) -> Draft | None:
        model, options, lines = self.draft, self.draft.options, _lines(data)
        body = lines[len(self.head) :]
        cells = "\n".join(body).replace(options.separator or ",", " ")
        if not body or _head(lines, options) != self.head or _NEEDS_CARE.search(cells):
            return None
        rows = [[cell.strip() for cell in line.split(options.separator)] for line in body]
        if any(len(row) != len(model.names) or not any(row) for row in rows):
            return None
        numeric = list[bool](map(is_numbers, model.columns))
        columns = columns_of(rows, BodyPlan(0, len(numeric), numeric, options.decimal or "."))
        numbers = np.array([x for x in columns if is_numbers(x)])
        if len(numbers) != sum(numeric) or (np.abs(numbers) >= LARGEST_EXACT).any():
            return None
        if model.decimal_in_doubt and options.separator != "," and (numbers % 1 > 0).any():
            return None
        columns, footer, notes = trim(Body(columns), given.footer_rows, model.names)
        own = options if footer == options.footer_rows else options.replace(footer_rows=footer)
        return replace(model, columns=columns, options=own, notes=model.notes + notes)


def _lines(data: bytes) -> list[str]:
    is_simple = len(data) <= _SMALL_BYTES and data.isascii()
    return [line.decode() for line in data.rstrip(b"\r\n").splitlines()] if is_simple else []


def _head(lines: list[str], options: ReadOptions) -> list[str]:
    """Take the lines above the data. Titles may differ in their numbers, such as the time."""
    skipped = options.skip_lines or 0
    titles = [re.sub(r"\d+", "0", line) for line in lines[:skipped]]
    return titles + lines[skipped : skipped + (options.header_rows or 0)]


def _copies(drafts: Drafts) -> dict[str, str]:
    """Find the files that repeat one of the same stem, as a.xlsx may repeat a.csv."""
    stems: dict[str, list[str]] = {}
    causes = {}
    for name in sorted(drafts, key=len):
        twins = stems.setdefault(COPY_ENDING.sub("", name, 1), [])
        if original := next((x for x in twins if _are_alike(drafts[x], drafts[name])), None):
            causes[name] = f"it repeats the rows of {quoted(original, 200)}"
        else:
            twins.append(name)
    return causes


def _are_alike(ours: Draft, theirs: Draft) -> bool:
    """Go by the numbers, since each format spells dates and booleans in its own way."""
    if ours.names != theirs.names or ours.rows != theirs.rows:
        return False
    both = ((numbers_in(ours, i), numbers_in(theirs, i)) for i in range(len(ours.names)))
    same = [np.allclose(a, b, 1e-6, 0, True) for a, b in both if a is not None and b is not None]
    return bool(same) and all(same)


def numbers_in(draft: Draft, place: int) -> Floats | None:
    """Give the column at `place` as numbers, or None if it is text."""
    if is_numbers(column := draft.columns[place]):
        return column
    typed = ColumnTyper(draft.options).typed(draft.names[place], column)
    return typed if isinstance(typed, np.ndarray) else None


def cells_in(column: RawColumn) -> list[str]:
    return [(cell or "").strip() for cell in cell_texts(column)]


def as_text(column: RawColumn, own_mark: str | None, mark: str | None) -> pa.Array:
    """Write a column whose decimal mark is `own_mark` as text with `mark`."""
    own_mark, mark = "." if is_numbers(column) else own_mark or ".", mark or "."
    if own_mark == mark and not is_numbers(column):
        return column.cast(pa.large_string()).fill_null("")
    cells = cells_in(column)
    if own_mark != mark:
        numbers = (x for x in set(cells) if parse_number(x.lstrip("<>≤≥= "), own_mark))
        changed = {cell: cell.translate(_OTHER_MARK) for cell in numbers}
        cells = [changed.get(cell, cell) for cell in cells]
    return pa.array(cells, pa.large_string())
