"""Rows as numbers. Fitted rows and new rows go through the same Encoder."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Ints
from pca_core.columns import as_categories, number_strips, recode, unique_names
from pca_core.partitions import over_partitions
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.transforms import transform_in_place

T = TypeVar("T")
MISSING_LEVEL = "(missing)"
# 2 MB of float64, so that a block stays in the processor's cache while it is worked on.
_BLOCK_CELLS = 2**18
_FEWEST_BLOCK_ROWS = 2048
# BLAS spreads a wider product over the cores by itself.
_MOST_PARTITIONED_FEATURES = 400


@dataclass(frozen=True)
class Category:
    """A categorical feature's levels, and the share of fitted rows in each."""

    column: str
    levels: tuple[str, ...]
    shares: tuple[float, ...]

    def codes(self, column: pd.Series) -> Ints:
        """Each row's level, or -1 for one that the fit did not see."""
        codes, labels = as_categories(column)
        if MISSING_LEVEL in self.levels:
            codes, labels = np.where(codes < 0, len(labels), codes), [*labels, MISSING_LEVEL]
        return recode(codes, labels, self.levels)[0]


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns a table's rows into unscaled features: the numbers first, then the indicators.

    All `numeric` columns are read, since a row's normalisation depends on them all. Those at
    the positions `kept` become features, with `fill` for their missing cells.
    """

    recipe: Recipe
    numeric: tuple[str, ...]
    kept: Ints
    fill: Floats
    categories: tuple[Category, ...]

    @property
    def first_level(self) -> int:
        return 1 if self.recipe.encoding == "dummy" else 0

    @cached_property
    def sources(self) -> list[str]:
        """The column that each feature comes from."""
        numbers = [self.numeric[i] for i in self.kept.tolist()]
        return numbers + [c.column for c in self.categories for _ in c.levels[self.first_level :]]

    @cached_property
    def names(self) -> list[str]:
        names = self.sources[: len(self.kept)]
        for category in self.categories:
            levels = category.levels[self.first_level :]
            alone = self.first_level == 1 and len(levels) == 1
            names += [category.column] if alone else [f"{category.column}_{x}" for x in levels]
        return unique_names(names)[0]

    @property
    def shares(self) -> Floats:
        return np.array([s for c in self.categories for s in c.shares[self.first_level :]])

    @property
    def category_spans(self) -> list[slice]:
        """Where each category's indicators lie among the features."""
        widths = (len(category.levels) - self.first_level for category in self.categories)
        return [slice(*ends) for ends in pairwise(accumulate(widths, initial=len(self.kept)))]

    def take(self, features: Ints) -> "Encoder":
        """An encoder of only these features. A category is kept whole or not at all."""
        if len(features) == len(self.sources):
            return self
        numbers = features[features < len(self.kept)]
        numeric, kept = self.numeric, self.kept[numbers]
        if self.recipe.row_normalisation == "none":
            numeric, kept = tuple(numeric[i] for i in kept.tolist()), np.arange(len(kept))
        columns = {self.sources[i] for i in features[len(numbers) :]}
        categories = tuple(c for c in self.categories if c.column in columns)
        return Encoder(self.recipe, numeric, kept, self.fill[numbers], categories)

    def numbers_only(self) -> "Encoder":
        return replace(self, categories=())


class EncodedRows:
    """Some rows of a table, encoded on demand so that the whole matrix is never needed."""

    def __init__(self, encoder: Encoder, frame: pd.DataFrame, rows: Ints, *, has_gaps: bool):
        self.encoder = encoder
        self.rows = rows
        self._has_gaps = has_gaps
        self._strips = number_strips(frame, encoder.numeric)
        self._codes = [category.codes(frame[category.column]) for category in encoder.categories]
        self._has_unseen = [codes.min(initial=0) < 0 for codes in self._codes]

    def blocks(self, rows: Ints | None = None) -> Iterator[Floats]:
        """Features by rows, for `rows` in ascending order. Each block overwrites the last."""
        rows = self.rows if rows is None else rows
        size = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // max(len(self.encoder.sources), 1))
        buffer = np.empty((len(self.encoder.sources), min(size, len(rows))))
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            yield self._encode(part, buffer[:, : len(part)])

    def in_parts(self, work: Callable[[Iterator[Floats]], T]) -> list[T]:
        """`work` on the blocks of each partition of the rows, side by side."""
        features = len(self.encoder.sources)
        if features > _MOST_PARTITIONED_FEATURES:
            return [work(self.blocks())]
        cells = len(self.rows) * features
        return over_partitions(lambda rows: work(self.blocks(rows)), self.rows, cells)

    def matrix(self, rows: Ints | None = None) -> Floats:
        """Features by rows, for distinct `rows` in ascending order."""
        rows = self.rows if rows is None else rows
        return self._encode(rows, np.empty((len(self.encoder.sources), len(rows))))

    def _encode(self, rows: Ints, out: Floats) -> Floats:
        if not len(rows):
            return out
        encoder = self.encoder
        unbroken = rows[-1] - rows[0] == len(rows) - 1
        index = slice(rows[0], rows[-1] + 1) if unbroken else rows
        at = len(encoder.kept)
        if at:
            self._encode_numbers(rows, index, out[:at])
        for category, codes, has_unseen in zip(
            encoder.categories, self._codes, self._has_unseen, strict=True
        ):
            levels = np.arange(encoder.first_level, len(category.levels), dtype=codes.dtype)
            indicators = out[at : at + len(levels)]
            indicators[:] = codes[index] == levels[:, np.newaxis]
            if has_unseen:
                # An unseen level sits at the centre, so it pulls the row towards no known level.
                indicators[:, codes[index] < 0] = np.array(category.shares)[levels, np.newaxis]
            at += len(levels)
        return out

    def _encode_numbers(self, rows: Ints, index: slice | Ints, out: Floats) -> None:
        encoder = self.encoder
        all_kept = len(encoder.kept) == len(encoder.numeric)
        numbers = out if all_kept else np.empty((len(encoder.numeric), len(rows)))
        np.concatenate([strip[:, index] for strip in self._strips], out=numbers)
        if self._has_gaps:
            numbers[np.isinf(numbers)] = np.nan
        transform_in_place(numbers, encoder.recipe, encoder.numeric, rows)
        if not all_kept:
            np.take(numbers, encoder.kept, axis=0, out=out)
        if self._has_gaps:
            np.copyto(out, encoder.fill[:, np.newaxis], where=np.isnan(out))
