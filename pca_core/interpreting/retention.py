"""Rules for how many components to keep."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats
from pca_core.interpreting.parallel import ParallelAnalysis
from pca_core.model import Model
from pca_core.notes import counted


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
    "Elbow": Rule(elbow, "Those before the scree's sharpest bend."),
}


def rule_counts(model: Model) -> dict[str, int]:
    # A full set of indicators adds an eigenvalue of 0 by design, which must not lower the mean.
    by_design = len(model.encoder.categories) * (model.recipe.encoding == "famd")
    values = model.pairs.values[: len(model.scale) - by_design]
    return {name: min(rule.count(values), model.rank) for name, rule in RULES.items()}


def recommend(model: Model, parallel: ParallelAnalysis | None) -> tuple[int, str]:
    """A number of components, and the reason in a sentence."""
    if parallel is None:
        counts = sorted(rule_counts(model).values())
        count = max(counts[len(counts) // 2], 1)
        return count, (
            f"Keep about {counted(count, 'component')}: the middle answer of the quick rules. "
            "Parallel analysis would settle it."
        )
    if parallel.components == 0:
        return 0, "No component is larger than in shuffled data, so none is worth interpreting."
    return parallel.components, (
        f"Keep {counted(parallel.components, 'component')}: parallel analysis finds that many "
        "larger than in shuffled data, and it is the only rule here that allows for chance."
    )
