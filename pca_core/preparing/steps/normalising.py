"""Row normalisation: each row is changed using its own numbers."""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Ints
from pca_core.base.errors import DataError
from pca_core.base.notes import rows_named
from pca_core.preparing.steps.step import Batch, Facts, NoStep, NumberStep, Parameter, Step


class Normalisation(NumberStep):
    field = "row_normalisation"
    mixes_columns = True
    # Every row ends with the same sum.
    idle_dimensions = 1
    can_be_undone = False


@dataclass(frozen=True, eq=False)
class ToTotal(Normalisation):
    parameters = (Parameter("row_total", "Total", float, 1e-9),)
    row_total: float = 1

    def apply(self, batch: Batch) -> Batch:
        total = np.nansum(batch.values, axis=0)
        _refuse(
            batch.positions[total <= 0], "cannot be scaled to a total: the sum is not above zero"
        )
        batch.values[:] *= self.row_total / total
        return batch

    def sentence(self, facts: Facts) -> str:
        return f"Each row was scaled to a total of {self.row_total:,.10g}."

    def script(self, facts: Facts) -> list[str]:
        return [f"features = features.div(features.sum(axis=1), axis=0) * {self.row_total!r}"]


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

    def script(self, facts: Facts) -> list[str]:
        centred = "features.sub(features.mean(axis=1), axis=0)"
        return [f"features = {centred}.div(features.std(axis=1), axis=0)"]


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
}
