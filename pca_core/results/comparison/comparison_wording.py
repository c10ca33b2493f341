"""A comparison of two analyses, and a trial of the alternatives, in words."""

from math import floor

from pca_core.base.notes import Caution, counted, joined, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.choices import CHOICES
from pca_core.results import phrases
from pca_core.results.comparison.agreement import FEWEST_SHARED, Comparison, Moves
from pca_core.results.comparison.alternatives import OUTLIERS, WEIGHTS, Sensitivity
from pca_core.results.comparison.row_pairs import Paired

# Rules of thumb, in percent of agreement.
SAME, SIMILAR = 90, 70
AGREEMENT = (
    "Agreement is how much of one picture the other reproduces, once it is rotated, reflected and "
    f"scaled to fit. As a rule of thumb, {SAME}% or more is much the same picture, and under "
    f"{SIMILAR}% is a different one."
)
_CLOSE_MATCH = 0.7
_UNPAIRED = {
    Paired.NO_ROWS: "A matrix has no rows, so no rows are compared.",
    Paired.NO_IDS: (
        "The tables differ, and they do not both have an id column, so no rows are compared."
    ),
    Paired.OTHER_MEANS: "The studies do not average the same rows, so no rows are compared.",
    Paired.REPEATED_IDS: (
        "The tables differ, and an id is repeated within one of them, so no rows are compared."
    ),
}
_SUBJECTS = {
    "scaling": "the scaling",
    "encoding": "the encoding of categories",
    "missing": "the handling of missing values",
    "transform": "the transform",
    "row_normalisation": "the normalising of rows",
    "differences": "taking differences",
    "correlation": "the kind of correlation",
    WEIGHTS: "the weights",
    OUTLIERS: "the worst outliers",
}


def percent(agreement: float) -> int:
    """Rounded down, so that 100 means the same picture and the words agree with the number."""
    return floor(agreement * 100 + 1e-6)


def likeness(agreement: float) -> str:
    """An `agreement` from 0 to 1, in a word or three."""
    if percent(agreement) >= SAME:
        return "much the same"
    return "partly alike" if percent(agreement) >= SIMILAR else "different"


def verdict(found: Comparison) -> str:
    """The one sentence on how alike the two pictures are."""
    if found.row_agreement is not None:
        return (
            f"The two pictures are {likeness(found.row_agreement)}: they agree "
            f"{percent(found.row_agreement)}% on where {counted(found.shared_rows, 'shared row')} "
            "lie."
        )
    if found.feature_agreement is not None:
        return (
            f"Judged by {counted(found.shared_features, 'shared feature')} alone, the leading "
            f"components are {likeness(found.feature_agreement)}: they agree "
            f"{percent(found.feature_agreement)}%."
        )
    return (
        "These studies have too little in common to measure their agreement, so each is drawn as "
        "it is."
    )


def rows_sentence(found: Comparison, first: Analysis, second: Analysis) -> str:
    """Which rows of `first` and `second` were compared, and how they were paired."""
    if found.paired in _UNPAIRED:
        return _UNPAIRED[found.paired]
    how = "by position, as the table is the same" if found.paired is Paired.BY_POSITION else "by id"
    sentence = f"Rows are paired {how}. " + _shared(
        found.shared_rows, len(first.fitted), len(second.fitted), "row"
    )
    if found.shared_rows >= FEWEST_SHARED and found.row_agreement is None:
        return f"{sentence} In one picture they all lie on one spot, so they cannot be compared."
    if found.row_agreement is not None:
        sentence = f"{sentence} {weights_sentence(first, second)}".strip()
    if found.paired is Paired.BY_COUNTER:
        return Caution(
            f"{sentence} But these ids are only row numbers, which unrelated tables would share "
            "too. Check that the same number means the same row in both."
        )
    return sentence


def weights_sentence(*analyses: Analysis) -> str:
    """That the agreement takes no notice of weights. Empty if none of `analyses` has any."""
    return max(phrases.COMPARED_WEIGHTS(analysis) for analysis in analyses)


