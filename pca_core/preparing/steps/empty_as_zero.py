"""Empty cells as zeros in the table itself, so that sums, means and results all see them so."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.columns import number_strips, numeric_names
from pca_core.base.literals import literal
from pca_core.base.notes import Notes
from pca_core.preparing.steps.step import Facts, TableStep


@dataclass(frozen=True, eq=False)
class EmptyAsZero(TableStep):
    """It passes over those of the `names` that a table lacks, or that hold no numbers."""

    field = "missing"
    names: frozenset[str]

    def apply(self, frame: pd.DataFrame) -> Notes:
        if not (gappy := self._gappy(frame)):
            return ()
        frame[gappy] = frame[gappy].fillna(0)
        return ("Empty cells among the numbers count as 0.",)

    def sentence(self, facts: Facts) -> str:
        return "Empty cells among the numbers were taken as 0." * bool(self._gappy(facts.source))

    def script(self, facts: Facts) -> list[str]:
        names = [name for name in facts.numeric if name in self.names]
        return [f"table = table.fillna(dict.fromkeys({literal(names)}, 0))"]

    def _gappy(self, frame: pd.DataFrame) -> list[str]:
        if not (names := [name for name in numeric_names(frame) if name in self.names]):
            return []
        has_gaps = np.concatenate([np.isnan(x).any(axis=1) for x in number_strips(frame, names)])
        return [name for name, is_gappy in zip(names, has_gaps, strict=True) if is_gappy]
