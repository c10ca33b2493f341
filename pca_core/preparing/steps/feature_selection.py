"""Steps that pass on only some of the numeric features."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_core.base.arrays import Ints
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, NumberStep, Parameter


class Selection(NumberStep):
    """Passes on the columns at the ascending `positions`."""

    field = "selection"

    @classmethod
    def of(cls, positions: Ints) -> Self:
        return cls(learned={"positions": positions})

    @property
    def positions(self) -> Ints:
        return self.learned["positions"]

    def apply(self, batch: Batch) -> Batch:
        columns = [batch.columns[i] for i in self.positions.tolist()]
        return batch._replace(values=batch.values[self.positions], columns=columns)


@dataclass(frozen=True, eq=False)
class MostVariable(Selection):
    field = "most_variable"
    parameters = (
        Parameter("most_variable", "Keep only the most variable features", int, 1, "All"),
    )
    # Whether a column stays depends on the others.
    mixes_columns = True
    most_variable: int = 1

    def fit(self, statistics: ColumnStatistics) -> Self:
        best = np.argsort(-statistics.variance(), kind="stable")[: self.most_variable]
        return replace(self, learned={"positions": np.sort(best)})

    def note(self, offered: int) -> str:
        """What the fitted step did with the `offered` columns."""
        return f"Kept the {len(self.positions):,} most variable of {offered:,} numeric features."

    def sentence(self, facts: Facts) -> str:
        if facts.n_numbers == 1:
            return "Only the most variable numeric feature was used."
        return f"Only the {facts.n_numbers:,} most variable numeric features were used."
