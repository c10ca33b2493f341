"""Tables with a known truth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats


def framed(values: Floats) -> pd.DataFrame:
    return pd.DataFrame(values, columns=[f"x{i + 1}" for i in range(values.shape[1])])


def loadings(rng: np.random.Generator, columns: int, strengths: Sequence[float]) -> Floats:
    """Factors by columns. Each is a direction of its own, with the variance of its strength."""
    axes = np.linalg.qr(rng.normal(size=(columns, len(strengths))))[0]
    return np.asarray((axes * np.sqrt(strengths)).T)


def drawn(rng: np.random.Generator, rows: int, factors: Floats) -> pd.DataFrame:
    """Normal rows of these `factors`, with noise of variance 1 in each cell."""
    signal = rng.normal(size=(rows, len(factors))) @ factors
    return framed(signal + rng.normal(size=signal.shape))


def planted(
    rng: np.random.Generator, rows: int, columns: int, strengths: Sequence[float] = ()
) -> pd.DataFrame:
    """Pure noise, unless there are `strengths`."""
    return drawn(rng, rows, loadings(rng, columns, strengths))


def skewed(table: pd.DataFrame) -> pd.DataFrame:
    """Log-normal."""
    return framed(np.exp((table / table.std()).to_numpy()))


def categorical(table: pd.DataFrame) -> pd.DataFrame:
    """Four levels of unequal share in each column."""
    codes = np.digitize((table / table.std()).to_numpy(), [0, 0.8, 1.6])
    return pd.DataFrame(np.array(list("abcd"))[codes], columns=table.columns)


def with_gaps(
    rng: np.random.Generator, table: pd.DataFrame, share: float, *, uneven: bool = False
) -> pd.DataFrame:
    """Gaps at random. If `uneven`, a row's share of them lies anywhere from 0 to twice `share`."""
    shares = rng.uniform(0, 2 * share, (len(table), 1)) if uneven else share
    return table.mask(rng.random(table.shape) < shares)
