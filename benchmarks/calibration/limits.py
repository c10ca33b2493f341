"""The outlier limits, the rows called far out, and the ellipses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.calibration import simulated
from benchmarks.calibration.claim import Claim
from pca_core.results.groups.group_codes import Grouping
from pca_core.results.groups.outlines import MEANINGS, Outline, outline_groups, shrinkage
from pca_core.results.outliers.distances import distances
from pca_core.results.outliers.robust_check import robust_check
from pca_core.results.rows.selection import rows_inside

_KEPT = 2
_NEW_ROWS = 200
_GROUPS = {"three groups": 3, "five groups": 5}
Rng = np.random.Generator


@dataclass(frozen=True)
class Data:
    """Clean rows with two factors. `kind` is normal, or one that `draw` knows."""

    rows: int
    columns: int
    kind: str = "normal"
    missing: str = "auto"

    def __str__(self) -> str:
        kind = "20% missing" if self.kind == "gappy" else self.kind
        fill = "" if self.missing == "auto" else f", `{self.missing}`"
        return f"{self.rows:,} by {self.columns:,}, {kind}{fill}"

    def draw(self, rng: Rng, more: int = 0, apart: float = 0) -> pd.DataFrame:
        """With `more` rows. Odd and even rows lie `apart` standard deviations from each other."""
        factors = simulated.loadings(rng, self.columns, [self.columns / 3, self.columns / 6, 1])
        if self.kind == "weak structure":
            factors /= 4
        table = simulated.drawn(rng, self.rows + more, factors[:2])
        table += np.outer(np.arange(len(table)) % 2 - 0.5, apart * factors[2])
        if self.kind in _GROUPS:
            centres = rng.normal(0, 3, (_GROUPS[self.kind], self.columns))
            return table + centres[np.arange(len(table)) % len(centres)]
        if self.kind == "one skewed column":
            return table.assign(x1=simulated.skewed(table)["x1"])
        if self.kind == "gappy":
            return simulated.with_gaps(rng, table, 0.2)
        changes: dict[str, Callable[[pd.DataFrame], pd.DataFrame]]
        changes = {"skewed": simulated.skewed, "categorical": simulated.categorical}
        return changes[self.kind](table) if self.kind in changes else table

    def fit(self, table: pd.DataFrame) -> pc.Analysis:
        return pc.fit(table[: self.rows], features=list(table.columns), missing=self.missing)


def fitted_rows_flagged(data: Data, statistic: str, rng: Rng) -> float:
    found = pc.find_outliers(data.fit(data.draw(rng)), _KEPT)
    limit = found.t2_limit if statistic == "t2" else found.q_limit
    return float((found.distances[statistic] > limit).mean())


def new_rows_flagged(data: Data, statistic: str, rng: Rng) -> float:
    table = data.draw(rng, _NEW_ROWS)
    analysis = data.fit(table)
    found = pc.find_outliers(analysis, _KEPT)
    new = distances(analysis, analysis.new_rows(table[data.rows :]), _KEPT)
    limit = found.t2_limit_new if statistic == "t2" else found.q_limit_new
    return float((new[statistic] > limit).mean())


def calls_a_row_far(data: Data, rng: Rng, *, wild: bool = False) -> float:
    """If `wild`, whether it finds the first row, which gets noise of 5 standard deviations."""
    table = data.draw(rng)
    if wild:
        table.iloc[0] += 5 * table.std() * rng.choice([-1, 1], data.columns)
    far = robust_check(data.fit(table), _KEPT).places
    return float(0 in far if wild else len(far) > 0)


def finds_a_block(data: Data, rng: Rng) -> float:
    """Whether it finds exactly the first 15% of the rows, all moved by 4 standard deviations."""
    table, count = data.draw(rng), data.rows * 15 // 100
    table.iloc[:count] += 4 * table.std() * rng.choice([-1, 1], data.columns)
    return float(sorted(robust_check(data.fit(table), _KEPT).places) == list(range(count)))


def ellipse_coverage(data: Data, kind: Outline, rng: Rng) -> tuple[float, bool]:
    """What two groups' ellipses hold of the truth, and whether the caption claims 95%."""
    table = data.draw(rng, 10 * _NEW_ROWS if data.columns < 100 else _NEW_ROWS, data.columns**0.5)
    analysis = data.fit(table)
    codes = np.arange(len(table)) % 2
    groups = Grouping("group", ["even", "odd"], codes[: data.rows], 2)
    found = outline_groups(
        analysis.score_columns((0, 1)), groups, kind, shrinkage(analysis, (0, 1))
    )
    new, held = analysis.project(analysis.new_rows(table[data.rows :]), (0, 1)), []
    for code, path in found.paths.items():
        truth = new[codes[data.rows :] == code]
        truth = truth.mean(axis=0, keepdims=True) if kind == "mean" else truth
        held.append(len(rows_inside(truth, path)) / len(truth))
    return float(np.mean(held)), found.caption.startswith(MEANINGS[kind])


