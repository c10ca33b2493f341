"""The fill by maximum likelihood, and the choice of a method for `missing="auto"`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pca_core.base.arrays import Ints
from pca_core.base.errors import RemediableError, Remedy
from pca_core.preparing.normal_model import EXACT, ROUGH, Effort, Normal, NormalFit
from pca_core.preparing.observed import Observed
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, Fill

MOST_FEATURES = 500
# Each round inverts, for each row, a matrix as wide as its gaps.
_MOST_GAPS_IN_A_ROW = 50
# With fewer rows for each pair of features than this many times the features, the likelihood has
# no clear maximum.
_ROWS_FOR_A_FEATURE = 2
_UNSETTLED = 1e-3


@dataclass(frozen=True, eq=False)
class MaximumLikelihood(Fill):
    """The components come from the covariances that EM finds. The fill only places the rows."""

    estimator = "em"
    predicts = True
    learns = ("mean", "covariance")
    source = "by the expectation given the row's other cells, only for the scores"
    source_for_others = "by the expectation given the row's other cells"
    effort: Effort = EXACT
    last_move: float = 0
    # None once it is loaded or narrowed.
    found: NormalFit | None = None

    @cached_property
    def model(self) -> Normal:
        return Normal(self.learned["mean"], self.learned["covariance"])

    @property
    def has_converged(self) -> bool:
        return self.last_move <= _UNSETTLED

    def roughly(self) -> Self:
        return replace(self, effort=ROUGH)

    def fit(self, statistics: ColumnStatistics) -> Self:
        if (width := len(statistics.columns)) > MOST_FEATURES:
            raise RemediableError.listing(
                f"Maximum likelihood takes at most {MOST_FEATURES} features, not {width:,}.",
                [Remedy("Let the method be chosen", {"missing": "auto"})],
            )
        if known := statistics.known_covariance():
            return replace(self, learned=dict(zip(self.learns, known, strict=True)))
        rows = statistics.summariser()
        found = NormalFit.of(rows, Observed.over(rows), self.effort)
        learned = {"mean": found.model.mean, "covariance": found.model.covariance}
        return replace(self, learned=learned, last_move=found.model.last_move, found=found)

    def apply(self, batch: Batch) -> Batch:
        self.model.fill(batch.values)
        return batch

    def take(self, columns: Ints) -> Self:
        """Keep these columns' own distribution, from which their gaps are then filled."""
        mean, covariance = self.learned["mean"], self.learned["covariance"]
        learned = {"mean": mean[columns], "covariance": covariance[np.ix_(columns, columns)]}
        is_whole = len(columns) == len(mean)
        return replace(self, learned=learned, found=self.found if is_whole else None)

    def caveats(self, columns: list[str]) -> list[str]:
        said = (
            "Maximum likelihood did not converge: with these missing values, some correlations "
            "are poorly determined."
        )
        return [] if self.has_converged else [said]

    def estimation(self, facts: Facts) -> str:
        return (
            "Means and covariances were estimated from all observed cells by maximum likelihood "
            "under a normal model, with the EM algorithm."
        )

    def script(self, facts: Facts) -> list[str] | None:
        return None if facts.filled_cells else []


def method_for(
    n_rows: int, n_numbers: int, n_indicators: int, n_gaps: int, *, is_smoothed: bool
) -> str:
    """Choose the treatment of gaps that leaves the shares true, and that the rows allow."""
    if is_smoothed:
        # Smoothing needs the gaps filled first.
        return "iterative" if n_gaps else "mean"
    rows_of_a_pair = n_rows * (1 - n_gaps / max(n_rows * n_numbers, 1)) ** 2
    # With no gap, only the fill for new rows is fitted, and the indicators take no part in that.
    width = n_numbers + (n_indicators if n_gaps else 0)
    is_tall = rows_of_a_pair >= _ROWS_FOR_A_FEATURE * width
    if is_tall and width <= MOST_FEATURES and n_gaps <= _MOST_GAPS_IN_A_ROW * n_rows:
        return "em"
    # With no gap, the fill serves only new rows, and must cost the fit nothing.
    return "pairwise" if n_gaps else "mean"
