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
# Equal correlations of r give PC1 the share (1 + (p - 1) r) / p.
_CORRELATION = 0.5
TRUE_SHARE = (1 + (_COLUMNS - 1) * _CORRELATION) / _COLUMNS
_FACTOR = np.full((1, _COLUMNS), np.sqrt(_CORRELATION / (1 - _CORRELATION)))


def _fitted(rng: np.random.Generator, rows: int, missing: str, gaps: float) -> pc.Analysis:
    table = simulated.with_gaps(rng, simulated.drawn(rng, rows, _FACTOR), gaps)
    return pc.fit(table, missing=missing)


def _share(missing: str, rng: np.random.Generator) -> float:
    return float(_fitted(rng, 300, missing, 0.25).explained_ratio.iloc[0])


def _covers(missing: str, gaps: float, rng: np.random.Generator) -> float:
    shares = bootstrap(_fitted(rng, 300, missing, gaps), 1).shares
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


def _cover_claim(missing: str, gaps: float, low: float = 0) -> Claim:
    statement = "The share's 95% interval covers it" + (f", with `{missing}`" if gaps else "")
    data = f"300 by 10, {f'{gaps:.0%} missing' if gaps else 'complete'}"
    return Claim(statement, data, partial(_covers, missing, gaps), low)


def _noise_claim(missing: str, shape: tuple[int, int] = (30, 60), skewed: bool = False) -> Claim:
    kind = simulated.skewed if skewed else pd.DataFrame
    return Claim(
        f"Parallel analysis finds something in noise, with `{missing}`",
        f"{shape[0]} by {shape[1]}{', skewed' if skewed else ''}, rows 0% to 60% missing",
        partial(_false_find, missing, shape, kind),
        high=0.1,
    )


CLAIMS = [
    _share_claim("pairwise", TRUE_SHARE - 0.01, TRUE_SHARE + 0.01),
    *map(_share_claim, ("mean", "iterative", "knn")),
    _cover_claim("mean", 0, 0.88),
    _cover_claim("pairwise", 0.25, 0.88),
    _cover_claim("mean", 0.25),
    _noise_claim("mean", (40, 400)),
    _noise_claim("mean", (200, 12)),
    _noise_claim("half_minimum", skewed=True),
    *map(_noise_claim, ("pairwise", "iterative", "knn")),
]