def ellipse_holds(data: Data, kind: Outline, rng: Rng) -> float:
    return ellipse_coverage(data, kind, rng)[0]


def ellipse_claims(data: Data, kind: Outline, rng: Rng) -> float:
    return float(ellipse_coverage(data, kind, rng)[1])


TALL, WIDE, WIDEST = Data(150, 12), Data(60, 400), Data(20, 2000)
SKEWED, CATEGORICAL, GAPPY = (Data(150, 12, kind) for kind in ("skewed", "categorical", "gappy"))
_EVERY = (TALL, WIDE, WIDEST, SKEWED, CATEGORICAL, GAPPY)
_WIDE_AND_AWKWARD = (Data(60, 400, "skewed"), Data(40, 60, "categorical"), Data(60, 400, "gappy"))


def _claims(
    statement: str,
    tables: tuple[Data, ...],
    trial: Callable[..., float],
    *arguments: str,
    within: tuple[float, float],
    runs: int = 40,
) -> list[Claim]:
    """Wide tables are slow, and get half the `runs`."""
    return [
        Claim(
            statement,
            str(data),
            partial(trial, data, *arguments),
            *within,
            runs if data.columns < 50 else runs // 2,
        )
        for data in tables
    ]


def _fitted(name: str, tables: tuple[Data, ...], low: float, high: float) -> list[Claim]:
    statistic = "q" if name == "Q" else "t2"
    statement = f"Fitted rows beyond the 95% {name} limit"
    if high == 1:
        statement += ", where the page gives no rate"
    return _claims(statement, tables, fitted_rows_flagged, statistic, within=(low, high))


_FAINT = Data(20, 2000, "weak structure")
_OTHER_FILLS = tuple(Data(30, 200, "gappy", fill) for fill in ("pairwise", "iterative", "knn"))
_ALL = (*_EVERY, *_WIDE_AND_AWKWARD)
_POINTS, _MEAN = "New rows within their group's ellipse", "A group's mean within its ellipse"
_SAID = "The ellipse of the {} is called 95%"
CLAIMS: list[Claim] = [
    *_fitted("T²", _EVERY, 0.02, 0.1),
    *_fitted("Q", (TALL, WIDE, GAPPY), 0.02, 0.1),
    *_fitted("Q", (WIDEST,), 0, 0.1),
    *_fitted("Q", (SKEWED, CATEGORICAL), 0, 1),
    *_claims("New rows beyond the 95% T² limit", _EVERY, new_rows_flagged, "t2", within=(0, 0.1)),
    *_claims(
        "New rows beyond the 95% Q limit",
        (*_ALL, *_OTHER_FILLS),
        new_rows_flagged,
        "q",
        within=(0.02, 0.1),
    ),
    *_claims(
        "A clean table has an outlier",
        (*_ALL, Data(150, 12, "one skewed column"), *(Data(150, 12, kind) for kind in _GROUPS)),
        calls_a_row_far,
        within=(0, 0.07),
        runs=100,
    ),
    *_claims(
        "A wild row is called so",
        (TALL, WIDE, WIDEST, GAPPY),
        partial(calls_a_row_far, wild=True),
        within=(0.9, 1),
    ),
    *_claims(
        "Outliers that hide each other are found exactly",
        (TALL, WIDE, GAPPY),
        finds_a_block,
        within=(0.9, 1),
    ),
    *_claims(
        _POINTS,
        (TALL, WIDE, SKEWED, CATEGORICAL, GAPPY),
        ellipse_holds,
        "points",
        within=(0.9, 0.99),
    ),
    *_claims(
        f"{_POINTS}, where the 95% is mostly withdrawn",
        (WIDEST,),
        ellipse_holds,
        "points",
        within=(0, 1),
    ),
    *_claims(_MEAN, (TALL, SKEWED, GAPPY), ellipse_holds, "mean", within=(0.9, 0.99), runs=100),
    *_claims(_SAID.format("points"), (TALL,), ellipse_claims, "points", within=(0.9, 1)),
    *_claims(_SAID.format("points"), (_FAINT,), ellipse_claims, "points", within=(0, 0.05)),
    *_claims(_SAID.format("mean"), (TALL,), ellipse_claims, "mean", within=(0.9, 1)),
    *_claims(_SAID.format("mean"), (WIDE, WIDEST), ellipse_claims, "mean", within=(0, 0.05)),
    *_claims(_SAID.format("mean"), (CATEGORICAL,), ellipse_claims, "mean", within=(0, 0.25)),
]
