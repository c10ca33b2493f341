"""Every level again, with uneven row weights and with ordered items."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.calibration import simulated
from benchmarks.calibration.claim import Claim
from pca_core.base.arrays import Floats, Ints
from pca_core.results.groups.group_codes import Grouping
from pca_core.results.groups.outlines import Outline, outline_groups
from pca_core.results.outliers.distances import distances
from pca_core.results.outliers.robust_check import robust_check
from pca_core.results.retention.bootstrap import bootstrap, close_to_the_next
from pca_core.results.rows.selection import rows_inside
from pca_core.results.variables.associations import find_associations

Rng = np.random.Generator
_KEPT, _NEW_ROWS = 2, 300
# Where an item's latent variable is cut. Odd items are mirrored, so that the skews differ.
_CUTS = {"five-level items": [-1.5, -0.7, 0.1, 0.9], "yes-or-no items": [0.4]}


@dataclass(frozen=True)
class Design:
    """`kind` is "lognormal" or "stratified" for weights, or a kind of item."""

    kind: str
    rows: int = 200
    columns: int = 12
    correlation: str = "pearson"
    scaling: str = "standard"
    gaps: float = 0

    def __str__(self) -> str:
        parts = [f"{self.rows} by {self.columns}", self.kind]
        parts += ["Spearman"] if self.correlation == "spearman" else []
        parts += ["unscaled"] if self.scaling == "none" else []
        return ", ".join(parts + ([f"{self.gaps:.0%} missing"] if self.gaps else []))

    @property
    def strata(self) -> Ints:
        """A tenth, three tenths and the rest of the rows."""
        return np.digitize(np.arange(self.rows) / self.rows, [0.1, 0.4])

    def weights(self, rng: Rng) -> Floats:
        if self.kind == "lognormal":
            return rng.lognormal(0, 1, self.rows)
        return np.array([20.0, 4, 1])[self.strata]

    def draw(self, rng: Rng, loadings: tuple[float, ...] = (), more: int = 0) -> pd.DataFrame:
        """Each factor has its own equal share of the columns, which have a variance of 1."""
        count = max(len(loadings), 1)
        own = np.arange(self.columns) % count == np.arange(count)[:, np.newaxis]
        factors = own * np.array(loadings or [0])[:, np.newaxis]
        noise = rng.normal(size=(self.rows + more, self.columns))
        values = rng.normal(size=(len(noise), count)) @ factors
        values += noise * np.sqrt(1 - (factors**2).sum(axis=0))
        if self.kind in _CUTS:
            signs = np.where(np.arange(self.columns) // count % 2, -1, 1)
            values = signs * np.digitize(signs * values, _CUTS[self.kind]) + 5.0
        if self.scaling == "none":
            values *= np.linspace(1, 2, self.columns)
        return simulated.with_gaps(rng, simulated.framed(values), self.gaps)

    def fit(self, rng: Rng, table: pd.DataFrame) -> pc.Analysis:
        """With the columns "stratum" and "number", which have nothing to do with the features."""
        weights = self.weights(rng)
        outside = {"stratum": self.strata, "number": np.log(weights) + rng.normal(size=self.rows)}
        return pc.fit(
            table[: self.rows].assign(w=weights, **outside),
            features=list(table.columns),
            weights=None if self.kind in _CUTS else "w",
            correlation=self.correlation,
            scaling=self.scaling,
        )

    def analysis(self, rng: Rng, loadings: tuple[float, ...] = ()) -> pc.Analysis:
        return self.fit(rng, self.draw(rng, loadings))


_TWO, _THREE, _EQUAL = (0.8, 0.6), (0.85, 0.8, 0.75), (0.7, 0.7)


def shuffling_finds_one(design: Design, rng: Rng) -> float:
    return pc.parallel_analysis(design.analysis(rng)).components > 0


def validated(design: Design, loadings: tuple[float, ...], rng: Rng) -> float:
    return pc.cross_validate(design.analysis(rng, loadings)).components == len(loadings)


def share_is_covered(design: Design, rng: Rng) -> float:
    truth = (1 + (design.columns - 1) * 0.7**2) / design.columns
    shares = bootstrap(design.analysis(rng, (0.7,)), 1).shares
    return float(shares.low.to_numpy()[0, 0] <= truth <= shares.high.to_numpy()[0, 0])


def parts_equal_eigenvalues(design: Design, rng: Rng) -> float:
    return not close_to_the_next(design.analysis(rng, _EQUAL), 1)


def links_a_stranger(design: Design, column: str, rng: Rng) -> float:
    found = find_associations(design.analysis(rng, _TWO), [0], [column])
    return float(found.p_values.to_numpy()[0, 0] < 0.05)


def flagged(design: Design, statistic: str, new: bool, rng: Rng) -> float:
    table = design.draw(rng, _TWO, _NEW_ROWS)
    analysis = design.fit(rng, table)
    found = pc.find_outliers(analysis, _KEPT)
    judged, limits = found.distances, found.limits
    if new:
        judged = distances(analysis, analysis.new_rows(table[design.rows :]), _KEPT)
        # Only the limit of Q takes refits.
        limits = found.limits_new if statistic == "q" else replace(limits, t2=found.t2_limit_new)
    return float((judged[statistic] > getattr(limits, statistic)).mean())


def calls_a_row_far(design: Design, wild: bool, rng: Rng) -> float:
    """The wild row is the first, which is a heavy one where there are strata."""
    table = design.draw(rng, _TWO)
    if wild:
        table.iloc[0] += 5 * rng.choice([-1, 1], design.columns)
    far = robust_check(design.fit(rng, table), _KEPT).places
    return float(0 in far if wild else len(far) > 0)


def ellipse_holds(design: Design, kind: Outline, rng: Rng) -> float:
    """For the odd and the even rows, which are of one cloud."""
    table = design.draw(rng, _TWO, 10 * _NEW_ROWS)
    analysis = design.fit(rng, table)
    groups = Grouping("group", ["even", "odd"], np.arange(design.rows) % 2, 2)
    found = outline_groups(analysis.score_columns((0, 1)), groups, kind, None, analysis.weights)
    new = analysis.project(analysis.new_rows(table[design.rows :]), (0, 1))
    truth = new.mean(axis=0, keepdims=True) if kind == "mean" else new
    return float(np.mean([len(rows_inside(truth, x)) for x in found.paths.values()])) / len(truth)


LOGNORMAL, STRATIFIED = WEIGHTED = Design("lognormal"), Design("stratified")
LIKERT, BINARY = ITEMS = tuple(Design(kind, 300, 6, "polychoric") for kind in _CUTS)
RANKED = Design("five-level items", 300, 6, "spearman")
WIDE, GAPPY = Design("lognormal", 60, 200), Design("lognormal", gaps=0.2)
_GAPPY_ITEMS = Design("five-level items", 300, 6, "polychoric", gaps=0.2)
_LIMITED = (*WEIGHTED, WIDE, *ITEMS, RANKED)


def _claims(
    statement: str,
    designs: tuple[Design, ...],
    trial: Callable[..., float],
    *arguments: object,
    within: tuple[float, float],
    runs: int = 100,
) -> list[Claim]:
    return [Claim(statement, str(x), partial(trial, x, *arguments), *within, runs) for x in designs]


def _limits(rows: str, name: str, low: float) -> list[Claim]:
    statement = f"{rows} rows beyond the 95% {name} limit"
    arguments = ("q" if name == "Q" else "t2", rows == "New")
    return _claims(statement, _LIMITED, flagged, *arguments, within=(low, 0.1), runs=40)


CLAIMS: list[Claim] = [
    *_claims(
        "Parallel analysis finds a component in noise",
        (*WEIGHTED, Design("stratified", scaling="none"), GAPPY, RANKED),
        shuffling_finds_one,
        within=(0, 0.1),
        runs=200,
    ),
    *_claims(
        "Parallel analysis finds a component in noise",
        (_GAPPY_ITEMS,),
        shuffling_finds_one,
        within=(0, 0.1),
        runs=120,
    ),
    *_claims(
        "Cross-validation finds nothing in noise",
        (*WEIGHTED, _GAPPY_ITEMS),
        validated,
        (),
        within=(0.9, 1),
        runs=40,
    ),
    *_claims(
        "Cross-validation finds 3 factors",
        (*WEIGHTED, Design("five-level items", 300, 12, "polychoric", gaps=0.2)),
        validated,
        _THREE,
        within=(0.9, 1),
        runs=40,
    ),
    *_claims("The share's 95% interval covers it", WEIGHTED, share_is_covered, within=(0.88, 1)),
    *_claims(
        "The share's 95% interval covers it", (LIKERT,), share_is_covered, within=(0.85, 1), runs=20
    ),
    *_claims(
        "Anderson's test parts two equal eigenvalues",
        (*WEIGHTED, *ITEMS, RANKED),
        parts_equal_eigenvalues,
        within=(0, 0.1),
        runs=200,
    ),
    *(
        claim
        for name, column in (("eta² of the strata", "stratum"), ("r² of a stranger", "number"))
        for claim in _claims(
            f"The {name} has p below 0.05",
            WEIGHTED,
            links_a_stranger,
            column,
            within=(0.02, 0.08),
            runs=400,
        )
    ),
    *_limits("Fitted", "T²", 0),
    *_limits("Fitted", "Q", 0),
    *_limits("New", "T²", 0),
    *_limits("New", "Q", 0.02),
    *_claims(
        "A clean table has an outlier",
        (*WEIGHTED, WIDE, LIKERT),
        calls_a_row_far,
        False,
        within=(0, 0.07),
    ),
    *_claims("A wild row is called so", WEIGHTED, calls_a_row_far, True, within=(0.9, 1), runs=40),
    *_claims(
        "New rows within their group's ellipse",
        WEIGHTED,
        ellipse_holds,
        "points",
        within=(0.9, 0.99),
        runs=40,
    ),
    *_claims(
        "A group's mean within its ellipse", WEIGHTED, ellipse_holds, "mean", within=(0.9, 0.99)
    ),
]
