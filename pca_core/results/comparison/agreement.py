"""How well two analyses agree: component by component, as a picture, and row by row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.fitting.analysis import Analysis
from pca_core.results.comparison.row_pairs import Paired, Pairs, pair_rows
from pca_core.results.component_matching import cosines, match_components

# Any two points can be laid exactly on any other two.
FEWEST_SHARED = 3
MOST_COMPARED = 6
MOST_MOVES = 10
# A component's match may lie a little further down the other's list.
_SPARE_CANDIDATES = 2
# In radii of the picture. A shorter move cannot be seen.
_SHORTEST_MOVE = 0.01


@dataclass(frozen=True)
class Plane:
    """The components on a picture's x and y axes, by position, and whether each is reversed."""

    axes: tuple[int, ...]
    flipped: tuple[bool, ...]

    @classmethod
    def of(cls, analysis: Analysis) -> "Plane":
        """The first two components of `analysis` as they come, or its only one."""
        axes = tuple(range(min(analysis.rank, 2)))
        return cls(axes, (False,) * len(axes))


@dataclass(frozen=True)
class Match:
    """A component of each analysis, by position. The figures are for after any flip."""

    first: int
    second: int
    flipped: bool
    # Of the scores over the shared rows, and Tucker's of the loadings over the shared features.
    correlation: float | None
    congruence: float | None


@dataclass(frozen=True, eq=False)
class Moves:
    """The rows that moved most, farthest first, once the second picture is laid on the first.

    Attributes:
        places: Among the first analysis's fitted rows.
        ends: Rows by 2: where the second picture has them, in the first one's scores.
        distances: In radii of the picture, the root mean square distance from its centre.
        median: The distance of the middle one of all the shared rows.
    """

    places: Ints
    ends: Floats
    distances: Floats
    median: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """It holds neither analysis and nothing for every row, so it is cheap to remember."""

    paired: Paired
    shared_rows: int
    shared_features: int
    matches: tuple[Match, ...]
    # How to draw the second analysis so that it looks most like the first.
    plane: Plane
    # Of the two planes, from 0 to 1. None where too little is shared.
    row_agreement: float | None
    feature_agreement: float | None
    moves: Moves | None

    @property
    def agreement(self) -> float | None:
        """Give the rows' agreement where they can be compared, and otherwise the features'."""
        return self.feature_agreement if self.row_agreement is None else self.row_agreement


def compare(
    first: Analysis, second: Analysis, count: int = 2, pairs: Pairs | None = None
) -> Comparison:
    """Match the components of `second` to those of `first`, and measure how well they agree.

    Args:
        first: The reference.
        second: Of the same table or of any other.
        count: How many of the first's components to match. It is held from 2 to `MOST_COMPARED`.
        pairs: Which rows are the same, if that is known already.
    """
    pairs = pairs or pair_rows(first, second)
    count = min(max(count, 2), MOST_COMPARED)
    # Rotated components come largest first, so those of like size swap places for no real reason.
    candidates = max(second.components.rotated if first.components.rotated else 0, 2)
    ours = range(min(count, first.rank))
    theirs = range(min(max(count + _SPARE_CANDIDATES, candidates), second.rank))
    plane: Plane | None = None
    correlations = congruences = row_agreement = feature_agreement = moves = None

    if len(pairs.first) >= FEWEST_SHARED:
        x, y = first.score_columns(ours)[pairs.first], second.score_columns(theirs)[pairs.second]
        if np.ptp(x[:, :2], axis=0).any() and np.ptp(y[:, :2], axis=0).any():
            start, centre = _flat(x), _flat(x).mean(axis=0)
            x, y = x - x.mean(axis=0), y - y.mean(axis=0)
            correlations = cosines(x, y)
            plane = _aligned(correlations[:2, :candidates])
            row_agreement, laid = procrustes(_flat(x), _flat(y[:, sorted(plane.axes)]))
            moves = _moves(start, laid + centre, pairs.first)

    found = pd.Index(second.encoder.names).get_indexer(pd.Index(first.encoder.names))
    shared = np.flatnonzero(found >= 0)
    if len(shared) >= FEWEST_SHARED:
        x = unit_free_loadings(first, tuple(ours))[shared]
        y = unit_free_loadings(second, tuple(theirs))[found[shared]]
        if x[:, :2].any() and y[:, :2].any():
            congruences = cosines(x, y)
            plane = plane or _aligned(congruences[:2, :candidates])
            feature_agreement, _ = procrustes(_flat(x), _flat(y[:, sorted(plane.axes)]))

    likeness = congruences if correlations is None else correlations
    return Comparison(
        paired=pairs.how,
        shared_rows=len(pairs.first),
        shared_features=len(shared),
        matches=() if likeness is None else _matches(likeness, correlations, congruences),
        plane=plane or Plane.of(second),
        row_agreement=row_agreement,
        feature_agreement=feature_agreement,
        moves=moves,
    )


def procrustes(target: Floats, points: Floats) -> tuple[float, Floats]:
    """Turn or mirror `points` about the origin to lie on `target`, and give them its size.

    Args:
        target: Points by axes. Not all zero.
        points: The same shape, in the same order.

    Returns:
        The share of the target's sum of squares that the best fit reproduces, and the moved points.
    """
    size = np.linalg.norm(target)
    points = points / np.linalg.norm(points)
    left, overlaps, right = np.linalg.svd(points.T @ (target / size))
    # The best fit would also shrink a poor match, and then the outer rows would seem to move most.
    return min(float(overlaps.sum() ** 2), 1), points @ (left @ right) * size


def unit_free_loadings(analysis: Analysis, axes: tuple[int, ...]) -> Floats:
    """Features by `axes`: their correlations, which mean the same under every scaling."""
    return analysis.components.loadings(list(axes)) / np.sqrt(analysis.variances)[:, np.newaxis]


def _flat(columns: Floats) -> Floats:
    """The first two columns. A single component is a picture with no height."""
    return np.pad(columns[:, :2], ((0, 0), (0, max(2 - columns.shape[1], 0))))


def _matches(
    likeness: Floats, correlations: Floats | None, congruences: Floats | None
) -> tuple[Match, ...]:
    matches = []
    for i, j, sign in zip(*match_components(likeness), strict=True):
        figures = (
            None if x is None else float(sign * x[i, j]) for x in (correlations, congruences)
        )
        matches.append(Match(int(i), int(j), bool(sign < 0), *figures))
    return tuple(matches)


def _aligned(likeness: Floats) -> Plane:
    """Only among the candidates: a later principal axis would hide that the picture changed."""
    if min(likeness.shape) < 2:
        axes = tuple(range(likeness.shape[1]))
        return Plane(axes, (bool(likeness[0, 0] < 0), False)[: len(axes)])
    _, order, signs = match_components(likeness)
    return Plane(tuple(order.tolist()), tuple((signs < 0).tolist()))


def _moves(starts: Floats, ends: Floats, places: Ints) -> Moves:
    distances = np.linalg.norm(ends - starts, axis=1) / np.sqrt(starts.var(axis=0).sum())
    farthest = pd.Series(distances).nlargest(MOST_MOVES).index.to_numpy()
    farthest = farthest[distances[farthest] >= _SHORTEST_MOVE]
    return Moves(places[farthest], ends[farthest], distances[farthest], float(np.median(distances)))
