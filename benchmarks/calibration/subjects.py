"""The tests of how many to keep, the limits and the intervals, where rows repeat subjects."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.calibration.claim import Claim
from benchmarks.calibration.dependent_rows import shuffling_finds_one, validation_finds_one
from pca_core.results.groups.dependence import dependence_of
from pca_core.results.groups.outlines import outline_groups
from pca_core.results.retention.bootstrap import bootstrap
from pca_core.results.rows.selection import rows_inside

Rng = np.random.Generator
_COLUMNS = 8


@dataclass(frozen=True)
class Subjects:
    """Each feature has a level for each subject, and half that spread within a subject."""

    count: int = 20
    fewest_rows: int = 6
    most_rows: int = 6
    gaps: float = 0
    # Whether every second feature is cut into three categories.
    is_mixed: bool = False

    def __str__(self) -> str:
        rows = " to ".join(map(str, sorted({self.fewest_rows, self.most_rows})))
        missing = f", {self.gaps:.0%} missing" if self.gaps else ""
        return f"{self.count} subjects of {rows} rows{missing}{', mixed' * self.is_mixed}"

    def table(self, rng: Rng, factor: float = 0) -> pd.DataFrame:
        """`factor` is the spread of a level that all the features of a subject share."""
        sizes = rng.integers(self.fewest_rows, self.most_rows + 1, self.count)
        subjects = rng.permutation(np.arange(self.count).repeat(sizes))
        levels = rng.normal(size=(self.count, _COLUMNS)) + factor * rng.normal(size=(self.count, 1))
        values = levels[subjects] + rng.normal(size=(len(subjects), _COLUMNS)) / 2
        frame = pd.DataFrame(values).add_prefix("x").mask(rng.random(values.shape) < self.gaps)
        for name in frame.columns[::2] if self.is_mixed else ():
            frame[name] = pd.qcut(frame[name], 3, ["low", "mid", "high"])
        return frame.assign(subject=[f"S{number}" for number in subjects])

    def analysis(self, rng: Rng, factor: float = 0) -> pc.Analysis:
        table = self.table(rng, factor)
        return pc.fit(table, features=list(table.columns[:_COLUMNS]))


def share_is_covered(design: Subjects, rng: Rng) -> float:
    truth = (_COLUMNS + 1.25) / (2.25 * _COLUMNS)
    shares = bootstrap(design.analysis(rng, 1), 1).shares
    return float(shares.low.to_numpy()[0, 0] <= truth <= shares.high.to_numpy()[0, 0])


def new_rows_flagged(design: Subjects, rng: Rng) -> float:
    analysis = design.analysis(rng, 1)
    limits = pc.find_outliers(analysis, 1).limits_new
    return float((pc.check_new_rows(analysis, design.table(rng, 1), limits)["q"] > limits.q).mean())


def mean_is_covered(design: Subjects, rng: Rng) -> float:
    analysis = design.analysis(rng, 1)
    subjects = dependence_of(analysis).subjects
    [path] = outline_groups(
        analysis.score_columns((0, 1)), None, "mean", subjects=subjects
    ).paths.values()
    truth = analysis.transform(pd.DataFrame(0.0, [0], analysis.features), 2).to_numpy()
    return len(rows_inside(truth, path))


EVEN = Subjects()
_ALL = (EVEN, Subjects(20, 2, 10), Subjects(gaps=0.1), Subjects(20, 2, 10, is_mixed=True))
CLAIMS = [
    Claim(statement, str(design), partial(trial, design, *given), low, high)
    for statement, trial, given, designs, low, high in (
        ("Parallel analysis finds a component in noise", shuffling_finds_one, (0,), _ALL, 0, 0.1),
        ("Cross-validation finds one in noise", validation_finds_one, (0,), _ALL, 0, 0.1),
        ("Parallel analysis finds a true factor", shuffling_finds_one, (1,), _ALL, 0.9, 1),
        ("New subjects' rows beyond the 95% Q limit", new_rows_flagged, (), (EVEN,), 0.02, 0.1),
        ("The 95% ellipse of the mean covers it", mean_is_covered, (), (EVEN,), 0.9, 1),
    )
    for design in designs
] + [
    Claim(
        "The share's interval covers the truth", str(x), partial(share_is_covered, x), 0.9, runs=500
    )
    for x in (Subjects(10), Subjects(30))
]
