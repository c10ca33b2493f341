"""Groups' centres and sums of squares, and the F ratios that follow from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import Sparse, sparse
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.steps.step import Batch


@dataclass(frozen=True, eq=False)
class GroupSums:
    """Each has one entry for a group. w is a row's weight, and d its distance to its centre."""

    centres: Floats
    sizes: Ints
    # Σw and Σw².
    mass: Floats
    squared_mass: Floats
    # Σwd² and Σw²d².
    within: Floats
    heavy_within: Floats

    @classmethod
    def of(cls, centres: Floats, distances: Floats, codes: Ints, weights: Floats) -> Self:
        terms = (weights, weights**2, weights * distances**2, (weights * distances) ** 2)
        mass, squared, within, heavy = (np.bincount(codes, x).astype(float) for x in terms)
        return cls(centres, np.bincount(codes), mass, squared, within, heavy)

    @classmethod
    def of_points(cls, points: Floats, codes: Ints, weights: Floats) -> Self:
        centres = means_by(codes, points, weights)
        return cls.of(centres, np.linalg.norm(points - centres[codes], axis=1), codes, weights)

    def only(self, groups: list[int]) -> Self:
        return type(self)(**{name: values[groups] for name, values in vars(self).items()})

    def ratios(self, equal_spreads: bool) -> tuple[float, float]:
        """Return F, or for unequal spreads F2, and R²."""
        mass, count = self.mass, len(self.sizes)
        between = float(mass @ ((self.centres - mass @ self.centres / mass.sum()) ** 2).sum(axis=1))
        left, rounding = float(self.within.sum()), 1e-20 * float(mass @ (self.centres**2).sum(1))
        if left <= rounding:
            return (np.inf, 1.0) if between > rounding else (np.nan, 0.0)
        if equal_spreads:
            chance = (count - 1) * left / (int(self.sizes.sum()) - count)
        else:
            chance = float(by_chance(mass, self.squared_mass, self.heavy_within))
        return between / chance, between / (between + left)


def by_chance(mass: Floats, squared_mass: Floats, heavy_within: Floats) -> Floats:
    """Estimate the sum of squares between groups that have one centre, each with its own spread.

    Under equal weights this is Σ(1 − n/N)s², the denominator of F2 (Anderson et al. 2017). The
    groups lie along the last axis. One with a single row takes the others' pooled variance.
    """
    freedom = squared_mass * (1 - squared_mass / mass**2)
    varies = freedom > 1e-12 * squared_mass
    spare = np.maximum(freedom.sum(axis=-1, keepdims=True), 1e-300)
    pooled = (heavy_within * varies).sum(axis=-1, keepdims=True) / spare
    variances = np.where(varies, heavy_within / np.where(varies, freedom, 1), pooled)
    others = 1 - mass / mass.sum(axis=-1, keepdims=True)
    return np.asarray((others * squared_mass / mass * variances).sum(axis=-1))


def members_of(codes: Ints, weights: Floats, count: int | None = None) -> Sparse:
    """Make the matrix, of `count` codes by rows, whose product with the rows sums them by code."""
    shape = count or int(codes.max()) + 1, len(codes)
    return sparse.csr_array((weights, (codes, np.arange(len(codes)))), shape)


def means_by(codes: Ints, points: Floats, weights: Floats) -> Floats:
    sums = members_of(codes, weights) @ points
    return np.asarray(sums / np.bincount(codes, weights)[:, np.newaxis])


def prepared_centres(analysis: Analysis, places: Ints, codes: Ints, weights: Floats) -> Floats:
    """Average the prepared rows at `places` by their `codes`, in one pass."""
    mass = np.bincount(codes, weights)

    def sums(points: Floats, at: Ints) -> Floats:
        return np.asarray(members_of(codes[at], weights[at], len(mass)) @ points)

    return np.asarray(_one_pass(analysis, places, sums, np.add) / mass[:, np.newaxis])


def prepared_distances(analysis: Analysis, places: Ints, codes: Ints, centres: Floats) -> Floats:
    """Measure how far each prepared row at `places` is from its own centre, in one pass."""
    rounding = 1e-10 * np.linalg.norm(centres, axis=1)

    def distances(points: Floats, at: Ints) -> Floats:
        offsets = points - centres[codes[at]]
        lengths = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        # Equal rows miss their own mean by its rounding, which is no spread.
        return np.where(lengths > rounding[codes[at]], lengths, 0)

    return _one_pass(analysis, places, distances, np.append)


def _one_pass(
    analysis: Analysis,
    places: Ints,
    work: Callable[[Floats, Ints], Floats],
    merge: Callable[[Floats, Floats], Floats],
) -> Floats:
    rows = analysis.fitted.at(places)

    def each(batches: Iterator[Batch]) -> Iterator[Floats]:
        for batch in batches:
            at = np.searchsorted(rows.positions, batch.positions)
            yield work(analysis.standardise(batch.values).T, at)

    return rows.summarise(lambda batches: reduce(merge, each(batches)), merge)
