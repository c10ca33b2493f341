"""The rule for answers that state their own score, such as "(7) Very clear" or "1 - Never"."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from pca_core.base.notes import counted, named
from pca_core.reading.cell_options import MissingCodes
from pca_core.reading.numbers import stated_score
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_core.suggesting.worded_scales import FEWEST_ITEMS, is_no_answer

_LOWEST, _HIGHEST = -5, 11
_USUAL_CODES = {-99, -9, -8, -7, 77, 88, 97, 98, 99, 998, 999}
# Fewer columns that each have their own words are as likely a code book: region, faith, party.
_FEWEST_UNSHARED = 5


@dataclass(frozen=True)
class Item:
    """Hold a column's words for each score, "" where it stands bare, and its non-answers."""

    name: str
    words: dict[int, str]
    unscored: tuple[str, ...]
    # Whether some score is written like (5).
    has_brackets: bool
    # Whether a cell is among the `unscored` only for its number, as "9 - Other" after 1 to 5.
    has_guess: bool

    @property
    def is_worded(self) -> bool:
        return all(self.words.values())


def stated_scores(
    answers: Mapping[str, tuple[str, ...]], taken: Collection[str]
) -> Iterator[Suggestion]:
    """Yield one for each set of columns with like `answers`, apart from those `taken`."""
    found = (_item(name, cells) for name, cells in answers.items() if name not in taken)
    items = [item for item in found if item]
    bare = [item for item in items if not any(item.words.values())]
    anchored = [item for item in items if any(item.words.values()) and not item.is_worded]
    # Only the words beside it show that (5) is no accountant's −5.
    if any(item.has_brackets for item in anchored):
        anchored, bare = anchored + bare, []
    shared = _sharing_words([item for item in items if item.is_worded])
    alone = [group[0] for group in shared if len(group) == 1 and len(group[0].words) >= 3]
    for group in (anchored, *(group for group in shared if len(group) > 1)):
        yield from _suggestion(group, Weight.CORRECTION, certain=len(group) >= FEWEST_ITEMS)
    if len(bare) >= FEWEST_ITEMS:
        yield from _suggestion(bare, Weight.CORRECTION)
    alike = len(alone) >= _FEWEST_UNSHARED and len({max(item.words) for item in alone}) <= 2
    yield from _suggestion(alone, Weight.CORRECTION if alike else Weight.ADVICE)


def _item(name: str, cells: tuple[str, ...]) -> Item | None:
    unscored = [cell for cell in cells if is_no_answer(cell)]
    read = {cell: stated_score(cell) for cell in cells if cell not in unscored}
    stated = {cell: answer for cell, answer in read.items() if answer}
    if len(stated) < len(read):
        return None
    scores = {score for score, _ in stated.values()}
    codes = [cell for cell, (score, words) in stated.items() if _is_code(score, words, scores)]
    pairs = {(n, words.casefold()) for cell, (n, words) in stated.items() if cell not in codes}
    words, said = dict(pairs), [words for _, words in pairs if words]
    bare = {cell[0] in "([" for cell in stated.keys() - codes if not stated[cell][1]}
    # A unit is the same beside each number, and an accountant brackets only some numbers.
    if not words or len(words) < len(pairs) or len(set(said)) < len(said) or len(bare) > 1:
        return None
    if min(words) < _LOWEST or max(words) > _HIGHEST:
        return None
    return Item(name, words, (*unscored, *codes), True in bare, bool(codes))


def _is_code(score: int, words: str, scores: set[int]) -> bool:
    """Tell whether `score` lies apart from the scale, as a code for no answer does."""
    if score in _USUAL_CODES or not words:
        return score in _USUAL_CODES
    after_a_gap = score in (8, 9) and not scores & {6, 10} and len(scores & {1, 2, 3, 4, 5}) >= 3
    # A scale that runs below zero has two like sides.
    one_sided = score < 0 and 0 not in scores and max(scores & set(range(12)), default=0) > 3
    return after_a_gap or one_sided


def _sharing_words(items: list[Item]) -> list[list[Item]]:
    groups: list[tuple[dict[int, str], list[Item]]] = []
    for item in sorted(items, key=lambda item: -len(item.words)):
        for words, group in groups:
            both = words.keys() & item.words.keys()
            if both and all(words[score] == item.words[score] for score in both):
                words |= item.words
                group.append(item)
                break
        else:
            groups.append((dict(item.words), [item]))
    return [sorted(group, key=items.index) for _, group in groups]


def _suggestion(items: list[Item], weight: Weight, certain: bool = False) -> Iterator[Suggestion]:
    scores = {score for item in items for score in item.words}
    if len(scores) < 3 or len(scores) <= (max(scores) - min(scores)) / 2:
        return
    columns = tuple(item.name for item in items)
    unscored = tuple(dict.fromkeys(cell for item in items for cell in item.unscored))
    codes = (MissingCodes(codes=unscored, columns=columns),) if unscored else ()
    yield Suggestion(
        weight,
        f"The answers in {named(columns, 4)} seem to state their own scores.",
        f"Those run from {min(scores)} to {max(scores)}, in {counted(len(columns), 'column')}."
        + (f" No score is given to {named(unscored)}." if unscored else ""),
        "Use the number in each answer",
        {"scored_columns": columns, "column_codes": codes},
        new_features=columns,
        certain=certain and not any(item.has_guess for item in items),
    )
