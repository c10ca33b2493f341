"""The tests of groups, where the groups have the same centre."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

import pca_core as pc
from benchmarks.calibration import simulated
from benchmarks.calibration.claim import Claim
from pca_core.results.groups.permanova import GroupComparison

_RUNS = 500
# 5%, and three standard errors of so many runs.
_LOW, _HIGH = 0.02, 0.08


@dataclass(frozen=True)
class Design:
    """Groups of these `sizes`. The first one's values are multiplied by `stretch`."""

    sizes: tuple[int, ...]
    columns: int
    remark: str = ""
    skewed: bool = False
    gaps: float = 0
    stretch: float = 1
    choices: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        shape = f"{' + '.join(map(str, self.sizes))} by {self.columns}"
        return f"{shape}, {self.remark}" if self.remark else shape

    def compared(self, rng: np.random.Generator) -> GroupComparison:
        table = simulated.planted(rng, sum(self.sizes), self.columns)
        table = simulated.skewed(table) if self.skewed else table
        table.iloc[: self.sizes[0]] *= self.stretch
        table = simulated.with_gaps(rng, table, self.gaps) if self.gaps else table
        recipe = pc.Recipe(features=tuple(table.columns), label="group")
        groups = np.repeat(list("abcdef")[: len(self.sizes)], self.sizes)
        table = table.assign(group=groups, weight=rng.lognormal(size=len(table)))
        return pc.compare_groups(pc.fit(table, recipe, **self.choices))


NOISE = (
    Design((20, 20, 20), 10),
    Design((5, 15, 60), 10),
    Design((8, 40), 10, "skewed", skewed=True),
    Design((5, 5), 500),
    Design((4, 8, 20), 500),
    Design((10, 30), 20, "20% gaps", gaps=0.2),
    Design((10, 30), 10, "weighted", choices={"weights": "weight"}),
    Design((6, 12), 500, "the 50 most variable", choices={"most_variable": 50}),
)


def _differ(design: Design, rng: np.random.Generator) -> float:
    return float(design.compared(rng).p_value < 0.05)


def _a_pair_differs(design: Design, rng: np.random.Generator) -> float:
    return float((design.compared(rng).pairs["p_adjusted"] < 0.05).any())


def _spreads_differ(design: Design, rng: np.random.Generator) -> float:
    spread = design.compared(rng).spread
    return float(spread is not None and spread.p_value < 0.05)


_STRETCHED = (
    Design((20, 20), 10, "equal groups", stretch=2),
    Design((10, 30), 10, "the smaller wider", stretch=2),
    Design((30, 10), 10, "the larger wider", stretch=2),
)
CLAIMS = [
    Claim(statement, str(design), partial(trial, design), low, high, runs)
    for statement, trial, designs, low, high, runs in (
        ("Groups differ, in noise", _differ, NOISE, _LOW, _HIGH, _RUNS),
        ("Some pair differs, in noise", _a_pair_differs, (*NOISE[:2], NOISE[4]), 0, _HIGH, _RUNS),
        ("Spreads differ, in noise", _spreads_differ, NOISE, 0, _HIGH, _RUNS),
        ("Groups differ, where one only spreads twice as far", _differ, _STRETCHED, 0, 1, 100),
        ("That spread is found", _spreads_differ, _STRETCHED, 0.9, 1, 100),
    )
    for design in designs
]
