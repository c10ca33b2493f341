"""One study in a visitor's list: its name, its history and, while it is in memory, the Study."""

from dataclasses import dataclass, field

from pca_core.base.version import VERSION
from pca_ui.state.dataset import Dataset
from pca_ui.state.differences import Difference
from pca_ui.state.history import UndoStep
from pca_ui.state.pending import Pending
from pca_ui.state.record import NewFileRef, Record
from pca_ui.state.setup import Setup
from pca_ui.state.sources import NewFile
from pca_ui.state.storage import Stamp, new_id
from pca_ui.state.study import Study

_MOST_UNDOS = 50
_MOST_REMEMBERED_COLUMNS = 200


@dataclass(eq=False)
class Entry:
    """`record` is always up to date. `study` and `files` are there only while it is loaded."""

    record: Record
    id: str = field(default_factory=new_id)
    study: Study | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    pending: Pending | None = None
    # The `looks` of the browser tab that it waits in. No other tab shows it.
    pending_in: object = None
    last_used: float = 0
    # The record as the disk has it.
    saved: Record | None = None
    stamp: Stamp | None = None
    # Whether it is the Wine that a visitor is greeted with, still as it came.
    is_greeting: bool = False

    @classmethod
    def of(cls, study: Study, name: str, now: float) -> "Entry":
        table = study.dataset.unjoined
        columns = (table.file_columns or tuple(table.frame.columns))[:_MOST_REMEMBERED_COLUMNS]
        record = Record(
            name=name,
            started=now,
            setup=study.setup,
            view=study.view,
            columns=columns,
            started_by=VERSION,
        )
        entry = cls(record, last_used=now)
        entry.hold(study)
        return entry

    @property
    def is_unsaved(self) -> bool:
        return not self.is_greeting and self.record != self.saved

    @property
    def undoing(self) -> Difference | None:
        """The change that an undo would take back."""
        return self.record.past[0].change if self.record.past else None

    @property
    def redoing(self) -> Difference | None:
        return self.record.future[0].change if self.record.future else None

    def size(self) -> int:
        """What it takes of the memory, roughly. A bundled demo is too small to count."""
        size = sum(map(len, self.files.values())) + (self.pending.size() if self.pending else 0)
        history = sum(len(step.delta) for step in (*self.record.past, *self.record.future))
        return size + (self.study.size() + history if self.study and self.files else 0)

    def advance(self, study: Study) -> None:
        """Make `study` the current one, as a step that can be undone if its choices differ."""
        if study.setup != self.record.setup:
            step = UndoStep.between(study.setup, self.record.setup, back=True)
            past = (step, *self.record.past)[:_MOST_UNDOS]
            self.record = self.record.replace(past=past, future=())
        self.hold(study)

    def neighbour(self, *, back: bool) -> Setup | None:
        """Return the choices that an undo, or a redo, would bring."""
        steps = self.record.past if back else self.record.future
        return steps[0].taken_from(self.record.setup) if steps else None

    def step(self, study: Study, *, back: bool) -> None:
        """Undo or redo. `study` is under the choices of the `neighbour`."""
        record = self.record
        behind, ahead = (record.future, record.past) if back else (record.past, record.future)
        behind = (UndoStep.between(study.setup, record.setup, back=not back), *behind)
        ahead = ahead[1:]
        past, future = (ahead, behind) if back else (behind, ahead)
        self.record = record.replace(past=past, future=future)
        self.hold(study)

    def hold(self, study: Study) -> None:
        """Keep `study`, and bring the record and the files up to date with it."""
        new = study.new_file
        scored = new and NewFileRef(file=new.ref, options=new.options, start_year=new.start_year)
        self.record = self.record.replace(setup=study.setup, view=study.view, new_file=scored)
        files = {**self.files, **study.dataset.files, **({new.ref.digest: new.data} if new else {})}
        self.study, self.files = study, {digest: files[digest] for digest in self.record.digests}

    def rebuilt(self, files: dict[str, bytes]) -> Study:
        """Build the Study again, from the record and its `files`."""
        setup, new = self.record.setup, self.record.new_file
        study = Study.unfitted(Dataset.from_setup(setup, files), setup.recipe, self.record.view)
        if new:
            data = files[new.file.digest]
            study = study.scoring(NewFile(new.file.name, data, new.options, new.start_year))
        return study.under(setup, files)

    def unload(self) -> None:
        self.study, self.files, self.pending = None, {}, None
