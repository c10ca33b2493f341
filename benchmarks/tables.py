"""The four data sets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

import pca_core as pc


@dataclass(frozen=True)
class Work:
    name: str
    build: Callable[[], pd.DataFrame]
    fit_target: float = 1
    csv_target: float = 1


def bank(times: int, *, with_duration: bool = False) -> pd.DataFrame:
    frame = pc.load_demo("bank").frame.drop(columns=[] if with_duration else "duration")
    return pd.concat([frame] * times, ignore_index=True)


def numbers(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """Five factors, noise and a class of three."""
    rng = np.random.default_rng(seed)
    classes, factors = rng.integers(3, size=rows), rng.normal(size=(rows, 5))
    factors[:, 0] += 2 * classes
    values = factors @ rng.normal(size=(5, columns)) + rng.normal(size=(rows, columns))
    frame = pd.DataFrame(values.round(4)).add_prefix("x")
    return frame.assign(y=pd.Categorical.from_codes(classes, pd.Index(["low", "mid", "high"])))


def recipe_for(frame: pd.DataFrame) -> pc.Recipe:
    return pc.Recipe(features=tuple(frame.columns.drop("y")), label="y", encoding="dummy")


WORKS = (
    Work("Bank × 25", lambda: bank(25), 12, csv_target=4),
    Work("1,000,000 × 50", lambda: numbers(1_000_000, 50), 2.5, csv_target=2.2),
    Work("200 × 20,000", lambda: numbers(200, 20_000), 3, csv_target=3),
    Work("10,000 × 2,000", lambda: numbers(10_000, 2_000), 3),
)
