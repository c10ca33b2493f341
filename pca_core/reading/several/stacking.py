"""Files with the same columns, as more rows."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from pca_core.base.arrays import Ints
from pca_core.base.notes import Caution, joined, named, quoted
from pca_core.reading.cell_signs import is_censored
from pca_core.reading.column_types import ColumnTyper
from pca_core.reading.draft import Draft
from pca_core.reading.format_options import Combination
from pca_core.reading.grid import RawColumn, is_numbers
from pca_core.reading.numbers import are_codes, are_plain, is_content
from pca_core.reading.several.members import Drafts, as_text
from pca_core.reading.summary_rows import TOTAL_LEFT_OUT, ends_with_sums


def alike(drafts: Drafts) -> Drafts:
    """Keep the files that have most of the columns that most files have. Size settles a tie."""
    headers = {name: frozenset(map(str.casefold, x.names)) for name, x in drafts.items()}
    files = Counter(headers.values())

    def merit(name: str) -> tuple[int, int]:
        return files[headers[name]], len(headers[name]) * drafts[name].rows

    usual = headers[max(drafts, key=merit)]
    # Columns with no names can only be matched by their number.
    has_names = not all(re.fullmatch(r"column \d+", name) for name in usual)
    return {
        name: drafts[name]
        for name, own in headers.items()
        if own == usual or (has_names and 2 * len(own & usual) > max(len(own), len(usual)))
    }


def stacked(drafts: Drafts, *, guess_footer: bool) -> tuple[Draft, Ints]:
    """Put the files under one another, matching columns by name. Also give each row's file."""
    if guess_footer:
        for draft in drafts.values():
            _leave_out_total(draft)
    first = next(iter(drafts.values()))
    lengths = [draft.rows for draft in drafts.values()]
    marks = [draft.options.decimal for draft in drafts.values()]
    spelt: dict[str, str] = {}
    tables = []
    for draft in drafts.values():
        is_distinct = len(set(map(str.casefold, draft.names))) == len(draft.names)
        own = [spelt.setdefault(x.casefold(), x) if is_distinct else x for x in draft.names]
        tables.append(dict(zip(own, draft.columns, strict=True)))
    names = list(dict.fromkeys(name for table in tables for name in table))
    columns: list[RawColumn] = []
    typer, labelled = ColumnTyper(first.options), {}
    for name in names:
        pieces = [
            table[name] if name in table else np.full(rows, np.nan)
            for table, rows in zip(tables, lengths, strict=True)
        ]
        if all(map(is_numbers, pieces)):
            columns.append(np.concatenate(pieces))
        else:
            texts = [as_text(x, own, marks[0]) for x, own in zip(pieces, marks, strict=True)]
            columns.append(pa.concat_arrays(texts))
            each = zip(drafts, pieces, texts, strict=True)
            worded = {file: text for file, piece, text in each if not is_numbers(piece)}
            if file := _outvoted(typer, name, columns[-1], worded):
                labelled[name] = file
    several = f"Read {len(drafts):,} files as one table, each under the last."
    notes = [several if len(drafts) > 1 else f"Read the table in {named(drafts)}."]
    if partial := [name for name in names if any(name not in table for table in tables)]:
        lacking = (file for file, x in zip(drafts, tables, strict=True) if len(x) < len(names))
        notes.append(
            Caution(f"Not every file has {named(partial)}. Cells are missing for {named(lacking)}.")
        )
    if labelled:
        where = joined(f"{quoted(name)} in {quoted(file, 200)}" for name, file in labelled.items())
        notes.append(Caution(f"Read as text in every file, since one has labels: {where}."))
    whole = replace(first, names=names, columns=columns, notes=tuple(notes), other_headers=[])
    whole.options = first.options.replace(combination=Combination(files=len(drafts)))
    whole.rows_by_file = dict(zip(drafts, lengths, strict=True))
    whole.declared_text = {name for draft in drafts.values() for name in draft.declared_text}
    whole.declared_text.update(labelled)
    return whole, np.repeat(np.arange(len(drafts)), lengths)


def _outvoted(
    typer: ColumnTyper, name: str, column: RawColumn, pieces: dict[str, pa.Array]
) -> str | None:
    """Name a file whose labels would be lost, since the whole `column` reads as numbers."""
    # A long table's values are those of every variable, so one's words must not decide.
    if (pivot := typer.options.pivot) and name == pivot.value:
        return None
    if not isinstance(numbers := typer.typed(name, column), np.ndarray):
        return None
    # Among measurements, a single word such as "failed" says only that there is none.
    fewest = 2 if (numbers[np.isfinite(numbers)] % 1).any() else 1
    for file, piece in pieces.items():
        if isinstance(alone := typer.typed(name, piece), np.ndarray):
            continue
        cells = [x for x in alone.categories.tolist() if is_content(x) and not is_censored(x)]
        words = [x for x in cells if not are_plain([x], typer.options.decimal or ".")]
        if len(words) >= fewest or are_codes(cells):
            return file
    return None


def _leave_out_total(draft: Draft) -> None:
    numbers = [column for column in draft.columns if is_numbers(column)]
    if numbers and draft.options.footer_rows is not None and ends_with_sums(np.array(numbers)):
        draft.columns = [column[:-1] for column in draft.columns]
        draft.notes += (TOTAL_LEFT_OUT,)
