"""Shares, intervals and parallel analysis where cells are missing."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.calibration import simulated
from benchmarks.calibration.claim import Claim
from pca_core.results.retention.bootstrap import bootstrap

_COLUMNS = 10
_FOLLOWING = " where one column is high"
# Equal correlations of r give PC1 the share (1 + (p - 1) r) / p.
_CORRELATION = 0.5
TRUE_SHARE = (1 + (_COLUMNS - 1) * _CORRELATION) / _COLUMNS
_FACTOR = np.full((1, _COLUMNS), np.sqrt(_CORRELATION / (1 - _CORRELATION)))


def _with_gaps(
    rng: np.random.Generator, table: pd.DataFrame, share: float, follow: bool
) -> pd.DataFrame:
    """If they `follow`, they lie where the first column is high."""
    if not follow:
        return simulated.with_gaps(rng, table, share)
    first = table.iloc[:, :1].to_numpy()
    chance = 2 * share / (1 + np.exp(-3 * (first - first.mean()) / first.std()))
    return table.mask((rng.random(table.shape) < chance) & (np.arange(table.shape[1]) > 0))


def _fitted(
    rng: np.random.Generator, missing: str, gaps: float, follow: bool = False
) -> pc.Analysis:
    table = _with_gaps(rng, simulated.drawn(rng, 300, _FACTOR), gaps, follow)
    return pc.fit(table, missing=missing)


def _share(missing: str, rng: np.random.Generator) -> float:
    return float(_fitted(rng, missing, 0.25).explained_ratio.iloc[0])


def share_error(shape: tuple[int, int], follow: bool, rng: np.random.Generator) -> float:
    """Return PC1's share by default with 25% missing, less that of the complete table."""
    table = simulated.drawn(rng, shape[0], np.resize(_FACTOR, (1, shape[1])))
    with_gaps, complete = (pc.fit(x) for x in (_with_gaps(rng, table, 0.25, follow), table))
    return float(with_gaps.explained_ratio.iloc[0] - complete.explained_ratio.iloc[0])


def _covers(missing: str, gaps: float, follow: bool, rng: np.random.Generator) -> float:
    shares = bootstrap(_fitted(rng, missing, gaps, follow), 1).shares
    return float(shares.low.to_numpy()[0, 0] <= TRUE_SHARE <= shares.high.to_numpy()[0, 0])


def _false_find(
    missing: str,
    shape: tuple[int, int],
    kind: Callable[[pd.DataFrame], pd.DataFrame],
    rng: np.random.Generator,
) -> float:
    table = simulated.with_gaps(rng, kind(simulated.planted(rng, *shape)), 0.3, uneven=True)
    return float(pc.parallel_analysis(pc.fit(table, missing=missing)).components > 0)


def _share_claim(missing: str, low: float = 0, high: float = 1) -> Claim:
    statement = f"PC1's share, truly {TRUE_SHARE:.0%}, with `{missing}`"
    return Claim(statement, "300 by 10, 25% missing", partial(_share, missing), low, high)


def _error_claim(shape: tuple[int, int], follow: bool, bound: float, runs: int) -> Claim:
    data = f"{shape[0]:,} by {shape[1]:,}, 25% missing{_FOLLOWING * follow}"
    trial = partial(share_error, shape, follow)
    return Claim(
        "By default, the share less the complete table's", data, trial, -bound, bound, runs
    )


def _cover_claim(missing: str, gaps: float, low: float = 0, follow: bool = False) -> Claim:
    statement = "The share's 95% interval covers it" + (f", with `{missing}`" if gaps else "")
    data = f"300 by 10, {f'{gaps:.0%} missing' if gaps else 'complete'}{_FOLLOWING * follow}"
    return Claim(statement, data, partial(_covers, missing, gaps, follow), low)


def _noise_claim(missing: str, shape: tuple[int, int] = (30, 60), skewed: bool = False) -> Claim:
    kind = simulated.skewed if skewed else pd.DataFrame
    return Claim(
        f"Parallel analysis finds something in noise, with `{missing}`",
        f"{shape[0]} by {shape[1]}{', skewed' if skewed else ''}, rows 0% to 60% missing",
        partial(_false_find, missing, shape, kind),
        high=0.1,
    )


CLAIMS = [
    *(_error_claim((300, 10), follow, 0.01, 100) for follow in (False, True)),
    *(_error_claim((30, 5000), follow, 0.025, 20) for follow in (False, True)),
    _share_claim("pairwise", TRUE_SHARE - 0.01, TRUE_SHARE + 0.01),
    *map(_share_claim, ("mean", "iterative", "knn")),
    _cover_claim("auto", 0, 0.88),
    *(_cover_claim("auto", 0.25, 0.88, follow) for follow in (False, True)),
    _cover_claim("pairwise", 0.25, 0.88),
    _cover_claim("mean", 0.25),
    _noise_claim("auto", (40, 400)),
    _noise_claim("auto", (200, 12)),
    _noise_claim("mean", (40, 400)),
    _noise_claim("mean", (200, 12)),
    _noise_claim("half_minimum", skewed=True),
    *map(_noise_claim, ("pairwise", "iterative", "knn")),
]
