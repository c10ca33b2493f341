"""One visitor's work: the current Study, and a file that has not yet become one."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import pca_core as pc
from pca_core.base.columns import numeric_names
from pca_core.base.errors import NotATableError
from pca_core.base.notes import quoted
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.saved.opening import is_saved_analysis
from pca_core.fitting.restoring import restore
from pca_core.suggesting.rules import from_table
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_ui.state.dataset import Dataset, NewFile, Source, demo_dataset
from pca_ui.state.memo import Memo
from pca_ui.state.study import Results, Study
from pca_ui.state.view import View

Change = Callable[[Study], Study]


@dataclass(frozen=True, eq=False)
class Rejected:
    """A file that gave no analysis. It waits here while its reading options are corrected."""

    source: Source
    reason: str
    table: pc.Table | None
    # Whether any reading option could help.
    correctable: bool

    def size(self) -> int:
        return len(self.source.data) + (8 * self.table.frame.size if self.table else 0)


@dataclass(frozen=True, eq=False)
class Opened:
    """A saved model that came without its data."""

    saved: Saved
    new_file: NewFile | None = None
    memo: Memo = field(default_factory=Memo)

    def size(self) -> int:
        axes = self.saved.model.components.weights
        return 2 * axes.nbytes + (self.new_file.size if self.new_file else 0)


class Workspace:
    """The only thing that changes. A change that fails changes nothing."""

    def __init__(self) -> None:
        self.study = _demo_study("wine", View())
        self.pending: Rejected | Opened | None = None
        # Said once, at the top of the next page that is drawn.
        self.notice = ""
        self.tabs: dict[str, str] = {}
        # Tabs of one browser share a Workspace, and their changes must not interleave.
        self.lock = threading.RLock()

    def size(self) -> int:
        """Roughly, in bytes."""
        return self.study.size() + (self.pending.size() if self.pending else 0)

    def apply(self, change: Change) -> None:
        """Let `change` make the next Study from the current one."""
        study = change(self.study)
        if study.dataset is not self.study.dataset:
            self.pending = None
        self.study, self.notice = replace(study, notice=""), study.notice or self.notice

    def load_demo(self, name: str) -> None:
        self.apply(lambda study: _demo_study(name, study.view.for_new_data()))

    def upload(self, name: str, data: bytes) -> None:
        """A table, or a saved analysis."""
        if not (name.lower().endswith(".pca") or is_saved_analysis(data)):
            self.load_file(Source(name, data))
            return
        saved = pc.load_analysis(data)
        if isinstance(analysis := saved.model, pc.Analysis):
            table = pc.Table(analysis.source, saved.options, saved.reading_notes)
            dataset = replace(Dataset.of(saved.name, table), doubts=analysis.doubts)
            self.apply(lambda _: _resumed(saved, dataset, analysis))
        else:
            self.pending = Opened(saved)

    def reunite(self, name: str, data: bytes) -> None:
        """Give the model that was opened without data its own table again."""
        if isinstance(self.pending, Opened):
            saved = self.pending.saved
            source = Source(name, data, saved.options.replace(encoding=None))
            table = source.read()
            # What was a number then must be one now, however this release would guess it.
            if texts := set(saved.model.measured_columns) - set(numeric_names(table.frame)):
                numbers = (*source.options.number_columns, *sorted(texts))
                source = replace(source, options=source.options.replace(number_columns=numbers))
                table = source.read()
            dataset = Dataset.of(name, table, source)
            self.apply(lambda _: _resumed(saved, dataset, restore(saved.model, dataset.frame)))

    def score_with_opened(self, new_file: NewFile | None) -> None:
        if isinstance(self.pending, Opened):
            self.pending = replace(self.pending, new_file=new_file)

    def load_file(self, source: Source) -> None:
        """Read and analyse a file, or keep it aside as Rejected, with the Study unchanged."""
        current, table = self.study.dataset, None
        rereading = current.source is not None and current.source.data is source.data
        try:
            table = source.read()
            dataset = Dataset.of(source.name, table, source)
            if rereading:
                self.apply(lambda study: study.with_dataset(current.reread_as(dataset)))
            else:
                analysis = pc.fit(dataset.frame)
                self._start(dataset, analysis.recipe, Results(analysis))
        except pc.DataError as error:
            self.pending = Rejected(
                source, str(error), table, not isinstance(error, NotATableError)
            )
            if table and not rereading and _has_corrections(source, table):
                self.accept_rejected()

    def accept(self, suggestion: Suggestion) -> None:
        if suggestion.reading and (source := self.study.dataset.source):
            self.load_file(replace(source, options=suggestion.options_after(source.options)))
        if suggestion.recipe or suggestion.former_features:
            self.apply(lambda study: study.accepting(suggestion))

    def accept_rejected(self) -> None:
        """Load a file that was read but not analysed, so that Prepare can put it right."""
        if isinstance(rejected := self.pending, Rejected) and rejected.table:
            dataset = Dataset.of(rejected.source.name, rejected.table, rejected.source)
            self._start(dataset, pc.suggest_recipe(dataset.frame), Results(None, rejected.reason))

    def discard_pending(self) -> None:
        self.pending = None

    def _start(self, dataset: Dataset, recipe: pc.Recipe, results: Results) -> None:
        self.apply(lambda old: Study(dataset, recipe, results, old.view.for_new_data(), recipe))


def _has_corrections(source: Source, table: pc.Table) -> bool:
    return any(s.weight is Weight.CORRECTION for s in from_table(table, source.options))


def _demo_study(name: str, view: View) -> Study:
    dataset, recipe = demo_dataset(name)
    return Study.of(dataset, pc.fit(dataset.frame, recipe), view)


def _resumed(saved: Saved, dataset: Dataset, analysis: pc.Analysis) -> Study:
    known = {name: value for name, value in saved.view.items() if name in View.model_fields}
    study = Study.of(dataset, analysis, View(**known or {"components": saved.components}))
    if (label := saved.model.recipe.label) == analysis.recipe.label:
        return study
    return replace(
        study,
        notice=f"This table has no column {quoted(label)}, which was the label. Add it under "
        "Sample information.",
    )
