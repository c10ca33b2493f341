"""The last step: every feature is centred on its mean, and divided by something."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter, methodcaller
from typing import Self

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.preparing.steps.step import Facts, Step

# The interquartile range of a normal distribution, in standard deviations.
_NORMAL_IQR = 1.349
_IQR_CODE = "(features.quantile(0.75) - features.quantile(0.25))"
_BY_IQR = "centred and divided by their interquartile range"


@dataclass(frozen=True)
class Spread:
    """Each feature's spread: the numbers, then `indicators` 0/1 columns."""

    mean: Floats
    sd: Floats
    range: Floats
    iqr: Callable[[], Floats]
    indicators: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Scaling(Step):
    """Fitted, it has each feature's `centre` and `scale`."""

    field = "scaling"
    divisor: Callable[[Spread], Floats]
    # The divisor in LaTeX, and in pandas for the exported script.
    formula: str
    code: str
    meaning: str
    # Where the divisor is the variance to some power, and so can be had from a matrix.
    power_of_variance: float | None = None
    # From the encoding: indicators are divided by the root of their share instead.
    weighs_by_share: bool = False

    @property
    def needs_rows(self) -> bool:
        return self.power_of_variance is None

    @property
    def centre(self) -> Floats:
        return self.learned["centre"]

    @property
    def scale(self) -> Floats:
        return self.learned["scale"]

    def in_version_1(self) -> Self:
        if self.divisor is not _interquartile_range:
            return self
        code, meaning = f"{_IQR_CODE}.replace(0, 1)", f"{_BY_IQR}, or by 1 where that is 0"
        return replace(self, divisor=methodcaller("iqr"), code=code, meaning=meaning)

    def divisors(self, spread: Spread) -> Floats:
        """One for each feature. It is 0 for a feature that has no spread of this kind."""
        divisors = self.divisor(spread).copy()
        if self.weighs_by_share and spread.indicators:
            divisors[-spread.indicators :] = np.sqrt(spread.mean[-spread.indicators :])
        return divisors

    def fitted_to(self, centre: Floats, divisors: Floats) -> Self:
        """A feature whose divisor is 0 keeps its own unit."""
        return replace(self, learned={"centre": centre, "scale": np.where(divisors, divisors, 1)})

    def apply(self, values: Floats) -> Floats:
        """Centre and scale `values`, features by rows, in place."""
        values -= self.centre[:, np.newaxis]
        values /= self.scale[:, np.newaxis]
        return values

    def undo(self, values: Floats) -> Floats:
        """The inverse of `apply`, also in place."""
        values *= self.scale[:, np.newaxis]
        values += self.centre[:, np.newaxis]
        return values

    def sentence(self, facts: Facts) -> str:
        how = self.meaning
        if facts.is_weighted:
            how = how.replace("centred", "centred on their weighted mean")
            how = how.replace("their standard deviation", "their weighted standard deviation")
        if self.weighs_by_share and facts.levels:
            return f"Numeric features were {how}." if facts.n_numbers else ""
        return f"Features were {how}."

    def script(self, facts: Facts) -> list[str]:
        lines = [
            f"# Features are {self.meaning}.",
            f"scale = {self.code.format(sd=f'features.std(ddof={facts.sd_ddof})')}",
        ]
        if self.weighs_by_share and facts.levels:
            indicators = f"iloc[{facts.n_numbers}:]"
            lines += [
                "# An indicator is divided by the root of its level's share, as in FAMD.",
                f"scale.{indicators} = np.sqrt(features.mean().{indicators})",
            ]
        return [*lines, "prepared = ((features - features.mean()) / scale).to_numpy()"]


# Functions with names, unlike lambdas, let a fitted model be pickled.
def _one(spread: Spread) -> Floats:
    return np.ones_like(spread.sd)


def _root_of_sd(spread: Spread) -> Floats:
    return np.sqrt(spread.sd)


def _interquartile_range(spread: Spread) -> Floats:
    """Stand in for a range of 0, or that feature's weight would depend on its unit."""
    iqr = spread.iqr()
    return np.where(iqr, iqr, _NORMAL_IQR * spread.sd)


SCALINGS = {
    "standard": Scaling(
        title="Standardise",
        help="Use it when the columns have different units: each one counts the same.",
        divisor=attrgetter("sd"),
        formula=r"\mathrm{sd}_j",
        code="{sd}",
        meaning="centred and divided by their standard deviation",
        power_of_variance=0.5,
    ),
    "minmax": Scaling(
        title="Min-max",
        help="Use it for bounded scores and 0/1 columns. One extreme value squeezes its column.",
        divisor=attrgetter("range"),
        formula=r"\max_j - \min_j",
        code="features.max() - features.min()",
        meaning="centred and divided by their range",
    ),
    "none": Scaling(
        title="Centre only",
        help="Use it when all columns share a unit and their size matters: spectra, log counts.",
        divisor=_one,
        formula="1",
        code="pd.Series(1.0, features.columns)",
        meaning="centred but not scaled",
        power_of_variance=0,
    ),
    "pareto": Scaling(
        title="Pareto",
        help="Use it in metabolomics: large signals count for more, without drowning small ones.",
        divisor=_root_of_sd,
        formula=r"\sqrt{\mathrm{sd}_j}",
        code="np.sqrt({sd})",
        meaning="centred and divided by the root of their standard deviation",
        power_of_variance=0.25,
    ),
    "robust": Scaling(
        title="Interquartile range",
        help="Use it when a few extreme values inflate the standard deviation.",
        divisor=_interquartile_range,
        formula=r"\mathrm{IQR}_j",
        code=f"{_IQR_CODE}.replace(0, np.nan).fillna({_NORMAL_IQR} * {{sd}})",
        meaning=f"{_BY_IQR}, or by {_NORMAL_IQR} standard deviations where that is 0",
    ),
}
