"""A column against the components: correlation, eta² and group means, with their one F test.

Under unequal weights, each sum of squares is given the scaled χ² that has its mean and variance
(Satterthwaite, as in Rao and Scott's correction). Equal weights give the textbook F and t tests.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.deferred import special
from pca_core.base.weights import effective_count
from pca_core.fitting.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Scores:
    """The `values`, components by rows, of the rows that a column is set against."""

    values: Floats
    # With the mean 1.
    weights: Floats

    @classmethod
    def of(cls, analysis: Analysis, components: Iterable[int]) -> Self:
        """Take the fitted rows' scores on the `components` at these positions."""
        return cls(analysis.score_columns(list(components)).T, analysis.row_weights)

    def __len__(self) -> int:
        return len(self.weights)

    def against_number(self, values: Floats) -> "Slopes | None":
        """Correlate `values` over the rows that have one. Return None if they do not vary."""
        x = values[known := np.isfinite(values)]
        if not len(x) or x.min() == x.max():
            return None
        scores = self.at(known)
        x -= x @ scores.weights / len(x)
        # So that squares can neither overflow nor vanish.
        x /= np.abs(x).max()
        return scores.against_numbers([x[np.newaxis]])

    def against_numbers(self, batches: Iterable[Floats]) -> "Slopes":
        """Correlate roughly centred columns with no gaps, given as batches of columns by rows."""
        parts, start = [], 0
        for x in batches:
            rows = slice(start, start := start + x.shape[1])
            powers = self.powers[:, rows]
            parts.append([powers @ x.T, powers @ (x * x).T, x @ self.weighted[:, rows].T])
        return Slopes(self, *(np.sum(sums, axis=0) for sums in zip(*parts, strict=True)))

    def against_groups(self, codes: Ints) -> "Groups | None":
        """Compare the groups with these `codes`, of which -1 is missing. Return None if all are."""
        if not (known := codes >= 0).any():
            return None
        scores, codes = self.at(known), codes[known].astype(np.intp)
        present = np.flatnonzero(counts := np.bincount(codes))
        sizes, sums = (
            np.array([np.bincount(codes, row)[present] for row in table], dtype=float)
            for table in (scores.powers, scores.weighted)
        )
        return Groups(scores, present, counts[present], sizes, sums.T)

    def at(self, known: Mask) -> "Scores":
        if known.all():
            return self
        weights = self.weights[known]
        return Scores(self.values.compress(known, axis=1), weights / weights.mean())

    @cached_property
    def powers(self) -> Floats:
        """Stack the weights, their squares and their cubes."""
        powers = np.tile(self.weights, (3, 1))
        powers[1:] *= self.weights
        powers[2] *= self.weights
        return powers

    @cached_property
    def power_sums(self) -> Floats:
        return np.asarray(self.powers.sum(axis=1))

    @cached_property
    def mean(self) -> Floats:
        return self.values @ self.weights / len(self)

    @cached_property
    def weighted(self) -> Floats:
        """Centre the scores, and multiply them by the weights."""
        weighted = np.subtract(self.values, self.mean[:, np.newaxis], order="C")
        weighted *= self.weights
        return weighted

    @cached_property
    def total(self) -> Floats:
        """Sum each component's weighted squares. It is NaN where the scores do not vary."""
        squares = np.array([row @ (row / self.weights) for row in self.weighted])
        return np.where(np.ptp(self.values, axis=1) > 0, squares, np.nan)

    def p_values(self, shares: Floats, explained: Floats, residual: Floats, terms: int) -> Floats:
        """Test `shares` of variance, columns by components. The rows must be independent.

        Args:
            shares: What each column explains.
            explained: The trace of that sum of squares' quadratic form, and the trace of its
                square, by the columns.
            residual: The same for the residual sum of squares.
            terms: How many means or coefficients were fitted. With no more rows, there is no test.
        """
        if len(self) <= terms:
            return np.full(shares.shape, np.nan)
        # Where one row has nearly all the weight, rounding may leave nothing of either form.
        traces, squares = np.maximum([explained, residual], 1e-100).swapaxes(0, 1)[..., np.newaxis]
        used, spare = np.maximum(traces**2 / squares, 1)
        # Where the heavy rows spread more than the others, chance explains more.
        heavy = np.array([row @ row for row in self.weighted]) / (self.power_sums[1] / len(self))
        design_effect = (traces[0] / used) / (traces[1] / spare) * np.maximum(heavy / self.total, 1)
        unexplained = (1 - shares) / (1 - shares + shares / design_effect)
        return np.asarray(special.betainc(spare / 2, used / 2, unexplained))


