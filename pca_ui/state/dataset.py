"""A data set as the app holds it: where it came from, and the table that was read from it."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

import pca_core as pc
from pca_core.demos import BANK_RECIPE, DEMOS, bank_bytes
from pca_core.exporting.saved.manifest import Saved
from pca_core.reading.joining import id_columns
from pca_core.suggesting.rules import from_table
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_ui.state.memo import Memo
from pca_ui.state.setup import FileRef, Origin, SheetRef

# The bytes of files, by their digests.
Files = Mapping[str, bytes]


@dataclass(frozen=True, eq=False)
class Source:
    """A file, with only those reading options that the user set."""

    name: str
    data: bytes
    options: pc.ReadOptions = field(default_factory=pc.ReadOptions)

    @classmethod
    def at(cls, file: FileRef, files: Files, options: pc.ReadOptions | None = None) -> "Source":
        return cls(file.name, files[file.digest], options or pc.ReadOptions())

    @cached_property
    def ref(self) -> FileRef:
        return FileRef(name=self.name, digest=hashlib.sha256(self.data).hexdigest())

    def read(self) -> pc.Table:
        return pc.read_table(self.data, self.options)


@dataclass(frozen=True, eq=False)
class SampleSheet:
    source: Source
    table: pc.Table
    on: str | None = None
    samples_on: str | None = None

    @classmethod
    def of(
        cls, source: Source, on: str | None = None, samples_on: str | None = None
    ) -> "SampleSheet":
        return cls(source, source.read(), on, samples_on)

    @property
    def ref(self) -> SheetRef:
        return SheetRef(file=self.source.ref, on=self.on, samples_on=self.samples_on)


@dataclass(frozen=True, eq=False)
class NewFile(Source):
    """Rows to score, which take no part in the fit."""

    start_year: int | None = None

    @property
    def size(self) -> int:
        return 3 * len(self.data)


@dataclass(frozen=True, eq=False)
class Dataset:
    """`table` is `unjoined` plus any sample information. `serial` keys the widgets."""

    name: str
    table: pc.Table
    unjoined: pc.Table
    source: Source | None = None
    sheet: SampleSheet | None = None
    demo: str | None = None
    # In place of a source: a saved analysis that holds the table but not its file.
    saved_file: Source | None = None
    # The corrections that were open when it was saved.
    doubts: tuple[str, ...] = ()
    serial: str = field(default_factory=lambda: secrets.token_hex(4))
    # Results that hold as long as the table does.
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def of(cls, name: str, table: pc.Table, source: Source | None = None) -> "Dataset":
        return cls(name, table, table, source)

    @classmethod
    def read(cls, source: Source) -> "Dataset":
        return cls.of(source.name, source.read(), source)

    @classmethod
    def within(cls, file: Source, saved: Saved) -> "Dataset":
        """The table that was `saved` in `file`."""
        if not isinstance(analysis := saved.model, pc.Analysis):
            raise pc.DataError("This analysis was saved without its data.")
        table = pc.Table(analysis.source, saved.options, saved.reading_notes)
        return replace(cls.of(saved.name, table), saved_file=file, doubts=analysis.doubts)

    @classmethod
    def from_origin(cls, origin: Origin, files: Files) -> "Dataset":
        if origin.file is None:
            dataset = demo_dataset(origin.demo or "")[0]
        elif origin.is_saved_analysis:
            file = Source.at(origin.file, files)
            dataset = cls.within(file, pc.load_analysis(file.data))
        else:
            dataset = replace(
                cls.read(Source.at(origin.file, files, origin.options)), demo=origin.demo
            )
        if (sheet := origin.sheet) is None:
            return dataset
        return dataset.joined(
            SampleSheet.of(Source.at(sheet.file, files), sheet.on, sheet.samples_on)
        )

    @property
    def origin(self) -> Origin:
        file = self.source or self.saved_file
        return Origin(
            demo=self.demo,
            file=file.ref if file else None,
            is_saved_analysis=self.saved_file is not None,
            options=self.source.options if self.source else pc.ReadOptions(),
            sheet=self.sheet.ref if self.sheet else None,
        )

    @property
    def files(self) -> Files:
        sources = (self.source, self.saved_file, self.sheet and self.sheet.source)
        return {source.ref.digest: source.data for source in sources if source}

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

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
        """Of the table, roughly, in bytes."""
        texts = self.frame.select_dtypes("category").items()
        return 8 * self.frame.size + sum(column.cat.categories.nbytes for _, column in texts)

    def joined(self, sheet: SampleSheet | None) -> "Dataset":
        table = self.unjoined
        if sheet is not None:
            on, samples_on = id_columns(table.frame, sheet.table.frame, sheet.on, sheet.samples_on)
            sheet = replace(sheet, on=on, samples_on=samples_on)
            table = pc.join_samples(table, sheet.table, on, samples_on)
        return replace(self, table=table, sheet=sheet, serial=secrets.token_hex(4), memo=Memo())


def demo_dataset(name: str) -> tuple[Dataset, pc.Recipe]:
    if name == "bank":
        return replace(Dataset.read(Source(DEMOS[name][0], bank_bytes())), demo=name), BANK_RECIPE
    demo = pc.load_demo(name)
    table = pc.Table(demo.frame, pc.ReadOptions(), ())
    return replace(Dataset.of(DEMOS[name][0], table), demo=name), demo.recipe
