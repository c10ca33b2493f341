"""The groups that are hidden in the legend, and the rows that are selected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pca_core.base.arrays import Ints
from pca_core.base.columns import with_booleans_as
from pca_core.base.notes import counted, named, quoted
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.results.groups.group_codes import Grouping
from pca_ui.charts.figure import Mark, Points, ShapeKey
from pca_ui.charts.rows.cloud import Cloud
from pca_ui.state.view import View

Legend = Literal["colour", "shape"]
LEGENDS: tuple[Legend, ...] = ("colour", "shape")


@dataclass(frozen=True, eq=False)
class Showing:
    """What is left of a `cloud` once the groups that the `view` hides are taken away."""

    cloud: Cloud
    view: View

    @property
    def rows(self) -> NDArray[np.bool_]:
        """For each fitted row, drawn or not, whether it is in no hidden group."""
        return self._shown(self.cloud)

    @property
    def hides_any(self) -> bool:
        return any(map(self.hidden_codes, LEGENDS))

    @property
    def visible(self) -> Cloud:
        """The cloud with only the points that show."""
        if not self.hides_any:
            return self.cloud
        extra = self.cloud.supplementary
        return replace(self._visible(self.cloud), supplementary=extra and self._visible(extra))

    @property
    def caption(self) -> str:
        """Empty if nothing is hidden."""
        parts = [
            f"{named([groups.levels[code] for code in codes])} of {quoted(groups.column)}"
            for legend in LEGENDS
            if (groups := _entries(self.cloud, legend)) and (codes := self.hidden_codes(legend))
        ]
        if not parts:
            return ""
        count = counted(int((~self.rows).sum()), "fitted row")
        return (
            f"Hidden: {'; '.join(dict.fromkeys(parts))} ({count}). "
            "Hiding does not change the fit, the outlines or the centres."
        )

    def hidden_codes(self, legend: Legend) -> list[int]:
        """The places, among that legend's levels, of those that are hidden."""
        if (groups := _entries(self.cloud, legend)) is None:
            return []
        levels = self._hidden_levels(groups)
        return [code for code, level in enumerate(groups.levels) if level in levels]

    def after_click(self, legend: Legend, code: int, *, alone: bool) -> View:
        """Return the View after a click on that legend's entry with this `code`.

        A click hides or shows it. A double click shows it `alone` or, if it was, shows all.
        """
        if (groups := _entries(self.cloud, legend)) is None:
            return self.view
        hidden = set(self.hidden_codes(legend))
        if alone and (legend == "shape" or self.cloud.gradient is None):
            extra = self.cloud.supplementary
            parts = (groups, extra and _entries(extra, legend))
            others = {int(x) for part in parts if part for x in np.unique(part.codes)} - {code}
            hidden = set() if others <= hidden and code not in hidden else others
        else:
            hidden ^= {code}
        levels = [level for place, level in enumerate(groups.levels) if place in hidden]
        dormant = [level for level in self._hidden_levels(groups) if level not in groups.levels]
        return self.view.hiding(groups.column, [*levels, *dormant])

    def showing_all(self) -> View:
        """Return the View in which this cloud's legends hide nothing."""
        columns = {groups.column for x in LEGENDS if (groups := _entries(self.cloud, x))}
        return self.view.replace(hidden=[x for x in self.view.hidden if x.column not in columns])

    def with_hidden(self, marks: Sequence[Mark], axes: tuple[int, ...] = (0, 1)) -> list[Mark]:
        """The `marks` of the visible cloud, and the hidden groups for the legend to list."""
        if not self.hides_any:
            return list(marks)
        there = {mark.group for mark in marks if isinstance(mark, Points)}
        away = [
            replace(mark, hidden=True)
            for mark in self.cloud.marks(axes)
            if isinstance(mark, Points) and mark.group not in there and mark.name
        ]
        shapes = tuple(self.hidden_codes("shape"))
        return away + [replace(m, hidden=shapes) if isinstance(m, ShapeKey) else m for m in marks]

    def _hidden_levels(self, groups: Grouping) -> list[str]:
        return with_booleans_as(groups.levels, self.view.hidden_levels(groups.column))

    def _shown(self, part: Cloud) -> NDArray[np.bool_]:
        shown = np.ones(part.total, dtype=bool)
        for legend in LEGENDS:
            if (codes := self.hidden_codes(legend)) and (groups := _entries(part, legend)):
                shown &= ~np.isin(groups.codes, codes)
        return shown

    def _visible(self, part: Cloud) -> Cloud:
        left = np.flatnonzero(self._shown(part)[part.places])
        return replace(
            part,
            points=part.points[left],
            places=part.places[left],
            row_numbers=part.row_numbers[left],
            names=part.names and [part.names[i] for i in left.tolist()],
            labels=part.labels and [part.labels[i] for i in left.tolist()],
        )


def with_selected(marks: Sequence[Mark], row_numbers: Ints) -> list[Mark]:
    """The `marks`, in which the rows with these numbers stand out from the rest."""
    return [
        replace(mark, selected=np.flatnonzero(np.isin(mark.row_numbers, row_numbers)))
        if isinstance(mark, Points) and mark.row_numbers is not None
        else mark
        for mark in marks
    ]


def _entries(cloud: Cloud, legend: Legend) -> Grouping | None:
    """The groups of a legend. A gradient has an entry only for the rows without a value."""
    if legend == "shape":
        return cloud.shapes
    if cloud.gradient is None:
        return cloud.groups
    codes = (~np.isfinite(cloud.gradient)).astype(np.int32)
    return Grouping(cloud.colour_column or "", ["", MISSING_LEVEL], codes, 1)
