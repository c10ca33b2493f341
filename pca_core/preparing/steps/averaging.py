"""Average replicates. A mean takes the row of its first replicate, so that no position moves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import (
    as_categories,
    categorical,
    number_strips,
    numeric_names,
    require_columns,
)
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, counted, named, quoted, rows_named
from pca_core.preparing.conditions import Condition
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.step import Facts, RowStep

# The column that says of how many rows each row is the mean: 0 where it is no mean.
N_AVERAGED = "rows averaged"


def replicate_groups(frame: pd.DataFrame, by: Sequence[str]) -> Ints:
    """Number each row's group. A row that lacks one of the `by` columns is alone in its own."""
    require_columns(frame, by)
    codes = np.array([as_categories(frame[name])[0] for name in by], dtype=np.intp)
    alone = np.where((codes < 0).any(axis=0), np.arange(len(frame)), -1)
    return np.unique(np.vstack([codes, alone]), axis=1, return_inverse=True)[1].ravel()


def with_replicates(frame: pd.DataFrame, by: Sequence[str], rows: Sequence[int]) -> list[int]:
    """List the positions `rows`, with those of all their replicates."""
    if not by:
        return list(rows)
    groups = replicate_groups(frame, by)
    return np.flatnonzero(np.isin(groups, groups[list(rows)])).tolist()


def labels_of_replicates(frame: pd.DataFrame, by: Sequence[str], codes: Ints) -> Ints:
    """Give each row the code of its mean, where `codes` has -1 for the rows that are no mean."""
    if not by:
        return codes
    return pd.Series(codes).groupby(replicate_groups(frame, by)).transform("max").to_numpy()


@dataclass(frozen=True, eq=False)
class AverageReplicates(RowStep):
    """Only the rows that pass the `earlier` steps are averaged. The others stay as they were."""

    unmergeable = "Averaging needs each group's rows together. Average them in the files"
    field = "average_by"
    recipe: Recipe
    earlier: tuple[RowStep, ...] = ()
    # The rows whose spread a later step measures, and which must therefore stay as they are.
    controls: Condition | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return self.recipe.average_by

    def averaged(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, Notes]:
        """Return `frame` with the means in it, and say what was done."""
        if N_AVERAGED in frame:
            raise DataError(f"The table already has a column {quoted(N_AVERAGED)}. Rename it.")
        chosen, notes = np.ones(len(frame), dtype=bool), Notes()
        for step in self.earlier:
            chosen, said = step.choose(frame, chosen)
            notes += said
        rows = np.flatnonzero(chosen)
        _, first, groups, sizes = np.unique(
            replicate_groups(frame, self.columns)[rows],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        if self.controls and self.controls.passes(frame)[rows[sizes[groups] > 1]].any():
            raise DataError(
                "The filter on relative spread needs its rows unaveraged. Filter those rows out: "
                "their spread is still measured."
            )
        leading, recipe = rows[first], self.recipe
        labels = {*self.columns, *recipe.categorical, recipe.id_column, recipe.label}
        labels -= set(recipe.features or ()) - {*recipe.categorical, *self.columns}
        numbers = [name for name in numeric_names(frame) if name not in labels]
        others = frame.drop(columns=numbers)
        varying = [
            x for x in others.columns.tolist() if _share_label(others, x, rows, groups, leading)
        ]
        others[N_AVERAGED] = np.bincount(leading, sizes, len(frame))
        means = pd.DataFrame(self._means(frame, numbers, rows, groups, leading), columns=numbers)
        result = pd.concat([means, others.reset_index(drop=True)], axis=1)
        result = result[[*frame.columns.tolist(), N_AVERAGED]].set_axis(frame.index)
        result.attrs = frame.attrs
        said = (
            f"Averaged {counted(len(rows), 'row')} by {named(self.columns)}, which gives "
            f"{len(leading):,}. Each mean skips missing values, and has the row number of its "
            "first replicate.",
        )
        return result, (*notes, *said, *self._remarks(frame, rows, varying))

    def _means(
        self, frame: pd.DataFrame, names: list[str], rows: Ints, groups: Ints, leading: Ints
    ) -> Floats:
        if not names:
            return np.empty((len(frame), 0))
        values = np.vstack(number_strips(frame, names)).astype(float).T
        known = values[rows]
        known[np.isinf(known)] = np.nan
        if self.recipe.zero_is_missing:
            known[(known == 0) & pd.Index(names).isin(self.recipe.features or ())] = np.nan
        values[leading] = pd.DataFrame(known).groupby(groups).mean().to_numpy()
        return values

    def _remarks(self, frame: pd.DataFrame, rows: Ints, varying: list[str]) -> Notes:
        recipe, notes = self.recipe, []
        if split := [x.column for x in recipe.supplementary_filters if x.column in varying]:
            raise DataError(
                f"{named(split)} differs among replicates, so it cannot set their mean aside. "
                "Average by it too, or filter those rows out."
            )
        if varying:
            matters = {*(recipe.features or ()), recipe.label} & set(varying)
            said = f"A mean has no {named(varying)} where its replicates differ in that."
            notes.append(Caution(said) if matters else said)
        lacking = np.any([as_categories(frame[x])[0][rows] < 0 for x in self.columns], axis=0)
        if len(alone := rows[lacking]):
            said = f"Not averaged, because of a missing value in {named(self.columns)}"
            notes.append(Caution(f"{said}: {rows_named(alone)}."))
        return tuple(notes)

    def choose(self, frame: pd.DataFrame, chosen: Mask) -> tuple[Mask, Notes]:
        return chosen & (frame[N_AVERAGED].to_numpy() > 0), ()

    def sentence(self, facts: Facts) -> str:
        sizes = facts.frame[N_AVERAGED].to_numpy().astype(int)
        sizes = sizes[sizes > 0]
        each = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
        weights = " Replicates counted alike, and their weights were averaged too."
        return (
            f"Replicates were averaged by {named(self.columns)}, over their observed values: "
            f"{counted(sizes.sum(), 'row')} gave {counted(len(sizes), 'mean')}, of {each} each."
            f"{weights if self.recipe.weights else ''}"
        )


def _share_label(frame: pd.DataFrame, name: str, rows: Ints, groups: Ints, leading: Ints) -> bool:
    """Give each `leading` row the label that its group shares, and say whether any has several."""
    column = frame[name]
    codes, levels = as_categories(column)
    own = pd.Series(codes[rows]).where(codes[rows] >= 0).groupby(groups)
    low, high = own.min().fillna(-1).to_numpy(), own.max().fillna(-1).to_numpy()
    shared = np.where(low == high, low, -1)
    if (shared != codes[leading]).any():
        codes = codes.copy()
        codes[leading] = shared
        is_numeric = column.dtype.kind in "iuf"
        frame[name] = (
            np.array([*levels, "nan"], dtype=float)[codes]
            if is_numeric
            else categorical(codes, levels)
        )
    return bool((low != high).any())
