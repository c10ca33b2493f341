"""A multivariate normal fitted to rows with gaps, by EM (Little and Rubin, chapter 11)."""

import operator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.stopping import checkpoint
from pca_core.base.weights import weigh_for_products, weight_array
from pca_core.preparing.observed import Observed, Summariser
from pca_core.preparing.pairwise import PairSums


class Effort(NamedTuple):
    """The rounds end within about `tolerance` standard deviations of the maximum."""

    tolerance: float
    most_rounds: int


EXACT = Effort(1e-7, 200)
# For a resampling's draws.
ROUGH = Effort(5e-3, 6)
# On the correlations' diagonal, so that exactly redundant columns can still be inverted.
_RIDGE = 1e-8
_LOWEST_START = 1e-3
_LARGEST_SWEPT, _FEWEST_SWEPT = 8, 40
_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Normal:
    """`covariance` divides by n. `last_move` is that of the fit's last round."""

    mean: Floats
    covariance: Floats
    last_move: float = 0

    @classmethod
    def fitted(
        cls, rows: Summariser, observed: Observed, pairs: PairSums, effort: Effort
    ) -> "Normal":
        """Maximise the likelihood from the pairwise covariances, with a pass for each round."""
        start = cls(observed.mean, pairs.covariance() * (1 - 1 / observed.rows))
        if not (observed.gaps and np.isfinite(start.covariance).all()):
            return start
        # Pairwise covariances may have negative eigenvalues.
        values, axes = np.linalg.eigh(start._correlations)
        root = axes * np.sqrt(values.clip(_LOWEST_START)) * start._sd[:, np.newaxis]
        model = cls(start.mean, root @ root.T)
        for _ in range(effort.most_rounds):
            sums = rows(model._expected_sums, operator.add)
            before, model = model.last_move, model._maximised(sums)
            # The moves shrink by a steady factor, so those still to come can be summed.
            move = model.last_move
            if (move**2 / (before - move) if before > 2 * move else move) <= effort.tolerance:
                break
        return model

    def fill(self, values: Floats) -> None:
        """Give each gap in `values`, columns by rows, its expectation given the row's cells."""
        gaps = np.isnan(values)
        z = self._completed(values, np.ones(values.shape[1]))[0]
        np.copyto(values, z * self._unit + self.mean[:, np.newaxis], where=gaps)

    @cached_property
    def _sd(self) -> Floats:
        return np.asarray(np.sqrt(np.diagonal(self.covariance).clip(0)))

    @cached_property
    def _unit(self) -> Floats:
        return np.where(self._sd > 0, self._sd, 1)[:, np.newaxis]

    @cached_property
    def _correlations(self) -> Floats:
        """A constant column has none with any other."""
        return np.asarray(self.covariance / self._unit / self._unit.T + np.diag(self._sd == 0))

    @cached_property
    def _precision(self) -> Floats:
        return np.asarray(np.linalg.inv(self._correlations + _RIDGE * np.eye(len(self.mean))))

    def _completed(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Standardise and fill the rows. Also sum the covariance that the filled cells have left.

        With the precision matrix P, a row's gaps m have the covariance inv(P[m, m]), so the work
        grows with the number of gaps, and rows with equally many are solved together.
        """
        p, n = values.shape
        columns, gap_rows = np.divmod(np.flatnonzero(np.isnan(values)), n)
        z = values - self.mean[:, np.newaxis]
        z *= 1 / self._unit
        z[columns, gap_rows] = 0
        pull, left = self._precision @ z, np.zeros(p * p)
        counts = np.bincount(gap_rows, minlength=n)
        columns, first = np.sort(gap_rows * p + columns) % p, np.cumsum(counts) - counts
        for k in np.flatnonzero(np.bincount(counts)[1:]) + 1:
            alike = np.flatnonzero(counts == k)
            for start in range(0, len(alike), step := 1 + _CELLS_AT_ONCE // k**2):
                checkpoint()
                rows = alike[start : start + step]
                lost = columns[first[rows] + np.arange(k)[:, np.newaxis]]
                cells = lost[:, np.newaxis] * p + lost
                spread = _inverses(self._precision.ravel()[cells])
                z[lost, rows] = -np.einsum("ijr,jr->ir", spread, pull[lost, rows])
                spread *= weights[rows]
                left += np.bincount(cells.ravel(), spread.ravel(), p * p)
        return z, left.reshape(p, p)

    def _expected_sums(self, values: Floats, weights: Floats | None) -> Floats:
        """The E step: cross-products of the standardised rows, bordered by their sums."""
        each = weight_array(weights, values.shape[1])
        z, left = self._completed(values, each)
        sums = z @ each
        weigh_for_products(z, weights)
        return np.block([[z @ z.T + left, sums[:, np.newaxis]], [sums, each.sum()]])

    def _maximised(self, sums: Floats) -> "Normal":
        """The M step."""
        means = sums / sums[-1, -1]
        shift, varies = means[-1, :-1], np.outer(self._sd > 0, self._sd > 0)
        standardised = means[:-1, :-1] - np.outer(shift, shift)
        move = max(np.abs((standardised - self._correlations) * varies).max(), np.abs(shift).max())
        covariance = standardised * np.outer(self._sd, self._sd)
        return Normal(self.mean + shift * self._sd, covariance, float(move))


class NormalFit(NamedTuple):
    """A model, with what was counted on the way to it."""

    model: Normal
    observed: Observed
    shared_rows: Floats

    @classmethod
    def of(cls, rows: Summariser, observed: Observed, effort: Effort) -> "NormalFit":
        """Maximise the likelihood of the unfilled `rows`, whose cells are `observed`."""
        pairs = PairSums.over(rows, observed.mean, 0)
        return cls(Normal.fitted(rows, observed, pairs, effort), observed, pairs.counts)


def _inverses(matrices: Floats) -> Floats:
    """Invert positive definite `matrices`, k by k by many. LAPACK is slow on many small ones."""
    if len(matrices) > _LARGEST_SWEPT or matrices.shape[2] < _FEWEST_SWEPT:
        return np.asarray(np.linalg.inv(matrices.T).T)
    for i in range(len(matrices)):
        pivot, column = 1 / matrices[i, i], matrices[:, i].copy()
        matrices -= column[:, np.newaxis] * (column * pivot)
        matrices[i] = matrices[:, i] = column * pivot
        matrices[i, i] = -pivot
    return -matrices
