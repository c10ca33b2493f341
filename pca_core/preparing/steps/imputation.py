"""What becomes of a missing number."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.notes import named
from pca_core.preparing.steps.em_imputation import MaximumLikelihood
from pca_core.preparing.steps.knn_imputation import Neighbours
from pca_core.preparing.steps.pca_imputation import Iterative, Pairwise
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, Fill, NoStep, Step


@dataclass(frozen=True, eq=False, kw_only=True)
class FillByColumn(Fill):
    """Gives each gap one value for its column."""

    learns = ("fill",)
    # With a place for whose statistic it is.
    wording: ClassVar[str]
    # The `value`, as the script writes it.
    code: ClassVar[str]
    follows_weights: ClassVar[bool] = False
    # Whether the rows have weights. Only the wording asks.
    is_weighted: bool = False

    @property
    def source(self) -> str:
        return self._worded("the column's")

    @property
    def source_for_others(self) -> str:
        return self._worded("the fitted rows'" if self.is_weighted else "the fitted")

    def _worded(self, whose: str) -> str:
        weighted = self.is_weighted and self.follows_weights
        return self.wording.format(f"{whose} weighted" if weighted else whose)

    def value(self, statistics: ColumnStatistics) -> Floats:
        """One for each column."""
        raise NotImplementedError

    def fit(self, statistics: ColumnStatistics) -> Self:
        return replace(self, learned={"fill": self.value(statistics)})

    def apply(self, batch: Batch) -> Batch:
        np.copyto(batch.values, self.learned["fill"][:, np.newaxis], where=np.isnan(batch.values))
        return batch

    def script(self, facts: Facts) -> list[str]:
        return [f"features = features.fillna({self.code})"] if facts.has_gaps else []


class FillWithMean(FillByColumn):
    wording = "with {} mean"
    code = "features.mean()"
    follows_weights = True
    weakens_correlations = True

    def value(self, statistics: ColumnStatistics) -> Floats:
        return statistics.mean()


class FillWithMedian(FillByColumn):
    unmergeable = "A median needs a whole column at once. Fill with the mean"
    wording = "with {} median"
    code = "features.median()"
    follows_weights = True
    weakens_correlations = True

    def value(self, statistics: ColumnStatistics) -> Floats:
        return statistics.quantile(0.5)


class FillWithHalfMinimum(FillByColumn):
    wording = "with half {} lowest value"
    code = "features.min() / 2"
    # A detection limit is in the instrument's own units.
    comes_first = True

    def value(self, statistics: ColumnStatistics) -> Floats:
        return np.asarray(statistics.extremes()[0] / 2)

    def caveats(self, columns: list[str]) -> list[str]:
        negative = [name for name, x in zip(columns, self.learned["fill"], strict=True) if x < 0]
        said = (
            f"There are negative values in {named(negative)}, so half the lowest is not a low "
            "value there. This fill is for amounts, before any logarithm."
        )
        return [said] if negative else []


class FillWithZero(FillByColumn):
    wording = "with 0"
    code = "0"
    # It is a count of none, which a total or a logarithm must see as such.
    comes_first = True

    def value(self, statistics: ColumnStatistics) -> Floats:
        return np.zeros_like(statistics.mean())


FILLS: dict[str, Step] = {
    # It stands for the mean until `method_for` has seen the rows.
    "auto": FillWithMean(
        title="Automatic",
        help="Maximum likelihood where the rows allow it, and otherwise pairwise.",
    ),
    "em": MaximumLikelihood(
        title="Maximum likelihood",
        help="Uses every observed value. Valid even when another column predicts which values are "
        "missing.",
    ),
    "mean": FillWithMean(title="Fill with mean"),
    "median": FillWithMedian(title="Fill with median"),
    # With no fill, only complete rows are used.
    "drop": NoStep(title="Drop the row"),
    "pairwise": Pairwise(
        title="Pairwise",
        help="Computes each correlation from the rows that have both features.",
    ),
    "iterative": Iterative(
        title="Iterative PCA",
        help="Predicts each missing value from a few components. For tables with more features "
        "than rows.",
    ),
    "knn": Neighbours(
        title="Nearest rows", help="The mean of the 5 most similar rows. For columns in one unit."
    ),
    "half_minimum": FillWithHalfMinimum(
        title="Half the minimum", help="For amounts that are missing because they are too low."
    ),
    "zero": FillWithZero(title="Fill with zero", help="For counts, where an empty cell means 0."),
}
# The others are offered only for a table that has gaps.
EVERYDAY_FILLS = ("auto", "mean", "median", "drop")
