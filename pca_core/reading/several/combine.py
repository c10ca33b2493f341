"""Make one table of several files, and name each that does not belong."""

import re
from collections.abc import Mapping
from pathlib import PurePath, PurePosixPath

import numpy as np
import pyarrow as pa

from pca_core.base.arrays import Ints
from pca_core.base.columns import unique_names
from pca_core.base.errors import DataError, NotATableError
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.reading.draft import Draft, Signs
from pca_core.reading.format_options import Combination, Naming
from pca_core.reading.formats.archives import unpack
from pca_core.reading.formats.dispatch import read_draft
from pca_core.reading.grid import is_numbers
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import unbundle
from pca_core.reading.several.file_names import (
    name_parts,
    naming_of,
    partitions,
    sample_names,
    stem,
    with_folders,
)
from pca_core.reading.several.members import Drafts, as_text, cells_in, numbers_in, read_members
from pca_core.reading.several.profiles import profiles_in, side_by_side
from pca_core.reading.several.stacking import alike, stacked

# Guessed for each file, so no one value holds for all.
OWN_LAYOUT = (
    *("encoding", "separator", "decimal", "sheet", "table_number"),
    *("skip_lines", "header_rows", "footer_rows", "hidden"),
)
_FILE_HEADING = re.compile("file|sample", re.IGNORECASE)
# Whole numbers up to here turn up in any table, as do its rows' own numbers.
_SMALL = 100


def read_files(data: bytes, given: ReadOptions, path: str = "") -> Draft:
    """Read one file, or a zip of several. `path` is the file's, or that of the files' folder."""
    inner, kind, notes = unpack(data)
    if kind == "several":
        folder = PurePath("" if path.lower().endswith(".zip") else path)
        return _combined(*unbundle(inner), given, folder)
    draft = read_draft(inner, given.replace(combination=None))
    draft.notes = notes + draft.notes
    # One new sample, for an analysis of several.
    if given.several_files == "samples" and (one := profiles_in({"the file": draft})):
        draft = side_by_side(one, given)
        draft.is_combined = True
    if path and (naming := _naming_in(given)):
        names = with_folders([PurePath(path).name], PurePath(path).parent, naming)
        _describe_by_name(draft, names, np.zeros(draft.rows, int), naming)
    return draft


def left_out(causes: Mapping[str, str]) -> Notes:
    """Name the files that were left out, in one note for each cause."""
    by_cause: dict[str, list[str]] = {}
    for name, cause in causes.items():
        by_cause.setdefault(cause, []).append(quoted(name, 200))
    return tuple(Caution(f"Left out {joined(x, 20)}: {cause}.") for cause, x in by_cause.items())


def _combined(
    files: dict[str, bytes], causes: dict[str, str], given: ReadOptions, folder: PurePath
) -> Draft:
    drafts, unread = read_members(files, given)
    causes |= unread
    if not drafts:
        refusal = DataError if files else NotATableError
        raise refusal(" ".join(["None of the files holds a table.", *left_out(causes)[:3]]))
    kept = alike(drafts)
    profiles = {} if given.several_files == "rows" else profiles_in(drafts)
    if profiles and (given.several_files or len(profiles) > max(1, len(kept) / 2)):
        kept, whole = {name: drafts[name] for name in profiles}, side_by_side(profiles, given)
        file_of = np.arange(len(kept))
        shape, misfit = "samples", "it does not have the others' axis or ids"
    else:
        whole, file_of = stacked(kept, guess_footer=given.footer_rows is None)
        shape, misfit = "rows", "it does not have the table's columns"
    names = list(kept)
    whole.format, whole.sheets = kept[names[0]].format, kept[names[0]].sheets
    whole.signs, whole.is_combined = Signs(), True
    whole.options = whole.options.replace(footer_rows=None, several_files=shape)
    whole.notes += _notes_of(kept)
    if len(names) > 1 or _naming_in(given):
        naming = _naming_in(given) or naming_of(names)
        _describe_by_name(whole, with_folders(names, folder, naming), file_of, naming)
    sheets = {}
    for name in (name for name in drafts if name not in kept):
        if (key := _join_sheet(whole, name, drafts[name], names, file_of)) is None:
            causes[name] = misfit
        else:
            sheets[name] = key
    _record(whole, sheets=tuple(sheets.items()))
    whole.notes += left_out(causes)
    return whole


def _naming_in(given: ReadOptions) -> Naming | None:
    """Give that of the fitted files, which new ones follow however few they are."""
    return given.combination.naming if given.combination else None


