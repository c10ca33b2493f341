"""A Delta table keeps its old files beside the current ones, and only its log tells them apart."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow.parquet

from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, quoted
from pca_core.reading.several.file_errors import blamed_on

_DIGITS = "[0-9]" * 20
_OTHER_LOGS = {"an Iceberg": "metadata/*.metadata.json", "a Hudi": ".hoodie"}
_EXPORT = "Export its current rows as plain Parquet, and fit those."


def current_files(files: list[Path]) -> tuple[list[Path], Notes]:
    """Drop those of `files` that lie in a Delta table and are not in its latest version."""
    notes: Notes = ()
    for folder in sorted({folder for x in {f.parent for f in files} for folder in (x, *x.parents)}):
        for kind, sign in _OTHER_LOGS.items():
            if any(folder.glob(sign)):
                raise DataError(
                    f"{quoted(folder, 200)} is {kind} table, whose files may hold rows that were "
                    f"deleted or replaced. {_EXPORT}"
                )
        if not any((folder / "_delta_log").glob("*")):
            continue
        with blamed_on(str(folder / "_delta_log")):
            current = _replay(folder)
        before = len(files)
        files = [file for file in files if file in current or not file.is_relative_to(folder)]
        if old := before - len(files):
            table = f"the current version of the Delta table {quoted(folder.name)}"
            notes += (f"Left out {counted(old, 'file')} that {table} does not list.",)
    return files, notes


def _replay(table: Path) -> set[Path]:
    current: dict[Path, Any] = {}
    is_renamed = False
    for actions in _versions(table / "_delta_log"):
        # Within one version the order means nothing, and a file may be removed and added again.
        for action in filter(None, (x.get("remove") for x in actions)):
            current.pop(table / unquote(action["path"]), None)
        for action in filter(None, (x.get("add") for x in actions)):
            current[table / unquote(action["path"])] = action.get("deletionVector")
        for action in filter(None, (x.get("metaData") for x in actions)):
            settings = dict(action.get("configuration") or {})
            is_renamed = settings.get("delta.columnMapping.mode", "none") != "none"
        if any(x.get("sidecar") for x in actions):
            raise DataError(f"Its checkpoint is of a kind that cannot be read. {_EXPORT}")
    if is_renamed or any(current.values()):
        raise DataError(f"The table has deletion vectors or mapped columns. {_EXPORT}")
    if absent := sorted(file for file in current if not file.exists()):
        raise DataError(f"It lists {quoted(absent[0], 200)}, which is missing. Copy it again.")
    return set(current)


def _versions(log: Path) -> Iterator[list[dict[str, Any]]]:
    """Yield each version's actions, from the latest checkpoint on."""
    commits = {int(file.stem): file for file in log.glob(f"{_DIGITS}.json")}
    checkpoints = sorted(log.glob(f"{_DIGITS}.checkpoint*.parquet"))
    start = -1
    if checkpoints:
        start = int(checkpoints[-1].name[:20])
        latest = (file for file in checkpoints if int(file.name[:20]) == start)
        yield [row for file in latest for row in pyarrow.parquet.read_table(file).to_pylist()]
    for version in range(start + 1, max(start, 0, *commits) + 1):
        if version not in commits:
            raise DataError(f"Version {version} is missing from it. {_EXPORT}")
        yield [json.loads(x) for x in commits[version].read_bytes().splitlines() if x.strip()]
