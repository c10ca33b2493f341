"""Row normalisation: each row is changed using its own numbers, and perhaps a reference row."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError, RemediableError, Remedy
from pca_core.base.notes import named, rows_named
from pca_core.preparing.steps.step import (
    Batch,
    ColumnStatistics,
    Facts,
    NoStep,
    NumberStep,
    Parameter,
    Step,
)


class Normalisation(NumberStep):
    field = "row_normalisation"
    mixes_columns = True
    # Every row ends with the same sum.
    idle_dimensions = 1
    can_be_undone = False


class DividesByTotal(NumberStep):
    """A missing cell is given its column's usual share of the row's total.

    If it counted as nothing, the row's other shares would swell, and PC1 would count the gaps.
    """

    learns: ClassVar[tuple[str, ...]] = ("means",)

    def fit(self, statistics: ColumnStatistics) -> Self:
        return replace(self, learned=dict.fromkeys(self.learns, statistics.mean()))

    def totals(self, values: Floats) -> Floats:
        totals, means = np.nansum(values, axis=0), self.learned.get("means")
        if means is not None and (means >= 0).all() and (gaps := np.isnan(values)).any():
            seen = means @ ~gaps
            np.divide(totals * means.sum(), seen, out=totals, where=gaps.any(axis=0) & (seen > 0))
        return np.asarray(totals)


@dataclass(frozen=True, eq=False)
class ToTotal(DividesByTotal, Normalisation):
    parameters = (Parameter("row_total", "Total", float, 1e-9),)
    row_total: float = 1

    def in_version_1(self) -> "ToTotal":
        return _ToObservedTotal(**vars(self))

    def apply(self, batch: Batch) -> Batch:
        total = self.totals(batch.values)
        _refuse(
            batch.positions[total <= 0], "cannot be scaled to a total: the sum is not above zero"
        )
        batch.values[:] *= self.row_total / total
        return batch

    def sentence(self, facts: Facts) -> str:
        return f"Each row was scaled to a total of {self.row_total:,.10g}."


class _ToObservedTotal(ToTotal):
    learns = ()


class StandardNormalVariate(Normalisation):
    def apply(self, batch: Batch) -> Batch:
        values = batch.values
        flat = np.fmax.reduce(values, axis=0) == np.fmin.reduce(values, axis=0)
        _refuse(batch.positions[flat], "cannot be normalised by SNV: all values are the same")
        values -= np.nanmean(values, axis=0)
        values /= np.nanstd(values, axis=0, ddof=1)
        return batch

    def sentence(self, facts: Facts) -> str:
        return "Each row was normalised as a standard normal variate (SNV)."


class ToAReference(Normalisation):
    """Compares each row with a `reference` row that the fitted ones give."""

    learns = ("reference",)
    idle_dimensions = 0

    @property
    def reference(self) -> Floats:
        return self.learned["reference"]

    def _positive_reference(self, reference: Floats, lacking: str) -> Self:
        if not (reference > 0).any():
            raise RemediableError.listing(
                f"{lacking}, so the rows have nothing to be compared by.",
                [Remedy("Scale each row to a total instead", {"row_normalisation": "total"})],
            )
        return replace(self, learned={"reference": reference})

    def _ratios(self, batch: Batch) -> Floats:
        usable = self.reference > 0
        return np.asarray(batch.values[usable] / self.reference[usable, np.newaxis])


class ScatterCorrection(ToAReference):
    # Every row ends with the reference's level and slope.
    idle_dimensions = 2

    def fit(self, statistics: ColumnStatistics) -> Self:
        return replace(self, learned={"reference": statistics.mean()})

    def apply(self, batch: Batch) -> Batch:
        values, level = batch.values, self.reference.mean()
        shape, gaps = self.reference - level, np.isnan(values)
        powers = np.array([np.ones_like(shape), shape, shape**2])
        known = np.where(gaps, 0, values) if gaps.any() else values
        count, x, xx = powers @ ~gaps if gaps.any() else powers.sum(axis=1, keepdims=True)
        y, xy = powers[:2] @ known
        with np.errstate(divide="ignore", invalid="ignore"):
            slope = (xy - x * y / count) / (xx - x * x / count)
            size = np.abs(y / count) / np.abs(shape).max()
        flat = ~(np.abs(slope) > 1e-12 * size) | ~np.isfinite(slope)
        _refuse(
            batch.positions[flat],
            "cannot be corrected by MSC: the values do not follow the mean row",
        )
        values -= (y - slope * x) / count
        values /= slope
        values += level
        return batch

    def sentence(self, facts: Facts) -> str:
        return (
            "Each row was regressed on the fitted rows' mean, and corrected for that line's offset "
            "and slope (multiplicative scatter correction, MSC)."
        )


class Quotient(ToAReference):
    unmergeable = "PQN needs medians of whole columns. Use size factors, or a total"

    def fit(self, statistics: ColumnStatistics) -> Self:
        return self._positive_reference(statistics.quantile(0.5), "No feature has a median above 0")

    def apply(self, batch: Batch) -> Batch:
        factors = _medians(self._ratios(batch))
        reason = "cannot be normalised by PQN: the median ratio is not above zero"
        _refuse(batch.positions[~(factors > 0)], reason)
        batch.values[:] /= factors
        return batch

    def sentence(self, facts: Facts) -> str:
        return (
            "Each row was divided by the median of its ratios to the fitted rows' median "
            "(probabilistic quotient normalisation, PQN)."
        )


class SizeFactors(ToAReference):
    """DESeq2's median of ratios. A feature with a zero in any fitted row has no say."""

    def fit(self, statistics: ColumnStatistics) -> Self:
        lowest = statistics.extremes()[0]
        if negative := [statistics.columns[i] for i in np.flatnonzero(lowest < 0).tolist()]:
            raise DataError(
                f"Size factors are for counts, and there are negative values in {named(negative)}."
            )
        logs = statistics.mean(lambda values: np.log(np.where(values <= 0, 1, values)))
        reference = np.where(lowest > 0, np.exp(logs), 0)
        return self._positive_reference(reference, "Every feature has a zero in some row")

    def apply(self, batch: Batch) -> Batch:
        ratios = self._ratios(batch)
        factors = np.exp(_medians(np.log(np.where(ratios > 0, ratios, np.nan))))
        reason = "cannot be given a size factor: it has none of the features that all others have"
        _refuse(batch.positions[np.isnan(factors)], reason)
        batch.values[:] /= factors
        return batch

    def sentence(self, facts: Facts) -> str:
        return (
            "Each row was divided by its size factor: the median of its ratios to the features' "
            "geometric means, as in DESeq2."
        )


