"""One browser tab's place in a Workspace: the study that it is on, and all that it can do."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import pca_core as pc
from pca_core.base.errors import NotATableError, TooLargeError
from pca_core.base.stopping import checkpoint
from pca_core.exporting.saved.reader import is_saved_analysis
from pca_core.suggesting.suggestion import Suggestion
from pca_ui.state import corrections, feature_information, saved_analysis, transfer_settings
from pca_ui.state.dataset import Dataset, demo_dataset
from pca_ui.state.dormant.by_sheet import options_sorted
from pca_ui.state.dormant.choices import Dormant
from pca_ui.state.entry import Entry
from pca_ui.state.matching_ids import matching
from pca_ui.state.pending import Matching, Pending, Rejected, Restoring
from pca_ui.state.sources import FeatureSheet, SampleSheet, Source
from pca_ui.state.study import Study
from pca_ui.state.workspace import Workspace

if TYPE_CHECKING:
    from pca_ui.state.job import Job

Change = Callable[[Study], Study]
# A browser tab's open tabs and drafts, by the id of the study.
Looks = dict[str, dict[str, str]]


class BehindError(pc.DataError):
    """The click was made on a page that showed an earlier state of the study."""


class TabSession:
    """A change that fails raises DataError, and changes nothing."""

    def __init__(self, work: Workspace, study_id: str | None = None, looks: Looks | None = None):
        self.work, self.study_id = work, study_id
        self.looks = {} if looks is None else looks
        # Said once, in this tab.
        self.notices: list[str] = []
        # Whether another tab changed the study's choices since this one last showed it.
        self.is_behind = False
        # In a Job, it returns once the changes that were asked for earlier have been made.
        self.wait_for_turn: Callable[[], None] = lambda: None

    @property
    def listed(self) -> Entry:
        """The tab's own, loaded or not; else the latest; else a new one of Wine."""
        with self.work.lock:
            entry = self.work.entries.get(self.study_id or "") or self.work.latest()
            entry = entry or self.work.greet(_demo_study("wine"))
            self.study_id = entry.id
            return entry

    @property
    def entry(self) -> Entry:
        """The `listed` one, loaded. One that cannot be opened gives way to the next."""
        while True:
            checkpoint()
            if (entry := self.listed).study is None:
                self.wait_for_turn()
            try:
                self.work.open(entry)
            except pc.DataError as error:
                self.notices.append(str(error))
            else:
                return entry

    @property
    def study(self) -> Study:
        self.wait_for_turn()
        return self.work.open(self.entry)

    @property
    def tabs(self) -> dict[str, str]:
        """What this browser tab has open or drafted in its study."""
        return self.looks.setdefault(self.listed.id, {})

    @property
    def pending(self) -> Pending | None:
        """The upload that waits in this browser tab. The Entry holds it, to bound the memory."""
        entry = self.listed
        return entry.pending if entry.pending_in is self.looks else None

    @pending.setter
    def pending(self, waiting: Pending | None) -> None:
        if waiting or self.pending:
            self.listed.pending, self.listed.pending_in = waiting, self.looks

    def apply(self, change: Change) -> None:
        """Let `change` make the next Study from the current one."""
        entry, before = self._own_entry(), self.study
        after = change(before)
        with self._changing(entry):
            if after.dataset is not before.dataset:
                entry.pending = None
            entry.advance(self._heard(after))

    def step(self, *, back: bool) -> None:
        """Undo or redo."""
        entry = self._own_entry()
        if setup := entry.neighbour(back=back):
            after = self.study.under(setup, entry.files)
            with self._changing(entry):
                entry.step(after, back=back)
                entry.pending = None

    def add(self, study: Study, name: str | None = None) -> None:
        """Start a new study, and move to it."""
        with self.work.changing():
            left = self.listed
            entry = self.work.add(self._heard(study), name or study.dataset.name)
            if left.pending_in is self.looks:
                left.pending = None
            self.switch(entry.id)

    def switch(self, study_id: str) -> None:
        self.other_study(study_id)
        with self.work.changing():
            self.study_id, self.is_behind = study_id, False
            if self.work.storage:
                self.work.storage.touch(study_id)

    def other_study(self, study_id: str) -> Study:
        if (entry := self.work.entries.get(study_id)) is None:
            raise pc.DataError("That study is no longer there.")
        return self.work.open(entry)

    def duplicate(self) -> None:
        study = self.study.without_selection()
        with self.work.changing():
            # The opening Wine is not saved yet.
            self.work.save(self.listed)
            self.add(study, self.listed.record.name)

    def rename(self, name: str) -> None:
        with self.work.changing():
            self.work.rename(self.listed, name)

    def delete(self) -> None:
        self._require_up_to_date()
        self.discard(self.listed.id)

    def discard(self, study_id: str) -> None:
        """Delete a study, which may be an unreadable one."""
        with self.work.changing():
            self._stop_others(self.work.jobs_on(study_id))
            self.work.delete(study_id)

    def clear(self) -> None:
        with self.work.changing():
            self._stop_others(list(self.work.jobs))
            self.work.clear()
        self.notices.append("Your work was cleared.")

    def take_choices(self, study_id: str) -> None:
        earlier = self.other_study(study_id)
        self.apply(lambda study: transfer_settings.with_choices_of(earlier, study))

    def load_demo(self, name: str) -> None:
        self.add(_demo_study(name))

    def upload(self, name: str, data: bytes) -> None:
        """A table, or a saved analysis."""
        if not (name.lower().endswith(".pca") or is_saved_analysis(data)):
            self.load_file(Source(name, data), may_describe=True)
            return
        self.add(saved_analysis.from_saved(Source(name, data)))

    def load_file(
        self, source: Source, *, is_reread: bool = False, may_describe: bool = False
    ) -> None:
        """Start a study on a file, or read the study's own again. A failure waits as Rejected.

        A file that `may_describe` the open study waits as Matching, if its ids are the study's.
        """
        dataset = None
        try:
            if is_reread and (own := self.study.dataset.source):
                found, dormant = self.study.dataset.table.options, self.study.dormant
                options, dormant = options_sorted(own.options, found, source.options, dormant)
                dataset = Dataset.read(source := replace(source, options=options))
                self._reread(dataset, dormant)
                return
            dataset = Dataset.uploaded(source)
            if may_describe and (match := matching(self.study.dataset, source, dataset.table)):
                self.pending = match
                return
            study = corrections.started(dataset)
            # A table that gives no result may do so once it is corrected.
            if not (study.has_result or study.corrections):
                raise pc.DataError(study.results.problem)
        except BehindError:
            raise
        except pc.DataError as error:
            table, correctable = (
                dataset.table if dataset else None,
                not isinstance(error, NotATableError),
            )
            loadable = bool(table) or isinstance(error, TooLargeError)
            self.pending = Rejected(source, str(error), table, correctable, is_reread, loadable)
        else:
            self.add(study)

    def join(self, sheet: SampleSheet | None) -> None:
        self._reread(self.study.dataset.joined(sheet))

    def join_features(self, sheet: FeatureSheet | None) -> None:
        """New information gives the features their display names at once, if it clearly has any."""
        before = self.study.dataset
        dataset = before.described(sheet)
        is_new = sheet and not (before.feature_sheet and before.feature_sheet.table is sheet.table)
        names = feature_information.likely_names(dataset) if is_new else None
        self._reread(dataset, None, **({"feature_names": names} if names else {}))

    def accept(self, suggestion: Suggestion) -> None:
        if suggestion.applied:
            return
        if suggestion.reading and (source := self.study.dataset.source):
            options = suggestion.options_after(source.options)
            self.load_file(replace(source, options=options), is_reread=True)
        if suggestion.recipe or suggestion.former_features:
            self.apply(lambda study: corrections.with_certain(study.accepting(suggestion)))

    def dismiss(self, suggestion: Suggestion) -> None:
        """Turn it down, or take it back if it was applied."""
        self.apply(lambda study: corrections.dismissing(study, suggestion))

    def accept_rejected(self) -> None:
        """Load a file that could not be analysed, so that Prepare can put it right."""
        if isinstance(rejected := self.pending, Rejected) and rejected.loadable:
            source = rejected.source
            table = rejected.table or source.read()
            study = corrections.started(Dataset.of(source.name, table, source))
            if rejected.is_reread:
                self.apply(lambda _: study)
            else:
                self.add(study)

    def join_matching(self) -> None:
        """Join the waiting file, as sample or feature information."""
        if isinstance(waiting := self.pending, Matching):
            if isinstance(waiting.sheet, SampleSheet):
                self.join(waiting.sheet)
            else:
                self.join_features(waiting.sheet)

    def open_matching(self) -> None:
        """Start a study of its own on the waiting file."""
        if isinstance(waiting := self.pending, Matching):
            self.load_file(waiting.sheet.source)

    def reunite(self, name: str, data: bytes) -> None:
        """Give the model that was opened without data its table, then any sample information."""
        if (saved := self.study.dataset.without_data) is None:
            return
        if isinstance(waiting := self.pending, Restoring):
            self.add(saved_analysis.with_samples(saved, waiting.dataset, name, data))
        elif isinstance(result := saved_analysis.with_table(saved, name, data), Study):
            self.add(result)
        else:
            self.pending = result

    def discard_pending(self) -> None:
        self.pending = None

    def _reread(self, dataset: Dataset, dormant: Dormant | None = None, **choices: object) -> None:
        """`choices` are Recipe fields that come with the new `dataset`."""

        def change(study: Study) -> Study:
            study = replace(study, dormant=dormant or study.dormant)
            after = corrections.with_certain(transfer_settings.reread(study, dataset))
            return after.with_choices(**choices) if choices else after

        self.apply(change)

    def _own_entry(self) -> Entry:
        self.wait_for_turn()
        self._require_up_to_date()
        return self.entry

    def _require_up_to_date(self) -> None:
        if self.is_behind:
            raise BehindError("Your last click was not carried out.")

    @contextmanager
    def _changing(self, entry: Entry) -> Iterator[None]:
        """Change and save `entry`, unless another server has replaced it during the fit."""
        with self.work.changing():
            self.is_behind |= self.work.entries.get(entry.id) is not entry
            self._require_up_to_date()
            yield
            self.work.save(entry)

    def _stop_others(self, jobs: Iterable["Job"]) -> None:
        for job in jobs:
            if job.tab is not self:
                job.stop()

    def _heard(self, study: Study) -> Study:
        self.notices += [study.notice] if study.notice else []
        return replace(study, notice="")


def _demo_study(name: str) -> Study:
    dataset, recipe = demo_dataset(name)
    return Study.of(dataset, pc.fit(dataset.frame, recipe))
