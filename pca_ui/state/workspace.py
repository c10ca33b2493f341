"""One visitor's studies, which all of their browser's tabs share."""

import threading
import time
from collections.abc import Callable

import pca_core as pc
from pca_core.base.columns import clean_text, unique_names
from pca_core.base.notes import quoted
from pca_ui.state.entry import Entry
from pca_ui.state.setup import Record
from pca_ui.state.shelf import Shelf
from pca_ui.state.study import Study

MOST_STUDIES = 100
LONGEST_NAME = 60
# The id of the study that a visitor is greeted with.
GREETING = "wine"


class Workspace:
    """With a `shelf`, every change is saved there. Hold `lock` while using it."""

    def __init__(self, shelf: Shelf | None = None, clock: Callable[[], float] = time.time):
        self.shelf, self._clock = shelf, clock
        self.entries: dict[str, Entry] = {}
        # Said once, at the top of the next page that is drawn in any tab.
        self.notices: list[str] = []
        self.last_seen = clock()
        self.lock = threading.RLock()
        if shelf:
            self._list_saved(shelf)

    def names(self) -> dict[str, str]:
        """Of the studies, by id, oldest first."""
        entries = sorted(self.entries.values(), key=lambda entry: entry.record.started)
        return {entry.id: entry.record.name for entry in entries}

    def latest(self) -> Entry | None:
        return max(self.entries.values(), key=lambda entry: entry.last_used, default=None)

    def forerunner(self, entry: Entry) -> str | None:
        """The id of the latest edited study whose file has most of the new `entry`'s columns."""
        record, columns = entry.record, set(entry.record.columns)
        if record.past or record.future or record.setup.recipe != record.setup.suggested:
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

    def open(self, entry: Entry) -> Study:
        """Its Study, from the disk if need be. One that is damaged leaves the list."""
        entry.last_used = self._clock()
        if entry.study:
            return entry.study
        try:
            return entry.load(self.shelf.files(entry.record.digests) if self.shelf else {})
        except pc.DataError as error:
            del self.entries[entry.id]
            if self.shelf:
                self.shelf.set_aside(entry.id)
            raise pc.DataError(
                f"{quoted(entry.record.name)} cannot be opened. {error} The others are whole."
            ) from error

    def greet(self, study: Study) -> Entry:
        """Add a first study. It is not saved until it changes, so a mere visit writes nothing."""
        entry = Entry.of(study, study.dataset.name, self._clock())
        entry.id, entry.is_greeting = GREETING, True
        self.entries[entry.id] = entry
        return entry

    def add(self, study: Study, name: str) -> Entry:
        if len(self.entries) >= MOST_STUDIES:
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

    def delete(self, entry: Entry) -> None:
        if self.shelf:
            self.shelf.delete(entry.id)
        del self.entries[entry.id]

    def clear(self) -> None:
        if self.shelf:
            self.shelf.clear()
        self.entries.clear()

    def save(self, entry: Entry) -> None:
        """Call it after each change. A failure is told, and the next change tries again."""
        entry.is_greeting = False
        if not self.shelf or entry.record == entry.saved:
            return
        try:
            self.shelf.save(entry.id, entry.record, entry.files)
            entry.saved = entry.record
        except pc.DataError as error:
            self.tell(
                f"{quoted(entry.record.name)} could not be saved. {error} You can go on, but "
                "save it on Export, or delete other studies."
            )

    def release(self, entry: Entry, reason: str) -> None:
        """Free its memory. Unless the disk has it, it is lost, and the `reason` is told."""
        if entry.record == entry.saved:
            if entry.pending:
                self.tell(f"A file that was waiting on Data was dropped, because {reason}.")
            entry.unload()
            return
        del self.entries[entry.id]
        if entry.pending or not entry.is_greeting:
            self.tell(
                f"The server dropped your study {quoted(entry.record.name)}, because {reason}."
            )

    def tell(self, notice: str) -> None:
        if notice and notice not in self.notices:
            self.notices.append(notice)

    def _free_name(self, name: str) -> str:
        return unique_names([*self.names().values(), clean_text(name)[:LONGEST_NAME]])[0][-1]

    def _list_saved(self, shelf: Shelf) -> None:
        damaged = 0
        for study_id, record, last_used in shelf.records():
            if record:
                self.entries[study_id] = Entry(record, study_id, last_used=last_used, saved=record)
            else:
                shelf.set_aside(study_id)
                damaged += 1
        if damaged:
            self.tell(
                f"Of your saved studies, {damaged} cannot be opened: the settings are damaged. The "
                "others are whole."
            )
