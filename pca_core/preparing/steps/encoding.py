"""Categories as 0/1 indicators."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories, indicator_order, recode, with_booleans_as
from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.literals import literal
from pca_core.base.notes import named, quoted
from pca_core.preparing.steps.step import Facts, Step

MISSING_LEVEL = "(missing)"


def level_sizes(column: pd.Series, positions: Ints, weights: Floats | None) -> dict[str, float]:
    """How many of the rows at `positions`, or how much of their `weights`, each level has."""
    codes, labels = as_categories(column)
    codes = codes if len(positions) == len(codes) else codes[positions]
    missing, *counts = np.bincount(np.add(codes, 1, dtype=np.intp), weights, 1).tolist()
    sizes = {label: count for label, count in zip(labels, counts, strict=False) if count}
    if missing:
        sizes[MISSING_LEVEL] = sizes.get(MISSING_LEVEL, 0) + missing
    return sizes


@dataclass(frozen=True)
class Category:
    """A categorical feature's levels, and the share of fitted rows in each."""

    column: str
    levels: tuple[str, ...]
    shares: tuple[float, ...]

    @classmethod
    def of(cls, column: pd.Series, positions: Ints, weights: Floats | None = None) -> "Category":
        """The levels of `column` in the rows at `positions`, with `weights`. A gap is one too."""
        return cls.from_sizes(str(column.name), level_sizes(column, positions, weights))

    @classmethod
    def from_sizes(cls, name: str, sizes: Mapping[str, float]) -> "Category":
        """Make the column `name`'s, from its `level_sizes`."""
        if len(sizes) > MAX_LEVELS:
            raise DataError(
                f"{quoted(name)} has {len(sizes):,} different values, and a categorical "
                f"feature may have at most {MAX_LEVELS}. Leave it out, or merge its rarer values."
            )
        order = [*indicator_order(sizes.keys() - {MISSING_LEVEL}), MISSING_LEVEL]
        levels, total = tuple(level for level in order if level in sizes), sum(sizes.values())
        return cls(name, levels, tuple(sizes[level] / total for level in levels))

    def codes(self, column: pd.Series) -> Ints:
        """Each row's level, or -1 for one that the fit did not see."""
        codes, labels = as_categories(column)
        if MISSING_LEVEL in self.levels:
            codes, labels = np.where(codes < 0, len(labels), codes), [*labels, MISSING_LEVEL]
        return recode(codes, with_booleans_as(self.levels, labels), self.levels)[0]


@dataclass(frozen=True, eq=False, kw_only=True)
class Encoding(Step):
    """One indicator for each level from `first_level` on. `categories` is its fit."""

    field = "encoding"
    first_level: int
    # Whether an indicator is divided by the root of its level's share, whatever the scaling.
    weighs_by_share: bool
    # As the methods paragraph says it.
    wording: str
    categories: tuple[Category, ...] = ()

    @property
    def sources(self) -> list[str]:
        """The column that each indicator comes from."""
        return [c.column for c in self.categories for _ in c.levels[self.first_level :]]

    @property
    def names(self) -> list[str]:
        """List the indicators' names. A column with only one keeps its own name."""
        names = []
        for category in self.categories:
            levels = category.levels[self.first_level :]
            alone = len(levels) == 1
            names += [category.column] if alone else [f"{category.column}_{x}" for x in levels]
        return names

    @property
    def widths(self) -> list[int]:
        """How many indicators each category has."""
        return [len(category.levels) - self.first_level for category in self.categories]

    @property
    def idle_dimensions(self) -> int:
        """A full set of indicators sums to one, which makes an eigenvalue zero by design."""
        return len(self.categories) if self.first_level == 0 else 0

    def fitted_to(self, categories: Iterable[Category]) -> Self:
        return replace(self, categories=tuple(categories))

    def take(self, columns: Collection[str]) -> Self:
        """For only the categories of these `columns`."""
        return self.fitted_to(c for c in self.categories if c.column in columns)

    def apply(self, codes: list[Ints], out: Floats) -> None:
        """Write into `out`, indicators by rows, from each category's `codes` for those rows."""
        if not codes:
            return
        owners, levels = self._indicators
        stacked = np.array(codes)
        own = stacked[owners]
        out[:] = own == levels.astype(own.dtype)[:, np.newaxis]
        if stacked.min() < 0:
            # An unseen level sits at the centre, so it pulls the row towards no known level.
            shares = [x for c in self.categories for x in c.shares[self.first_level :]]
            np.copyto(out, np.array(shares)[:, np.newaxis], where=own < 0)

    @cached_property
    def _indicators(self) -> tuple[Ints, Ints]:
        """Number each indicator's category, and its level there."""
        owners = np.repeat(np.arange(len(self.categories)), self.widths)
        return owners, np.arange(len(owners)) - np.searchsorted(owners, owners) + self.first_level

    def sentence(self, facts: Facts) -> str:
        columns = named(facts.levels, 20)
        return f"The categories in {columns} were encoded {self.wording}." if columns else ""

    def script(self, facts: Facts) -> list[str]:
        if not facts.levels:
            return []
        lines = []
        for name, levels in facts.levels.items():
            order = [level for level in levels if level != MISSING_LEVEL]
            # We sort a text column of numbers by value, and pandas would sort it as text.
            if order != sorted(order) and facts.frame[name].dtype.kind not in "iuf":
                column = f"table[{literal(name)}]"
                lines.append(f"{column} = pd.Categorical({column}, {literal(order)})")
        gaps = "dummy_na=table[name].hasnans, " if facts.has_gaps else ""
        first = f"drop_first={self.first_level == 1}"
        varying = list(facts.levels)
        names = "categorical" if varying == facts.categorical else literal(varying)
        return [
            *lines,
            "indicators = [",
            f"    pd.get_dummies(table[name], {gaps}{first}, dtype=float)",
            f"    for name in {names}",
            "]",
            "features = pd.concat([features, *indicators], axis=1, ignore_index=True)",
        ]


ENCODINGS = {
    "famd": Encoding(
        title="Balanced (FAMD)",
        help="Keeps every level and weights it by its share, as FactoMineR's FAMD does.",
        first_level=0,
        weighs_by_share=True,
        wording="as one centred indicator for each level, divided by the root of its share (FAMD)",
    ),
    "dummy": Encoding(
        title="Dummy (0/1)",
        help="Drops the first level, and scales the rest like any column.",
        first_level=1,
        weighs_by_share=False,
        wording="as 0/1 indicators, without each column's first level",
    ),
}
