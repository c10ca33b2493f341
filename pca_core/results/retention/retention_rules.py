"""Rules for how many components to keep."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.fitting.model import Model


def kaiser(values: Floats) -> int:
    return int(np.count_nonzero(values > values.mean() * (1 + 1e-12)))


def broken_stick(values: Floats) -> int:
    pieces = np.cumsum(1 / np.arange(len(values), 0, -1))[::-1] / len(values)
    return int(np.append(values / values.sum() > pieces, False).argmin())


def elbow(values: Floats) -> int:
    below_chord = np.linspace(values[0], values[-1], len(values)) - values
    return max(int(below_chord.argmax()), 1)


@dataclass(frozen=True)
class Rule:
    count: Callable[[Floats], int]
    meaning: str


RULES = {
    "Kaiser": Rule(kaiser, "Eigenvalues above the mean eigenvalue."),
    "Broken stick": Rule(broken_stick, "Shares above those of a stick broken at random."),
    "Elbow": Rule(elbow, "Components before the sharpest bend in the scree plot."),
}


def rule_counts(model: Model) -> dict[str, int]:
    """How many components each of the RULES keeps."""
    # A full set of indicators adds an eigenvalue of 0 by design, which must not lower the mean.
    values = model.solved.variances[: model.dimensions]
    return {name: min(rule.count(values), model.rank) for name, rule in RULES.items()}
