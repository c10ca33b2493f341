"""Which correlations are decomposed: Pearson's, Spearman's or polychoric ones."""

from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError, RemediableError, Remedy
from pca_core.base.notes import named
from pca_core.base.weights import value_counts
from pca_core.preparing import polychoric
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, NumberStep, Step

# Features times the different values of the one that has most. New rows are ranked among them.
MOST_RANKED = 10_000_000
_BITS = 44
_ROWS_LOOKED_AT = 2_000
_TO_RANKS = Remedy("Use Spearman's correlations instead", {"correlation": "spearman"})


class Correlation(Step):
    field = "correlation"
    # Whether the matrix is that of variables behind the answers, and not that of the scored rows.
    is_latent: ClassVar[bool] = False

    def check_categories(self, categorical: list[str]) -> None:
        """Raise DataError if it cannot take these unordered features."""


class Spearman(Correlation, NumberStep):
    """Each value becomes its mid-rank, as a share of the fitted rows. Others lie in between."""

    unmergeable = "Ranks need a whole column at once. Use Pearson's correlations"
    learns = ("values", "ranks")
    can_be_undone = False

    def fit(self, statistics: ColumnStatistics) -> Self:
        limit = MOST_RANKED // max(len(statistics.columns), 1)
        weights, tables = statistics.weights, []
        for name, cells in zip(statistics.columns, statistics.matrix(), strict=True):
            tables.append(_mid_ranks(_tied(cells), weights))
            if len(tables[-1][0]) > limit:
                raise DataError(
                    f"{named([name])} has more than {limit:,} different values, the most that can "
                    f"be ranked with {len(statistics.columns):,} features. Round the values, or "
                    "keep fewer rows or features."
                )
        longest = max((len(values) for values, _ in tables), default=0)
        learned = {name: np.empty((len(tables), longest)) for name in self.learns}
        for column, table in enumerate(tables):
            for array, own in zip(learned.values(), table, strict=True):
                array[column, : len(own)], array[column, len(own) :] = own, own[-1]
        return replace(self, learned=learned)

    def apply(self, batch: Batch) -> Batch:
        tables = zip(batch.values, self.learned["values"], self.learned["ranks"], strict=True)
        for column, values, ranks in tables:
            column[:] = np.where(np.isnan(column), np.nan, np.interp(_tied(column), values, ranks))
        return batch

    def afresh(self, values: Floats, weights: Floats | None) -> Floats:
        """The ranks of `values`, columns by rows, among themselves. A gap stays one."""
        ranked = values.copy()
        for column in ranked:
            if (seen := ~np.isnan(column)).any():
                column[seen] = np.interp(column[seen], *_mid_ranks(column, weights))
        return ranked

    def sentence(self, facts: Facts) -> str:
        among = " among the rows that have it" if facts.filled_cells else ""
        return (
            "For Spearman's correlations, each numeric feature was replaced by its mid-ranks"
            f"{among}. The scores are made from the standardised ranks."
        )


class Polychoric(Correlation, NumberStep):
    """It leaves the rows as they are. The moments take their correlations from `polychoric`."""

    unmergeable = "Polychoric correlations need every answer in memory. Use Pearson's"
    is_latent = True

    def check_categories(self, categorical: list[str]) -> None:
        if categorical:
            raise DataError(
                f"Polychoric correlations need ordered answers, and {named(categorical)} has no "
                "order. Put its categories in order, or leave it out."
            )

    def fit(self, statistics: ColumnStatistics) -> Self:
        if len(statistics.columns) > polychoric.MOST_ITEMS:
            raise RemediableError.listing(
                f"Polychoric correlations take at most {polychoric.MOST_ITEMS} items, and there "
                f"are {len(statistics.columns):,}.",
                [_TO_RANKS],
            )
        # The first rows refuse a long table of measurements at once.
        _require_items(statistics, statistics.first_rows(_ROWS_LOOKED_AT))
        _require_items(statistics, statistics.matrix())
        return self

    def apply(self, batch: Batch) -> Batch:
        return batch

    def sentence(self, facts: Facts) -> str:
        return (
            "The correlations are polychoric (two-step maximum likelihood, with no correction for "
            "empty cells), each from the rows that answered both items."
            f"{facts.on_repair} The scores are made from the standardised answers."
        )


def _tied(values: Floats) -> Floats:
    """To 13 digits. A median of ratios makes values equal, and rounding must not rank them."""
    fraction, power = np.frexp(values)
    return np.asarray(np.ldexp(np.round(fraction * 2**_BITS), power - _BITS))


def _mid_ranks(column: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
    """The different values of `column`, ascending, and their mid-ranks as shares of the rows."""
    values, masses = value_counts(column, weights)
    return values, (np.cumsum(masses) - masses / 2) / masses.sum()


def _require_items(statistics: ColumnStatistics, values: Floats) -> None:
    counts = (len(np.unique(column[~np.isnan(column)])) for column in values)
    pairs = zip(statistics.columns, counts, strict=True)
    if measured := [name for name, count in pairs if count > polychoric.MOST_LEVELS]:
        raise RemediableError.listing(
            f"Polychoric correlations are for ordered items with at most {polychoric.MOST_LEVELS} "
            f"different answers, and {named(measured)} has more. Leave out what is no item.",
            [_TO_RANKS],
        )


CORRELATIONS: dict[str, Correlation] = {
    "pearson": Correlation(title="Pearson", help="The usual linear correlation."),
    "spearman": Spearman(
        title="Spearman",
        help="The correlation of the ranks. For ordered answers, skew and extreme values.",
    ),
    "polychoric": Polychoric(
        title="Polychoric",
        help="For ordered answers: the correlation of the normal variables assumed to underlie "
        "them.",
    ),
}
