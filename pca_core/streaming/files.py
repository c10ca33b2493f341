"""Files as one table: the reading, guessed once from their start, and their parts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pca_core.base.columns import ANNOTATIONS, BOOLEAN_SPELLINGS, numeric_names
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, named, prefixed
from pca_core.reading.column_types import has_region_codes
from pca_core.reading.formats.archives import is_packed
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.file_errors import blamed_on
from pca_core.reading.several.file_names import folder_keys
from pca_core.reading.several.folder_contents import Paths
from pca_core.reading.table import Table, read_table
from pca_core.streaming.file_selection import table_files
from pca_core.streaming.formats import own_layout
from pca_core.streaming.head import Head, head_of, text_start
from pca_core.streaming.part_reader import Reading
from pca_core.streaming.parts import Part, is_long, parquet_parts, text_parts
from pca_core.streaming.small_files import Task, tasks_of

# Each rearranges or looks through a whole table.
_WHOLE_TABLE_OPTIONS = ("transpose", "pivot", "fill_down", "export", "table_number")


@dataclass(frozen=True, eq=False)
class Found:
    """The table's `files`, their first rows, and `notes` on the files that were left out."""

    files: list[Part]
    head: Head
    notes: Notes


@dataclass(frozen=True, eq=False)
class Files:
    """`head` is the start of the table, as it was guessed. `rows` is only an estimate for text."""

    parts: tuple[Part, ...]
    reading: Reading
    head: Table
    paths: tuple[str, ...]
    rows: int
    left_out: Notes

    @property
    def notes(self) -> Notes:
        """On the files that were left out, and what the reader said of the head."""
        start = f"In the first {counted(len(self.head.frame), 'row')}: "
        # A column that is empty so far may have values later.
        said = (x for x in self.head.notes if not x.startswith("Dropped"))
        return self.left_out + prefixed(start, said)

    @cached_property
    def tasks(self) -> list[Task]:
        """The parts, with small files taken together."""
        return tasks_of(self.parts)

    @property
    def needs_counting(self) -> bool:
        """Whether some part does not know which row of its file it starts at."""
        return any(part.start and not part.rows_before for part in self.parts)

    def counted_as(self, rows: Sequence[int]) -> "Files":
        """With parts that know where they start, from each one's `rows`."""
        parts, before = [], 0
        for part, count in zip(self.parts, rows, strict=True):
            before = before if part.start else 0
            parts.append(replace(part, rows_before=before))
            before += count
        return replace(self, parts=tuple(parts), rows=sum(rows))

    def with_texts(self, names: Collection[str]) -> "Files":
        """Settle the untyped columns: those with these `names` are text, and the rest numbers."""
        old = self.reading
        reading = replace(
            old,
            numbers=tuple(name for name in old.numbers if name not in names),
            texts=(*old.texts, *sorted(names)),
            booleans={**old.booleans, **dict.fromkeys(names, BOOLEAN_SPELLINGS[0])},
            untyped=frozenset(),
        )
        return replace(self, reading=reading)


def open_files(paths: Paths, options: ReadOptions) -> Files:
    """Look at the start of the files at `paths`, and cut them into parts."""
    return files_of(survey(paths, options), options)


def survey(paths: Paths, options: ReadOptions) -> Found:
    """Find the table's files at `paths`: a folder, a pattern or a file, or several."""
    _require_streamable(options)
    files, left_out = table_files(paths, options)
    return Found(files, head_of(files, options), left_out)


def files_of(
    found: Found, options: ReadOptions, read: Callable[[bytes, ReadOptions], Table] = read_table
) -> Files:
    """Guess the reading with `read`, from a small file like those `found`, and cut them."""
    _require_streamable(options)
    with blamed_on(found.head.name):
        head = read(found.head.data, options.replace(footer_rows=0, encoding=None))
        _require_streamable(head.options)
        reading = _reading(head, found.head, options)
    parts, rows = list[Part](), 0.0
    row_bytes = len(found.head.data) / len(head.frame)
    for file in found.files:
        if file.is_parquet:
            own, count = parquet_parts(file)
            parts += own
            rows += count
        else:
            parts += _text_parts(file, reading)
            rows += Path(file.path).stat().st_size / row_bytes
    numbered = tuple(replace(part, number=number) for number, part in enumerate(parts))
    return Files(
        numbered, reading, head, tuple(x.path for x in found.files), int(rows), found.notes
    )


def _require_streamable(options: ReadOptions) -> None:
    if used := [name for name in _WHOLE_TABLE_OPTIONS if getattr(options, name)]:
        raise DataError(
            f"The reading option {named(used)} needs the whole table at once, so it cannot be "
            "used on files that are read in parts."
        )


def _reading(table: Table, head: Head, given: ReadOptions) -> Reading:
    frame, drafts = table.frame, [start.draft for start in head.starts]
    # What one file declares holds for all, though a head of text cannot show it.
    declared = {name for draft in drafts for name in draft.declared_text}
    if annotations := tuple(dict.fromkeys(x for draft in drafts for x in draft.annotations)):
        frame.attrs[ANNOTATIONS] = annotations
    frame.attrs.update(drafts[0].attrs.items())
    forced = {*table.options.number_columns, *annotations}
    numbers = [name for name in numeric_names(frame) if name in forced or name not in declared]
    is_empty = frame.isna().all()
    numbers = [x for x in numbers if not (is_empty[x] and x in table.options.text_columns)]
    texts = frame.columns.difference(numbers, sort=False).tolist()
    levels = {x: frame[x].cat.categories.tolist() for x in texts if frame[x].dtype == "category"}
    keys = (key for key in folder_keys(head.starts[0].file.name) if key not in frame)
    return Reading(
        table.options.replace(footer_rows=given.footer_rows, encoding=given.encoding),
        table.file_columns,
        tuple(numbers),
        (*texts, *keys),
        frozenset(name for name, own in levels.items() if "NA" in own or has_region_codes(own)),
        {name: unit for start in head.starts for name, unit in start.units.items()},
        {name: x for name in texts if (x := _boolean_spelling(levels.get(name, [])))},
        frozenset(name for name in numbers if is_empty[name] and name not in forced),
    )


def _boolean_spelling(levels: list[str]) -> tuple[str, str] | None:
    """Choose one spelling for a column that has only false and true so far."""
    if not set(levels) <= {label for spelling in BOOLEAN_SPELLINGS for label in spelling}:
        return None
    return next((x for x in BOOLEAN_SPELLINGS if set(levels) <= set(x)), BOOLEAN_SPELLINGS[0])


def _text_parts(file: Part, reading: Reading) -> list[Part]:
    """One that cannot be cut at a newline is read whole, within the limit for a file."""
    with blamed_on(file.name), Path(file.path).open("rb") as stream:
        if not is_long(file) or is_packed(stream.read(16)):
            return [file]
        text, encoding = text_start(file, reading.options)
    if not text or encoding.startswith(("utf-16", "utf-32")):
        return [file]
    options = own_layout(text, reading.columns, reading.options)[0]
    # Later parts are read in the older encoding that the start shows.
    options = options if encoding.startswith("utf") else options.replace(encoding=encoding)
    return text_parts(replace(file, options=options))
