"""The passes over the rows: choose them, learn the levels and fill values, sum the moments."""

from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Ints
from pca_core.columns import as_categories
from pca_core.errors import DataError
from pca_core.limits import MAX_LEVELS, check_matrix
from pca_core.moments import Moments
from pca_core.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.preparing.encoding import MISSING_LEVEL, Category, EncodedRows, Encoder
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Gaps, chosen_rows, split_features
from pca_core.preparing.scaling import indicator_interquartile_range, interquartile_range


@dataclass(frozen=True, eq=False)
class Measured:
    """What the rows say, before any scaling. `frame` is the table after its derived columns."""

    frame: pd.DataFrame
    rows: Ints
    encoder: Encoder
    moments: Moments
    missing_cells: dict[str, int]
    lost_rows_to_gaps: bool
    notes: Notes

    @cached_property
    def encoded(self) -> EncodedRows:
        return self._encode(self.encoder)

    @cached_property
    def iqr(self) -> Floats:
        numbers = interquartile_range(self._encode(self.encoder.numbers_only()).matrix())
        indicators = indicator_interquartile_range(self.encoder.shares, self.moments.n)
        return np.concatenate([numbers, indicators])

    def take(self, features: Ints) -> "Measured":
        if len(features) == len(self.encoder.sources):
            return self
        return replace(
            self, encoder=self.encoder.take(features), moments=self.moments.take(features)
        )

    def serves(self, recipe: Recipe) -> bool:
        """Whether `recipe` measures the same rows in the same way, on these or fewer columns."""
        own = self.encoder.recipe
        free = {"scaling", "convention", "label", "features"}
        if any(getattr(own, f) != getattr(recipe, f) for f in Recipe.model_fields.keys() - free):
            return False
        if recipe.features == own.features:
            return True
        wanted = set(recipe.features or ())
        complete = (wanted & set(self.encoder.numeric)) - self.missing_cells.keys()
        return (
            recipe.features == tuple(name for name in own.features or () if name in wanted)
            and recipe.row_normalisation == "none"
            and recipe.most_variable is None
            and not self.lost_rows_to_gaps
            and (bool(complete) or not self.missing_cells)
        )

    def _encode(self, encoder: Encoder) -> EncodedRows:
        return EncodedRows(encoder, self.frame, self.rows, has_gaps=bool(self.missing_cells))


def measure(frame: pd.DataFrame, recipe: Recipe, notes: Notes) -> Measured:
    numeric, categorical = split_features(frame, recipe)
    chosen, row_notes = chosen_rows(frame, recipe)
    gaps = Gaps(frame, numeric, categorical)
    rows, gap_notes = gaps.usable_rows(chosen, recipe.missing)
    notes += row_notes + gap_notes
    if len(rows) < 2:
        raise DataError(
            f"Only {counted(len(rows), 'row')} of {len(frame):,} would be left, and PCA needs at "
            "least two. Fill missing values instead of dropping rows, leave out the emptiest "
            "columns, or filter less."
        )
    missing_cells = gaps.counts(rows)
    if empty := [name for name, count in missing_cells.items() if count == len(rows)]:
        notes += (f"Left out {counted(len(empty), 'column')} (empty): {named(empty)}.",)
        missing_cells = {name: n for name, n in missing_cells.items() if n < len(rows)}
        numeric = [name for name in numeric if name not in set(empty)]
    categories = tuple(_category(frame[name], rows) for name in categorical if name not in empty)
    if single := [category.column for category in categories if len(category.levels) == 1]:
        notes += (f"Left out {counted(len(single), 'column')} (constant): {named(single)}.",)
    categories = tuple(category for category in categories if len(category.levels) > 1)
    if not numeric and not categories:
        raise DataError("No feature varies among these rows, so there is nothing to analyse.")

    unfilled = np.full(len(numeric), np.nan)
    encoder = Encoder(recipe, tuple(numeric), np.arange(len(numeric)), unfilled, categories)
    left_out = max(len(numeric) - (recipe.most_variable or len(numeric)), 0)
    check_matrix(len(rows), len(encoder.sources) - left_out)

    def encode(encoder: Encoder) -> EncodedRows:
        return EncodedRows(encoder, frame, rows, has_gaps=bool(missing_cells))

    if missing_cells or recipe.missing == "median":
        encoder = replace(encoder, fill=_fill_values(encode(encoder.numbers_only()), recipe))
    if left_out:
        variance = _moments(encode(encoder.numbers_only()), cross=False).variance(0)
        best = np.sort(np.argsort(-variance, kind="stable")[: recipe.most_variable])
        encoder = encoder.take(np.r_[best, len(numeric) : len(encoder.sources)])
        notes += (f"Kept the {len(best):,} most variable of {len(numeric):,} numeric features.",)
    moments = _moments(encode(encoder), cross=len(rows) > len(encoder.sources))
    if np.isnan(encoder.fill).any():
        # New rows may have gaps where the fitted rows had none.
        encoder = replace(encoder, fill=moments.mean[: len(encoder.kept)])
    return Measured(frame, rows, encoder, moments, missing_cells, len(rows) < chosen.sum(), notes)


def missing_cell_notes(measured: Measured, recipe: Recipe) -> Notes:
    encoder, notes = measured.encoder, []
    cells = measured.missing_cells
    numbers = {name: cells[name] for name in encoder.sources[: len(encoder.kept)] if name in cells}
    if filled := sum(numbers.values()):
        share = filled / (measured.moments.n * len(encoder.kept))
        worst = sorted(numbers, key=lambda name: -numbers[name])
        note = (
            f"Filled {counted(filled, 'missing cell')} ({share:.1%} of the numbers) with the "
            f"column's {recipe.missing}: {joined(f'{numbers[n]:,} in {quoted(n)}' for n in worst)}."
        )
        notes.append(Caution(f"{note} That weakens the correlations.") if share > 0.05 else note)
    if texts := [c.column for c in encoder.categories if c.column in cells]:
        notes.append(
            f"Missing categories in {named(texts)} form the level {quoted(MISSING_LEVEL)}."
        )
    return tuple(notes)


def _moments(encoded: EncodedRows, *, cross: bool) -> Moments:
    return reduce(Moments.merge, encoded.in_parts(partial(Moments.of, cross=cross)))


def _category(column: pd.Series, rows: Ints) -> Category:
    codes, labels = as_categories(column)
    codes = codes if len(rows) == len(codes) else codes[rows]
    missing, *counts = np.bincount(np.add(codes, 1, dtype=np.intp)).tolist()
    sizes = {label: count for label, count in zip(labels, counts, strict=False) if count}
    if missing:
        sizes[MISSING_LEVEL] = sizes.get(MISSING_LEVEL, 0) + missing
    if len(sizes) > MAX_LEVELS:
        raise DataError(
            f"{quoted(column.name)} has {len(sizes):,} different values, and a categorical feature "
            f"may have at most {MAX_LEVELS}. Leave it out, or merge its rarer values."
        )
    return Category(str(column.name), tuple(sizes), tuple(n / len(rows) for n in sizes.values()))


def _fill_values(unfilled: EncodedRows, recipe: Recipe) -> Floats:
    if recipe.missing == "median":
        return np.asarray(np.nanmedian(unfilled.matrix(), axis=1))
    total = count = np.zeros(len(unfilled.encoder.kept))
    for block in unfilled.blocks():
        total = total + np.nansum(block, axis=1)
        count = count + np.count_nonzero(~np.isnan(block), axis=1)
    return total / count
