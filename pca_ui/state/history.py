"""Undo as differences: each step holds only what turns one Setup into its neighbour."""

import json
from collections.abc import Hashable
from typing import Any, Self

import pca_core as pc
from pca_core.base.settings import Settings
from pca_core.base.version import VERSION
from pca_ui.state.differences import Difference, name_change
from pca_ui.state.setup import Setup


class UndoStep(Settings):
    """The way from one Setup to the one before it or, for a redo, after it."""

    # The JSON of a `delta`. As text it takes little memory, and is quick to save.
    delta: str
    change: Difference
    # Of the files that the Setup at its end needs.
    digests: tuple[str, ...]
    written_by: str

    @classmethod
    def between(cls, start: Setup, end: Setup, *, back: bool) -> Self:
        found = delta(start.model_dump(mode="json"), end.model_dump(mode="json"))
        return cls(
            delta=json.dumps(found, separators=(",", ":")),
            change=name_change(end, start) if back else name_change(start, end),
            digests=tuple(file.digest for file in end.origin.files),
            written_by=VERSION,
        )

    def taken_from(self, start: Setup) -> Setup:
        try:
            end = patched(start.model_dump(mode="json"), json.loads(self.delta))
        except (ValueError, LookupError, TypeError):
            raise pc.DataError("This step of the study's history is damaged.") from None
        return Setup.from_json(json.dumps(end))


def delta(old: Any, new: Any) -> dict[str, Any]:
    """Say how to make the JSON value `new` from `old`."""
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        return {"fields": {key: delta(old[key], x) for key, x in new.items() if x != old[key]}}
    if isinstance(old, list) and isinstance(new, list):
        return {"runs": _runs(old, new)}
    return {"value": new}


def patched(old: Any, change: dict[str, Any]) -> Any:
    """Apply a `delta`. The result shares with `old` whatever did not change."""
    if "fields" in change:
        return old | {key: patched(old[key], inner) for key, inner in change["fields"].items()}
    if "runs" in change:
        runs = (old[slice(*x["old"])] if "old" in x else x["new"] for x in change["runs"])
        return [item for run in runs for item in run]
    return change["value"]


def _runs(old: list[Any], new: list[Any]) -> list[dict[str, list[Any]]]:
    """Cut `new` into slices of `old` and new items, in one pass. difflib would be quadratic."""
    places = {_key(item): place for place, item in enumerate(old)}
    runs: list[dict[str, list[Any]]] = []
    for item in new:
        last = runs[-1] if runs else {}
        if "old" in last and (stop := last["old"][1]) < len(old) and old[stop] == item:
            last["old"][1] += 1
        elif (place := places.get(_key(item))) is not None:
            runs.append({"old": [place, place + 1]})
        elif "new" in last:
            last["new"].append(item)
        else:
            runs.append({"new": [item]})
    return runs


def _key(item: Any) -> Hashable:
    return (json.dumps(item),) if isinstance(item, dict | list) else item
