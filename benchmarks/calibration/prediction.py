"""Whether `predict_column` offers a number of components, in noise and where there is a signal."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.calibration import simulated
from benchmarks.calibration.claim import Claim

Draw = Callable[[np.random.Generator], pd.DataFrame]


def _classes(sizes: tuple[int, ...], columns: int, moved: float = 0) -> Draw:
    def draw(rng: np.random.Generator) -> pd.DataFrame:
        y = np.repeat(range(len(sizes)), sizes)
        values = rng.normal(size=(len(y), columns)) + moved * (y == 0)[:, np.newaxis]
        return simulated.framed(values).assign(y=[f"class {x}" for x in y])

    return draw


def _skewed(rng: np.random.Generator) -> pd.DataFrame:
    weights = rng.lognormal(size=100)
    return simulated.framed(rng.lognormal(size=(100, 10))).assign(
        y=rng.lognormal(size=100), w=weights
    )


def _subjects(rng: np.random.Generator) -> pd.DataFrame:
    subjects = np.repeat(range(16), 5)
    values = rng.normal(size=(16, 11))[subjects] + rng.normal(0, 0.3, (80, 11))
    return simulated.framed(values[:, 1:]).assign(y=values[:, 0], s=subjects)


def _walks(rng: np.random.Generator) -> pd.DataFrame:
    values = rng.normal(0.2, 1, (200, 6)).cumsum(axis=0)
    return simulated.framed(values[:, 1:]).assign(
        y=values[:, 0], t=pd.date_range("2020", periods=200)
    )


def _uneven_batches(rng: np.random.Generator) -> pd.DataFrame:
    return _classes((20, 20), 300)(rng).assign(b=np.repeat(list("pqpq"), [16, 4, 4, 16]))


def _offers(draw: Draw, choices: dict[str, Any], rng: np.random.Generator) -> float:
    frame = draw(rng)
    features = tuple(name for name in frame.columns if name not in set("ywstb"))
    analysis = pc.fit(frame, pc.Recipe(features=features, **choices))
    return float(pc.predict_column(analysis, "y").components is not None)


def _in_noise(data: str, draw: Draw, **choices: Any) -> Claim:
    return Claim(
        "Components predict noise", data, partial(_offers, draw, choices), high=0.05, runs=50
    )


CLAIMS = [
    _in_noise("15 + 15 by 500, the 10 most variable", _classes((15, 15), 500), most_variable=10),
    _in_noise("6 + 20 + 74 by 5", _classes((6, 20, 74), 5)),
    _in_noise("100 by 10, skewed and weighted", _skewed, weights="w"),
    _in_noise("16 subjects of 5 rows", _subjects, subject_column="s"),
    _in_noise("200 by 5, random walks that drift", _walks, date_column="t"),
    _in_noise(
        "20 + 20 by 300, uneven batches removed",
        _uneven_batches,
        adjust={"remove": ["b"], "keep": ["y"]},
    ),
    Claim(
        "Components predict a true difference",
        "30 + 30 by 10, moved by 0.6",
        partial(_offers, _classes((30, 30), 10, 0.6), {}),
        low=0.9,
        runs=50,
    ),
]
