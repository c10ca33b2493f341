"""What a calibration row is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Claim:
    """`trial` simulates one table, and gives a rate or a yes or no. Their mean is the result."""

    statement: str
    data: str
    trial: Callable[[np.random.Generator], float]
    # Where the result must lie.
    low: float = 0
    high: float = 1
    runs: int = 100

    def measure(self, runs: int | None = None) -> float:
        """Each run has its own seed, so that fewer runs are the first of the full set."""
        seeds = range(runs or self.runs)
        return float(np.mean([self.trial(np.random.default_rng([2026, seed])) for seed in seeds]))

    @property
    def target(self) -> str:
        if self.low and self.high < 1:
            return f"{100 * self.low:g}% to {100 * self.high:g}%"
        if self.low or self.high < 1:
            return f"at least {self.low:.0%}" if self.low else f"at most {self.high:.0%}"
        return "none"
