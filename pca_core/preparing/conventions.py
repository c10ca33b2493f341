"""The divisors and signs in which other PCA programs differ."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pca_core.base.arrays import Floats

# Entries this close count as equal, so that rounding, and with it row order, cannot flip an axis.
SIGN_TOLERANCE = 1e-8


def largest_entry_positive(vectors: Floats) -> Floats:
    """+1 or -1 for each column. Among entries of equal size, the first feature wins."""
    high, low = vectors.max(axis=0), vectors.min(axis=0)
    signs = np.where(high >= -low, 1.0, -1.0)
    for tied in np.flatnonzero(np.abs(high + low) <= SIGN_TOLERANCE):
        size = np.abs(vectors[:, tied])
        signs[tied] = np.sign(vectors[np.argmax(size >= size.max() - SIGN_TOLERANCE), tied])
    return signs


def sum_positive(vectors: Floats) -> Floats:
    total = vectors.sum(axis=0)
    return np.where(np.abs(total) > SIGN_TOLERANCE, np.sign(total), largest_entry_positive(vectors))


@dataclass(frozen=True)
class Convention:
    title: str
    sd_ddof: int
    covariance_ddof: int
    signs: Callable[[Floats], Floats]
    sign_rule: str
    # For the script, where the signs differ from those that the largest entries give.
    sign_code: str = ""
    divides: bool = True

    def for_given_covariances(self) -> "Convention":
        """They are used as they stand, so only the signs are left to choose."""
        return replace(self, sd_ddof=0, covariance_ddof=0, divides=False)

    def sentence(self) -> str:
        """Word it for the methods paragraph."""
        start = f"Following {self.title}," if self.divides else "Signs were chosen so that"
        return f"{start} {self.describe()}."

    def describe(self) -> str:
        if not self.divides:
            return self.sign_rule
        divisor = ("n", "n − 1")
        return (
            f"standard deviations divide by {divisor[self.sd_ddof]}, covariances by "
            f"{divisor[self.covariance_ddof]}, and {self.sign_rule}"
        )


_LARGEST = "each eigenvector's largest entry is positive"
CONVENTIONS = {
    "sklearn": Convention("scikit-learn", 0, 1, largest_entry_positive, _LARGEST),
    "prcomp": Convention("R's prcomp", 1, 1, largest_entry_positive, _LARGEST),
    "factominer": Convention(
        "FactoMineR",
        0,
        0,
        sum_positive,
        "each eigenvector's entries sum to a positive number",
        "signs = np.where(np.abs(vectors.sum(axis=0)) > 1e-8, np.sign(vectors.sum(axis=0)), signs)",
    ),
}