def _describe_by_name(whole: Draft, names: list[str], file_of: Ints, naming: Naming) -> None:
    """Add the columns that the files' `names` give."""
    for name, cells in partitions(names).items():
        if name not in whole.names:
            whole.names.append(name)
            whole.columns.append(_by_row(cells, file_of))
    is_by_sample = whole.is_combined and whole.options.several_files == "samples"
    labels = {"sample": sample_names(names)} if is_by_sample else {"file": names}
    labels |= name_parts(names, naming)
    added = _describe(whole, {x: _by_row(cells, file_of) for x, cells in labels.items()})
    whole.declared_text |= set(added)
    whole.other_headers = [x + [""] * (len(whole.names) - len(x)) for x in whole.other_headers]
    if is_by_sample:
        # The first column names the rows.
        whole.put_first(whole.names.index(added[0]))
    source = "the files' names" if len(names) > 1 else "the file's name"
    whole.notes += (f"Made {named(added)} from {source}.",)
    _record(whole, naming=naming)


def _record(whole: Draft, **done: object) -> None:
    so_far = whole.options.combination or Combination(files=1)
    whole.options = whole.options.replace(combination=so_far.replace(**done))


def _by_row(cells: list[str], file_of: Ints) -> pa.Array:
    return pa.array(cells, pa.large_string()).take(file_of)


def _describe(whole: Draft, columns: dict[str, pa.Array]) -> list[str]:
    """Add `columns`, which are features only by choice, and give the names that they got."""
    added = unique_names([*whole.names, *columns])[0][len(whole.names) :]
    whole.names += added
    whole.columns += columns.values()
    whole.annotations += tuple(added)
    return added


def _notes_of(drafts: Drafts) -> Notes:
    files: dict[str, list[str]] = {}
    for name, draft in drafts.items():
        for note in draft.notes:
            files.setdefault(note, []).append(name)
    return tuple(type(note)(f"In {named(names, 3)}: {note}") for note, names in files.items())


def _are_small(ids: set[str], most: int) -> bool:
    """Tell whether most `ids` are whole numbers up to `most`, which match by chance."""
    small = [x for x in ids if re.fullmatch("0|[1-9][0-9]{0,8}", x) and int(x) <= most]
    return 2 * len(small) > len(ids)


def _join_sheet(
    whole: Draft, name: str, sheet: Draft, files: list[str], file_of: Ints
) -> str | None:
    """Join `sheet` by a column that names most of the files or of the table's ids, and name it."""
    bare = [PurePosixPath(file).name for file in files]
    spellings = (files, bare, list(map(stem, bare)), sample_names(files))
    # The ids, each row's place among them, and the heading that a sheet would give them.
    keys = [(cells, file_of, _FILE_HEADING) for cells in spellings]
    for place in [i for i, x in enumerate(whole.columns) if not is_numbers(x)][:3]:
        encoded = as_text(whole.columns[place], None, None).dictionary_encode()
        heading = re.compile(f"^{re.escape(whole.names[place])}$", re.IGNORECASE)
        keys.append((cells_in(encoded.dictionary), np.asarray(encoded.indices), heading))
    best = None
    for place, column in enumerate(sheet.columns[:12] if len(sheet.columns) > 1 else []):
        rows = {cell: row for row, cell in enumerate(cells_in(column))}
        for cells, codes, heading in keys if len(rows) == len(column) else []:
            is_chance = _are_small(rows.keys() & cells, max(_SMALL, 2 * len(cells)))
            if is_chance and not heading.search(sheet.names[place]):
                continue
            found = np.array([rows.get(cell, -1) if cell else -1 for cell in cells])
            share = (found >= 0).mean()
            if len(set(found) - {-1}) > 1 and share > (best[0] if best else 0.5):
                best = share, place, found[codes]
    if not best:
        return None
    _, key, row_of = best
    taken = pa.array(row_of, mask=row_of < 0)
    marks = sheet.options.decimal, whole.options.decimal
    places = [place for place in range(len(sheet.names)) if place != key]
    columns = {
        sheet.names[i]: as_text(sheet.columns[i], *marks).take(taken).fill_null("") for i in places
    }
    added, matched = _describe(whole, columns), counted((row_of >= 0).sum(), "row")
    # The sheet says what is text, however many rows each of its cells goes to.
    whole.declared_text |= {
        title for title, i in zip(added, places, strict=True) if numbers_in(sheet, i) is None
    }
    by = f"from {quoted(name, 200)} to {matched}, by its {quoted(sheet.names[key])}"
    whole.notes += (f"Joined {named(added)} {by}.", *_notes_of({name: sheet}))
    if len(lacking := np.unique(file_of[row_of < 0])):
        where = named(files[i] for i in lacking)
        whole.notes += (Caution(f"{quoted(name, 200)} has nothing for rows from {where}."),)
    return sheet.names[key]
