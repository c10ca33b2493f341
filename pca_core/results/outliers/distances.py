"""Rows that do not fit: far out within the kept components (T²), or far off them (Q)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.caching import slow_property
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.preparing.rows import Rows
from pca_core.results.imputed_cells import filled_share
from pca_core.results.outliers.control_limits import box_limit, box_quantile, t2_limits
from pca_core.results.outliers.held_out import FEWEST_ROWS, held_out_q
from pca_core.results.outliers.robust_check import RobustCheck, robust_check
from pca_core.results.weighted_statistics import mean_of

_MOST_CAUSES = 3


@dataclass(frozen=True)
class Limits:
    """What new rows are judged by. It holds no row, so it can be saved with a Model.

    Attributes:
        components: How many are kept.
        level: The share of clean rows that stays within each limit.
        t2: The limit of T².
        q: That of Q. None if no row could have a Q, or the fitted rows were too few to tell.
        typical_q: The mean Q of clean new rows.
        filled_share: Of the fitted rows' cells.
    """

    components: int
    level: float
    t2: float
    q: float | None = None
    typical_q: float | None = None
    filled_share: float = 0.0

    def ratios(self, table: pd.DataFrame) -> Floats:
        """The rows of `table` by two: their t2 and q, each over its limit."""
        return np.asarray(table[["t2", "q"]].to_numpy() / [self.t2, self.q or np.inf])

    def excess(self, table: pd.DataFrame) -> Floats:
        """Each row's larger ratio to its limits: above 1 is a flag."""
        # Rounding must not flag rows that lie exactly on a limit.
        return np.asarray(np.maximum(*self.ratios(table).T) - 1e-9)


@dataclass(frozen=True, eq=False)
class Outliers:
    """`distances` has each fitted row's t2 and q. With every component kept, `q_limit` is None."""

    distances: pd.DataFrame
    t2_limit: float
    t2_limit_new: float
    q_limit: float | None
    level: float
    # For the robust check and the limits of new rows, which refit and so wait until asked for.
    _analysis: Analysis = field(repr=False)
    _components: int = field(repr=False)

    @slow_property
    def check(self) -> RobustCheck:
        """Which rows really stand apart. The `level` has no part in that."""
        return robust_check(self._analysis, self._components)

    @slow_property
    def table(self) -> pd.DataFrame:
        """t2, q and outlier (True or False) of each fitted row."""
        outlier = np.zeros(len(self.distances), dtype=bool)
        outlier[self.check.places] = True
        return self.distances.assign(outlier=outlier)

    @property
    def limits(self) -> Limits:
        """The limits of the fitted rows."""
        return Limits(self._components, self.level, self.t2_limit, self.q_limit)

    @cached_property
    def limits_new(self) -> Limits:
        """The limits of new rows. The first use refits up to 20 times, on a sample if need be."""
        analysis, k = self._analysis, self._components
        if k >= analysis.dimensions or analysis.effective_rows < FEWEST_ROWS:
            return Limits(k, self.level, self.t2_limit_new)
        q, weights = held_out_q(analysis, k, self.distances["q"].to_numpy())
        q = _without_wild_values(q)
        if (mean := mean_of(q, weights)) <= 1e-12 * analysis.solved.total_variance:
            return Limits(k, self.level, self.t2_limit_new)
        variance = np.cov(q / mean, aweights=weights)
        limit = box_quantile(mean, float(variance), self.level)
        return Limits(k, self.level, self.t2_limit_new, limit, mean, filled_share(analysis.fitted))

    @property
    def q_limit_new(self) -> float | None:
        """Box's limit, matched to the Q of held-out rows."""
        return self.limits_new.q

    @property
    def expected_by_chance(self) -> float:
        """How many clean rows would pass at least one limit."""
        return len(self.distances) * (1 - self.level ** (1 if self.q_limit is None else 2))

    def excess(self) -> Floats:
        """Each fitted row's larger ratio to its limits: above 1 is a flag."""
        return self.limits.excess(self.distances)

    @slow_property
    def flag_count(self) -> int:
        return int(np.count_nonzero(self.excess() > 1))

    def worst(self, most: int) -> Ints:
        """The places among the fitted of the rows farthest beyond, or nearest to, a limit."""
        return pd.Series(self.excess()).nlargest(most).index.to_numpy()


