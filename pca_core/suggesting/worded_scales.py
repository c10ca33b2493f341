"""Scales whose English words are known, such as Disagree, Neutral, Agree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pca_core.base.notes import counted, named, quoted
from pca_core.preparing.recipe_parts import Scale
from pca_core.reading.numbers import stated_score
from pca_core.suggesting.suggestion import Suggestion, Weight

FEWEST_ITEMS = 3
_NO_ANSWER = re.compile(
    r"(i )?(dont|do not) know.*|not applicable|does not apply|n a|no answer|no response|refused"
    r"|prefer not to .*|cant say|no opinion|skipped|dk|missing"
    r"|no sabe.*|no sé|no contesta|ns nc|no aplica|não sei|não sabe.*|não se aplica|non so"
    r"|(je )?ne sai[st] pas|nsp|sans opinion|weiß nicht|weiss nicht|keine angabe|weet (ik )?niet"
    r"|vet (ej|inte|ikke)|ved ikke|nie wiem|не знаю|затрудняюсь ответить"
)


@dataclass(frozen=True)
class Family:
    """`steps` run from low to high, each with its wordings. A survey uses one of the `forms`.

    A form lists the steps in use, so that an answer which nobody gave still keeps its place.
    """

    steps: tuple[str, ...]
    forms: tuple[tuple[int, ...], ...]

    def step_of(self, words: str) -> int | None:
        return next((i for i, step in enumerate(self.steps) if re.fullmatch(step, words)), None)

    def form_for(self, used: set[int]) -> tuple[int, ...]:
        return next((form for form in self.forms if used <= set(form)), tuple(sorted(used)))


def _two_poles(low: str, high: str, strong: str = "very") -> Family:
    def side(pole: str) -> list[str]:
        return [
            f"{strong} {pole}|(strongly|completely|totally|extremely|very|fully|highly) {pole}"
            f"|{pole} (strongly|completely)",
            f"{pole}|(moderately|mostly) {pole}",
            f"somewhat {pole}|(slightly|partly|rather|fairly|tend to) {pole}"
            f"|{pole} (somewhat|slightly|a little)",
        ]

    middle = "neutral|neither.*|undecided|unsure|not sure|uncertain|indifferent|neutral .*"
    return Family(
        (*side(low), middle, *reversed(side(high))),
        (
            *((1, 3, 5), (0, 1, 5, 6), (0, 2, 4, 6), (0, 1, 3, 5, 6), (0, 2, 3, 4, 6)),
            *((0, 1, 2, 4, 5, 6), tuple(range(7))),
        ),
    )


FAMILIES = (
    _two_poles("disagree", "agree", "strongly"),
    _two_poles("(dis|un)satisfied", "satisfied"),
    _two_poles("unlikely", "likely"),
    _two_poles("unimportant", "important"),
    _two_poles("inaccurate", "accurate"),
    Family(
        (
            *("never|none of the time", "almost never|very rarely|hardly ever"),
            *("rarely|seldom|a little of the time", "occasionally", "sometimes|some of the time"),
            *("about half the time", "often|frequently|fairly often"),
            *("usually|very often|very frequently|most of the time", "almost always"),
            "always|all of the time|all the time",
        ),
        ((0, 4, 6), (0, 4, 9), (0, 2, 4, 6), (0, 4, 6, 9), (0, 2, 4, 6, 9), (0, 1, 4, 6, 7)),
    ),
    Family(
        (
            *("very poor|very bad|terrible", "poor|bad", "below average"),
            *("fair|average|acceptable|satisfactory|ok|okay|neutral", "above average", "good"),
            *("very good", "excellent|outstanding"),
        ),
        ((1, 3, 5), (1, 3, 5, 7), (1, 3, 5, 6, 7), (0, 1, 3, 5, 6), (0, 1, 3, 5, 7)),
    ),
    Family(
        (
            *(r"not at all( \w+)?", r"slightly( \w+)?|a little( bit)?"),
            *(r"(moderately|somewhat)( \w+)?", r"quite a bit|a lot|very( \w+)?"),
            r"extremely( \w+)?|a great deal",
        ),
        ((0, 1, 2, 3), (0, 1, 2, 3, 4)),
    ),
)


def _words(label: str) -> str:
    """'5 - Strongly Agree' and 'strongly_agree' are both 'strongly agree'."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub("['’]", "", label.lower())))


def is_no_answer(label: str) -> bool:
    """Tell whether it is like "Don't know" or "9 - Refused"."""
    return bool(_NO_ANSWER.fullmatch(_words(label)))


def known_scales(levels: dict[str, list[str]], numbers: int) -> Iterator[Suggestion]:
    """Yield one for each family among the columns' `levels`, in a table with so many `numbers`."""
    for family in FAMILIES:
        steps = {own: _steps(family, own) for own in set(map(tuple, levels.values()))}
        answers = {name: found for name, own in levels.items() if (found := steps[tuple(own)])}
        used = {step for found in answers.values() for step in found.values()}
        if len(used) < 3:
            continue
        scales = _scales(family.form_for(used), family, answers, levels)
        if any(map(_states_other_scores, scales)):
            continue
        levels = {name: own for name, own in levels.items() if name not in answers}
        first, *_, last = scales[0].levels
        # One worded column among measurements is more likely a class.
        are_items = len(answers) >= FEWEST_ITEMS or len(answers) > max(numbers, 1)
        yield Suggestion(
            Weight.CORRECTION if are_items else Weight.ADVICE,
            f"The answers in {counted(len(answers), 'column')} lie on a scale, from "
            f"{quoted(first)} to {quoted(last)}, but are read as categories with no order.",
            f"They are {named(answers, 4)}.",
            f"Score them 1 to {len(scales[0].levels)}",
            recipe={"ordered": scales},
            new_features=tuple(answers),
            certain=are_items,
        )


def _states_other_scores(scale: Scale) -> bool:
    stated = enumerate(map(stated_score, scale.levels), start=1)
    return any(own and own[0] != score for score, own in stated)


def _steps(family: Family, levels: Sequence[str]) -> dict[str, int]:
    """Each answer's step. Empty unless every one is on the scale."""
    answers = [level for level in levels if not is_no_answer(level)]
    steps = {
        level: step for level in answers if (step := family.step_of(_words(level))) is not None
    }
    # Two wordings of one step would need one more step than the family has.
    apart = len({level.casefold() for level in steps}) == len(set(steps.values()))
    return steps if len(steps) == len(answers) and apart else {}


def _scales(
    form: tuple[int, ...],
    family: Family,
    answers: dict[str, dict[str, int]],
    levels: dict[str, list[str]],
) -> tuple[Scale, ...]:
    """One for each way in which the columns word the steps."""
    usual = {
        step: family.steps[step].split("|")[0].partition("(")[0] or f"step {step}" for step in form
    }
    usual |= {step: label for found in answers.values() for label, step in found.items()}
    columns: dict[tuple[str, ...], list[str]] = {}
    for name, found in answers.items():
        own = usual | {step: label for label, step in found.items()}
        columns.setdefault(tuple(own[step] for step in form), []).append(name)
    unscored = sorted({x for name in answers for x in levels[name] if x not in answers[name]})
    return tuple(
        Scale(columns=tuple(names), levels=wording, unscored=tuple(unscored))
        for wording, names in columns.items()
    )
