"""Transforms: one function, applied to every number."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.preparing.steps.step import Batch, Facts, NoStep, NumberStep, Step


@dataclass(frozen=True, eq=False, kw_only=True)
class Transform(NumberStep):
    """`function` is one of NumPy's, so that the script can name it. It needs x above `floor`."""

    field = "transform"
    function: np.ufunc
    inverse: Callable[[Floats], Floats]
    floor: float
    # As the methods paragraph writes it.
    formula: str

    def apply(self, batch: Batch) -> Batch:
        if len(columns := np.flatnonzero((batch.values <= self.floor).any(axis=1)).tolist()):
            raise DataError(
                f"There are values of {self.floor:g} or less in "
                f"{named(batch.columns[i] for i in columns)}, and {self.title} needs values above "
                f"{self.floor:g}. {_remedy(np.nanmin(batch.values))}, or leave those columns out."
            )
        self.function(batch.values, out=batch.values)
        return batch

    def undo(self, values: Floats) -> Floats:
        return self.inverse(values)

    def sentence(self, facts: Facts) -> str:
        return f"Values were transformed to {self.formula}."

    def script(self, facts: Facts) -> list[str]:
        return [f"features = np.{self.function.__name__}(features)"]


def _remedy(lowest: float) -> str:
    usable = (t for t in TRANSFORMS.values() if isinstance(t, Transform) and t.floor < lowest)
    return next((f"Use {transform.title} instead" for transform in usable), "Use no logarithm")


TRANSFORMS: dict[str, Step] = {
    "none": NoStep(),
    "log": Transform(
        title="log(x)",
        help="The natural logarithm.",
        function=np.log,
        inverse=np.exp,
        floor=0,
        formula="ln(x)",
    ),
    "log1p": Transform(
        title="log(1+x)",
        help="The natural logarithm, for data with zeros.",
        function=np.log1p,
        inverse=np.expm1,
        floor=-1,
        formula="ln(1 + x)",
    ),
    "log10": Transform(
        title="log10(x)",
        help="Orders of magnitude: a step of 1 is ten times as much.",
        function=np.log10,
        inverse=partial(np.power, 10.0),
        floor=0,
        formula="log10(x)",
    ),
}