@dataclass(frozen=True, eq=False)
class Slopes:
    """Numeric columns x against the scores y. Each figure is columns by components."""

    scores: Scores
    # Σwx, Σw²x and Σw³x by the columns, and the same for x².
    sums: Floats
    squares: Floats
    # Σwxy, columns by components.
    products: Floats

    @cached_property
    def _centred(self) -> tuple[Floats, Floats]:
        """Return `sums` and `squares` about each column's weighted mean."""
        mean, sizes = self.sums[0] / len(self.scores), self.scores.power_sums[:, np.newaxis]
        squares = self.squares - 2 * mean * self.sums + mean**2 * sizes
        return self.sums - mean * sizes, np.where(squares > 0, squares, np.nan)

    @property
    def correlations(self) -> Floats:
        spread = np.outer(np.sqrt(self._centred[1][0]), np.sqrt(self.scores.total))
        return np.asarray(np.clip(self.products / spread, -1, 1))

    @property
    def shares(self) -> Floats:
        return self.correlations**2

    @property
    def effective_rows(self) -> Floats:
        """Give Kish's number for each column, or its own smaller one if heavy rows carry it."""
        spread, heavy, _ = self._centred[1]
        # Rounded, so that equal weights give a whole number.
        own = (len(self.scores) * spread / heavy).round(8)
        return np.asarray(np.fmin(own, effective_count(self.scores.weights)))

    @property
    def p_values(self) -> Floats:
        (_, tilt, _), (spread, heavy, cubed) = self._centred
        n, squares, cubes = self.scores.power_sums
        # What chance gives to the mean and to the slope, and the overlap of the two.
        mean, slope, overlap = squares / n, heavy / spread, tilt**2 / (n * spread)
        left = squares - 2 * (cubes / n + cubed / spread) + mean**2 + 2 * overlap + slope**2
        explained, residual = np.array([slope, slope**2]), np.array([n - mean - slope, left])
        return self.scores.p_values(self.shares, explained, residual, terms=2)


@dataclass(frozen=True, eq=False)
class Groups:
    """One categorical column against the scores, by one-way analysis of variance."""

    scores: Scores
    # The codes that occur, and how many rows have each.
    codes: Ints
    counts: Ints
    # Σw, Σw² and Σw³ by the groups.
    sizes: Floats
    # Σwy for the centred scores y, groups by components.
    sums: Floats

    @property
    def means(self) -> Floats:
        """Give the mean scores, groups by components."""
        return np.asarray(self.sums / self.sizes[0, :, np.newaxis] + self.scores.mean)

    @property
    def indicators(self) -> Slopes:
        """Set each group against all the other rows."""
        return Slopes(self.scores, self.sizes, self.sizes, self.sums)

    @property
    def shares(self) -> Floats:
        """Give eta², as one row by the components."""
        between = (1 / self.sizes[:1]) @ self.sums**2
        return np.asarray(np.clip(between / self.scores.total, 0, 1))

    @property
    def p_values(self) -> Floats:
        (sizes, squares, cubes), n = self.sizes, len(self.scores)
        # The weight of a typical unit of weight: in each group, and among all the rows.
        own, common = squares / sizes, squares.sum() / n
        between = own.sum() - common, own @ own - 2 * own @ squares / n + common**2
        within = n - own.sum(), squares.sum() - 2 * (cubes / sizes).sum() + own @ own
        return self.scores.p_values(self.shares, np.vstack(between), np.vstack(within), len(sizes))
