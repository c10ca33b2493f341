"""The tables that are timed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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


def with_categories(rows: int, columns: int, texts: int, levels: int) -> pd.DataFrame:
    """The first `texts` columns are cut into `levels` of equal size."""
    frame = numbers(rows, columns)
    for name in frame.columns[:texts]:
        codes = pd.qcut(frame[name].rank(method="first"), levels, labels=False)
        frame[name] = f"{name}_" + codes.astype(str)
    return frame


def with_gaps(rows: int, columns: int, share: float) -> pd.DataFrame:
    frame = numbers(rows, columns)
    gaps = np.random.default_rng(0).random((rows, columns)) < share
    return frame.drop(columns="y").mask(gaps).assign(y=frame["y"])


def genotypes(rows: int, columns: int, *, as_text: bool) -> pd.DataFrame:
    """Three populations, as 0, 1 and 2 or as AA, AG and GG."""
    rng = np.random.default_rng(0)
    populations = rng.integers(3, size=rows)
    counts = rng.binomial(2, rng.uniform(0.2, 0.8, (3, columns))[populations])
    frame = pd.DataFrame(np.array(["AA", "AG", "GG"])[counts] if as_text else counts)
    return frame.add_prefix("rs").assign(y=np.array(["north", "east", "south"])[populations])


# Each kind of table at a usual size, and at ten times that.
KINDS: dict[str, Callable[[], pd.DataFrame]] = {
    "Numbers": partial(numbers, 2_000, 20),
    "Numbers × 10": partial(numbers, 20_000, 20),
    "Categories": partial(with_categories, 2_000, 20, 19, 6),
    "Categories × 10": partial(with_categories, 20_000, 20, 19, 6),
    "Gaps": partial(with_gaps, 2_000, 20, 0.1),
    "Gaps × 10": partial(with_gaps, 20_000, 20, 0.1),
    "Wide": partial(numbers, 100, 2_000),
    "Wide × 10": partial(numbers, 100, 20_000),
}
