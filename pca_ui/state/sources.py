"""The files that a study holds: its own, the information to join, and new rows."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

import pca_core as pc
from pca_core.base.columns import unique_names
from pca_core.exporting.saved.writer import to_parquet
from pca_core.reading.numbers import MISSING_AMONG_TEXT
from pca_ui.state.setup import FeatureSheetRef, FileRef, SheetRef

# The bytes of files, by their digests.
Files = Mapping[str, bytes]
# For a table that no option was given for. Unlike the defaults, it is alike in every release.
NO_OPTIONS = pc.ReadOptions.from_json("{}")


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

    def read(self, found: pc.ReadOptions | None = None) -> pc.Table:
        """Read it, and where options were `found` for it earlier, read it as it was then."""
        if found is None:
            return pc.read_table(self.data, self.options)
        # Only a guess comes with its notes and doubts, so it is kept where it is still the same.
        with suppress(pc.DataError):
            if (table := self.read()).options == found:
                return table
        return pc.read_table(self.data, found)


@dataclass(frozen=True, eq=False)
class SampleSheet:
    source: Source
    table: pc.Table
    on: str | None = None
    samples_on: str | None = None
    found: pc.ReadOptions | None = None

    @classmethod
    def of(
        cls, source: Source, on: str | None = None, samples_on: str | None = None
    ) -> "SampleSheet":
        table = source.read()
        return cls(source, table, on, samples_on, table.options)

    @classmethod
    def at(cls, ref: SheetRef, files: Files) -> "SampleSheet":
        source = Source.at(ref.file, files, NO_OPTIONS)
        return cls(source, source.read(ref.found), ref.on, ref.samples_on, ref.found)

    @property
    def ref(self) -> SheetRef:
        return SheetRef(
            file=self.source.ref, on=self.on, samples_on=self.samples_on, found=self.found
        )


@dataclass(frozen=True, eq=False)
class FeatureSheet:
    """Feature information. Its column `on` holds the names of the data's columns."""

    source: Source
    table: pc.Table
    on: str | None = None
    found: pc.ReadOptions | None = None

    @classmethod
    def of(cls, source: Source, on: str | None = None) -> "FeatureSheet":
        table = source.read()
        return cls(source, table, on, table.options)

    @classmethod
    def in_sheet(cls, file: Source, sheet: str | None, on: str | None = None) -> "FeatureSheet":
        """`file`'s own reading options are for another table, so they do not apply."""
        return cls.of(Source(file.name, file.data, pc.ReadOptions(sheet=sheet)), on)

    @classmethod
    def at(cls, ref: FeatureSheetRef, files: Files) -> "FeatureSheet":
        options = NO_OPTIONS.replace(sheet=ref.sheet, literal_cells=ref.literal_cells)
        source = Source.at(ref.file, files, options)
        return cls(source, source.read(ref.found), ref.on, ref.found)

    @classmethod
    def stored(cls, information: pd.DataFrame) -> "FeatureSheet":
        """What a saved model keeps, as a file of its own, so that it is like any other."""
        on = unique_names([*information.columns, "feature"])[0][-1]
        frame = information.rename_axis(on).reset_index()
        # Its gaps are stored as such, so a text like NA is a label.
        labels = pd.unique(frame.select_dtypes(exclude="number").to_numpy(dtype=str).ravel())
        literal = tuple(sorted(x for x in labels.tolist() if x.lower() in MISSING_AMONG_TEXT))
        options = pc.ReadOptions(literal_cells=literal)
        return cls.of(Source("Saved feature information", to_parquet(frame), options), on)

    @property
    def sheet(self) -> str | None:
        return self.table.options.sheet

    @property
    def ref(self) -> FeatureSheetRef:
        file, literal = self.source.ref, self.source.options.literal_cells
        return FeatureSheetRef(
            file=file, sheet=self.sheet, on=self.on, literal_cells=literal, found=self.found
        )


Sheet = SampleSheet | FeatureSheet


@dataclass(frozen=True, eq=False)
class NewFile(Source):
    """Rows to score, which take no part in the fit."""

    start_year: int | None = None

    @property
    def size(self) -> int:
        return 3 * len(self.data)