def _medians(values: Floats) -> Floats:
    """Take each row's median, skipping NaN. `numpy.nanmedian` is far slower."""
    ordered = np.ascontiguousarray(values.T)
    ordered.sort(axis=1)
    last, rows = np.count_nonzero(~np.isnan(ordered), axis=1) - 1, np.arange(len(ordered))
    return np.asarray((ordered[rows, last // 2] + ordered[rows, (last + 1) // 2]) / 2)


def _refuse(rows: Ints, reason: str) -> None:
    if len(rows):
        raise DataError(
            f"{rows_named(rows).capitalize()} {reason}. Exclude such rows, or do not normalise."
        )


NORMALISATIONS: dict[str, Step] = {
    "none": NoStep(),
    "total": ToTotal(title="To a total", help="For counts, such as counts per million."),
    "snv": StandardNormalVariate(
        title="SNV", help="For spectra: each row gets mean 0 and standard deviation 1."
    ),
    "msc": ScatterCorrection(
        title="MSC", help="For spectra: removes each row's offset and slope against the mean."
    ),
    "pqn": Quotient(
        title="PQN", help="For concentrations: divides by the row's typical ratio to the median."
    ),
    "size_factors": SizeFactors(
        title="Size factors", help="For sequencing counts: DESeq2's median of ratios."
    ),
}
