"""One person's work, and every way of changing it. A change that fails changes nothing."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

import pca_core as pc
from pca_core.arrays import Ints
from pca_core.notes import quoted
from pca_core.preparing.derive import derive
from pca_core.preparing.roles import Kind, column_kinds
from pca_core.saving import Saved, is_saved_analysis, restore
from pca_ui.carrying import carry_over
from pca_ui.dataset import Dataset, NewFile, SampleSheet, Source, demo_dataset
from pca_ui.memo import Memo
from pca_ui.view import View


@dataclass(frozen=True, eq=False)
class Rejected:
    """A file that gave no analysis. It waits here while its reading options are corrected."""

    source: Source
    reason: str
    table: pc.Table | None


class Workspace:
    dataset: Dataset
    recipe: pc.Recipe
    # None only while the Recipe gives no result; `problem` then says why.
    analysis: pc.Analysis | None
    # Places among the fitted rows: those in the lasso, and the one examined as an outlier.
    selection: Ints | None
    examined: int | None
    rejected: Rejected | None
    # A saved model that came without its data.
    opened: Saved | None
    new_file: NewFile | None
    # The Recipe that we suggested, to tell the user's own choices from it.
    _suggested: pc.Recipe | None

    def __init__(self) -> None:
        self.view = View()
        self.cleared_lassos = 0
        # Said once, at the top of the next page that is drawn.
        self.notice = ""
        self.tabs: dict[str, str] = {}
        # Tabs of one browser share a Workspace, and their changes must not interleave.
        self.lock = threading.RLock()
        self.load_demo("wine")

    @property
    def frame(self) -> pd.DataFrame:
        """The table with its derived columns, as far as they can be derived."""
        if self.analysis:
            return self.analysis.frame
        with suppress(pc.DataError):
            return derive(self.dataset.frame, self.recipe)[0]
        return self.dataset.frame

    @property
    def kinds(self) -> dict[str, Kind]:
        steps = (self.recipe.month_columns, self.recipe.start_year, self.recipe.tidy_labels)
        return self.table_memo.get(("kinds", steps), lambda: column_kinds(self.frame))

    def size(self) -> int:
        """Roughly, in bytes, with an allowance for remembered scores and figures."""
        size = self.dataset.size + 2**20 + 300 * len(self.dataset.frame)
        for model in filter(None, (self.analysis, self.opened.model if self.opened else None)):
            size += 2 * model.pairs.vectors.nbytes
        size += 3 * len(self.new_file.data) if self.new_file else 0
        if rejected := self.rejected:
            size += len(rejected.source.data) + (
                8 * rejected.table.frame.size if rejected.table else 0
            )
        return size

    def upload(self, name: str, data: bytes) -> None:
        if not (name.lower().endswith(".pca") or is_saved_analysis(data)):
            self.load_file(Source(name, data))
            return
        saved = pc.load_analysis(data)
        if isinstance(analysis := saved.model, pc.Analysis):
            table = pc.Table(analysis.source, saved.options, saved.reading_notes)
            self._resume(saved, Dataset.of(saved.name, table), analysis)
        else:
            self.opened, self.rejected, self.new_file = saved, None, None

    def reunite(self, name: str, data: bytes) -> None:
        """Give the model that was opened without data its own table again."""
        if saved := self.opened:
            source = Source(name, data, saved.options.replace(encoding=None))
            dataset = Dataset.of(name, source.read(), source)
            self._resume(saved, dataset, restore(saved.model, dataset.frame))

    def load_demo(self, name: str) -> None:
        dataset, recipe = demo_dataset(name)
        self.start(dataset, recipe, pc.fit(dataset.frame, recipe))

    def load_file(self, source: Source) -> None:
        """Read and analyse a file, or keep it aside as `rejected` with the data unchanged."""
        current = self.dataset.source
        rereading = current is not None and current.data is source.data
        table = None
        try:
            dataset = Dataset.of(source.name, table := source.read(), source)
            if not rereading:
                analysis = pc.fit(dataset.frame)
                self.start(dataset, analysis.recipe, analysis)
                return
            sheet = self.dataset.sheet
            if sheet and table.options.transpose == self.dataset.table.options.transpose:
                dataset = dataset.joined(
                    replace(sheet, on=sheet.on if sheet.on in table.frame else None)
                )
            self._continue_with(dataset)
        except pc.DataError as error:
            self.rejected = Rejected(source, str(error), table)

    def accept_rejected(self) -> None:
        """Load a file that was read but not analysed, so that Prepare can put it right."""
        if (rejected := self.rejected) and rejected.table:
            dataset = Dataset.of(rejected.source.name, rejected.table, rejected.source)
            self.start(dataset, pc.suggest_recipe(dataset.frame), None)
            self.problem = rejected.reason

    def discard_pending(self) -> None:
        self.rejected = self.opened = None

    def join(self, sheet: SampleSheet | None) -> None:
        self._continue_with(self.dataset.joined(sheet))

    def start(self, dataset: Dataset, recipe: pc.Recipe, analysis: pc.Analysis | None) -> None:
        self._set_dataset(dataset)
        self._set_result(recipe, analysis)
        self.view = self.view.for_new_data()
        self._suggested = None if dataset.demo else recipe

    def set_recipe(self, recipe: pc.Recipe) -> None:
        """A working analysis is never traded for an error, except to choose features afresh."""
        try:
            fitted = (
                self.analysis.refit(recipe) if self.analysis else pc.fit(self.dataset.frame, recipe)
            )
        except pc.DataError as error:
            if self.analysis and recipe.features:
                raise
            self._set_result(recipe, None)
            self.problem = str(error) if recipe.features else "No column is chosen as a feature."
        else:
            self._set_result(fitted.recipe, fitted)

    def change_recipe(self, **changes: Any) -> None:
        self.set_recipe(self.recipe.replace(**changes))

    def exclude(self, rows: Iterable[int]) -> None:
        """Leave out more rows, given by their positions in the table."""
        self.set_exclusions((*self.recipe.excluded_rows, *rows))

    def set_exclusions(self, rows: Iterable[int]) -> None:
        before = self.recipe.excluded_rows
        self.change_recipe(excluded_rows=tuple(dict.fromkeys(rows)))
        self.earlier_exclusions.append(before)

    def undo_exclusion(self) -> None:
        self.change_recipe(excluded_rows=self.earlier_exclusions[-1])
        self.earlier_exclusions.pop()

    def clear_selection(self) -> None:
        self.selection = None
        self.cleared_lassos += 1

    def examine(self, shown: pc.Analysis, place: int) -> None:
        if shown is self.analysis:
            self.examined = place

    def change_view(self, **changes: Any) -> None:
        self.view = self.view.replace(**changes)
        # A redrawn plot loses its lasso, and rows must not stay selected unseen.
        if self.selection is not None:
            self.clear_selection()

    def keep_components(self, count: int) -> None:
        self.change_view(components=count, target=None)

    def _resume(self, saved: Saved, dataset: Dataset, analysis: pc.Analysis) -> None:
        view = View().replace(**saved.view or {"components": saved.components})
        self.start(dataset, analysis.recipe, analysis)
        self.view, self._suggested = view, None
        if (label := saved.model.recipe.label) != analysis.recipe.label:
            self.notice = (
                f"This table has no column {quoted(label)}, which was the label. Add it under "
                "Sample information."
            )

    def _continue_with(self, dataset: Dataset) -> None:
        """The same data, read or joined differently: keep the choices that still apply."""
        analysis, suggested, lost = carry_over(self.dataset, self.recipe, self._suggested, dataset)
        if dataset.table.options.transpose != self.dataset.table.options.transpose:
            self.view = self.view.for_new_data()
        self._set_dataset(dataset)
        self._set_result(analysis.recipe, analysis)
        self._suggested, self.notice = suggested, lost

    def _set_dataset(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.rejected = self.opened = self.new_file = None
        self.table_memo = Memo()
        self.earlier_exclusions: list[tuple[int, ...]] = []

    def _set_result(self, recipe: pc.Recipe, analysis: pc.Analysis | None) -> None:
        self.recipe, self.analysis = recipe, analysis
        self.problem = ""
        self.memo = Memo()
        # Apart, so that cheap results never push a slow one out.
        self.slow_memo = Memo(8)
        self.selection = self.examined = None
