"""The suggested number of clusters, in single clouds and where clusters were planted."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.calibration import simulated
from benchmarks.calibration.claim import Claim

Draw = Callable[[np.random.Generator], pd.DataFrame]


def _normal(rows: int, columns: int, *strengths: float) -> Draw:
    return lambda rng: simulated.planted(rng, rows, columns, strengths)


def _uniform(rows: int, columns: int) -> Draw:
    return lambda rng: simulated.framed(rng.random((rows, columns)))


def _skewed(rows: int, columns: int, *strengths: float) -> Draw:
    return lambda rng: simulated.skewed(simulated.planted(rng, rows, columns, strengths))


def _planted(sizes: tuple[int, ...], columns: int, apart: float) -> Draw:
    """Round normal clusters, each two of whose centres are so many SDs `apart`."""

    def draw(rng: np.random.Generator) -> pd.DataFrame:
        centres = np.repeat(simulated.loadings(rng, columns, [apart**2 / 2] * len(sizes)), sizes, 0)
        return simulated.framed(centres + rng.normal(size=centres.shape))

    return draw


def _suggests(count: int | None, draw: Draw, kept: int, rng: np.random.Generator) -> float:
    return float(pc.cluster(pc.fit(draw(rng), scaling="none"), kept).suggested == count)


def _one_cloud(data: str, draw: Draw, kept: int = 2) -> Claim:
    trial = partial(_suggests, None, draw, kept)
    return Claim("One cloud has “no clear clusters”", f"{data}, {kept} kept", trial, low=0.9)


def _found(sizes: tuple[int, ...], columns: int, apart: float, low: float = 0.9) -> Claim:
    kept = max(len(sizes) - 1, 2)
    return Claim(
        "The planted number is suggested",
        f"{' + '.join(f'{size:,}' for size in sizes)} by {columns}, {apart} SDs apart",
        partial(_suggests, len(sizes), _planted(sizes, columns, apart), kept),
        low=low,
        runs=30,
    )


CLAIMS = [
    _one_cloud("normal, 200 by 10", _normal(200, 10)),
    _one_cloud("normal, 15 by 10", _normal(15, 10)),
    _one_cloud("elongated, 200 by 10", _normal(200, 10, 50)),
    _one_cloud("wide, 40 by 1,000", _normal(40, 1000), 5),
    _one_cloud("uniform, 200 by 2", _uniform(200, 2)),
    _one_cloud("uniform, 50 by 5", _uniform(50, 5), 5),
    _one_cloud("uniform, 6,000 by 3", _uniform(6000, 3), 3),
    _one_cloud("lognormal, 200 by 10", _skewed(200, 10, 10, 5)),
    _one_cloud("lognormal, 6,000 by 10", _skewed(6000, 10, 10, 5), 3),
    _found((60, 60, 60), 10, 6),
    _found((180, 20), 10, 8),
    _found((40,) * 5, 10, 8),
    _found((8, 8), 500, 25),
    _found((3000, 2000, 1000), 10, 5),
    _found((60, 60, 60), 10, 4, low=0),
    _found((60, 60, 60), 10, 3, low=0),
]
