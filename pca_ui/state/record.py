"""What is saved of a study: its name, its choices, its look and its history."""

import json
from contextlib import suppress
from copy import deepcopy
from itertools import accumulate, chain, pairwise
from typing import Self

import pca_core as pc
from pca_core.base.settings import Settings
from pca_core.base.version import VERSION
from pca_ui.state.history import UndoStep, patched
from pca_ui.state.setup import FileRef, Setup
from pca_ui.state.upgrade import Json, upgrade_record
from pca_ui.state.view import View


class NewFileRef(Settings):
    file: FileRef
    options: pc.ReadOptions
    start_year: int | None


class Record(Settings):
    """All there is to a study, given its files."""

    name: str
    started: float
    setup: Setup
    view: View
    # Each leads away from `setup`, nearest first.
    past: tuple[UndoStep, ...] = ()
    future: tuple[UndoStep, ...] = ()
    new_file: NewFileRef | None = None
    # Some of the file's column names, by which a later copy of it is recognised.
    columns: tuple[str, ...] = ()
    # The release that started the study. It stays when a later one saves it.
    started_by: str = "1.0.0"
    # To be said once, when it is next opened.
    notice: str = ""

    @property
    def digests(self) -> set[str]:
        """List those of every file that it needs, now or after an undo."""
        files = self.setup.origin.files + ([self.new_file.file] if self.new_file else [])
        steps = (step.digests for step in (*self.past, *self.future))
        return {file.digest for file in files}.union(*steps)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read a record of any release. An earlier one's history is upgraded Setup by Setup."""
        with suppress(ValueError):
            record = cls.model_validate_json(text)
            is_current = all(x.written_by == VERSION for x in (*record.past, *record.future))
            if is_current and json.loads(record.model_dump_json()) == json.loads(text):
                return record
        stored: dict[str, list[Json]] = {}
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            fields = json.loads(text)
            stored = _take_history(fields)
            upgrade_record(fields, [fields["setup"], *stored["past"], *stored["future"]])
            text = json.dumps(fields)
        record = super().from_json(text)
        steps = {side: _steps(record.setup, x, back=side == "past") for side, x in stored.items()}
        return record.replace(**steps)


def _steps(start: Setup, stored: list[Json], *, back: bool) -> list[UndoStep]:
    setups = chain([start], (Setup.from_json(json.dumps(one)) for one in stored))
    return [UndoStep.between(*pair, back=back) for pair in pairwise(setups)]


def _take_history(record: Json) -> dict[str, list[Json]]:
    """Remove the past and the future from `record`, and return their Setups, nearest first."""
    past, future = record.pop("past", []), record.pop("future", [])
    if any("delta" in step for step in past + future):
        return {"past": _walk(record["setup"], past), "future": _walk(record["setup"], future)}
    # Release 2 kept whole Setups, oldest first, and numbered the labels that it had written before.
    written: list[str] = []
    for setup in (record["setup"], *past, *future):
        for column in setup["recipe"].get("added_columns", ()):
            if isinstance(column["packed"], int):
                column["packed"] = written[column["packed"]]
            else:
                written.append(column["packed"])
    return {"past": past[::-1], "future": future}


def _walk(setup: Json, steps: list[Json]) -> list[Json]:
    deltas = (json.loads(step["delta"]) for step in steps)
    # An upgrade changes each in place, so they may share only their strings.
    return [deepcopy(one) for one in accumulate(deltas, patched, initial=setup)][1:]
