"""Which rows are analysed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Ints, Mask
from pca_core.columns import as_categories, label_of, number_strips, numeric_names
from pca_core.errors import DataError
from pca_core.notes import Caution, Notes, counted, joined, named, quoted, rows_named
from pca_core.partitions import over_partitions
from pca_core.preparing.derive import derived_label, require_columns
from pca_core.preparing.recipe import Recipe


def split_features(frame: pd.DataFrame, recipe: Recipe) -> tuple[list[str], list[str]]:
    """The Recipe's numeric features, and its categorical ones."""
    numeric = set(numeric_names(frame)) - set(recipe.categorical)
    features = recipe.features or ()
    return [f for f in features if f in numeric], [f for f in features if f not in numeric]


def chosen_rows(frame: pd.DataFrame, recipe: Recipe) -> tuple[Mask, Notes]:
    """The rows that pass the Recipe's filters and are not excluded."""
    require_columns(frame, tuple(rule.column for rule in recipe.row_filters))
    keep = np.ones(len(frame), dtype=bool)
    notes: list[str] = []
    for rule in recipe.row_filters:
        codes, levels = as_categories(frame[rule.column])
        values = {derived_label(label_of(v), frame[rule.column], recipe) for v in rule.values}
        if unknown := sorted(values - set(levels)):
            notes.append(Caution(f"No row has {named(unknown)} in {quoted(rule.column)}."))
        passes = np.isin(codes, [i for i, level in enumerate(levels) if level in values])
        passes = passes if rule.keep else ~passes
        notes.append(
            f"Left out {counted(np.count_nonzero(keep & ~passes), 'row')} where "
            f"{quoted(rule.column)} is {'not ' if rule.keep else ''}among {named(rule.values)}."
        )
        keep &= passes
    if excluded := sorted(set(recipe.excluded_rows)):
        if excluded[-1] >= len(frame):
            raise DataError(
                f"Row {excluded[-1] + 1} is to be excluded, but the table has only "
                f"{counted(len(frame), 'row')}. Clear the exclusions."
            )
        keep[excluded] = False
        notes.append(f"Excluded {counted(len(excluded), 'row')} by choice: {rows_named(excluded)}.")
    return keep, tuple(notes)


class Gaps:
    """Where the features have no usable value."""

    def __init__(self, frame: pd.DataFrame, numeric: Sequence[str], categorical: Sequence[str]):
        self._n = len(frame)
        self._measurements = set(numeric or categorical)
        self.by_column: dict[str, Mask] = {}
        self.infinite: list[str] = []
        strips, start = number_strips(frame, numeric), 0
        for strip, is_finite in zip(strips, _finite_sums(strips), strict=True):
            for i in np.flatnonzero(~is_finite).tolist():
                self.by_column[numeric[start + i]] = ~np.isfinite(strip[i])
                if len(rows := np.flatnonzero(np.isinf(strip[i]))):
                    self.infinite.append(f"{quoted(numeric[start + i])} in {rows_named(rows)}")
            start += len(strip)
        for name in categorical:
            codes = as_categories(frame[name])[0]
            if codes.min(initial=0) < 0:
                self.by_column[name] = codes < 0

    def incomplete(self) -> Mask:
        rows = np.zeros(self._n, dtype=bool)
        for gaps in self.by_column.values():
            rows |= gaps
        return rows

    def unmeasured(self) -> Mask:
        """Rows with no number at all; or no category, where there are no numeric features."""
        rows = np.full(self._n, self._measurements <= self.by_column.keys())
        for name in self._measurements & self.by_column.keys():
            rows &= self.by_column[name]
        return rows

    def usable_rows(self, candidates: Mask, missing: str) -> tuple[Ints, Notes]:
        notes: list[str] = []
        if self.infinite:
            notes.append(Caution(f"Infinite values count as missing: {joined(self.infinite)}."))
        lost = candidates & (self.incomplete() if missing == "drop" else self.unmeasured())
        if lost.any():
            reason = "a missing value" if missing == "drop" else "no measurement"
            notes.append(
                f"Left out {counted(np.count_nonzero(lost), 'row')} with {reason}: "
                f"{rows_named(np.flatnonzero(lost))}."
            )
        return np.flatnonzero(candidates & ~lost), tuple(notes)

    def counts(self, rows: Ints) -> dict[str, int]:
        """Missing cells among `rows`, for the columns that have any."""
        counts = {name: int(gaps[rows].sum()) for name, gaps in self.by_column.items()}
        return {name: count for name, count in counts.items() if count}


def _finite_sums(strips: list[Floats]) -> list[Mask]:
    """A finite sum clears a whole column in one quick pass."""

    def check(part: Ints) -> list[Mask]:
        return [np.isfinite(strips[i].sum(axis=1)) for i in part.tolist()]

    with np.errstate(invalid="ignore", over="ignore"):
        parts = over_partitions(check, np.arange(len(strips)), sum(s.size for s in strips))
    return [mask for part in parts for mask in part]


def count_complete_rows(frame: pd.DataFrame, recipe: Recipe) -> tuple[int, int]:
    """How many rows dropping the incomplete ones would leave, and out of how many."""
    require_columns(frame, recipe.features or ())
    chosen = chosen_rows(frame, recipe)[0]
    incomplete = Gaps(frame, *split_features(frame, recipe)).incomplete()
    return int((chosen & ~incomplete).sum()), int(chosen.sum())
