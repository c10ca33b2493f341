"""Make each column of a time series unrelated to the others, and keep how slowly it changes."""

from collections.abc import Sequence

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import fft


class SeriesShuffle:
    """Give each wave of a column's cosine transform a random sign.

    That keeps the column's mean, spread and autocorrelation, and holds for a random walk too.
    `features` is features by rows. Each of the `spans` is one column whose values must stay as they
    are, such as a category, so it is rotated in time instead. They come last.
    """

    def __init__(self, features: Floats, spans: Sequence[slice], time_ranks: Ints):
        order = time_ranks.argsort()
        self._series, self._ranks, self._spans = features.take(order, 1), order.argsort(), spans
        self._waves = fft.dct(self._series[: spans[0].start if spans else None])

    def draw(self, rng: np.random.Generator) -> Floats:
        signs = 2 * rng.integers(0, 2, self._waves.shape, np.int8) - 1
        signs[:, 0] = 1
        rotated = (np.roll(self._series[x], rng.integers(len(self._ranks)), 1) for x in self._spans)
        return np.vstack([fft.idct(self._waves * signs), *rotated]).take(self._ranks, axis=1)
