"""The eigendecomposition: covariance, eigenpairs, sort, drop the null ones, fix the signs.

With Z the centred, scaled data (n rows by p features) and d the covariance divisor, the
covariance matrix is C = ZᵀZ / d. Its eigenvectors W are the axes, its eigenvalues the variance
along each, and Y = ZW the scores.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.fitting import lanczos
from pca_core.fitting.moments import Moments
from pca_core.preparing.conventions import Convention


@dataclass(frozen=True, eq=False)
class Eigenpairs:
    """min(n - 1, p) descending `values`, and a unit column of `vectors` for each above zero.

    Where only some `leading` ones were asked for, it has no more than those.
    """

    values: Floats
    vectors: Floats


def covariance_of(moments: Moments, scale: Floats, convention: Convention) -> Floats:
    """Scaling a feature scales its row and column of C, so no row is read again."""
    return moments.scatter / np.outer(scale, scale) / moments.divisor(convention.covariance_ddof)


def decompose_covariance(
    covariance: Floats,
    n: int,
    convention: Convention,
    *,
    axes: bool = True,
    leading: int | None = None,
) -> Eigenpairs:
    """For tall data: solve C w = λ w."""
    values, vectors = _descending(covariance, min(n - 1, len(covariance)), leading, axes=axes)
    return Eigenpairs(values, vectors * convention.signs(vectors))


def repaired(pairs: Eigenpairs, trace: float) -> tuple[Eigenpairs, float]:
    """Pairwise covariances' eigenpairs, and what their negative eigenvalues came to.

    Setting those to 0 alone would swell the total, and so shrink every share. The smallest of the
    others pay for them instead, which leaves the leading components as they are.
    """
    excess = float(pairs.values.sum() - trace)
    if excess <= 1e-9 * trace:
        return pairs, 0.0
    values = np.clip(trace - (np.cumsum(pairs.values) - pairs.values), 0, pairs.values)
    values[values <= 1e-9 * trace] = 0
    return Eigenpairs(values, pairs.vectors[:, : np.count_nonzero(values)].copy()), excess


def decompose_rows(
    centred: Floats, convention: Convention, *, axes: bool = True, leading: int | None = None
) -> Eigenpairs:
    """For wide data, never forming C: ZZᵀ / d has the same eigenvalues, and w ∝ Zᵀu."""
    n, p = centred.shape
    gram = centred @ centred.T / (n - convention.covariance_ddof)
    values, row_vectors = _descending(gram, min(n - 1, p), leading, axes=axes)
    vectors = (row_vectors.T @ centred).T
    vectors /= np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
    vectors *= convention.signs(vectors)
    return Eigenpairs(values, vectors)


def decompose_gappy_rows(
    centred: Floats, products: Floats, convention: Convention, *, axes: bool = True
) -> Eigenpairs:
    """As `decompose_rows`, where gaps in `centred` count as 0 and `products` estimates ZZᵀ."""
    n, p = centred.shape
    gram = products / (n - convention.covariance_ddof)
    values, row_vectors = _descending(gram, min(n - 1, p), None, axes=axes)
    # The gaps leave the axes a little oblique. The leading ones keep their directions.
    vectors = np.asarray(np.linalg.qr(centred.T @ row_vectors)[0], float)
    return Eigenpairs(values, vectors * convention.signs(vectors))


def _descending(
    symmetric: Floats, count: int, leading: int | None, *, axes: bool
) -> tuple[Floats, Floats]:
    """Without `axes` there are no vectors, which takes less than half the time."""
    count = min(count, leading or count)
    if leading and lanczos.is_faster(len(symmetric), count):
        with suppress(lanczos.TiedError):
            return lanczos.leading_pairs(symmetric.dot, len(symmetric), count)
    values: Floats
    if axes:
        values, vectors = np.linalg.eigh(symmetric)
    else:
        values, vectors = np.asarray(np.linalg.eigvalsh(symmetric), float), symmetric[:, :0]
    values, vectors = values[::-1][:count], vectors[:, ::-1]
    # The solver's error is a few roundings of the largest eigenvalue. Below that lies only noise.
    tolerance = max(len(symmetric), 200) * np.finfo(float).eps * values[0]
    values = np.where(values > tolerance, values, 0.0)
    return values, np.ascontiguousarray(vectors[:, : np.count_nonzero(values)])
