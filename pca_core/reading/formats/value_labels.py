"""Whether labelled codes are amounts, as 1 to 5 for agreement are, or only name categories."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from pca_core.base.arrays import Floats

Labels = dict[float, str]

_RATING_WORD = re.compile(
    r"\b((dis)?agree|(dis|un)?satisfied|(un)?likely|(un)?important|(in)?accurate|never|rarely"
    r"|seldom|sometimes|often|always|daily|weekly|not at all|a little|a lot|very|somewhat|slightly"
    r"|extremely|strongly|poor|fair|good|bad|excellent|mild|moderate(ly)?|severe"
    r"|stimme|trifft|d.accord|acuerdo|desacuerdo|concordo|discordo)\b",
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(
    r"\b(don.?t know|do not know|dk|refus\w+|no (answer|response|opinion)|missing|n/a"
    r"|not (applicable|asked|answered|stated)|prefer not|keine angabe|wei(ß|ss) nicht)\b",
    re.IGNORECASE,
)
# As a whole label, these mean nothing else. "No response" may be a point on a clinical scale.
_PLAINLY = (
    r"(don.?t|do not|does not) know|refus(ed|al)( to (answer|say))?|declined to answer|no answer"
    r"|n/a|not (applicable|asked|answered|stated|ascertained)|inapplicable|prefer not to \w+"
    r"|keine angabe|wei(ß|ss) nicht|verweigert|ne sait pas|refus|no sabe|no contesta"
)
_PLAINLY_NO_ANSWER = re.compile(
    rf"[\W\d]*({_PLAINLY}|dk(?=\W+\w))((\W+| or )({_PLAINLY}|dk|na|missing|not sure))*\W*",
    re.IGNORECASE,
)
_MOST_POINTS = 11
_ITEMS_IN_A_BATTERY = 3
_LABELLED_SHARE = 0.9


def non_answers(labels: Labels) -> Labels:
    """Return the labels such as "Don't know", which are no point on any scale."""
    return {code: label for code, label in labels.items() if _NO_ANSWER.search(label)}


def sure_non_answers(values: Floats, labels: Labels, *, is_scale: bool) -> Labels:
    """Pick those that can only mean no answer: by their words, or by lying apart from a scale."""
    plain = {code: text for code, text in labels.items() if _PLAINLY_NO_ANSWER.fullmatch(text)}
    if not is_scale:
        return plain
    likely = non_answers(labels) | plain
    points = [code for code in labels if code not in likely]
    answers = np.r_[values[~np.isnan(values) & ~np.isin(values, list(likely))], points]
    low, high = answers.min(initial=np.inf), answers.max(initial=-np.inf)
    is_graded = len(points) > 1 and max(points) - min(points) < _MOST_POINTS

    def is_sure(code: float) -> bool:
        # Between two answers, "Don't know" was given the place of a neutral one.
        if is_graded and min(points) < code < max(points):
            return False
        return code in plain or code < 0 <= low or not low - 1 <= code <= high + 1

    return {code: text for code, text in likely.items() if is_sure(code)}


def shared_scales(variables: Iterable[Labels]) -> list[Labels]:
    """The sets of labels that several variables have in common, as a questionnaire's items do."""
    uses = Counter(tuple(_answers(labels).items()) for labels in variables)
    return [dict(scale) for scale, count in uses.items() if count >= _ITEMS_IN_A_BATTERY]


def are_categories(values: Floats, labels: Labels, measure: str, shared: list[Labels]) -> bool:
    """A `measure` of nominal or scale is not believed, since programs set those by default."""
    answers = _answers(labels)
    present = values[~np.isnan(values)]
    # Labels for a few values only, such as the ends of a scale, leave it a measurement.
    if np.isin(present, list(labels)).sum() < _LABELLED_SHARE * len(present) or not answers:
        return False
    if len(answers) == 1:
        return bool(np.isin(present, list(labels)).all())
    is_battery = answers in shared and len(answers) <= _MOST_POINTS
    is_worded = sum(bool(_RATING_WORD.search(label)) for label in answers.values()) >= 2
    is_graded = len(answers) > 2 and (measure == "ordinal" or is_worded)
    return not (is_battery or is_graded)


def _answers(labels: Labels) -> Labels:
    others = non_answers(labels)
    return {code: labels[code].casefold() for code in sorted(labels) if code not in others}
