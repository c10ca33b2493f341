"""Tell the table's files from others beside them, and from copies. Name each that is left out."""

import filecmp
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, named, quoted
from pca_core.reading.column_types import ColumnTyper
from pca_core.reading.formats.archives import unpack
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import file_bytes
from pca_core.reading.several.combine import left_out
from pca_core.reading.several.file_errors import blamed_on
from pca_core.reading.several.file_names import COPY_ENDING
from pca_core.reading.several.folder_contents import Paths, find_files
from pca_core.streaming.formats import own_layout
from pca_core.streaming.head import head_of, start_of, text_start
from pca_core.streaming.parts import Part, whole_file

_PACKED = r"\.(gz|gzip|bz2|xz|zst|zstd|zip|lz4|snappy|deflate|7z)"
_TABLE = re.compile(rf".*\.(parquet|parq|pq|csv|tsv)({_PACKED})*", re.IGNORECASE)
_PAPERWORK = re.compile(r"(read[ _-]?me|licen[cs]e)(\..*)?", re.IGNORECASE)
_COMPARED_ROWS = 200


def table_files(paths: Paths, options: ReadOptions) -> tuple[list[Part], Notes]:
    """List the files that are the table's. Those given by name are, and so is CSV or Parquet."""
    found = find_files(paths)
    files = [whole_file(file, found.name_of(file)) for file in found.files]
    by_name = set(map(str, found.by_name))
    sure = {x for x in files if x.path in by_name or x.is_parquet or _TABLE.fullmatch(x.name)}
    causes = {
        file: "it is empty"
        for file in files
        if len(files) > 1 and not file.is_parquet and not Path(file.path).stat().st_size
    }
    causes |= {
        file: "it is no data, by its name"
        for file in files
        if file not in sure and _PAPERWORK.fullmatch(Path(file.name).name)
    }
    if not (rest := [file for file in files if file not in causes]):
        raise DataError(
            f"There is no Parquet or CSV file with rows: {named(x.name for x in files)}."
        )
    if others := [file for file in rest if file not in sure]:
        # With nothing else to go by, the table is what the largest file holds.
        largest = max(others, key=lambda file: Path(file.path).stat().st_size)
        known = head_of([file for file in rest if file in sure] or [largest], options).starts[0]
        for file in others:
            if cause := _why_foreign(file, known.draft.names, known.draft.options, options):
                causes[file] = cause
    causes |= _copies([file for file in files if file not in causes], sure, options)
    notes = found.notes + left_out({file.name: cause for file, cause in causes.items()})
    return [file for file in files if file not in causes], notes


def _why_foreign(file: Part, columns: list[str], shared: ReadOptions, given: ReadOptions) -> str:
    """Give no cause for a file with most of the `columns`: it is read, or refused by its line."""
    with suppress(DataError), blamed_on(file.name):
        # This is quick, and it also tells a header that stands alone.
        text = text_start(file, given)[0]
        if text and own_layout(text, columns, shared)[0] is not shared:
            return ""
    try:
        names = start_of(file, given).draft.names
    except DataError as error:
        return f"it cannot be read ({str(error).removeprefix(quoted(file.name, 200)).strip(':. ')})"
    is_alike = len(set(names) & set(columns)) * 2 > len(columns)
    return "" if is_alike else "it does not have the table's columns"


def _copies(files: list[Part], sure: set[Part], options: ReadOptions) -> dict[Part, str]:
    """Find the files that repeat one of the same stem, as a.csv.gz may repeat a.csv."""
    stems: dict[Path, list[Part]] = {}
    for file in sorted(files, key=lambda file: (file not in sure, len(file.name))):
        path = Path(file.path)
        stems.setdefault(path.parent / COPY_ENDING.sub("", path.name, 1), []).append(file)
    causes = {}
    for twins in (twins for twins in stems.values() if len(twins) > 1):
        kept = list[tuple[Part, dict[str, Floats]]]()
        for file in twins:
            rows = _first_rows(file, options)
            original = next((other for other, theirs in kept if _start_alike(rows, theirs)), None)
            if original is None:
                kept.append((file, rows))
            elif file not in sure or _have_the_same_bytes(original, file):
                causes[file] = f"it repeats the rows of {quoted(original.name, 200)}"
            else:
                raise DataError(
                    f"{quoted(original.name, 200)} and {quoted(file.name, 200)} start with the "
                    "same rows, which would count twice. Remove one, or give a pattern that takes "
                    "only one."
                )
    return causes


def _first_rows(file: Part, options: ReadOptions) -> dict[str, Floats]:
    """Take the numbers alone, since each format spells dates and booleans in its own way."""
    try:
        draft = start_of(file, options).draft
    except DataError:
        return {}  # It is named when it is read.
    typer, columns = ColumnTyper(draft.options), zip(draft.names, draft.columns, strict=True)
    typed = {name: typer.typed(name, column[:_COMPARED_ROWS]) for name, column in columns}
    numbers = {name: x for name, x in typed.items() if isinstance(x, np.ndarray)}
    return numbers or {
        name: pd.util.hash_array(np.asarray(x, object)) / 1 for name, x in typed.items()
    }


def _start_alike(ours: dict[str, Floats], theirs: dict[str, Floats]) -> bool:
    """Allow for rounding, and for a few rows that were edited."""
    if not (names := list(ours.keys() & theirs.keys())):
        return False
    rows = min(len(ours[names[0]]), len(theirs[names[0]]))
    cells = [np.isclose(ours[x][:rows], theirs[x][:rows], 1e-6, 0, True) for x in names]
    return int(np.all(cells, axis=0).sum()) > 0.9 * rows


def _have_the_same_bytes(first: Part, second: Part) -> bool:
    with suppress(DataError):
        return filecmp.cmp(first.path, second.path, shallow=False) or (
            unpack(file_bytes(first.path))[0] == unpack(file_bytes(second.path))[0]
        )
    return False
