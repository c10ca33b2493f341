"""Propose an order for answers in any language, from how they go together."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from pca_core.base.arrays import Floats, Ints

MOST_ANSWERS = 7
_MOST_ROWS, _MOST_ITEMS = 2_000, 20
# In log likelihood, so that the wording decides only what the answers leave open.
_WORDING_WEIGHT = 3
_RIDGE = 0.05
_NEGATION = re.compile(
    r"\b(no|not|non|não|nicht|niet|pas|ne|nie|inte|ikke|ei|nem|не|tidak|nunca|jamais|nooit|mai"
    r"|never|nada|никогда)\b|\b(d[eéi]s|un|on|in[sa])\w{4}|不|ない|않",
    re.IGNORECASE,
)


class Order(NamedTuple):
    """Hold the answers' positions from low to high, and whether anything shows a scale."""

    positions: list[int]
    is_supported: bool


def proposed_order(codes: Ints, answers: Sequence[str]) -> Order:
    """Find the order whose scores 1, 2, 3... make the items depend most on each other.

    That is the least determinant of their correlations, which a reversed item does not change.

    Args:
        codes: Rows by items: each cell's position among the `answers`, or -1.
        answers: At most MOST_ANSWERS, since every order is tried.
    """
    codes = codes[:: 1 + len(codes) // _MOST_ROWS, :_MOST_ITEMS]
    # An order and its reverse fit alike.
    scores = np.array([p for p in permutations(range(len(answers))) if p[0] < p[-1]], dtype=float)
    gain = _log_likelihood_gain(codes, scores)
    words = [set(re.findall(r"\w+", answer.casefold())) for answer in answers]
    # "Very good" lies beside "Good".
    nested = [(i, j) for i, a in enumerate(words) for j, b in enumerate(words) if a < b]
    beside = sum(np.abs(scores[:, i] - scores[:, j]) == 1 for i, j in nested)
    best = int(np.argmax(gain + _WORDING_WEIGHT * beside))
    # Unrelated items gain half a chi-square, and the best of many orders somewhat more.
    half = codes.shape[1] * (codes.shape[1] - 1) / 4
    by_chance = half + 2 * np.sqrt(half) + np.log(len(scores))
    order = _low_end_first(np.argsort(scores[best]).tolist(), codes, answers)
    return Order(order, len(nested) >= 2 or bool(gain[best] > by_chance))


def _log_likelihood_gain(codes: Ints, scores: Floats) -> Floats:
    """Compare correlated normal items with independent ones, under each row of `scores`."""
    (rows, items), answers = codes.shape, scores.shape[1]
    chosen = (codes[:, :, np.newaxis] == np.arange(answers)).astype(float)
    given = chosen.sum(axis=2, keepdims=True)
    centred = (chosen - given * chosen.sum(axis=0) / np.maximum(given.sum(axis=0), 1)).reshape(
        rows, -1
    )
    products = (centred.T @ centred).reshape(items, answers, items, answers)
    covariances = np.einsum("pa,iajb,pb->pij", scores, products, scores, optimize=True)
    spreads = np.sqrt(np.maximum(np.einsum("pii->pi", covariances), 1e-9))
    correlations = (1 - _RIDGE) * covariances / spreads[:, :, np.newaxis] / spreads[:, np.newaxis]
    correlations[:, range(items), range(items)] = 1
    return np.asarray(-rows / 2 * np.linalg.slogdet(correlations)[1])


def _low_end_first(order: list[int], codes: Ints, answers: Sequence[str]) -> list[int]:
    """Start from the end that negates, or else from the rarer, since people tend to agree."""
    side = np.arange(len(order)) - (len(order) - 1) / 2
    negations = side @ [bool(_NEGATION.search(answers[i])) for i in order]
    lean = side @ [np.count_nonzero(codes == i) for i in order]
    return order[::-1] if (negations or -lean) > 0 else order
