"""Recognise a known export, and leave its bookkeeping out."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.base.arrays import Mask
from pca_core.base.columns import label_of
from pca_core.base.notes import Caution, counted, named
from pca_core.reading.draft import Draft
from pca_core.reading.grid import (
    Grid,
    RawColumn,
    Row,
    is_numbers,
    numbers_of,
    trimmed,
)
from pca_core.reading.known_exports import EXPORTS, Export

# A program writes its tallies together, at one end of the table.
_END_ROWS = 10


def find_preamble(grid: Grid) -> tuple[str, list[Row]] | None:
    """The name of the export that marks where its table starts, and the rows up to that mark."""
    first = next((row[0] for row in grid.head if any(row)), "")
    for name, export in EXPORTS.items():
        if export.table_mark and first.startswith(export.table_mark[0]):
            above = list(takewhile(lambda r: not any(r) or r[0][:1] == first[0], grid.rows()))
            if export.table_mark in (row[0] for row in above if row):
                return name, above
    return None


def sample_lines(export: Export, preamble: list[Row], width: int) -> list[Row]:
    """The rows of the `preamble` that tell the samples apart, each `width` long and named."""
    found = []
    for row in filter(any, preamble):
        if match := re.fullmatch(export.sample_lines, row[0]):
            name, cells = match[1].replace("_", " "), (row[1:] + [""] * width)[: width - 1]
            # A characteristic is written as "tissue: liver".
            parts = [cell.partition(": ") for cell in cells]
            keys = {key for key, _, _ in parts if key}
            if len(keys) == 1 and any(colon for _, colon, _ in parts):
                name, cells = keys.pop(), [value for _, _, value in parts]
            if len(set(cells)) > 1:
                found.append([name, *cells])
    return found


def recognise(draft: Draft) -> str | None:
    """The name of the export whose columns or tallies `draft` has."""
    first = draft.columns[0]
    ends = (
        [] if is_numbers(first) else first[:_END_ROWS].to_pylist() + first[-_END_ROWS:].to_pylist()
    )
    for name, export in EXPORTS.items():
        if export.columns and all(_matching(pattern, draft.names) for pattern in export.columns):
            return name
        if _matching(export.tally_rows, (cell.strip() for cell in ends)):
            return name
    return None


def leave_out_bookkeeping(draft: Draft, export: Export) -> None:
    """Take `export`'s own rows and columns out of `draft`."""
    if draft.options.format_version == 1:
        export = replace(export, **export.version_1)
    tallies = _cells_matching(draft.columns[0], export.tally_rows)
    if tallies.any():
        names = named(draft.columns[0].take(np.flatnonzero(tallies)).tolist())
        draft.notes += (f"Left out the tallies {names}.",)
    flagged = _flagged(draft, export)
    if (tallies | flagged).any():
        rows = np.flatnonzero(~(tallies | flagged))
        draft.columns = [column.take(rows) for column in draft.columns]
    if unwanted := _matching(export.bookkeeping, draft.names):
        draft.drop_columns(unwanted)
        draft.notes += (f"Left out the program's own columns: {named(unwanted)}.",)
    draft.annotations += tuple(_matching(export.describing, draft.names))
    _total_the_parts(draft, export)
    if export.keyed_lines:
        draft.other_headers = _aligned_by_key(draft.other_headers, export.keyed_lines)


def _flagged(draft: Draft, export: Export) -> Mask:
    """Find the rows that the program marks as no data, and note them."""
    flagged, notes = np.zeros(draft.rows, dtype=bool), []
    for flag in export.flags:
        before = flagged.sum()
        for name in (names := _matching(flag.columns, draft.names)):
            flagged |= _cells_matching(draft.columns[draft.names.index(name)], flag.cells)
        if count := flagged.sum() - before:
            notes.append(f"{counted(count, 'row')} marked {flag.meaning} in {named(names)}")
    if notes and flagged.all():
        draft.notes += (Caution(f"Kept {' and '.join(notes)}, since there are no others."),)
        return ~flagged
    draft.notes += tuple(f"Left out {note}." for note in notes)
    return flagged


def _total_the_parts(draft: Draft, export: Export) -> None:
    """Leave one column for each sample: the file's own total, or else the sum of the parts."""
    columns, parts = dict(zip(draft.names, draft.columns, strict=True)), dict[str, list[str]]()
    for name in draft.names:
        if match := re.fullmatch(export.parts, name, re.IGNORECASE):
            parts.setdefault(match[1], []).append(name)
    decimal = draft.options.decimal or "."
    for total, names in parts.items():
        if total not in columns:
            numbers = np.array([numbers_of(columns[x], decimal) for x in names])
            place = draft.names.index(names[0])
            draft.names[place] = total
            draft.columns[place] = np.where(np.isnan(numbers).all(0), np.nan, np.nansum(numbers, 0))
    if every := [name for names in parts.values() for name in names]:
        draft.drop_columns(every)
        draft.notes += (f"Took each sample's total in place of its parts: {named(every)}.",)


def _aligned_by_key(rows: list[Row], keyed: str) -> list[Row]:
    """Give each key one row. A sample that lacks one has its later ones a line higher."""
    if not any(row[0] == keyed for row in rows):
        return rows
    aligned: dict[str, Row] = {}
    for name, *cells in rows:
        for place, cell in enumerate(cells, start=1):
            key, colon, value = cell.partition(":")
            key, value = (key.strip(), value.strip()) if colon and name == keyed else (name, cell)
            if value:
                row = aligned.setdefault(key, [key] + [""] * len(cells))
                row[place] = f"{row[place]}; {value}" if row[place] else value
    return [row for row in aligned.values() if len(set(row[1:])) > 1]


def sample_columns(export: Export, names: list[str]) -> list[str]:
    """Return the `names` that are samples, or none where `export` does not say."""
    return next(filter(None, (_matching(pattern, names) for pattern in export.samples)), [])


def _matching(pattern: str, texts: Iterable[str]) -> list[str]:
    return list(filter(re.compile(pattern, re.IGNORECASE).fullmatch, texts))


def _cells_matching(column: RawColumn, pattern: str) -> Mask:
    if is_numbers(column):
        return np.isin(column, [x for x in np.unique(column) if _matching(pattern, [label_of(x)])])
    cells = trimmed(column)
    found = pa.array(_matching(pattern, cells.unique().to_pylist()), pa.large_string())
    return np.asarray(pc.is_in(cells, found))