def find_outliers(analysis: Analysis, components: int, level: float = 0.95) -> Outliers:
    """Find the outliers by a robust check, and give each row's T² and Q with their limits.

    Args:
        analysis: Its fitted rows are judged.
        components: How many are kept.
        level: The share of clean rows that stays within each limit.
    """
    if not 0 < level < 1:
        raise DataError(f"The level must lie between 0 and 1, such as 0.95; got {level}.")
    k = analysis.checked_count(components)
    table = distances(analysis, analysis.fitted, k)
    table.index = analysis.fitted.index
    fitted_limit, new_limit = t2_limits(analysis, k, level)
    q_limit = None
    if k == analysis.rank:
        table["q"] = 0.0
    else:
        q_limit = box_limit(analysis, k, table["q"].to_numpy(), level)
    return Outliers(table, fitted_limit, new_limit, q_limit, level, analysis, k)


def distances(model: Model, rows: Rows, components: int) -> pd.DataFrame:
    """t2 and q of `rows`, fitted or new."""
    vectors, variances = kept_axes(model, components)

    def of_batch(values: Floats) -> Floats:
        prepared = model.standardise(values)
        scores = vectors.T @ prepared
        residuals = prepared - vectors @ scores
        return np.array([(1 / variances) @ scores**2, np.einsum("ij,ij->j", residuals, residuals)])

    return pd.DataFrame(rows.map(of_batch), columns=["t2", "q"])


def causes(analysis: Analysis, place: int, components: int) -> pd.DataFrame:
    """Each feature's part of one fitted row's T² and Q."""
    t2, q = feature_parts(analysis, analysis.prepared(np.array([place])).to_numpy(), components)
    return pd.DataFrame({"t2": t2[0], "q": q[0]}, index=analysis.features)


def feature_parts(model: Model, prepared: Floats, components: int) -> tuple[Floats, Floats]:
    """Each feature's part of T², and of Q. Like `prepared`, both are rows by features."""
    vectors, variances = kept_axes(model, components)
    scores = prepared @ vectors
    return prepared * ((scores / variances) @ vectors.T), (prepared - scores @ vectors.T) ** 2


def real_causes(parts: Floats) -> list[list[int]]:
    """For each row of `parts`, rows by features: up to three that matter, largest first.

    One matters if it has a tenth of the whole or, among very many, 20 times an even share. It
    must also have a tenth of what the largest has.
    """
    whole = np.maximum(parts, 0).sum(axis=1, keepdims=True)
    order = np.argsort(-parts, axis=1, kind="stable")[:, :_MOST_CAUSES]
    largest = np.take_along_axis(parts, order, axis=1)
    real = largest > np.maximum(min(0.1, 20 / parts.shape[1]) * whole, 0.1 * largest[:, :1])
    return [row[:count] for row, count in zip(order.tolist(), real.sum(axis=1), strict=True)]


def kept_axes(model: Model, components: int) -> tuple[Floats, Floats]:
    """Return the axes, and their variances over n - 1 as the limits assume in any convention."""
    n = model.n_rows
    variances = (
        model.solved.variances[:components] * (n - model.convention.covariance_ddof) / (n - 1)
    )
    return model.solved.weights[:, :components], variances


def _without_wild_values(q: Floats) -> Floats:
    """Capped, or one wild fitted row would raise the limit until no new row could reach it."""
    middle, high = np.quantile(q, [0.5, 0.9], method="lower")
    return np.minimum(q, high + 4 * (high - middle)) if high > middle else q
