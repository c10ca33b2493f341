"""How many components: the two tests, the recommendation, and what the reading says of them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.calibration.claim import Claim
from benchmarks.calibration.simulated import categorical, planted, skewed, with_gaps
from pca_core.results.wording import recommend

Maker = Callable[[np.random.Generator], pd.DataFrame]
# The variances of three factors, over noise of 1 in each cell.
_COARSE = (60, 15, 10)


def behind_a_strong_one(rng: np.random.Generator, rows: int, columns: int) -> pd.DataFrame:
    """Two factors, and a far stronger one in every column, which hides them from shuffling."""
    return planted(rng, rows, columns, (columns / 2, columns / 3)) + 3 * rng.normal(size=(rows, 1))


NOISE: dict[str, Maker] = {
    "tall, 200 by 10": lambda rng: planted(rng, 200, 10),
    "wide, 20 by 300": lambda rng: planted(rng, 20, 300),
    "skewed, 100 by 20": lambda rng: skewed(planted(rng, 100, 20)),
    "categorical, 100 by 6": lambda rng: categorical(planted(rng, 100, 6)),
}
GAPPY_NOISE: dict[str, Maker] = {
    "20% gaps, 200 by 10": lambda rng: with_gaps(rng, planted(rng, 200, 10), 0.2),
    "uneven gaps, 30 by 200": lambda rng: with_gaps(rng, planted(rng, 30, 200), 0.25, uneven=True),
}
FACTORS: dict[str, Maker] = {
    "tall, 300 by 20": lambda rng: behind_a_strong_one(rng, 300, 20),
    "wide, 40 by 400": lambda rng: behind_a_strong_one(rng, 40, 400),
    "20% gaps, 300 by 20": lambda rng: with_gaps(rng, behind_a_strong_one(rng, 300, 20), 0.2),
    "uneven gaps, 300 by 20": lambda rng: with_gaps(
        rng, behind_a_strong_one(rng, 300, 20), 0.25, uneven=True
    ),
}
# Bending or cutting a column adds real components, so three is only the least right answer.
BENT_FACTORS: dict[str, Maker] = {
    "skewed, 300 by 30": lambda rng: skewed(planted(rng, 300, 30, _COARSE)),
    "categorical, 300 by 15": lambda rng: categorical(planted(rng, 300, 15, _COARSE)),
}


def _fit(table: pd.DataFrame, **changes: Any) -> pc.Analysis:
    return pc.fit(table, features=[name for name in table if name != "group"], **changes)


def _validated(
    make: Maker, counts: range, rng: np.random.Generator, scaling: str = "standard"
) -> bool:
    return pc.cross_validate(_fit(make(rng), scaling=scaling)).components in counts


def _shuffling_finds_one(make: Maker, rng: np.random.Generator) -> bool:
    return pc.parallel_analysis(_fit(make(rng))).components > 0


def _recommends_three(make: Maker, rng: np.random.Generator) -> bool:
    a = _fit(make(rng))
    return recommend(a, pc.parallel_analysis(a), pc.cross_validate(a))[0] == 3


def _reads_no_structure(make: Maker, rng: np.random.Generator) -> bool:
    return "no clear structure" in pc.summarise(_fit(make(rng)), 2)[0]


def _invents_groups(make: Maker, rng: np.random.Generator) -> bool:
    table = make(rng)
    table["group"] = rng.choice(list("abc"), len(table))
    return "separates" in " ".join(pc.summarise(_fit(table, label="group"), 3))


def _names_the_groups_of_pc2(rng: np.random.Generator) -> bool:
    """Four columns share one factor, and two groups lie far apart on a small second axis."""
    side = rng.choice([-1, 1], 200)
    table = planted(rng, 200, 4) * 0.2 + rng.normal(size=(200, 1))
    table += np.outer(side, [0.4, 0.4, -0.4, -0.4])
    table["group"] = np.where(side > 0, "a", "b")
    reading = pc.summarise(_fit(table, label="group"), 2)
    said = any(s.startswith("PC2") and "It separates the groups" in s for s in reading)
    return said and not any("noise" in s or "chance" in s for s in reading if "PC2" in s)


def _describes_only_the_factor(rows: int, rng: np.random.Generator) -> bool:
    reading = pc.summarise(_fit(planted(rng, rows, 8, [20]), scaling="none"), 3)
    return [sentence[:3] for sentence in reading if "positive end" in sentence] == ["PC1"]


def _claims(
    statement: str, trial: Callable[..., bool], tables: dict[str, Maker], *more: Any, **target: Any
) -> list[Claim]:
    return [
        Claim(statement, data, partial(trial, make, *more), **target)
        for data, make in tables.items()
    ]


_THREE = "Cross-validation finds 3 factors behind a strong first one"
CLAIMS: list[Claim] = [
    *_claims(_THREE, _validated, FACTORS, range(3, 4), low=0.9, runs=40),
    Claim(
        _THREE,
        "unscaled, 300 by 20",
        partial(_validated, FACTORS["tall, 300 by 20"], range(3, 4), scaling="none"),
        low=0.9,
        runs=40,
    ),
    *_claims(
        "Cross-validation finds 3 to 5 components for 3 factors",
        _validated,
        BENT_FACTORS,
        range(3, 6),
        low=0.9,
        runs=30,
    ),
    *_claims(
        "Cross-validation finds nothing in noise",
        _validated,
        NOISE | GAPPY_NOISE,
        range(1),
        low=0.9,
        runs=40,
    ),
    *_claims(
        "Parallel analysis finds a component in noise",
        _shuffling_finds_one,
        NOISE,
        high=0.1,
        runs=150,
    ),
    *_claims(
        "The recommendation is 3 for 3 factors",
        _recommends_three,
        {data: FACTORS[data] for data in ("tall, 300 by 20", "wide, 40 by 400")},
        low=0.9,
        runs=30,
    ),
    *_claims(
        "The reading finds no structure in noise", _reads_no_structure, NOISE, low=0.85, runs=50
    ),
    *_claims(
        "The reading links a component to random groups",
        _invents_groups,
        NOISE | GAPPY_NOISE,
        high=0.1,
        runs=40,
    ),
    Claim(
        "The reading names the groups that a small PC2 splits",
        "tall, 200 by 4",
        _names_the_groups_of_pc2,
        low=0.95,
        runs=40,
    ),
    *(
        Claim(
            "The reading describes one factor, and not the noise after it",
            f"unscaled, {rows:,} by 8",
            partial(_describes_only_the_factor, rows),
            low=0.9,
            runs=runs,
        )
        for rows, runs in ((5_000, 10), (30_000, 5))
    ),
]
