"""The trials that repeated subjects and time series share."""

from typing import Protocol

import numpy as np

import pca_core as pc

Rng = np.random.Generator


class Design(Protocol):
    def analysis(self, rng: Rng, factor: float = 0) -> pc.Analysis: ...


def shuffling_finds_one(design: Design, factor: float, rng: Rng) -> float:
    return pc.parallel_analysis(design.analysis(rng, factor)).components > 0


def validation_finds_one(design: Design, factor: float, rng: Rng) -> float:
    return pc.cross_validate(design.analysis(rng, factor)).components > 0
