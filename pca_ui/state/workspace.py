"""One person's studies, which all of their browser's tabs share."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

import pca_core as pc
from pca_core.base.columns import clean_text, unique_names
from pca_core.base.notes import quoted
from pca_core.base.stopping import checkpoint
from pca_ui.state.dormant.choices import ROLES
from pca_ui.state.entry import Entry
from pca_ui.state.record import Record
from pca_ui.state.storage import Stamp, StudyStorage, new_id
from pca_ui.state.study import Study

if TYPE_CHECKING:
    from pca_ui.state.job import Job

# For a host's visitors. The owner of a machine has no limit.
MOST_STUDIES = 100
LONGEST_NAME = 60
# The id of the study that a visitor is greeted with.
GREETING = "wine"


class Unreadable(NamedTuple):
    """A saved study that cannot be opened for now. Its `record` is None if that is the trouble."""

    reason: str
    stamp: Stamp | None
    record: Record | None = None


class Workspace:
    """With a `storage`, every change is saved there. Hold `lock` to change it, never to fit."""

    def __init__(
        self,
        storage: StudyStorage | None = None,
        clock: Callable[[], float] = time.time,
        *,
        is_owners: bool = False,
    ):
        self.storage, self._clock, self.is_owners = storage, clock, is_owners
        self.entries: dict[str, Entry] = {}
        self.unreadable: dict[str, Unreadable] = {}
        # Said once, at the top of the next page that is drawn in any tab.
        self.notices: list[str] = []
        # Those that are running or waiting, oldest first.
        self.jobs: list[Job] = []
        self.last_seen = clock()
        self.lock = threading.RLock()
        self.visit()

    def names(self) -> dict[str, str]:
        """List the studies' names by id, oldest first. Two servers may have given the same."""
        entries = sorted(self.entries.values(), key=lambda entry: entry.record.started)
        names = unique_names([entry.record.name for entry in entries])[0]
        return {entry.id: name for entry, name in zip(entries, names, strict=True)}

    def jobs_on(self, study_id: str | None) -> list["Job"]:
        with self.lock:
            return [job for job in self.jobs if job.study_id == study_id]

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the lock for a change. A job that has been stopped gets no further."""
        with self.lock:
            checkpoint()
            yield

    def latest(self) -> Entry | None:
        return max(self.entries.values(), key=lambda entry: entry.last_used, default=None)

    def forerunner(self, entry: Entry) -> str | None:
        """Find the latest edited study whose file has most of the new `entry`'s columns."""
        record, columns = entry.record, set(entry.record.columns)
        setup = record.setup
        untouched = (getattr(setup.recipe, role) == x for role, x in setup.suggested.items())
        is_plain = setup.recipe == pc.Recipe(**{x: getattr(setup.recipe, x) for x in ROLES})
        is_as_it_came = setup.suggested and (setup.applied or (is_plain and all(untouched)))
        if record.past or record.future or not is_as_it_came:
            return None

        def is_alike(other: Record) -> bool:
            edited = other.past or not (other.setup.suggested or other.setup.origin.demo)
            shared = (
                len(columns.intersection(other.columns)) > max(len(columns), len(other.columns)) / 2
            )
            return bool(edited and shared) and other.setup != record.setup

        earlier = [e for e in self.entries.values() if e.record.started < record.started]
        alike = (e for e in earlier if is_alike(e.record))
        return max(((e.last_used, e.id) for e in alike), default=(0, None))[1]

    def visit(self) -> None:
        """Try again whatever could not be read or saved. Call it when a page is loaded."""
        if self.storage:
            self.storage.touch()
            self.unreadable.clear()
            self.refresh()
            self.save_all()

    def refresh(self) -> None:
        """Take in what other servers have saved or deleted."""
        with suppress(pc.DataError):
            self._refresh()

    def open(self, entry: Entry) -> Study:
        """Return its Study, from the disk if need be. If that fails, it is listed as unreadable."""
        entry.last_used = self._clock()
        if study := entry.study:
            return study
        try:
            files = self.storage.files(entry.record.digests) if self.storage else {}
            study = entry.rebuilt(files)
        except pc.DataError as error:
            with self.changing():
                self.entries.pop(entry.id, None)
                self.unreadable[entry.id] = Unreadable(str(error), entry.stamp, entry.record)
            raise pc.DataError(
                f"{quoted(entry.record.name)} cannot be opened. {error} Nothing is deleted, and "
                "it is tried again when you reload the page."
            ) from error
        with self.changing():
            # Another tab may have opened it meanwhile, and changed it.
            if entry.study is None:
                entry.study, entry.files = study, files
            if notice := entry.record.notice:
                self.tell(notice)
                entry.record = entry.record.replace(notice="")
                self.save(entry)
            return entry.study

    def greet(self, study: Study) -> Entry:
        """Add a first study. It is not saved until it changes, so a mere visit writes nothing."""
        entry = Entry.of(study, study.dataset.name, self._clock())
        entry.id, entry.is_greeting = entry.id if GREETING in self.unreadable else GREETING, True
        self.entries[entry.id] = entry
        return entry

    def add(self, study: Study, name: str) -> Entry:
        if len(self.entries) >= MOST_STUDIES and not self.is_owners:
            raise pc.DataError(f"You have {MOST_STUDIES} studies, which is the limit. Delete some.")
        entry = Entry.of(study, self._free_name(name), self._clock())
        self.entries[entry.id] = entry
        self.save(entry)
        return entry

    def rename(self, entry: Entry, name: str) -> None:
        if not clean_text(name):
            raise pc.DataError("A study needs a name.")
        if clean_text(name) != entry.record.name:
            entry.record = entry.record.replace(name=self._free_name(name))
            self.save(entry)

    def delete(self, study_id: str) -> None:
        """Delete a study, which may be an unreadable one, with the files that no other needs."""
        if storage := self.storage:
            with storage.locked():
                record = self._saved_records().get(study_id)
                storage.delete(study_id)
                self.entries.pop(study_id, None)
                self._discard_unused(storage, record.digests if record else storage.digests())
        self.entries.pop(study_id, None)
        self.unreadable.pop(study_id, None)
        self.save_all()

    def clear(self) -> None:
        if self.storage:
            self.storage.clear()
        self.entries.clear()
        self.unreadable.clear()

    def save(self, entry: Entry) -> None:
        """Call it after each change. A failure is told, and any later save tries again."""
        entry.is_greeting = False
        self.save_all()

    def save_all(self) -> None:
        if not self.storage:
            return
        for entry in [entry for entry in self.entries.values() if entry.is_unsaved]:
            try:
                with self.storage.locked():
                    self._save(self.storage, entry)
            except pc.DataError as error:
                self.tell(
                    f"{quoted(entry.record.name)} could not be saved. {error} You can go on, but "
                    "save it on Export, or delete other studies."
                )

    def release(self, entry: Entry, reason: str) -> None:
        """Free its memory. A visitor's study that the disk lacks is lost, for this `reason`."""
        self.save_all()
        if entry.record == entry.saved:
            if entry.pending:
                self.tell(f"A file that was waiting on Data was dropped, because {reason}.")
            entry.unload()
        elif not (self.is_owners and entry.is_unsaved):
            self.entries.pop(entry.id, None)
            if entry.pending or not entry.is_greeting:
                self.tell(
                    f"The server dropped your study {quoted(entry.record.name)}, because {reason}."
                )

    def tell(self, notice: str) -> None:
        if notice and notice not in self.notices:
            self.notices.append(notice)

    def _free_name(self, name: str) -> str:
        return unique_names([*self.names().values(), clean_text(name)[:LONGEST_NAME]])[0][-1]

    def _save(self, storage: StudyStorage, entry: Entry) -> None:
        if _was_changed_elsewhere(storage, entry):
            storage.move(entry.id, storage, new_id())
            self.tell(
                f"{quoted(entry.record.name)} was changed elsewhere at the same time. Both "
                "versions are in the list."
            )
        before = entry.saved.digests if entry.saved else set()
        storage.save(entry.id, entry.record, entry.files, before)
        entry.saved, entry.stamp = entry.record, storage.stamp(entry.id)
        if dropped := before - entry.record.digests:
            self._discard_unused(storage, dropped)

    def _discard_unused(self, storage: StudyStorage, digests: set[str]) -> None:
        self._refresh()
        records = list(self._saved_records().values())
        # A record that cannot be read may name any file.
        if all(records):
            storage.discard_files(digests.difference(*(x.digests for x in records if x)))

    def _saved_records(self) -> dict[str, Record | None]:
        listed = {study_id: entry.saved for study_id, entry in self.entries.items() if entry.saved}
        return listed | {study_id: found.record for study_id, found in self.unreadable.items()}

    def _refresh(self) -> None:
        if not (storage := self.storage):
            return
        stamps = storage.stamps()
        self.unreadable = {k: x for k, x in self.unreadable.items() if x.stamp == stamps.get(k)}
        for entry in list(self.entries.values()):
            if entry.id not in stamps and entry.record == entry.saved:
                del self.entries[entry.id]
        for study_id, stamp in stamps.items():
            known = self.entries.get(study_id)
            is_current = known and (known.stamp == stamp or known.is_unsaved)
            if not (is_current or study_id in self.unreadable):
                self._take_in(storage, study_id, stamp)

    def _take_in(self, storage: StudyStorage, study_id: str, stamp: Stamp) -> None:
        known = self.entries.get(study_id)
        try:
            record = storage.record(study_id)
        except pc.DataError as error:
            if not known:
                self.unreadable[study_id] = Unreadable(str(error), stamp)
            return
        if not (known and known.saved == record):
            known = self.entries[study_id] = Entry(record, study_id, saved=record)
        known.stamp, known.last_used = stamp, max(known.last_used, stamp[-1] / 1e9)


def _was_changed_elsewhere(storage: StudyStorage, entry: Entry) -> bool:
    if storage.stamp(entry.id) in (None, entry.stamp):
        return False
    with suppress(pc.DataError):
        return storage.record(entry.id) != entry.saved
    return True
