"""What becomes of a missing number."""

from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.notes import counted
from pca_core.preparing.steps.step import Batch, Facts, NoStep, NumberStep, Step, Survey


class Fill(NumberStep):
    """Gives each gap its column's `statistic`, which is also the name of pandas' method."""

    field = "missing"
    only_fills = True
    learns = ("fill",)
    statistic: ClassVar[str]

    def value(self, survey: Survey) -> Floats:
        """One for each column."""
        raise NotImplementedError

    def fit(self, survey: Survey) -> Self:
        return replace(self, learned={"fill": self.value(survey)})

    def apply(self, batch: Batch) -> Batch:
        np.copyto(batch.values, self.learned["fill"][:, np.newaxis], where=np.isnan(batch.values))
        return batch

    def sentence(self, facts: Facts) -> str:
        cells = counted(facts.filled_cells, "missing cell")
        return (
            f"We filled {cells} with the column's {self.statistic}." if facts.filled_cells else ""
        )

    def script(self, facts: Facts) -> list[str]:
        return (
            [f"features = features.fillna(features.{self.statistic}())"] if facts.has_gaps else []
        )


class FillWithMean(Fill):
    statistic = "mean"

    def value(self, survey: Survey) -> Floats:
        return survey.mean()


class FillWithMedian(Fill):
    statistic = "median"

    def value(self, survey: Survey) -> Floats:
        return survey.quantile(0.5)


FILLS: dict[str, Step] = {
    "mean": FillWithMean(title="Fill with mean"),
    "median": FillWithMedian(title="Fill with median"),
    # With no fill, only complete rows are used.
    "drop": NoStep(title="Drop the row"),
}
