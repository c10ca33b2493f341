"""The rule for answers on a scale: by known words, by a stated score, or by the answers alone."""

import re
from collections.abc import Iterator
from itertools import filterfalse

import numpy as np
import pandas as pd

from pca_core.base.columns import as_categories
from pca_core.base.notes import counted, named
from pca_core.preparing.recipe_parts import Scale
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting.answer_order import MOST_ANSWERS, proposed_order
from pca_core.suggesting.stated_scores import stated_scores
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_core.suggesting.worded_scales import FEWEST_ITEMS, is_no_answer, known_scales

_MOST_LEVELS = 24
_FEWEST_ROWS = 10
# As opposed to a code, such as a genotype or a grade.
_WORD = re.compile(r"[a-z]{2}|[A-Z]{4}|[^\W\d\x00-\x7f]")


def answer_scales(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Give each column to the first of the three ways that can score it."""
    frame = table.frame
    levels = {
        str(name): as_categories(frame[name])[1]
        for name, kind in frame.dtypes.items()
        if isinstance(kind, pd.CategoricalDtype) and len(kind.categories) <= _MOST_LEVELS
    }
    numbers = sum(not isinstance(kind, pd.CategoricalDtype) for kind in frame.dtypes)
    found = list(known_scales(levels, numbers))
    found += stated_scores(table.signs.cells.answers, _columns_of(found))
    yield from found
    taken = _columns_of(found)
    for names in _sharing_answers({x: own for x, own in levels.items() if x not in taken}):
        if len(frame) >= _FEWEST_ROWS:
            yield _proposal(frame, {name: levels[name] for name in names})


def _columns_of(found: list[Suggestion]) -> set[str]:
    return {name for suggestion in found for name in suggestion.new_features}


def _sharing_answers(levels: dict[str, list[str]]) -> Iterator[list[str]]:
    """Yield the sets of columns that draw on the same few words."""
    labels = {label for own in levels.values() for label in own}
    given, worded = set(filterfalse(is_no_answer, labels)), set(filter(_WORD.search, labels))
    answers = {x: {y.casefold() for y in own if y in given} for x, own in levels.items()}
    groups: list[tuple[set[str], set[str]]] = []
    for name in sorted(answers, key=lambda name: -len(answers[name])):
        own = answers[name]
        if len(own) < 2 or len(worded.intersection(levels[name])) <= len(own) / 2:
            continue
        home = next((group for group in groups if len(own & group[0]) >= 0.7 * len(own)), None)
        if home is None:
            groups.append(home := (set(), set()))
        home[0].update(own)
        home[1].add(name)
    for words, names in groups:
        if len(names) >= FEWEST_ITEMS and 3 <= len(words) <= MOST_ANSWERS:
            yield [name for name in levels if name in names]


def _proposal(frame: pd.DataFrame, levels: dict[str, list[str]]) -> Suggestion:
    labels = sorted({label for own in levels.values() for label in own})
    spelled = {label.casefold(): label for label in labels if not is_no_answer(label)}
    place, answers = {key: i for i, key in enumerate(spelled)}, list(spelled.values())
    codes = [
        np.array([*(place.get(x.casefold(), -1) for x in own), -1])[as_categories(frame[name])[0]]
        for name, own in levels.items()
    ]
    order = proposed_order(np.column_stack(codes), answers)
    scale = Scale(
        columns=tuple(levels),
        levels=tuple(answers[i] for i in order.positions),
        unscored=tuple(filter(is_no_answer, labels)),
    )
    return Suggestion(
        Weight.CORRECTION if order.is_supported else Weight.ADVICE,
        f"The same {len(answers)} answers fill {counted(len(levels), 'column')}, so they may lie "
        f"on a scale: {named(levels, 4)}. They are read as categories with no order.",
        f"This order fits the answers best: {named(scale.levels, MOST_ANSWERS)}. Check it, and "
        "which end is the low one.",
        f"Score them 1 to {len(answers)}",
        recipe={"ordered": (scale,)},
        new_features=scale.columns,
    )
