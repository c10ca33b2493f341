"""Steps for chosen columns only: reverse keying, and transforms."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.preparing.recipe_parts import ColumnTransform
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, NumberStep
from pca_core.preparing.steps.transforms import CELL_TRANSFORMS


class _OfChosenColumns(NumberStep):
    # Its fit says which of all the columns it changed.
    mixes_columns = True

    def caveats(self, columns: list[str]) -> list[str]:
        present = set(columns)
        idle = [name for name in self.columns if name not in present]
        return [f"Not among the numeric features, so not changed: {named(idle)}."] if idle else []


@dataclass(frozen=True, eq=False)
class ReverseItems(_OfChosenColumns):
    """x becomes low + high - x. It learns `ends`, that sum, and `signs`, -1 for those items."""

    field = "reversed_items"
    learns = ("signs", "ends")

    items: tuple[str, ...]
    scale: tuple[float, float] | None

    @property
    def columns(self) -> tuple[str, ...]:
        return self.items

    def fit(self, statistics: ColumnStatistics) -> Self:
        chosen = np.isin(statistics.columns, self.items)
        low, high = (end[chosen] for end in statistics.extremes())
        ends = self.scale or ((low.min(), high.max()) if chosen.any() else (0, 0))
        if (outside := (low < ends[0]) | (high > ends[1])).any():
            raise DataError(
                f"{named(np.array(statistics.columns)[chosen][outside])} has answers outside "
                f"{ends[0]:g} to {ends[1]:g}. Correct the scale, or take those codes as missing."
            )
        learned = {"signs": np.where(chosen, -1.0, 1), "ends": chosen * float(sum(ends))}
        return replace(self, learned=learned)

    def apply(self, batch: Batch) -> Batch:
        self.undo(batch.values)
        return batch

    def undo(self, values: Floats) -> Floats:
        chosen = np.flatnonzero(self.learned["signs"] < 0)
        values[chosen] = self.learned["ends"][chosen, np.newaxis] - values[chosen]
        return values

    def sentence(self, facts: Facts) -> str:
        step, columns = facts.fitted[self.field]
        chosen = np.flatnonzero(step.learned["signs"] < 0).tolist()
        items, ends = [columns[i] for i in chosen], step.learned["ends"][chosen[:1]].sum()
        return f"We reversed {named(items, 30)}, as {ends:g} − x." if items else ""


@dataclass(frozen=True, eq=False)
class TransformColumns(_OfChosenColumns):
    """`which` is learned: each column's place among the `rules`, or -1."""

    field = "column_transforms"
    learns = ("which",)

    rules: tuple[ColumnTransform, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for rule in self.rules for name in rule.columns)

    def fit(self, statistics: ColumnStatistics) -> Self:
        places = {name: i for i, rule in enumerate(self.rules) for name in rule.columns}
        which = np.array([places.get(name, -1) for name in statistics.columns], dtype=int)
        return replace(self, learned={"which": which})

    def apply(self, batch: Batch) -> Batch:
        for place, rule in enumerate(self.rules):
            chosen = np.flatnonzero(self.learned["which"] == place)
            names = [batch.columns[i] for i in chosen.tolist()]
            part = batch._replace(values=batch.values[chosen], columns=names)
            transform = replace(CELL_TRANSFORMS[rule.transform], rule=place)
            batch.values[chosen] = transform.apply(part).values
        return batch

    def undo(self, values: Floats) -> Floats:
        for place, rule in enumerate(self.rules):
            chosen = self.learned["which"] == place
            values[chosen] = CELL_TRANSFORMS[rule.transform].undo(values[chosen])
        return values

    def sentence(self, facts: Facts) -> str:
        present = set(facts.fitted[self.field][1])
        return " ".join(
            f"Values of {named(names, 20)} were transformed to "
            f"{CELL_TRANSFORMS[x.transform].formula}."
            for x in self.rules
            if (names := [name for name in x.columns if name in present])
        )
