"""A few leading eigenpairs of a large matrix, by Lanczos iteration, as exact as the whole."""

from collections.abc import Callable

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.deferred import sparse_linalg

_SMALLEST_MATRIX = 300
_SIZE_FOR_EACH_PAIR = 20
# As a share of the largest eigenvalue.
_TIE = 1e-7


class TiedError(ArithmeticError):
    """The leading eigenvalues are not clearly distinct, so the whole decomposition is needed."""


def is_faster(size: int, count: int | None) -> bool:
    """Say whether `count` pairs come sooner than all those of a matrix of this `size`."""
    return bool(count and size >= max(_SMALLEST_MATRIX, _SIZE_FOR_EACH_PAIR * count))


def leading_pairs(
    times: Callable[[Floats], Floats], size: int, count: int
) -> tuple[Floats, Floats]:
    """Find the descending eigenvalues and their vectors. `times` multiplies by the matrix."""
    rng = np.random.default_rng(0)

    def largest(product: Callable[[Floats], Floats], k: int, tol: float) -> tuple[Floats, Floats]:
        matrix = sparse_linalg.LinearOperator((size, size), product, dtype=float)
        start = rng.normal(size=size)
        try:
            values, vectors = sparse_linalg.eigsh(
                matrix, k, which="LA", v0=start, ncv=2 * k + 20, maxiter=100, tol=tol
            )
        except sparse_linalg.ArpackError as error:
            raise TiedError from error
        return values[::-1], np.ascontiguousarray(vectors[:, ::-1])

    # ARPACK's tolerance is absolute for tiny eigenvalues, so the matrix loses its unit.
    unit = float(np.abs(times(rng.normal(size=size))).max()) or 1.0
    values, vectors = largest(lambda x: times(x) / unit, count, 1e-12)
    # One start sees one vector of a repeated eigenvalue. Another would lead what is left.
    rest = largest(lambda x: times(x) / unit - vectors @ (values * (x @ vectors)), 1, 1e-3)[0]
    if (-np.diff([*values, max(rest[0], 0)]) <= _TIE * values[0]).any():
        raise TiedError
    return values * unit, vectors
