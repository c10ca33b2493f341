"""The rotations. Each takes loadings L, features by k, and gives the k by k T of the pattern LT."""

from itertools import combinations

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.stopping import checkpoint


def row_lengths(loadings: Floats) -> Floats:
    """For Kaiser's normalisation. A feature outside these components has no say."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return np.where(lengths > 0, lengths, 1)


def varimax(loadings: Floats, kaiser: bool) -> tuple[Floats, bool]:
    """Turns each pair of axes by Kaiser's best angle, until none moves. Also whether it ended."""
    lengths = row_lengths(loadings)
    axes = np.ascontiguousarray((loadings / (lengths if kaiser else lengths.max())).T)
    turn = np.eye(len(axes))
    for _ in range(500):
        checkpoint()
        largest = 0.0
        for pair in map(list, combinations(range(len(axes)), 2)):
            squares = (axes[pair[0]] + 1j * axes[pair[1]]) ** 2
            criterion = (squares**2).mean() - squares.mean() ** 2
            angle = np.angle(criterion) / 4 if abs(criterion) > 1e-14 else 0.0
            plane = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            axes[pair], turn[:, pair] = plane.T @ axes[pair], turn[:, pair] @ plane
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            return turn, True
    return turn, False


def promax(loadings: Floats, kaiser: bool) -> tuple[Floats, bool]:
    """Hendrickson and White (1964): from varimax, towards its own fourth powers."""
    turn, ended = varimax(loadings, True)
    start = loadings @ turn / row_lengths(loadings).max()
    target = start / row_lengths(start) if kaiser else start
    towards = np.linalg.lstsq(start, target * np.abs(target) ** 3)[0]
    return turn @ towards * np.linalg.norm(np.linalg.inv(towards), axis=1), ended


def oblimin(loadings: Floats, kaiser: bool) -> tuple[Floats, bool]:
    """Direct oblimin with delta 0, by Jennrich's (2002) gradient projection."""
    lengths = row_lengths(loadings)
    start = np.ascontiguousarray((loadings / (lengths if kaiser else lengths.max())).T)

    def complexity(axes: Floats) -> tuple[float, Floats]:
        inverse = np.linalg.inv(axes)
        pattern = inverse @ start
        squares = pattern**2
        crossed = pattern @ (pattern * (squares.sum(axis=0) - squares)).T
        gradient = -(crossed @ inverse).T
        # The axes keep the length one, so only the part across them counts.
        return np.trace(crossed) / 4, gradient - axes * (axes * gradient).sum(axis=0)

    axes, step = np.eye(len(start)), 1.0
    value, gradient = complexity(axes)
    for _ in range(5000):
        checkpoint()
        slope, step = (gradient**2).sum(), 2 * step
        for _ in range(50):
            trial = axes - step * gradient
            trial /= np.linalg.norm(trial, axis=0)
            lower, onwards = complexity(trial)
            if value - lower > slope * step / 2:
                break
            step /= 2
        else:
            # No step helps beyond rounding.
            return np.linalg.inv(axes).T.astype(float), True
        axes, value, gradient = trial, lower, onwards
    return np.linalg.inv(axes).T.astype(float), False
