"""What each feature is divided by. Every feature is also centred on its mean."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats


@dataclass(frozen=True)
class Spread:
    """Each feature's spread. Quartiles cost a sort, so they are computed only on request."""

    sd: Floats
    range: Floats
    iqr: Callable[[], Floats]


@dataclass(frozen=True)
class Scaling:
    title: str
    divisor: Callable[[Spread], Floats]
    # The divisor in LaTeX, and in pandas for the exported script.
    formula: str
    code: str
    meaning: str
    advice: str


SCALINGS = {
    "standard": Scaling(
        "Standardise",
        lambda spread: spread.sd,
        r"\mathrm{sd}_j",
        "features.std(ddof={ddof})",
        "centred and divided by their standard deviation",
        "Use it when the columns have different units: each one counts the same.",
    ),
    "minmax": Scaling(
        "Min-max",
        lambda spread: spread.range,
        r"\max_j - \min_j",
        "features.max() - features.min()",
        "centred and divided by their range",
        "Use it for bounded scores and 0/1 columns. One extreme value squeezes its column.",
    ),
    "none": Scaling(
        "Centre only",
        lambda spread: np.ones_like(spread.sd),
        "1",
        "pd.Series(1.0, features.columns)",
        "centred but not scaled",
        "Use it when all columns share a unit and their size matters: spectra, log counts.",
    ),
    "pareto": Scaling(
        "Pareto",
        lambda spread: np.sqrt(spread.sd),
        r"\sqrt{\mathrm{sd}_j}",
        "np.sqrt(features.std(ddof={ddof}))",
        "centred and divided by the root of their standard deviation",
        "Use it in metabolomics: large signals count for more, without drowning small ones.",
    ),
    "robust": Scaling(
        "Robust",
        lambda spread: spread.iqr(),
        r"\mathrm{IQR}_j",
        "(features.quantile(0.75) - features.quantile(0.25)).replace(0, 1)",
        "centred and divided by their interquartile range",
        "Use it when a few extreme values inflate the standard deviation.",
    ),
}


def interquartile_range(values: Floats) -> Floats:
    """Of each row of `values`, which is features by rows."""
    lower, upper = np.quantile(values, [0.25, 0.75], axis=1)
    return np.asarray(upper - lower)


def indicator_interquartile_range(share: Floats, n: int) -> Floats:
    """A sorted 0/1 column is zeros then ones, so its quartiles follow from its share of ones."""
    last_zero = np.round(n * (1 - share)) - 1
    lower, upper = (np.clip((n - 1) * q - last_zero, 0, 1) for q in (0.25, 0.75))
    return np.asarray(upper - lower)
