"""The tests of groups: their level where the groups have one centre, and their power."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

import pca_core as pc
from benchmarks.calibration import simulated
from benchmarks.calibration.claim import Claim
from pca_core.results.groups.permanova import GroupComparison
from pca_core.results.variables.associations import find_associations

_RUNS = 500
# 5%, and three standard errors of so many runs.
_LOW, _HIGH = 0.02, 0.08


@dataclass(frozen=True)
class Design:
    """Groups of these `sizes`. The first one's values are multiplied by `stretch`, and moved."""

    sizes: tuple[int, ...]
    columns: int
    remark: str = ""
    skewed: bool = False
    gaps: float = 0
    stretch: float = 1
    shift: float = 0
    equal_spreads: bool = False
    choices: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        shape = f"{' + '.join(map(str, self.sizes))} by {self.columns}"
        return f"{shape}, {self.remark}" if self.remark else shape

    def compared(self, rng: np.random.Generator) -> GroupComparison:
        table = simulated.planted(rng, sum(self.sizes), self.columns)
        table = simulated.skewed(table) if self.skewed else table
        table.iloc[: self.sizes[0]] *= self.stretch
        table.iloc[: self.sizes[0]] += self.shift
        table = simulated.with_gaps(rng, table, self.gaps) if self.gaps else table
        recipe = pc.Recipe(features=tuple(table.columns), label="group")
        groups = np.repeat(list("abcdef")[: len(self.sizes)], self.sizes)
        table = table.assign(group=groups, weight=rng.lognormal(size=len(table)))
        return pc.compare_groups(
            pc.fit(table, recipe, **self.choices), equal_spreads=self.equal_spreads
        )


@dataclass(frozen=True)
class Repeated:
    """Subjects with three rows each, which vary half as much as the subjects do."""

    sizes: tuple[int, int]
    # Whether each subject is in both groups, and not in one of these `sizes`.
    crossed: bool = False
    shift: float = 0
    column: str = "subject"

    def __str__(self) -> str:
        first, second = self.sizes
        who = (
            f"{first + second} subjects in both" if self.crossed else f"{first} + {second} subjects"
        )
        name = "" if self.column == "subject" else ", no telling name"
        return who + name + (f", moved by {self.shift}" if self.shift else "")

    def analysis(self, rng: np.random.Generator) -> pc.Analysis:
        subjects = np.repeat(np.arange(sum(self.sizes)), 3)
        first = np.arange(len(subjects)) % 3 == 0 if self.crossed else subjects < self.sizes[0]
        table = simulated.planted(rng, len(subjects), 10) / 2
        table += rng.normal(size=(sum(self.sizes), 10))[subjects] + self.shift * first[:, None]
        table[self.column] = [f"S{number}" for number in subjects]
        return pc.fit(table.assign(group=np.where(first, "a", "b")), label="group")

    def compared(self, rng: np.random.Generator) -> GroupComparison:
        return pc.compare_groups(self.analysis(rng))


@dataclass(frozen=True)
class Batched:
    """Two batches of `rows` each. A group has 80% of one and 20% of the other, and is kept."""

    rows: int
    columns: int
    remark: str = ""
    gaps: float = 0
    stretch: float = 1
    # Rows of one subject, with the subjects in place of the rows.
    repeats: int = 1
    remove: str = "batch"
    choices: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        shape = f"2 batches of {self.rows} by {self.columns}"
        return f"{shape}, {self.remark}" if self.remark else shape

    def analysis(self, rng: np.random.Generator) -> pc.Analysis:
        units = np.repeat(np.arange(2 * self.rows), self.repeats)
        late = units >= self.rows
        first = units % self.rows < np.where(late, 0.2, 0.8) * self.rows - 0.5
        table = simulated.planted(rng, len(units), self.columns)
        features = tuple(table.columns)
        if self.repeats > 1:
            table += 2 * rng.normal(size=(2 * self.rows, self.columns))[units]
        table = table * np.where(first, self.stretch, 1)[:, None]
        order = late + rng.normal(size=len(units)) / 4
        table += 2 * np.outer(
            late if self.remove == "batch" else order, rng.normal(size=self.columns)
        )
        table = simulated.with_gaps(rng, table, self.gaps) if self.gaps else table
        table = table.assign(
            group=np.where(first, "a", "b"),
            batch=np.where(late, "late", "early"),
            order=order,
            subject=[f"S{number}" for number in units],
            weight=rng.lognormal(size=len(units)),
        )
        adjust = {"remove": [self.remove], "keep": ["group"]}
        recipe = pc.Recipe(features=features, label="group")
        return pc.fit(table, recipe, adjust=adjust, **self.choices)

    def compared(self, rng: np.random.Generator) -> GroupComparison:
        return pc.compare_groups(self.analysis(rng), permutations=199)


