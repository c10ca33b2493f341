"""Savitzky-Golay smoothing and derivatives, along each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints
from pca_core.base.columns import axis_numbers
from pca_core.base.deferred import signal
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.preparing.recipe_parts import Smoothing
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, NumberStep

# A step of the axis this many times those around it is a hole. Rounding can double one.
_HOLE = 2.5
_STEPS_COMPARED = 11


@dataclass(frozen=True, eq=False)
class Smooth(NumberStep):
    """`scipy.signal.savgol_filter` with its defaults, so a derivative is per column."""

    field = "smoothing"
    mixes_columns = True
    can_be_undone = False

    filter: Smoothing
    follows_the_axis: bool = True

    def fit(self, statistics: ColumnStatistics) -> Self:
        if len(statistics.columns) < self.filter.window:
            raise DataError(
                f"A window of {self.filter.window} is wider than the {len(statistics.columns):,} "
                "numeric features. Smoothing is for spectra; narrow the window, or remove it."
            )
        return self

    def in_version_1(self) -> Self:
        return replace(self, follows_the_axis=False)

    def apply(self, batch: Batch) -> Batch:
        for stretch in self._stretches(batch.columns) or [np.arange(len(batch.values))]:
            window = min(self.filter.window, len(stretch))
            order, derivative = min(self.filter.order, window - 1), self.filter.derivative
            values = batch.values if len(stretch) == len(batch.values) else batch.values[stretch]
            batch.values[stretch] = signal.savgol_filter(values, window, order, derivative, axis=0)
        return batch

    def _stretches(self, columns: Sequence[str]) -> list[Ints]:
        """Split the columns on the axis wherever it jumps or turns. Without an axis, give none."""
        positions = axis_numbers(columns)
        on_axis = np.flatnonzero(~np.isnan(positions))
        if not self.follows_the_axis or 2 * len(on_axis) <= len(columns):
            return []
        steps = pd.Series(np.diff(positions[on_axis]))
        # Wavenumbers from even wavelengths have steps that change slowly.
        usual = steps.rolling(_STEPS_COMPARED, center=True, min_periods=1).median()
        breaks = (steps * usual < 0) | ((steps.abs() > _HOLE * usual.abs()) & (usual != 0))
        stretches = np.split(on_axis, np.flatnonzero(breaks) + 1)
        smoothed = sum(len(x) for x in stretches if len(x) >= self.filter.window)
        return stretches if 2 * smoothed > len(on_axis) else []

    def caveats(self, columns: list[str]) -> list[str]:
        if not (stretches := self._stretches(columns)):
            return [
                "Smoothing treats the features as evenly spaced points on an axis, in the table's "
                "order."
            ]
        if strangers := np.delete(np.array(columns), np.concatenate(stretches)).tolist():
            return [f"{named(strangers)} is not on the axis, so it is not smoothed."]
        return []

    def sentence(self, facts: Facts) -> str:
        derivative = self.filter.derivative
        ordinal = {1: "first", 2: "second", 3: "third"}.get(derivative, f"{derivative}th")
        what = f"replaced by its {ordinal} derivative, per column," if derivative else "smoothed"
        parts = len(self._stretches(facts.fitted[self.field][1]))
        apart = f", in each of the axis's {parts} unbroken stretches" if parts > 1 else ""
        return (
            f"Each row was {what} with a Savitzky-Golay filter (window {self.filter.window}, "
            f"polynomial order {self.filter.order}){apart}."
        )
