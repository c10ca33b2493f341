"""Savitzky-Golay smoothing and derivatives, along each row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_core.base.columns import axis_numbers
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.preparing.recipe import Smoothing
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, NumberStep

# A step of the axis this many times the usual one is a hole in it.
_UNEVEN = 1.5


@dataclass(frozen=True, eq=False)
class Smooth(NumberStep):
    """`scipy.signal.savgol_filter` with its defaults, so a derivative is per column."""

    field = "smoothing"
    mixes_columns = True
    can_be_undone = False

    filter: Smoothing

    def fit(self, statistics: ColumnStatistics) -> Self:
        if len(statistics.columns) < self.filter.window:
            raise DataError(
                f"A window of {self.filter.window} is wider than the {len(statistics.columns):,} "
                "numeric features. Smoothing is for spectra; narrow the window, or remove it."
            )
        return self

    def apply(self, batch: Batch) -> Batch:
        from scipy.signal import savgol_filter  # Slow to import.

        window, order, derivative = self.filter.window, self.filter.order, self.filter.derivative
        batch.values[:] = savgol_filter(batch.values, window, order, derivative, axis=0)
        return batch

    def caveats(self, columns: list[str]) -> list[str]:
        positions = axis_numbers(columns)
        if np.isnan(positions).all():
            return ["Smoothing takes the features as even steps of an axis, in the table's order."]
        if len(strangers := np.flatnonzero(np.isnan(positions)).tolist()):
            names = named(columns[i] for i in strangers)
            return [f"{names} is on no axis, yet it is smoothed into its neighbours. Leave it out."]
        steps = np.diff(positions)
        with np.errstate(divide="ignore", invalid="ignore"):
            relative = steps / np.median(steps)
        if not len(uneven := np.flatnonzero((relative > _UNEVEN) | (relative <= 0)).tolist()):
            return []
        return [
            f"The axis jumps or turns after {named(columns[i] for i in uneven)}. Smoothing takes "
            "its steps as even, so it runs across that."
        ]

    def sentence(self, facts: Facts) -> str:
        derivative = self.filter.derivative
        ordinal = {1: "first", 2: "second", 3: "third"}.get(derivative, f"{derivative}th")
        what = f"replaced by its {ordinal} derivative, per column," if derivative else "smoothed"
        return (
            f"Each row was {what} with a Savitzky-Golay filter (window {self.filter.window}, "
            f"polynomial order {self.filter.order})."
        )