BATCHED = (
    Batched(15, 10),
    Batched(10, 300),
    Batched(5, 300),
    Batched(15, 50, "a number removed", remove="order"),
    Batched(15, 50, "10% gaps", gaps=0.1),
    Batched(15, 10, "weighted", choices={"weights": "weight"}),
    Batched(10, 300, "the 50 most variable", choices={"most_variable": 50}),
    Batched(10, 10, "subjects of 3 rows", repeats=3),
    Batched(10, 300, "one group twice as wide", stretch=2),
)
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


def _differ(design: Design | Repeated | Batched, rng: np.random.Generator) -> float:
    return float(design.compared(rng).p_value < 0.05)


def _a_pair_differs(design: Design, rng: np.random.Generator) -> float:
    return float((design.compared(rng).pairs["p_adjusted"] < 0.05).any())


def _spreads_differ(design: Design, rng: np.random.Generator) -> float:
    spread = design.compared(rng).spread
    return float(spread is not None and spread.p_value < 0.05)


def _follows_pc1(design: Repeated, rng: np.random.Generator) -> float:
    found = find_associations(design.analysis(rng), [0], ["group"])
    return float(found.p_values.to_numpy()[0, 0] < 0.05)


def _has_a_component(design: Batched, rng: np.random.Generator) -> float:
    return float(pc.parallel_analysis(design.analysis(rng)).components > 0)


_REPEATED = (
    Repeated((6, 6)),
    Repeated((4, 12)),
    Repeated((6, 6), column="x"),
    Repeated((6, 6), crossed=True),
)
_MOVED = (
    Design((10, 30), 10, "moved by 0.4", shift=0.4),
    Design((10, 30), 10, "moved by 0.4, the classical F", shift=0.4, equal_spreads=True),
    Design((6, 20), 300, "moved by 0.2", shift=0.2),
    Design((6, 20), 300, "moved by 0.2, the classical F", shift=0.2, equal_spreads=True),
    Repeated((6, 6), shift=1),
    Repeated((6, 6), crossed=True, shift=0.3),
)
_WIDER = (
    Design((6, 20), 300, "the smaller 1.5 times as wide", stretch=1.5),
    Design((6, 20), 300, "the smaller twice as wide", stretch=2),
    Design((4, 8, 20), 50, "the smallest twice as wide", stretch=2),
    Design((10, 30), 10, "the smaller wider, weighted", stretch=2, choices={"weights": "weight"}),
)
_STRETCHED = (
    Design((20, 20), 10, "equal groups", stretch=2),
    Design((10, 30), 10, "the smaller wider", stretch=2),
    Design((30, 10), 10, "the larger wider", stretch=2),
)
_UNWEIGHTED = [design for design in NOISE if "weights" not in design.choices]
_TRIALS: tuple[tuple[str, Callable[..., float], Sequence[object], float, float, int], ...] = (
    ("Groups differ, in noise", _differ, NOISE, _LOW, _HIGH, _RUNS),
    ("Some pair differs, in noise", _a_pair_differs, (*NOISE[:2], NOISE[4]), 0, _HIGH, _RUNS),
    ("Spreads differ, in noise", _spreads_differ, _UNWEIGHTED, 0, _HIGH, _RUNS),
    ("Groups differ, where one only spreads more", _differ, _STRETCHED + _WIDER, 0, 0.1, 300),
    ("That spread is found", _spreads_differ, _STRETCHED, 0.9, 1, 100),
    ("Groups differ, where only subjects do", _differ, _REPEATED, 0, 0.1, 200),
    ("The groups follow PC1, where only subjects differ", _follows_pc1, _REPEATED, 0, 0.1, 200),
    ("Kept groups differ after a removal, in noise", _differ, BATCHED, 0, _HIGH, 300),
    (
        "Parallel analysis finds a component after a removal",
        _has_a_component,
        BATCHED[:2],
        0,
        0.1,
        100,
    ),
    ("A true difference is found", _differ, _MOVED, 0, 1, 100),
)
CLAIMS = [
    Claim(statement, str(design), partial(trial, design), low, high, runs)
    for statement, trial, designs, low, high, runs in _TRIALS
    for design in designs
]
