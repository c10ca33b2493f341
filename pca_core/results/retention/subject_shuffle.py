"""Shuffle each column on its own, and keep how alike one subject's rows are in it."""

from collections.abc import Sequence

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask


class SubjectShuffle:
    """In each column, a subject takes another's values in a random order, as often as it needs.

    `features` and their `known` cells are features by rows. Each of the `spans` is one column.
    """

    def __init__(self, features: Floats, known: Mask, spans: Sequence[slice], subjects: Ints):
        self._features, self._subjects = features, subjects
        firsts = np.r_[: spans[0].start if spans else len(features), [x.start for x in spans]]
        self._widths = np.diff(firsts, append=len(features)).astype(int)
        self._known = known[firsts.astype(int)]
        sizes = np.bincount(subjects)
        self._starts = sizes.cumsum() - sizes
        by_subject = self._known[:, subjects.argsort()]
        self._counts = np.add.reduceat(by_subject, self._starts, axis=1, dtype=int)
        # Each known cell's number among those of its subject.
        self._turns = self._order(0).argsort(axis=1) - self._starts[subjects]

    def draw(self, rng: np.random.Generator) -> Floats:
        """Return new features. Their gaps are in the same cells."""
        donors = rng.random(self._counts.shape).argsort(axis=1)[:, self._subjects]
        # Where the donor has no value, a subject keeps its own.
        donors = np.where(np.take_along_axis(self._counts, donors, 1), donors, self._subjects)
        counts = np.take_along_axis(self._counts, donors, 1).clip(1)
        places = self._starts[donors] + self._turns % counts
        rows = np.take_along_axis(self._order(rng.random(places.shape)), places, axis=1)
        rows = np.where(self._known, rows, np.arange(len(self._subjects)))
        return np.take_along_axis(self._features, rows.repeat(self._widths, axis=0), axis=1)

    def _order(self, lots: Floats | int) -> Ints:
        """Sort each column's rows by subject, and within one by their `lots`, with gaps last."""
        return (2 * self._subjects + np.where(self._known, lots, 1)).argsort(axis=1)
