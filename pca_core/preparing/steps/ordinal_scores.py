"""Categories that have an order, as the scores 1, 2, 3 and so on."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.columns import as_categories, label_of
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, named, quoted
from pca_core.preparing.steps.step import Facts, ToNumbers


@dataclass(frozen=True, eq=False)
class ScoreLevels(ToNumbers):
    """Case is ignored. The `unscored` levels count as missing, and any other is refused."""

    field = "ordered"
    levels: tuple[str, ...]
    unscored: tuple[str, ...]

    def apply(self, frame: pd.DataFrame) -> Notes:
        for name in self.names:
            codes, labels = as_categories(frame[name])
            used = [labels[code] for code in np.unique(codes[codes >= 0]).tolist()]
            if unknown := [label for label in used if self._score(label) is None]:
                raise DataError(
                    f"{quoted(name)} holds {named(unknown)}, which is not on its scale: "
                    f"{named(self.levels, 10)}. Correct it, or put the categories in order again."
                )
            frame[name] = np.array([*map(self._score, labels), None], dtype=float)[codes]
        return (f"Scored {self._what(6)}.",)

    def relabel(self, label: str, column: pd.Series) -> str:
        score = self._score(label) if column.name in self.names else None
        return label if score is None else label_of(score)

    def for_new_rows(self, new: pd.DataFrame, needed: set[str], start_year: int | None) -> Self:
        return replace(self, names=tuple(name for name in self.names if name in needed))

    def sentence(self, facts: Facts) -> str:
        return f"We scored {self._what(20)}."

    def _score(self, label: str) -> float | None:
        wanted = label.casefold()
        for score, level in enumerate(self.levels, start=1):
            if level.casefold() == wanted:
                return float(score)
        for score, level in enumerate(self.levels, start=1):
            # The reader may have taken "0 - Never" as its 0 already.
            if re.findall(r"(?:^\(?|\()(-?\d+)", level)[:1] == [label]:
                return float(score)
        return np.nan if wanted in map(str.casefold, self.unscored) else None

    def _what(self, most: int) -> str:
        rest = f", and took {named(self.unscored)} as missing" if self.unscored else ""
        return (
            f"the answers in {named(self.names, most)} from 1 to {len(self.levels)}, in the order "
            f"{named(self.levels, 20)}{rest}"
        )
