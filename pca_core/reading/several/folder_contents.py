"""Which files a folder or a pattern means."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path

from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, named, quoted
from pca_core.reading.several.file_names import RECORDS, natural_key
from pca_core.reading.several.transaction_logs import current_files

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True)
class Found:
    """The files at some paths, and what was passed over for its name or by a table's log."""

    files: list[Path]
    by_name: set[Path]
    folder: str
    hidden: list[Path]
    superseded: list[Path]
    notes: Notes

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()


def paths_in(paths: Paths) -> list[Path]:
    return [Path(x) for x in ([paths] if isinstance(paths, str | PathLike) else paths)]


def is_pattern(path: str | PathLike[str]) -> bool:
    return not Path(path).exists() and bool(re.search(r"[*?\[]", str(path)))


def find_files(paths: Paths) -> Found:
    """List each file once. In a folder or a pattern, part-2 comes before part-10."""
    if not (given := paths_in(paths)):
        raise DataError("No file is given.")
    by_name = {path.absolute() for path in given if not is_pattern(path) and not path.is_dir()}
    hidden = list[Path]()
    found = {file.resolve(): file.absolute() for path in given for file in _files_at(path, hidden)}
    folders = [path.absolute() for path in given if path.is_dir()]
    shared = os.path.commonpath([*folders, *(file.parent for file in found.values())])
    files, notes = list(found.values()), Notes()
    if len(files) > 1 or not by_name:
        # The shell may have expanded the pattern.
        depth = len(Path(shared).parts)
        unfinished = {file for file in files if "_temporary" in file.parts[depth:]}
        hidden += sorted(unfinished)
        files, notes = current_files([file for file in files if file not in unfinished])
    if not files:
        raise DataError(f"There is no finished Parquet or CSV file at {named(given)}.")
    if hidden:
        names = named(dict.fromkeys(os.path.relpath(path, shared) for path in hidden))
        notes += (Caution(f"Left out {names}: a name that starts with . or _ marks no data."),)
    superseded = sorted({*found.values()} - {*files, *hidden})
    return Found(files, by_name, shared, hidden, superseded, notes)


def _files_at(path: Path, hidden: list[Path]) -> list[Path]:
    """Add what is passed over for its name to `hidden`."""
    if is_pattern(path):
        matches = glob.glob(str(path), recursive=True, include_hidden=True)  # noqa: PTH207
        asked = [part for part in path.parts if part[0] in "._" or not is_pattern(part)]
        shown = [x for x in map(Path, matches) if not _is_hidden(x, asked, hidden)]
    else:
        shown = [path]
    seen = set[Path]()
    if not (files := [file for x in shown for file in _walk(x, hidden, seen)]):
        raise DataError(f"There is no Parquet or CSV file at {quoted(path, 200)}.")
    return sorted(files, key=lambda file: natural_key(file.as_posix()))


def _walk(path: Path, hidden: list[Path], seen: set[Path]) -> Iterator[Path]:
    """Follow links, but into each folder only once."""
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise DataError(f"{quoted(path, 200)} is a pipe or a device, and cannot be read twice.")
        yield path
    elif (folder := path.resolve()) not in seen:
        seen.add(folder)
        try:
            inside = sorted(path.iterdir())
        except OSError as error:
            raise DataError(f"{quoted(path, 200)} cannot be read: {error.strerror}.") from None
        asked = list(map(glob.escape, path.parts))
        for entry in inside:
            if not _is_hidden(entry, asked, hidden):
                yield from _walk(entry, hidden, seen)


def _is_hidden(path: Path, asked: list[str], hidden: list[Path]) -> bool:
    """Tell whether a name in `path` is a writer's own, unless a pattern `asked` for it."""
    for depth, name in enumerate(path.parts, start=1):
        is_record = RECORDS.fullmatch(name)
        # A folder such as _year=2020 holds data.
        is_marked = name[0] in "._" and "=" not in name
        if (is_record or is_marked) and not any(x == name or fnmatchcase(name, x) for x in asked):
            hidden += [] if is_record else [Path(*path.parts[:depth])]
            return True
    return False
