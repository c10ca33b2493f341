"""Fills that predict a missing number from a few components."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.notes import counted
from pca_core.base.stopping import checkpoint
from pca_core.preparing.observed import Observed, observed_mean
from pca_core.preparing.pairwise import PairSums
from pca_core.preparing.steps.step import Batch, ColumnStatistics, Facts, Fill, Parameter
from pca_core.preparing.wide_gaps import is_by_rows, row_products

_MOST_ROUNDS = 1000
_MOST_GUIDING_COMPONENTS = 20
# Keeps each row's equations solvable where the components fit exactly.
_MOST_TRUST = 1 - 1e-9
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class FromComponents(Fill):
    """A gap gets its expectation under a few components plus equal noise in every column.

    `weights` are the axes, each times the root of the part of its variance that is not noise.
    """

    mixes_columns = True
    is_slow = True
    learns = ("mean", "scale", "weights")
    # Whether the columns count alike, as they do unless the Recipe only centres.
    standardises: bool = True

    def under(self, scaling: str) -> Self:
        return replace(self, standardises=scaling != "none")

    def apply(self, batch: Batch) -> Batch:
        mean, scale = (self.learned[name][:, np.newaxis] for name in ("mean", "scale"))
        gaps = np.isnan(batch.values)
        z = _predicted((batch.values - mean) / scale, gaps, self.learned["weights"])
        np.copyto(batch.values, z * scale + mean, where=gaps)
        return batch

    def _scale(self, sd: Floats) -> Floats:
        return np.where(sd > 0, sd, 1) if self.standardises else np.ones_like(sd)

    def _of_complete(self, values: Floats, components: int | None) -> Self:
        """Fitted to `values`, columns by rows, with no gap. None counts the large components."""
        mean, n = observed_mean(values), values.shape[1]
        z = values - mean[:, np.newaxis]
        if n > len(z):
            return self._of_covariance(mean, z @ z.T / n, n, components)
        sd = np.sqrt(np.einsum("ij,ij->i", z, z) / n)
        z /= self._scale(sd)[:, np.newaxis]
        variances, vectors = _descending(z.T @ z / n)
        k, noise = _signal_and_noise(variances, n, int(np.count_nonzero(sd)), components)
        axes = z @ vectors[:, :k] / np.sqrt(n * variances[:k])
        return self._having(mean, sd, _shrunk(axes, variances[:k], noise))

    def _of_covariance(
        self, mean: Floats, covariance: Floats, n: int, components: int | None
    ) -> Self:
        """The same, from the moments of `n` rows."""
        sd, variances, axes = self._decomposed(covariance)
        k, noise = _signal_and_noise(variances, n, int(np.count_nonzero(sd)), components)
        return self._having(mean, sd, _shrunk(axes[:, :k], variances[:k], noise))

    def _decomposed(self, covariance: Floats) -> tuple[Floats, Floats, Floats]:
        """The columns' standard deviations, then the components' variances and axes."""
        sd = np.sqrt(np.diagonal(covariance).clip(0))
        return sd, *_descending(covariance / np.outer(self._scale(sd), self._scale(sd)))

    def _having(self, mean: Floats, sd: Floats, weights: Floats) -> Self:
        return replace(self, learned={"mean": mean, "scale": self._scale(sd), "weights": weights})


@dataclass(frozen=True, eq=False)
class Iterative(FromComponents):
    """Regularised iterative PCA (Josse and Husson, 2012), as missMDA's `imputePCA`."""

    parameters = (Parameter("fill_components", "Components that fill the gaps", int, 1),)
    unweighted = "the iterative fill"
    unmergeable = "Iterative PCA needs every row in memory. Use pairwise covariances, or the mean"
    fill_components: int = 2
    # The largest move of a filled cell, in its column's standard deviations, that ends the rounds.
    tolerance: float = 1e-9
    settled: bool = True

    @property
    def source(self) -> str:
        return f"by regularised iterative PCA with {counted(self.fill_components, 'component')}"

    def roughly(self) -> Self:
        return replace(self, tolerance=1e-2)

    def fit(self, statistics: ColumnStatistics) -> Self:
        values = statistics.matrix()
        gaps = np.isnan(values)
        np.copyto(values, observed_mean(values)[:, np.newaxis], where=gaps)
        if not gaps.any():
            return self._of_complete(values, self.fill_components)
        sd = values.std(axis=1, keepdims=True)
        allowed = np.broadcast_to(self.tolerance * sd, gaps.shape)[gaps]
        for _ in range(_MOST_ROUNDS):
            checkpoint()
            fitted, before = self._of_complete(values, self.fill_components), values[gaps]
            values[gaps] = np.nan
            fitted.apply(Batch(values, (), np.arange(0)))
            if (np.abs(values[gaps] - before) <= allowed).all():
                return fitted
        return replace(fitted, settled=False)

    def caveats(self, columns: list[str]) -> list[str]:
        found = [] if self.settled else [f"Imputation did not converge in {_MOST_ROUNDS:,} rounds."]
        if (used := self.learned["weights"].shape[1]) < self.fill_components:
            found.append(
                f"With this table, the imputation can use only {counted(used, 'component')}."
            )
        return found

    def sentence(self, facts: Facts) -> str:
        used = facts.fill.learned["weights"].shape[1] if facts.fill else self.fill_components
        said = Fill.sentence(replace(self, fill_components=used), facts)
        return said and f"{said[:-1]} (Josse and Husson, 2012)."


