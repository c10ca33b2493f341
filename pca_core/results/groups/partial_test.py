"""The test of groups with removed columns in the model: a partial F, by shuffling the labels."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.deferred import Sparse, sparse, special
from pca_core.fitting.adjusted import unadjusted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.linear_model import basis_of
from pca_core.results.groups.permutation_test import UNTESTABLE, Permuted, compact, shuffles_of
from pca_core.results.resampling import Progress

# With fewer arrangements within the batches, no p could be small, so labels move between them.
_FEWEST_ARRANGEMENTS = 100
_CELLS_AT_ONCE = 1_000_000
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class PartialModel:
    """The unadjusted `points` of the compared rows, and the `design` of what is allowed for.

    Each of the `strata` has its own mean in the model. They are the batches, or the subjects.
    """

    points: Floats
    codes: Ints
    weights: Floats
    design: Floats
    strata: Ints

    @classmethod
    def of(cls, analysis: Analysis, places: Ints, codes: Ints, weights: Floats) -> Self | None:
        """Take the fitted rows at `places`. Return None where no effect was removed."""
        if not (step := analysis.encoder.adjustment):
            return None
        rows, term = unadjusted(analysis, places), max(step.terms, key=lambda x: len(x.levels))
        strata = np.zeros_like(codes)
        if term.levels:
            strata = term.codes(analysis.frame[term.column])[analysis.rows[places]]
        return cls(compact(rows.prepared), codes, weights, rows.design, strata)

    def only(self, rows: Ints | Mask) -> Self:
        return replace(self, **{x.name: getattr(self, x.name)[rows] for x in fields(self)})

    def within(self, subjects: Ints) -> Self:
        return replace(self, strata=subjects)

    @cached_property
    def freedom(self) -> tuple[int, int]:
        """Count the degrees of freedom between the groups, and those that are left."""
        between = int(self._directions(self._labels[np.newaxis])[1][0])
        return between, self._spare - between

    @property
    def chance(self) -> float:
        """Give the R² that chance alone leads to."""
        return self.freedom[0] / max(self._spare, 1)

    def ratios(self, equal_spreads: bool) -> tuple[float, float]:
        """Return the partial F or F2, and the groups' share of the variation that is left."""
        f, r2 = self._statistics(self._labels[np.newaxis], equal_spreads)
        return float(f[0]), float(r2[0])

    def test(
        self,
        equal_spreads: bool,
        permutations: int,
        seed: int,
        progress: Progress | None = None,
        *,
        always_within: bool = False,
    ) -> Permuted:
        """Shuffle the labels, and fit the model again each time (Draper and Stoneman)."""
        if np.isnan(observed := self.ratios(equal_spreads)[0]):
            return UNTESTABLE
        # Shuffles within blocks need the rows of each together.
        own = self.only(np.argsort(self.strata, kind="stable"))
        cells = np.unique([own._blocks, own._labels], axis=1, return_counts=True)[1]
        ways = (
            special.gammaln(np.bincount(own._blocks) + 1).sum() - special.gammaln(cells + 1).sum()
        )
        blocks = own._blocks if always_within or ways >= np.log(_FEWEST_ARRANGEMENTS) else None
        cost = max(own.points.shape) * int(own._labels.max())
        found: list[float] = []
        for labels in shuffles_of(own._labels, blocks, permutations, seed):
            for part in np.array_split(labels, -(len(labels) * cost // -_CELLS_AT_ONCE)):
                found += own._statistics(part, equal_spreads)[0].tolist() if len(part) else []
            if progress:
                progress(len(found) / permutations)
        # A shuffle may itself be confounded with the removed columns.
        f = np.array(found)[~np.isnan(found)]
        ties = np.isclose(f, observed, rtol=_ROUNDING)
        reached, lowest = (float(x.sum() + 1) / (len(f) + 1) for x in (ties | (f > observed), ties))
        return Permuted(reached, lowest, len(f), is_exact=False)

    def _statistics(self, labels: Ints, equal_spreads: bool) -> tuple[Floats, Floats]:
        """Compute F and R² for each row of `labels`."""
        (axes, used), residuals = self._directions(labels), self._residuals
        norms = np.einsum("ij,ij->i", residuals, residuals)
        flat = axes.reshape(-1, len(residuals)) @ residuals
        fitted = flat.reshape(*axes.shape[:2], -1)
        between, total = (fitted**2).sum(axis=(1, 2)), norms.sum()
        left = np.where(total - between > 1e-12 * total, total - between, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            pooled = left / (self._spare - used)
            chance = used * pooled
            if not equal_spreads:
                along = 2 * (flat @ residuals.T).reshape(axes.shape)
                along -= fitted @ fitted.swapaxes(1, 2) @ axes
                squares = (norms - (axes * along).sum(axis=1)).clip(0)
                chance = self._by_chance(labels, (axes**2).sum(axis=1), squares, pooled)
            f = np.where(left > 0, between / chance, np.inf)
            is_testable = (used > 0) & (used < self._spare) & (total > 0)
            return np.where(is_testable, f, np.nan), np.nan_to_num(between / total)

    def _by_chance(self, labels: Ints, reach: Floats, squares: Floats, pooled: Floats) -> Floats:
        """Sum each group's own variance times its leverage. With no design, this is F2's sum."""
        strata, basis = self._bases
        leverage = strata.power(2).sum(axis=1) + (basis**2).sum(axis=1) + reach
        chance = np.zeros(len(labels))
        for code in range(labels.max() + 1):
            inside = labels == code
            freedom = (inside * (1 - leverage)) @ self.weights
            own = (inside * squares).sum(axis=1) / freedom
            chance += (inside * reach) @ self.weights * np.where(freedom > _ROUNDING, own, pooled)
        return chance

    def _directions(self, labels: Ints) -> tuple[Floats, Ints]:
        """Find what each labelling adds to the model, as orthonormal axes by rows, and how many."""
        marks = labels[:, np.newaxis] == np.arange(1, labels.max() + 1)[:, np.newaxis]
        added = self._left_of(marks.reshape(-1, labels.shape[1]).T).T.reshape(marks.shape)
        sizes, vectors = np.linalg.eigh(added @ added.swapaxes(1, 2))
        is_real = sizes > _ROUNDING
        vectors /= np.sqrt(np.where(is_real, sizes, np.inf))[:, np.newaxis]
        return vectors.swapaxes(1, 2) @ added, is_real.sum(axis=1)

    def _left_of(self, columns: Floats) -> Floats:
        """Weigh `columns`, and take out what the strata and the design explain."""
        columns = columns * np.sqrt(self.weights)[:, np.newaxis]
        for basis in self._bases:
            columns -= basis @ (basis.T @ columns)
        return columns

    @cached_property
    def _bases(self) -> tuple[Sparse, Floats]:
        blocks, weights = self._blocks, self.weights
        lengths = np.sqrt(weights / np.bincount(blocks, weights)[blocks])
        strata = sparse.csr_array((lengths, (np.arange(len(blocks)), blocks)))
        design = self.design * np.sqrt(weights)[:, np.newaxis]
        return strata, basis_of(design - strata @ (strata.T @ design))

    @cached_property
    def _residuals(self) -> Floats:
        return compact(self._left_of(self.points))

    @cached_property
    def _spare(self) -> int:
        return len(self.codes) - sum(int(basis.shape[1]) for basis in self._bases)

    @cached_property
    def _labels(self) -> Ints:
        return np.unique(self.codes, return_inverse=True)[1]

    @cached_property
    def _blocks(self) -> Ints:
        return np.unique(self.strata, return_inverse=True)[1]
