"""Whether the held-out rows are predicted better than in noise, by flipping signs."""

from collections.abc import Sequence

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.stopping import checkpoint
from pca_core.results.prediction.folds import Fold
from pca_core.results.prediction.target import Target

FLIPS = 499
_STRICT, _USUAL = 0.01, 0.05
# Fewer have too few patterns of signs to reach the strict level.
_UNITS_FOR_STRICT = 10
# Units share a sign beyond it, which keeps the test valid and quick.
_MOST_SIGNS = 200


def level_for(target: Target) -> float:
    return _STRICT if target.n_units >= _UNITS_FOR_STRICT else _USUAL


def beats_chance(
    target: Target, folds: Sequence[Fold], turns: Ints, random: np.random.Generator
) -> bool:
    """Test the best number of components, allowing for the search among them."""
    y = np.eye(len(target.classes))[target.codes] if target.classes else target.values[:, None]
    y = y - np.average(y, axis=0, weights=target.weights)
    groups = turns % _MOST_SIGNS
    signs = random.choice([-1.0, 1.0], (FLIPS + 1, groups.max() + 1))
    signs[0] = 1
    if _p_value(y, target.weights, folds, groups, signs) > level_for(target):
        return False
    if not target.dependence.in_time:
        return True
    # Two series that drift agree by chance, but their changes do not.
    changes = [Fold(x.training, x.held_out, _changes(x.scores)) for x in folds]
    return _p_value(_changes(y), target.weights, changes, groups, signs) <= level_for(target)


def _changes(values: Floats) -> Floats:
    changes = np.diff(values, axis=0)
    return np.pad(changes - changes.mean(axis=0), [(1, 0), (0, 0)])


def _p_value(
    y: Floats, weights: Floats, folds: Sequence[Fold], groups: Ints, signs: Floats
) -> float:
    """Rank the covariance of `y` with its held-out least-squares prediction, among the flips."""
    width = min(fold.scores.shape[1] for fold in folds)
    members = [np.flatnonzero(groups == group) for group in range(signs.shape[1])]
    weighted, agreement = y * weights[:, None], np.zeros((len(signs), width))
    for fold in folds:
        checkpoint()
        scores = fold.scores[:, :width]
        sums = np.array([scores[rows].T @ weighted[rows] for rows in members])
        is_held = np.isin(np.arange(len(members)), groups[fold.held_out])
        taught, seen = (np.tensordot(signs[:, x], sums[x], 1) for x in (~is_held, is_held))
        squares = weights[fold.training] @ scores[fold.training] ** 2
        agreement += (taught * seen).sum(axis=2) / np.where(squares > 0, squares, 1)
    agreement = agreement.cumsum(axis=1)
    spread = np.sqrt((agreement**2).mean(axis=0))
    best = (agreement / np.where(spread > 0, spread, 1)).max(axis=1)
    return float(np.mean(best >= best[0] - 1e-9))
