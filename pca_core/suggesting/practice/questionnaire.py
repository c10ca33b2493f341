"""Questionnaires: items that are answered on a short, ordered scale."""

import re
from collections import Counter

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.errors import DataError
from pca_core.base.notes import counted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.polychoric import MOST_ITEMS, MOST_LEVELS
from pca_core.suggesting.practice.numbers import Numbers, highest, is_fraction, lowest
from pca_core.suggesting.practice.plan import Plan, Practice

_FEWEST_ITEMS, _FEWEST_ROWS, _FEWEST_ON_A_SCALE = 5, 15, 3
_SHARE_OF_ITEMS = 0.6
_RELATED = 0.08
# With fewer, the tables of two items' answers are too empty for polychoric correlations.
_ROWS_FOR_POLYCHORIC, _ROWS_FOR_EACH_ITEM = 200, 5
_BACKGROUND_NAME = re.compile(
    r"(age|sex|gender|educ?|education|income|region|country|ethnicity|race|marital|occupation"
    r"|employment|children|household|wave|year|semester|group|condition)"
    r"([ _.]?(level|group|band|status|size|code|cat))?",
    re.IGNORECASE,
)


def has_items(analysis: Analysis) -> bool:
    """Whether the features look like a questionnaire's items, or are treated as such."""
    if analysis.covariance.is_latent or analysis.recipe.reversed_items:
        return True
    return analysis.n_numbers > 1 and _recognises(Numbers.of(analysis))


def _ranges(table: Numbers) -> dict[int, tuple[float, float]]:
    """By place, the lowest and highest answer of each column that could be an item."""
    low, high = lowest(table.sample), highest(table.sample)
    short = (low >= -5) & (high <= MOST_LEVELS) & (high - low < MOST_LEVELS)
    return {
        i: (low[i], high[i])
        for i in np.flatnonzero(short).tolist()
        if not (is_fraction(table.sample[i]).any() or _BACKGROUND_NAME.fullmatch(table.names[i]))
    }


def _items(table: Numbers) -> Mask:
    """Find the columns on a shared scale, and their neighbours that use a part of it."""
    ranges = _ranges(table)
    shared = {x for x, count in Counter(ranges.values()).items() if count >= _FEWEST_ON_A_SCALE}
    shared = shared or set(ranges.values())
    place = {name: i for i, name in enumerate(table.frame.columns.tolist())}
    places = {place[table.names[i]] for i in ranges}
    items = np.zeros(len(table.names), dtype=bool)
    for i, (low, high) in ranges.items():
        own = place[table.names[i]]
        within = any(a - 1 <= low and high <= b + 1 for a, b in shared)
        items[i] = (low, high) in shared or (within and not places.isdisjoint((own - 1, own + 1)))
    return items


def _recognises(table: Numbers) -> bool:
    rows, columns = len(table.fitted), len(table.names)
    if rows < _FEWEST_ROWS or columns > 3 * rows:
        return False
    ranges = _ranges(table)
    # 0 and 1 are indicators, and 0, 1 and 2 are genotypes.
    scales = Counter(x for x in ranges.values() if x[0] <= 1 and (x[1] >= 3 or x[1] - x[0] >= 4))
    # -1, 0 and 1 may be genotypes too, or a design's levels. Only answers rise and fall together.
    signed = [i for i, x in ranges.items() if x == (-1, 1)]
    if len(signed) >= _FEWEST_ITEMS and _mean_correlation(table.sample[signed]) >= _RELATED:
        scales[-1, 1] = len(signed)
    usual = dict(scales.most_common(2))
    items = _items(table).sum()
    if items < max(_FEWEST_ITEMS, _SHARE_OF_ITEMS * columns) or sum(usual.values()) < 0.6 * items:
        return False
    if all(low != 0 for low, _ in usual):
        return True
    # A scale's top is an answer that people give. The highest of some small counts is a rarity.
    at_top = [(table.sample[i] == x[1]).sum() for i, x in ranges.items() if x in usual]
    return bool(np.mean(at_top) >= max(2, 0.02 * table.sample.shape[1]))


def _mean_correlation(items: Floats) -> float:
    centred = np.nan_to_num(items - np.nanmean(items, axis=1, keepdims=True))
    return float(((centred.sum(axis=0) ** 2).sum() / (centred**2).sum() - 1) / (len(items) - 1))


def _plan(table: Numbers) -> Plan:
    items, plan = _items(table), Plan(table)
    if (count := int(items.sum())) < 2:
        raise DataError(
            f"Items are whole numbers on a scale of at most {MOST_LEVELS} steps, and fewer than "
            "two features are. If the answers are words, give their order first."
        )
    plan.analyse_only(items, counted(count, "item"))
    enough = len(table.fitted) >= max(_ROWS_FOR_POLYCHORIC, _ROWS_FOR_EACH_ITEM * count)
    if enough and count <= MOST_ITEMS and _stay_on_the_scale(table, items):
        plan.add(
            "Use polychoric correlations, which treat the answers as steps on a continuous scale.",
            correlation="polychoric",
        )
    else:
        plan.add("Use Spearman correlations, which use only the order.", correlation="spearman")
    plan.add("Standardise, so that each item counts equally.", scaling="standard")
    return plan


def _stay_on_the_scale(table: Numbers, items: Mask) -> bool:
    """In every row, and not only in the sample."""
    top = table.low[:, np.newaxis] + MOST_LEVELS
    return not table.count(lambda x: is_fraction(x) | (x >= top), table.scored)[items].any()


QUESTIONNAIRE = Practice(
    title="Questionnaire",
    help="Items answered on an ordered scale, such as 1 to 5.",
    looks_like="answers to a questionnaire",
    prepared_as="a questionnaire",
    why="Ordinary correlations treat a scale's steps as equal, and understate how strongly items "
    "are related.",
    recognises=_recognises,
    plan=_plan,
)
