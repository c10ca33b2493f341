"""The tests of how many to keep, the limits and the intervals, where rows follow each other."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import pca_core as pc
from benchmarks.calibration.claim import Claim
from benchmarks.calibration.dependent_rows import shuffling_finds_one, validation_finds_one
from pca_core.results.retention.bootstrap import bootstrap, obstacle

Rng = np.random.Generator
_COLUMNS, _RUN_IN = 8, 100


@dataclass(frozen=True)
class Series:
    """Each feature keeps `memory` of its last value. At 1 it is a random walk."""

    memory: float
    rows: int = 200
    gaps: float = 0
    # Whether every second feature is cut into three categories.
    is_mixed: bool = False

    def __str__(self) -> str:
        missing = f", {self.gaps:.0%} missing" if self.gaps else ""
        return (
            f"{self.rows} days, autocorrelation {self.memory}{missing}{', mixed' * self.is_mixed}"
        )

    def table(self, rng: Rng, factor: float = 0) -> pd.DataFrame:
        """`factor` is the spread of a series that all the features share."""
        size = self.rows + _RUN_IN
        steps = rng.normal(size=(size, _COLUMNS)) + factor * rng.normal(size=(size, 1))
        values = lfilter([1], [1, -self.memory], steps, axis=0)[_RUN_IN:]
        frame = pd.DataFrame(values).add_prefix("x").mask(rng.random(values.shape) < self.gaps)
        for name in frame.columns[::2] if self.is_mixed else ():
            frame[name] = pd.qcut(frame[name], 3, ["low", "mid", "high"])
        return frame.assign(day=pd.date_range("2020-01-01", periods=self.rows))

    def analysis(self, rng: Rng, factor: float = 0) -> pc.Analysis:
        table = self.table(rng, factor)
        return pc.fit(table, features=list(table.columns[:_COLUMNS]))


def share_is_covered(design: Series, rng: Rng) -> float:
    truth = (_COLUMNS + 1) / (2 * _COLUMNS)
    shares = bootstrap(design.analysis(rng, 1), 1).shares
    return float(shares.low.to_numpy()[0, 0] <= truth <= shares.high.to_numpy()[0, 0])


def has_intervals(design: Series, rng: Rng) -> float:
    return not obstacle(design.analysis(rng, 1))


def new_rows_flagged(design: Series, rng: Rng) -> float:
    analysis = design.analysis(rng, 1)
    limits = pc.find_outliers(analysis, 1).limits_new
    return float((pc.check_new_rows(analysis, design.table(rng, 1), limits)["q"] > limits.q).mean())


WALK = Series(1)
_SETTLED = (Series(0.5), Series(0.9), Series(0.9, gaps=0.1), Series(0.9, is_mixed=True))
_ALL, _LONG = (*_SETTLED, WALK), (Series(0.5), Series(0.9, 1_500))
CLAIMS = [
    Claim(statement, str(design), partial(trial, design, *given), low, high)
    for statement, trial, given, designs, low, high in (
        ("Parallel analysis finds a component in noise", shuffling_finds_one, (0,), _ALL, 0, 0.1),
        ("Cross-validation finds one in noise", validation_finds_one, (0,), _ALL, 0, 0.1),
        ("Parallel analysis finds a true factor", shuffling_finds_one, (1,), _SETTLED, 0.9, 1),
        ("The share's interval covers the truth", share_is_covered, (), _LONG, 0.9, 1),
        ("Random walks get intervals", has_intervals, (), (WALK,), 0, 0.05),
        ("Later rows beyond the 95% Q limit", new_rows_flagged, (), _SETTLED[:2], 0.02, 0.1),
    )
    for design in designs
]
