"""A data set as the app holds it: where it came from, and the table that was read from it."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

import pca_core as pc
from pca_core.base.columns import FEATURE_INFORMATION, numeric_names
from pca_core.base.fields import fields_of
from pca_core.base.notes import quoted
from pca_core.demos import BANK_RECIPE, DEMOS, bank_bytes, fits_bank_recipe
from pca_core.exporting.saved.manifest import Saved
from pca_core.preparing.step_order import table_steps
from pca_core.reading.feature_information import information_of, name_column
from pca_core.reading.sample_information import id_columns
from pca_core.suggesting.rules import from_table
from pca_core.suggesting.size import read_to_fit
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_ui.state.dormant.by_column import Columns
from pca_ui.state.memo import Memo
from pca_ui.state.setup import Origin, Setup, SheetRef
from pca_ui.state.sources import NO_OPTIONS, FeatureSheet, Files, SampleSheet, Sheet, Source
from pca_ui.state.upgrade import upgraded

WITHOUT_DATA = "This analysis was saved without its data. Restore it, or score new rows, on Data."


@dataclass(frozen=True, eq=False)
class Dataset:
    """`table` is `unjoined` plus any sample and feature information. `serial` keys the widgets."""

    name: str
    table: pc.Table
    unjoined: pc.Table
    source: Source | None = None
    sheet: SampleSheet | None = None
    feature_sheet: FeatureSheet | None = None
    # Information that cannot be joined to this table. It is tried again with the next.
    dormant_sheets: tuple[Sheet, ...] = ()
    demo: str | None = None
    # In place of a source: a saved analysis that holds the table but not its file.
    saved_file: Source | None = None
    # That saved analysis, where it holds only the model. The table is then empty.
    without_data: Saved | None = None
    # The corrections that were open when it was saved.
    doubts: tuple[str, ...] = ()
    # Where the table is a sample of files: their exact fit, which every other one starts from.
    fit_of_files: pc.Analysis | None = None
    serial: str = field(default_factory=lambda: secrets.token_hex(4))
    # Results that hold as long as the table does.
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def of(cls, name: str, table: pc.Table, source: Source | None = None) -> "Dataset":
        return cls(name, table, table, source)

    @classmethod
    def read(cls, source: Source, found: pc.ReadOptions | None = None) -> "Dataset":
        return cls.of(source.name, source.read(found), source)

    @classmethod
    def uploaded(cls, source: Source) -> "Dataset":
        """As `read`, but a table that is too large to fit is refused unread."""
        return cls.of(source.name, read_to_fit(source.data, source.options, pc.Recipe()), source)

    @classmethod
    def within(cls, file: Source, saved: Saved) -> "Dataset":
        """The table that was `saved` in `file`, without any feature information."""
        if not isinstance(analysis := saved.model, pc.Analysis):
            empty = cls.of(file.name, pc.Table(pd.DataFrame(), saved.options, ()))
            return replace(empty, saved_file=file, without_data=saved, doubts=saved.model.doubts)
        frame = analysis.source.copy(deep=False)
        frame.attrs.pop(FEATURE_INFORMATION, None)
        notes = tuple(note for note in saved.reading_notes if "feature information" not in note)
        table = pc.Table(frame, saved.options, notes)
        exact = analysis if analysis.whole else None
        dataset = cls.of(saved.name, table)
        return replace(dataset, saved_file=file, doubts=analysis.doubts, fit_of_files=exact)

    @classmethod
    def from_setup(cls, setup: Setup, files: Files) -> "Dataset":
        origin = setup.origin
        if origin.file is None:
            dataset = demo_dataset(origin.demo or "")[0]
        elif origin.is_saved_analysis:
            file = Source.at(origin.file, files)
            dataset = cls.within(file, upgraded(pc.load_analysis(file.data))[0])
        else:
            source = Source.at(origin.file, files, origin.options)
            dataset = replace(cls.read(source, setup.found), demo=origin.demo)
        if sheet := origin.sheet:
            dataset = dataset.joined(SampleSheet.at(sheet, files))
        if about := origin.feature_sheet:
            dataset = dataset.described(FeatureSheet.at(about, files))
        dormant = (
            SampleSheet.at(ref, files) if isinstance(ref, SheetRef) else FeatureSheet.at(ref, files)
            for ref in origin.dormant_sheets
        )
        return replace(dataset, dormant_sheets=tuple(dormant))

    @property
    def origin(self) -> Origin:
        file = self.source or self.saved_file
        return Origin(
            demo=self.demo,
            file=file.ref if file else None,
            is_saved_analysis=self.saved_file is not None,
            options=self.source.options if self.source else NO_OPTIONS,
            sheet=self.sheet.ref if self.sheet else None,
            feature_sheet=self.feature_sheet.ref if self.feature_sheet else None,
            dormant_sheets=tuple(sheet.ref for sheet in self.dormant_sheets),
        )

    @property
    def files(self) -> Files:
        sources = (self.source, self.saved_file, *(sheet.source for sheet in self.sheets))
        return {source.ref.digest: source.data for source in sources if source}

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    @property
    def sheets(self) -> list[Sheet]:
        """List the information that is joined, and then the dormant."""
        return [x for x in (self.sheet, self.feature_sheet, *self.dormant_sheets) if x]

    @cached_property
    def reading(self) -> str:
        """Tell this table from any other in which a position names another row."""
        moving = {name for name, about in fields_of(pc.ReadOptions).items() if about.moves_rows}
        found = self.table.options.model_dump(mode="json", include=moving, exclude_defaults=True)
        found.get("pivot", {}).pop("repeats", None)
        file = self.source or self.saved_file
        text = json.dumps([file.ref.digest if file else self.demo, found], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def columns(self, recipe: pc.Recipe) -> Columns:
        """List the table's columns, with those that `recipe`'s steps add or turn into numbers."""
        own = self.memo.get("own columns", self._own_columns)
        steps = table_steps(recipe.replace(features=None))
        made = [name for step in steps for name in step.makes_numbers]
        added = [name for step in steps for name in step.adds]
        names = own.names | dict.fromkeys(added)
        return replace(own, names=names, numbers=own.numbers.union(names.keys() & made))

    def _own_columns(self) -> Columns:
        names, information = self.frame.columns.tolist(), information_of(self.frame)
        described = frozenset(() if information is None else information.columns)
        return Columns(dict.fromkeys(names), frozenset(numeric_names(self.frame)), described)

    def suggested(self, recipe: pc.Recipe) -> pc.Recipe:
        """Fill in `recipe`'s open roles with no fit."""
        is_open = recipe.suggest or recipe.features is None
        return pc.suggest_recipe(self.frame, **dict(recipe)) if is_open else recipe

    @property
    def subject(self) -> str:
        """Name what `frame` holds, to start a sentence."""
        return f"{'The sample of ' if self.fit_of_files else ''}{quoted(self.name)}"

    @property
    def suits_bank_recipe(self) -> bool:
        return not self.fit_of_files and fits_bank_recipe(self.frame)

    @property
    def suggestions(self) -> tuple[Suggestion, ...]:
        """All that the table rules find. A demo is what it seems to be."""
        if self.source and not self.demo:
            given = self.source.options
            return self.memo.get("suggestions", lambda: from_table(self.unjoined, given))
        evidence = "To correct that, upload the original file."
        return tuple(Suggestion(Weight.CORRECTION, reason, evidence) for reason in self.doubts)

    @cached_property
    def size(self) -> int:
        """Estimate the table's size in bytes."""
        texts = self.frame.select_dtypes("category").items()
        return 8 * self.frame.size + sum(column.cat.categories.nbytes for _, column in texts)

    def fit(self, recipe: pc.Recipe) -> pc.Analysis:
        """A sample is never fitted in place of its files."""
        if self.without_data:
            raise pc.DataError(WITHOUT_DATA)
        return self.fit_of_files.refit(recipe) if self.fit_of_files else pc.fit(self.frame, recipe)

    def joined(self, sheet: SampleSheet | None) -> "Dataset":
        """With this sample information, or none."""
        return self._with(sheet, self.feature_sheet)

    def described(self, features: FeatureSheet | None) -> "Dataset":
        """With this feature information, or none."""
        return self._with(self.sheet, features)

    def with_any_of(self, sheets: Iterable[Sheet]) -> "Dataset":
        """Join the first of each kind that suits the table. The others are dormant."""
        is_joined = self.sheet or self.feature_sheet
        dataset, dormant = self._with(None, None) if is_joined else self, []
        for sheet in {sheet.ref: sheet for sheet in sheets}.values():
            before = dataset
            with suppress(pc.DataError):
                if isinstance(sheet, SampleSheet) and not dataset.sheet:
                    on = sheet.on if sheet.on in dataset.frame else None
                    dataset = dataset.joined(replace(sheet, on=on))
                elif isinstance(sheet, FeatureSheet) and not dataset.feature_sheet:
                    dataset = dataset.described(sheet)
            dormant += [sheet] if dataset is before else []
        return replace(dataset, dormant_sheets=tuple(dormant))

    def _with(self, sheet: SampleSheet | None, features: FeatureSheet | None) -> "Dataset":
        if self.fit_of_files and (sheet or features):
            raise pc.DataError("Nothing can be joined to a sample of files.")
        table = self.unjoined
        if sheet is not None:
            on, samples_on = id_columns(table.frame, sheet.table.frame, sheet.on, sheet.samples_on)
            sheet = replace(sheet, on=on, samples_on=samples_on)
            table = pc.join_samples(table, sheet.table, on, samples_on)
        if features is not None:
            on = name_column(table.frame, features.table.frame, features.on)
            features, table = replace(features, on=on), pc.join_features(table, features.table, on)
        return replace(
            self,
            table=table,
            sheet=sheet,
            feature_sheet=features,
            serial=secrets.token_hex(4),
            memo=Memo(),
        )


def demo_dataset(name: str) -> tuple[Dataset, pc.Recipe]:
    if name == "bank":
        return replace(Dataset.read(Source(DEMOS[name][0], bank_bytes())), demo=name), BANK_RECIPE
    demo = pc.load_demo(name)
    table = pc.Table(demo.frame, NO_OPTIONS, ())
    return replace(Dataset.of(DEMOS[name][0], table), demo=name), demo.recipe
