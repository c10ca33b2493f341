"""Columns as the terms of a linear model, and its least-squares fit to features with gaps."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories, as_numbers, recode, with_booleans_as
from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.notes import quoted
from pca_core.preparing.observed import observed_mean

# Up to here, whole numbers that repeat are codes, as those of batches are.
_MOST_CODES = 10
_ROUNDING = 1e-9
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Term:
    """A column: indicators of its `levels` but the first, or with no levels its numbers."""

    column: str
    levels: tuple[str, ...]
    # The fitted rows' mean of each predictor, and what a number is divided by.
    centres: tuple[float, ...]
    scale: float = 1

    @classmethod
    def of(cls, column: pd.Series, weights: Floats, *, is_code: bool) -> Self:
        """Learn it from the fitted rows' `column`. `is_code` marks its numbers as categories."""
        name = str(column.name)
        if column.dtype.kind in "iuf":
            values = as_numbers(column)
            known = np.isfinite(values)
            distinct = np.unique(values[known])
            is_code |= len(distinct) <= _MOST_CODES and not (distinct % 1).any()
            if len(distinct) > 1 and not (is_code and 2 * len(distinct) <= known.sum()):
                centre = float(np.average(values[known], weights=weights[known]))
                return cls(name, (), (centre,), float(values[known].std()))
        codes, labels = as_categories(column)
        present = np.unique(codes[codes >= 0])
        if not 0 < len(present) <= MAX_LEVELS:
            raise DataError(
                f"{quoted(name)} has {len(present):,} different values in the fitted rows. To be "
                f"removed or kept, it must hold numbers, or from 2 to {MAX_LEVELS} categories."
            )
        shares = (float(np.average(codes == code, weights=weights)) for code in present[1:])
        return cls(name, tuple(labels[code] for code in present), tuple(shares))

    def codes(self, column: pd.Series) -> Ints:
        """Give each row's level, or -1 for a missing or unseen one."""
        codes, labels = as_categories(column)
        return recode(codes, with_booleans_as(self.levels, labels), self.levels)[0]

    def unknown(self, column: pd.Series) -> Mask:
        """Mark the rows for which it has no predictors."""
        if self.levels:
            return self.codes(column) < 0
        return ~np.isfinite(as_numbers(pd.to_numeric(column, errors="coerce")))

    def predictors(self, column: pd.Series) -> Floats:
        """Give rows by centred predictors."""
        if self.levels:
            marks = self.codes(column)[:, np.newaxis] == np.arange(1, len(self.levels))
            return np.asarray(marks - np.array(self.centres))
        values = (as_numbers(pd.to_numeric(column)) - self.centres[0]) / self.scale
        return np.where(np.isfinite(values), values, 0)[:, np.newaxis]


def design_of(terms: Iterable[Term], table: pd.DataFrame) -> Floats:
    """Give the rows of `table` by predictors, with no intercept. Gaps are a level of their own."""
    parts = [np.empty((len(table), 0))]
    for term in terms:
        parts.append(term.predictors(table[term.column]))
        if (unknown := term.unknown(table[term.column])).any():
            parts.append(unknown[:, np.newaxis].astype(float))
    return np.hstack(parts)


def with_intercept(*designs: Floats) -> Floats:
    return np.hstack([np.ones((len(designs[0]), 1)), *designs])


def basis_of(design: Floats) -> Floats:
    """Find orthonormal columns that span those of `design`, whose entries are of the order 1."""
    vectors, sizes, _ = np.linalg.svd(design, full_matrices=False)
    return np.asarray(vectors[:, sizes**2 > _ROUNDING * len(design) / 1000])


def rank_of(*designs: Floats) -> int:
    """Count the independent predictors in `designs` together, beside an intercept."""
    return int(basis_of(with_intercept(*designs)).shape[1]) - 1


def effects_on(values: Floats, removed: Floats, kept: Floats, weights: Floats) -> Floats:
    """Estimate the coefficients of the `removed` predictors, with the `kept` ones in the model.

    `values` is features by rows, and each feature uses its observed cells. Where its gaps confound
    the two, nothing is removed that the kept predictors could explain.
    """
    design, first = with_intercept(kept, removed), 1 + kept.shape[1]
    weighted, seen = design * weights[:, np.newaxis], ~np.isnan(values)
    sums = np.where(seen, values - observed_mean(values, weights)[:, np.newaxis], 0) @ weighted
    effects = sums @ _solver(design.T @ weighted, first).T
    gappy = np.flatnonzero(~seen.all(axis=1))
    for part in np.array_split(gappy, 1 + len(gappy) * design.size // _CELLS_AT_ONCE):
        grams = (design.T * seen[part, np.newaxis]) @ weighted
        effects[part] = (_solver(grams, first) @ sums[part, :, np.newaxis])[..., 0]
    return np.asarray(effects)


def _solver(gram: Floats, first: int) -> Floats:
    """Give the matrix from X'y to the coefficients after the `first` (Frisch, Waugh and Lovell)."""
    floor = _ROUNDING * gram[..., :1, 0]
    through = gram[..., first:, :first] @ _inverse(gram[..., :first, :first], floor)
    own = _inverse(gram[..., first:, first:] - through @ gram[..., :first, first:], floor)
    return np.concatenate([-own @ through, own], axis=-1)


def _inverse(gram: Floats, floor: Floats) -> Floats:
    sizes, vectors = np.linalg.eigh(gram)
    scaled = vectors / np.where(sizes > floor, sizes, np.inf)[..., np.newaxis, :]
    return np.asarray(scaled @ vectors.swapaxes(-1, -2))