@dataclass(frozen=True, eq=False)
class Pairwise(FromComponents):
    """The components come from pairwise covariances. The fill serves only to place the rows."""

    estimator = "pairwise"
    source = "by the expectation under the large components, only for the scores"
    is_resampled: bool = False

    def roughly(self) -> Self:
        return replace(self, is_resampled=True)

    def fit(self, statistics: ColumnStatistics) -> Self:
        rows = statistics.summariser()
        observed, columns = Observed.over(rows), len(statistics.columns)
        if not observed.gaps:
            if observed.rows <= columns:
                return self._of_complete(statistics.matrix(), None)
            return self._of_covariance(*statistics.plain_covariance(), observed.rows, None)
        if is_by_rows(columns, observed.rows, is_resampled=self.is_resampled):
            return self._of_row_products(statistics.matrix(), observed.mean)
        pairs = PairSums.over(rows, observed.mean, columns * self.standardises)
        sd, variances, axes = self._decomposed(pairs.covariance())
        k = _large(variances, p := int(np.count_nonzero(sd)))
        noise = variances[k:].sum() / max(p - k, 1)
        return self._having(observed.mean, sd, _shrunk(axes[:, :k], variances[:k], noise))

    def _of_row_products(self, values: Floats, mean: Floats) -> Self:
        seen = np.isfinite(values)
        z = np.nan_to_num(values - mean[:, np.newaxis])
        sd = np.sqrt((z**2).sum(axis=1) / (seen.sum(axis=1) - 1).clip(1))
        z /= self._scale(sd)[:, np.newaxis]
        variances, vectors = _descending(row_products(z, seen) / (z.shape[1] - 1))
        # The other eigenvalues are 0 only because the rows are few, so the average is of these.
        k = min(_large(variances, len(variances) - 1), len(variances) - 2)
        noise = variances[k:].sum() / max(len(variances) - 1 - k, 1)
        axes = np.linalg.qr(z @ vectors[:, :k])[0]
        return self._having(mean, sd, _shrunk(axes, variances[:k], max(noise, 0)))

    def estimation(self, facts: Facts) -> str:
        each = "correlation" if self.standardises else "covariance"
        how = f"Each {each} came from the rows that have both of its features"
        if facts.is_by_rows:
            how = "Each two rows' product came from the features that both have"
        return f"{how} (pairwise deletion).{facts.on_repair}"


def _descending(symmetric: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1], vectors[:, ::-1]


def _large(variances: Floats, columns: int) -> int:
    """How many components exceed the average column."""
    above = variances > variances.sum() / max(columns, 1) * (1 + 1e-9)
    return min(int(above.sum()), _MOST_GUIDING_COMPONENTS)


def _signal_and_noise(
    variances: Floats, n: int, p: int, components: int | None
) -> tuple[int, float]:
    """How many components `n` rows of `p` varying columns allow, and the noise left beside them."""
    k = _large(variances, p) if components is None else components
    k = max(min(k, p - 1, n - 2, int((variances > 1e-12 * variances[0]).sum())), 0)
    if not k:
        return 0, 0.0
    left = n * p / min(p, n - 1) * variances[k:].sum() / ((n - 1 - k) * (p - k))
    return k, min(left, variances[k])


def _shrunk(axes: Floats, variances: Floats, noise: float) -> Floats:
    return np.asarray(axes * np.sqrt((1 - noise / variances).clip(0, _MOST_TRUST)))


def _predicted(z: Floats, gaps: Mask, weights: Floats) -> Floats:
    """The point x = WWᵀx for each row's gaps, given its other cells. All are columns by rows."""
    p, k = weights.shape
    known, out = np.where(gaps, 0, z).T @ weights, np.zeros((z.shape[1], k))
    products = (weights[:, :, np.newaxis] * weights[:, np.newaxis]).reshape(p, k * k)
    gappy = np.flatnonzero(gaps.any(axis=0))
    for rows in np.array_split(gappy, 1 + len(gappy) * k * k // _CELLS_AT_ONCE):
        systems = np.eye(k) - (gaps[:, rows].T @ products).reshape(len(rows), k, k)
        out[rows] = np.linalg.solve(systems, known[rows, :, np.newaxis])[..., 0]
    return np.asarray(weights @ out.T)