def features_sentence(found: Comparison, first: Analysis, second: Analysis) -> str:
    """Which features of `first` and `second` were compared."""
    shared = _shared(found.shared_features, first.n_features, second.n_features, "feature")
    return f"Features are paired by name. {shared}"


def _shared(count: int, first: int, second: int, noun: str) -> str:
    if not count:
        return f"No {noun} is in both studies."
    if count == first == second:
        sentence = f"Both studies have the same {counted(count, noun)}"
    else:
        sentence = f"The studies share {counted(count, noun)}, of {first:,} and {second:,}"
    return f"{sentence}." if count >= FEWEST_SHARED else f"{sentence}: too few to compare."


def alignment_sentences(found: Comparison, second: Analysis, name: str) -> list[str]:
    """What was done to the picture of `second`, the study called `name`, to line it up."""
    plane, component = found.plane, second.components.name
    done = [f"{component(0)} and {component(1)} swap places"] if plane.axes == (1, 0) else []
    if max(plane.axes) > 1:
        done = [f"{joined(map(component, plane.axes))} are drawn"]
    if flipped := sorted(a for a, flip in zip(plane.axes, plane.flipped, strict=True) if flip):
        verb = "is" if len(flipped) == 1 else "are"
        done.append(f"{joined(map(component, flipped))} {verb} flipped")
    sentences = []
    if done:
        sentences.append(f"To line {quoted(name)} up, its {', and '.join(done)}.")
    if flipped:
        sentences.append("A component's sign is arbitrary, so a flip is no real difference.")
    for match in found.matches:
        strength = match.congruence if match.correlation is None else match.correlation
        if match.first < 2 and match.second not in plane.axes and (strength or 0) >= _CLOSE_MATCH:
            sentences.append(
                f"The match for {component(match.first)} is {component(match.second)} of "
                f"{quoted(name)}, which is not drawn."
            )
    return sentences


def reading_the_matches(found: Comparison) -> list[str]:
    """What the matches' figures mean, and how the two planes agree as a whole."""
    sentences, planes = [], []
    if found.row_agreement is not None:
        sentences.append(
            "Scores is the correlation of the two components over the shared rows. At 1, they "
            "place the rows alike."
        )
        planes.append(f"{percent(found.row_agreement)}% on the rows")
    if found.feature_agreement is not None:
        sentences.append(
            "Loadings is Tucker's congruence of the features' correlations with the two "
            "components. From about 0.95, they can be read as the same."
        )
        planes.append(f"{percent(found.feature_agreement)}% on the features")
    return [
        *sentences,
        f"The pictures as a whole agree {joined(planes)}. That can be high while single "
        "components differ, if one picture is a rotation of the other.",
    ]


def moves_sentence(moves: Moves) -> str:
    """How far the rows moved, and in what unit."""
    if not len(moves.places):
        return "No row moved visibly: the two pictures lie on top of each other."
    return (
        f"With the two pictures aligned, the typical row moved {moves.median:.2f} and the "
        f"farthest {moves.distances[0]:.2f}. A move of 1 is about as far as a row lies from the "
        "centre."
    )


def dependence(found: Sensitivity) -> str:
    """Which of the choices that were tried change the picture, and which do not."""
    lowest: dict[str, int] = {}
    for trial in found.trials:
        field = trial.alternative.field
        lowest[field] = min(lowest.get(field, 100), percent(trial.agreement))
    if not lowest:
        return "No alternative could be compared, so there is no answer for this table."
    matter = sorted((field for field in lowest if lowest[field] < SAME), key=lowest.__getitem__)
    others = joined((_subject(field) for field in lowest if field not in matter), 10, "or")
    if not matter:
        return (
            f"No: your picture hardly depends on {others}. Every alternative that was "
            f"tried agrees with it by at least {min(lowest.values())}%."
        )
    named = joined(f"{_subject(field)} (agreement falls to {lowest[field]}%)" for field in matter)
    rest = f" It hardly depends on {others}." if others else ""
    return f"Yes: your picture depends on {named}.{rest}"


def _subject(field: str) -> str:
    return _SUBJECTS.get(field) or f"the choice of {CHOICES[field].label.lower()}"
