"""A data set as the app holds it: where it came from, and the table that was read from it."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

import pca_core as pc
from pca_core.demos import BANK_RECIPE, DEMOS, bank_bytes
from pca_core.reading.joining import id_columns
from pca_core.suggesting.rules import from_table
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_ui.state.memo import Memo


@dataclass(frozen=True, eq=False)
class Source:
    """A file, with only those reading options that the user set."""

    name: str
    data: bytes
    options: pc.ReadOptions = field(default_factory=pc.ReadOptions)

    def read(self) -> pc.Table:
        return pc.read_table(self.data, self.options)


@dataclass(frozen=True, eq=False)
class SampleSheet:
    name: str
    table: pc.Table
    on: str | None = None
    samples_on: str | None = None


@dataclass(frozen=True, eq=False)
class NewFile:
    """Rows to score, which take no part in the fit."""

    name: str
    data: bytes
    # Only those that the user set.
    options: pc.ReadOptions = field(default_factory=pc.ReadOptions)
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
    # Of a saved analysis that came without its file: the corrections that were open.
    doubts: tuple[str, ...] = ()
    serial: str = field(default_factory=lambda: secrets.token_hex(4))
    # Results that hold as long as the table does.
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def of(cls, name: str, table: pc.Table, source: Source | None = None) -> "Dataset":
        return cls(name, table, table, source)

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
        """Roughly, in bytes."""
        labels = (
            column.cat.categories for _, column in self.frame.select_dtypes("category").items()
        )
        return (
            8 * self.frame.size
            + sum(x.nbytes for x in labels)
            + len(self.source.data if self.source else b"")
        )

    def joined(self, sheet: SampleSheet | None) -> "Dataset":
        table = self.unjoined
        if sheet is not None:
            on, samples_on = id_columns(table.frame, sheet.table.frame, sheet.on, sheet.samples_on)
            sheet = replace(sheet, on=on, samples_on=samples_on)
            table = pc.join_samples(table, sheet.table, on, samples_on)
        return replace(self, table=table, sheet=sheet, serial=secrets.token_hex(4), memo=Memo())

    def reread_as(self, other: "Dataset") -> "Dataset":
        """`other`, which is our file read differently, with our sample information."""
        sheet = self.sheet
        if not sheet or other.table.options.transpose != self.table.options.transpose:
            return other
        return other.joined(replace(sheet, on=sheet.on if sheet.on in other.frame else None))


def demo_dataset(name: str) -> tuple[Dataset, pc.Recipe]:
    title = DEMOS[name][0]
    if name == "bank":
        source = Source(title, bank_bytes())
        return replace(Dataset.of(title, source.read(), source), demo=name), BANK_RECIPE
    demo = pc.load_demo(name)
    table = pc.Table(demo.frame, pc.ReadOptions(), ())
    return replace(Dataset.of(title, table), demo=name), demo.recipe
