"""A clean core of the rows, in the manner of ROBPCA, and the limits that its own tail sets.

After Hubert, Rousseeuw and Vanden Branden (2005). Matrices here are rows by features.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.deferred import special
from pca_core.base.stopping import checkpoint
from pca_core.results.outliers.measured_cells import without_gaps
from pca_core.results.resampling import SEED

CORE_SHARE = 0.75
_DIRECTIONS = 250
# For each distance: the chance that a table with a lognormal tail has a row beyond the limit.
_RISK = 0.025
_TAIL_ROWS = 100
# Among very many features the distances hardly vary. A limit is at least this times their tail.
_LEAST_RATIO = 2.0
_MOST_STEPS = 30


@dataclass(frozen=True, eq=False)
class Units:
    """How features are put on one scale.

    Attributes:
        power: Each is divided by this power of its variance.
        least_sd: A floor for each, since a core may happen to hold few different values.
        unskewed: Whether long tails are drawn in first.
    """

    power: float
    least_sd: Floats
    unskewed: bool = False


class CoreFit:
    """The PCA of the `core` rows, which judges any others as new rows."""

    def __init__(self, core: Floats, components: int, units: Units):
        self._mean = core.mean(axis=0)
        values = core - self._mean
        self._sd = np.maximum(_sd(values), units.least_sd)
        values /= self._sd
        self._bend = _bend(values) if units.unskewed else None
        self._centre, self._factor = np.zeros_like(self._sd), self._sd ** (1 - 2 * units.power)
        if self._bend is not None:
            values = _drawn_in(values, self._bend)
            self._centre = values.mean(axis=0)
            values -= self._centre
            self._factor /= np.maximum(_sd(values), units.least_sd / self._sd / 2)
        values *= self._factor
        wide = len(values) < values.shape[1]
        squares, vectors = np.linalg.eigh(values @ values.T if wide else values.T @ values)
        self._rounding = 1e-9 * squares[-1] / len(values) + 1e-300
        real = np.flatnonzero(squares > 1e-9 * squares[-1])
        kept, left = real[-components:], squares[real[:-components]]
        # The degrees of freedom of T² and of Q (Box), were the core normal.
        self.freedoms = (max(len(kept), 1), left.sum() ** 2 / (left @ left) if len(left) else 1)
        squares, vectors = squares[kept], vectors[:, kept]
        self._axes = values.T @ vectors / np.sqrt(squares) if wide else vectors
        self._variances = squares / len(values)

    def prepared(self, rows: Floats) -> Floats:
        values = rows - self._mean
        values /= self._sd
        if self._bend is not None:
            values = _drawn_in(values, self._bend) - self._centre
        values *= self._factor
        return np.asarray(values)

    def scores(self, prepared: Floats) -> Floats:
        return np.asarray(prepared @ self._axes)

    def distances(self, rows: Floats, gaps: Mask | None) -> Floats:
        """Return `rows` by their T² and Q, from the measured cells alone."""
        values = self.prepared(rows)
        if gaps is not None:
            values = without_gaps(values, gaps, self._axes, self._variances)
        squares = self.scores(values) ** 2
        q = np.einsum("ij,ij->i", values, values) - squares.sum(axis=1)
        if gaps is not None:
            # As if the whole row were like its measured part.
            q *= gaps.shape[1] / np.maximum((~gaps).sum(axis=1), 1)
        t2 = squares @ (1 / self._variances)
        return np.column_stack([np.maximum(t2, 1e-9), np.maximum(q, self._rounding)])


def least_outlying(rows: Floats, units: Units) -> Mask:
    """Pick the first core by Stahel-Donoho outlyingness, along lines through pairs of rows."""
    values = rows - np.median(rows, axis=0)
    values /= np.maximum(np.median(np.abs(values), axis=0), units.least_sd) ** (2 * units.power)
    n, lines = len(values), np.arange(_DIRECTIONS)
    rng = np.random.default_rng(SEED)
    first = rng.integers(n, size=_DIRECTIONS)
    second = (first + rng.integers(1, n, size=_DIRECTIONS)) % n
    along = (values[first] - values[second]) @ values.T
    along = np.abs(along - np.median(along, axis=1, keepdims=True))
    spread = np.quantile(along, CORE_SHARE, axis=1, keepdims=True)
    along /= np.where(spread > 0, spread, np.inf)
    # With many features, any row is extreme along a line through itself.
    along[lines, first] = along[lines, second] = 0
    lengths = np.einsum("ij,ij->i", values, values)
    ranks = [x.argsort(kind="stable").argsort() for x in (along.max(axis=0), lengths)]
    return np.asarray(np.maximum(*ranks).argsort(kind="stable").argsort() < np.ceil(CORE_SHARE * n))


def tail_limit(distances: Floats, n_rows: int, freedom: float) -> float:
    """Return the distance that none of `n_rows` clean rows should pass.

    A lognormal tail is fitted to the largest of the clean `distances`. These are at first the
    smallest three quarters, and then all within the limit, until no more join. It is never below
    the limit of a scaled chi-square with that many degrees of `freedom`.
    """
    ordered = np.sort(distances)
    logs, if_normal = np.log(ordered), special.chdtri(freedom, _RISK / n_rows) / freedom
    clean = int(np.ceil(CORE_SHARE * len(logs)))
    for _ in range(_MOST_STEPS):
        checkpoint()
        count = min(clean // 2 + 1, max(_TAIL_ROWS, clean // 20))
        tail = logs[clean - count : clean]
        normal = special.ndtri((np.arange(clean - count, clean) + 0.625) / (clean + 0.25))
        slope = np.cov(normal, tail)[0, 1] / normal.var(ddof=1)
        reach = -special.stdtrit(clean - 1, _RISK / n_rows) - normal.mean()
        limit = tail.mean() + max(slope * reach, np.log(_LEAST_RATIO))
        limit = max(limit, np.log(if_normal * ordered[:clean].mean()))
        if (within := int(np.searchsorted(logs, limit, side="right"))) <= clean:
            break
        clean = within
    return float(np.exp(limit))


def _sd(centred: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred)))


def _bend(standardised: Floats) -> Floats:
    """Return each feature's coefficient of variation as a lognormal, signed as its skewness.

    What chance could give is taken off the skewness. The rest is doubled, since a sample, and a
    core even more, understates that of a long tail.
    """
    skewness = np.einsum("ij,ij,ij->j", standardised, standardised, standardised)
    skewness /= len(standardised)
    chance = np.sqrt(6 / len(standardised))
    skewness -= skewness.clip(-chance, chance)
    return np.asarray(2 * np.sinh(np.arcsinh(skewness) / 3))


def _drawn_in(standardised: Floats, bend: Floats) -> Floats:
    """Take a shifted logarithm on the side of each feature's long tail."""
    bend = np.where(np.abs(bend) < 1e-6, 1e-6, bend)
    values = standardised * bend
    long_side = np.maximum(values, 0)
    values -= long_side
    values += np.log1p(long_side, out=long_side)
    values /= bend
    return values
