"""Rows that do not fit: far out within the kept components (T²), or far off them (Q)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.preparing.rows import Rows


@dataclass(frozen=True, eq=False)
class Outliers:
    """`table` has t2 and q for each fitted row. With every component kept, `q_limit` is None."""

    table: pd.DataFrame
    t2_limit: float
    t2_limit_new: float
    q_limit: float | None
    level: float

    @property
    def expected_by_chance(self) -> float:
        """How many clean rows would pass at least one limit."""
        return len(self.table) * (1 - self.level ** (1 if self.q_limit is None else 2))

    def excess(self, table: pd.DataFrame | None = None) -> Floats:
        """Each row's larger ratio to its limits: above 1 is a flag. `table` is for new rows."""
        t2_limit = self.t2_limit if table is None else self.t2_limit_new
        t2, q = (self.table if table is None else table).to_numpy().T
        # Rounding must not flag rows that lie exactly on a limit.
        return np.asarray(np.maximum(t2 / t2_limit, q / (self.q_limit or np.inf)) - 1e-9)

    @cached_property
    def flag_count(self) -> int:
        return int(np.count_nonzero(self.excess() > 1))

    def worst(self, most: int) -> Ints:
        """The places among the fitted of the rows farthest beyond, or nearest to, a limit."""
        return pd.Series(self.excess()).nlargest(most).index.to_numpy()


def find_outliers(analysis: Analysis, components: int, level: float = 0.95) -> Outliers:
    """Hotelling's T² and the squared residual Q, with the limits that clean normal rows keep to.

    Args:
        analysis: Its fitted rows are judged.
        components: How many are kept.
        level: The share of clean rows that stays within each limit.
    """
    if not 0 < level < 1:
        raise DataError(f"The level must lie between 0 and 1, such as 0.95; got {level}.")
    n, k = analysis.n_rows, analysis.checked_count(components)
    table = distances(analysis, analysis.fitted, k)
    table.index = analysis.fitted.index
    # With n - 1 components, every row has the same T².
    quantile = special.betaincinv(k / 2, (n - k - 1) / 2, level) if k < n - 1 else 1
    fitted_limit = (n - 1) ** 2 / n * quantile
    new_limit = k * (n - 1) * (n + 1) / (n * (n - k)) * special.fdtri(k, n - k, level)
    q_limit = None
    if k == analysis.rank:
        table["q"] = 0.0
    else:
        q_limit = _box_limit(table["q"].to_numpy(), analysis.components.variances[k:], level)
    return Outliers(table, float(fitted_limit), float(new_limit), q_limit, level)


def distances(model: Model, rows: Rows, components: int) -> pd.DataFrame:
    """t2 and q of `rows`, fitted or new, under the first `components`."""
    vectors, variances = _axes(model, components)

    def of_batch(values: Floats) -> Floats:
        prepared = model.standardise(values)
        scores = vectors.T @ prepared
        residuals = prepared - vectors @ scores
        return np.array([(1 / variances) @ scores**2, np.einsum("ij,ij->j", residuals, residuals)])

    return pd.DataFrame(rows.map(of_batch), columns=["t2", "q"])


def causes(analysis: Analysis, place: int, components: int) -> pd.DataFrame:
    """Each feature's part of one fitted row's T² and Q."""
    vectors, variances = _axes(analysis, components)
    row = analysis.prepared(np.array([place])).to_numpy()[0]
    scores = row @ vectors
    parts = {"t2": row * (vectors @ (scores / variances)), "q": (row - vectors @ scores) ** 2}
    return pd.DataFrame(parts, index=analysis.features)


def _axes(model: Model, components: int) -> tuple[Floats, Floats]:
    """The limits assume variances over n - 1, whatever the convention."""
    n = model.n_rows
    variances = (
        model.components.variances[:components] * (n - model.convention.covariance_ddof) / (n - 1)
    )
    return model.components.weights[:, :components], variances


def _box_limit(q: Floats, left_over: Floats, level: float) -> float:
    """Box's scaled chi-square with Q's mean and variance.

    The eigenvalues overstate that variance in wide data, and the rows' own Q does where one
    is wild, so the smaller of the two is used.
    """
    relative_variance = min((q / q.mean()).var(ddof=1), 2 * ((left_over / q.mean()) ** 2).sum())
    freedom = 2 / max(relative_variance, 1e-12)
    return float(q.mean() * special.chdtri(freedom, 1 - level) / freedom)
