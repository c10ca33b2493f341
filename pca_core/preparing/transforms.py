"""Row normalisation and logarithms. Each row is changed using only its own numbers."""

from collections.abc import Sequence

import numpy as np

from pca_core.arrays import Floats, Ints
from pca_core.errors import DataError
from pca_core.notes import named, rows_named
from pca_core.preparing.recipe import Recipe


def transform_in_place(block: Floats, recipe: Recipe, names: Sequence[str], rows: Ints) -> None:
    """`block` is features by rows, with NaN for a missing cell."""
    if recipe.row_normalisation == "total":
        total = np.nansum(block, axis=0)
        _refuse_rows(rows[total <= 0], "cannot be scaled to a total: the sum is not above zero")
        block *= recipe.row_total / total
    elif recipe.row_normalisation == "snv":
        flat = np.fmax.reduce(block, axis=0) == np.fmin.reduce(block, axis=0)
        _refuse_rows(rows[flat], "cannot be normalised by SNV: all values are the same")
        block -= np.nanmean(block, axis=0)
        block /= np.nanstd(block, axis=0, ddof=1)

    if recipe.transform == "log":
        remedy = "Use no logarithm" if (block <= -1).any() else "Use log(1+x) instead"
        _refuse_columns(block, 0, names, f"log(x) needs values above 0. {remedy}")
        np.log(block, out=block)
    elif recipe.transform == "log1p":
        _refuse_columns(block, -1, names, "log(1+x) needs values above −1. Use no logarithm")
        np.log1p(block, out=block)


def undo_logarithm(values: Floats, recipe: Recipe) -> Floats:
    if recipe.transform == "none":
        return values
    return np.exp(values) if recipe.transform == "log" else np.expm1(values)


def _refuse_rows(rows: Ints, reason: str) -> None:
    if len(rows):
        raise DataError(
            f"{rows_named(rows).capitalize()} {reason}. Exclude such rows, or do not normalise."
        )


def _refuse_columns(block: Floats, floor: float, names: Sequence[str], reason: str) -> None:
    if len(columns := np.flatnonzero((block <= floor).any(axis=1)).tolist()):
        raise DataError(
            f"There are values of {floor} or less in {named(names[i] for i in columns)}, and "
            f"{reason}, or leave those columns out."
        )
