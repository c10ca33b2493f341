"""Small files that start alike are read as one piece, since each reading has a fixed cost."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from pca_core.base.errors import DataError
from pca_core.reading.footer_rows import may_be_footer
from pca_core.reading.formats.archives import unpack
from pca_core.reading.formats.parquet import PARQUET_ERRORS, stated_size
from pca_core.reading.several.file_names import folder_keys
from pca_core.streaming.formats import is_delimited, own_layout, parquet_tables
from pca_core.streaming.part_reader import Piece, Reading, header_lines, is_in_one_case
from pca_core.streaming.parts import Part

_SMALL_BYTES = 2**18
# Few enough that one odd file slows down only its neighbours.
_MOST_FILES = 64


@dataclass(frozen=True)
class Task:
    """One part, or a run of small files in one folder."""

    parts: list[Part]

    @property
    def name(self) -> str:
        return self.parts[0].name

    def pieces(self, reading: Reading) -> Iterator[Piece]:
        if piece := self.as_one_piece(reading):
            yield piece
        else:
            for part in self.parts:
                yield from reading.pieces(part)

    def as_one_piece(self, reading: Reading) -> Piece | None:
        """Give None where there is anything to say. Read alone, each file is then named."""
        if len(self.parts) > 1:
            join = _joined_parquet if self.parts[0].is_parquet else _joined_text
            with suppress(DataError, *PARQUET_ERRORS):
                piece = join(reading, self.parts)
                return piece if piece and _is_plain(reading, piece) else None
        return None


def tasks_of(parts: Sequence[Part]) -> list[Task]:
    tasks, last = list[Task](), None
    for part in parts:
        kind = (part.is_parquet, folder_keys(part.name)) if _is_small(part) else None
        if kind and kind == last and len(tasks[-1].parts) < _MOST_FILES:
            tasks[-1].parts.append(part)
        else:
            tasks.append(Task([part]))
        last = kind
    return tasks


def _is_small(part: Part) -> bool:
    with suppress(OSError):
        return not (part.start or part.options) and Path(part.path).stat().st_size <= _SMALL_BYTES
    return False


def _is_plain(reading: Reading, piece: Piece) -> bool:
    """Tell whether each line was a row, and each file has the same false and true."""
    spellings = (piece.frame[name].cat.categories.tolist() for name in reading.booleans)
    is_whole = len(piece.frame) == sum(piece.rows.values())
    return is_whole and not piece.notes and all(map(is_in_one_case, spellings))


def _joined_text(reading: Reading, parts: list[Part]) -> Piece | None:
    options, above = reading.options, header_lines(reading.options)
    if options.footer_rows or not options.separator or " " in options.separator:
        return None
    head, lines, rows = None, list[bytes](), {}
    for part in parts:
        data = _small_text(part)
        own = data.splitlines()
        head = own[:above] if head is None else head
        if len(own) <= above or own[:above] != head or data.count(b'"') % 2:
            return None
        if may_be_footer(
            [x.strip().strip('"').strip() for x in own[-1].decode().split(options.separator)]
        ):
            return None
        lines += own[above:]
        rows[part] = len(own) - above
    text = b"\n".join([*(head or ()), *lines, b""])
    if own_layout(text, reading.columns, options) != (options, ()):
        return None
    pieces = list(reading.text_pieces(text, parts[0]))
    return pieces[0]._replace(rows=rows) if pieces else None


def _small_text(part: Part) -> bytes:
    """Give the file's text, or nothing unless it is delimited UTF-8 and small once unpacked."""
    data, kind, _ = unpack(Path(part.path).read_bytes())
    is_plain = kind == "text" and len(data) <= _SMALL_BYTES and b"\0" not in data
    return data if is_plain and is_delimited(data) and data.decode() else b""


def _joined_parquet(reading: Reading, parts: list[Part]) -> Piece | None:
    tables, rows = [], {}
    for part in parts:
        if stated_size(Path(part.path).read_bytes()) > _SMALL_BYTES:
            return None
        tables += (own := list(parquet_tables(part, _SMALL_BYTES)))
        rows[part] = sum(table.num_rows for table in own)
    pieces = list(reading.table_pieces(pa.concat_tables(tables), parts[0], 0))
    return pieces[0]._replace(rows=rows) if pieces else None
