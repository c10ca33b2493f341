"""Transforms: one function, applied to every number. Two also use the rest of the row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.preparing.steps.normalisation import DividesByTotal
from pca_core.preparing.steps.step import Batch, Facts, NoStep, NumberStep, Parameter, Step


class BlockedError(DataError):
    """Some values are too low for the `transform`."""

    def __init__(self, transform: "Transform", columns: list[str]):
        self.transform, self.columns = transform, columns
        super().__init__(transform.refusal(columns))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.transform, self.columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Transform(NumberStep):
    """`function` needs x above `floor`, or at it if `takes_floor`."""

    field = "transform"

    function: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    floor: float
    takes_floor: bool = False
    # As the methods paragraph writes it, and as the script does, of {x}, if it is plain.
    formula: str
    code: str = ""
    # The transform to try where zeros block this one.
    for_zeros: str | None = None
    # Where it serves chosen columns only: its place among the Recipe's `column_transforms`.
    rule: int | None = None
    log_offset: float = 0

    def blocks(self, values: Floats) -> Mask:
        """Whether each of `values` is too low."""
        floor = self.floor - self.log_offset
        return np.asarray(values < floor if self.takes_floor else values <= floor)

    def refusal(self, columns: list[str]) -> str:
        floor = self.floor - self.log_offset
        low, needed = (
            (f"below {floor:g}", f"of {floor:g} or more")
            if self.takes_floor
            else (f"of {floor:g} or less", f"above {floor:g}")
        )
        return (
            f"There are values {low} in {named(columns)}, and {self.title} needs values {needed}."
        )

    def apply(self, batch: Batch) -> Batch:
        if len(columns := np.flatnonzero(self.blocks(batch.values).any(axis=1)).tolist()):
            raise BlockedError(self, [batch.columns[i] for i in columns])
        if self.log_offset:
            batch.values[:] += self.log_offset
        batch.values[:] = self.function(batch.values)
        return batch

    def undo(self, values: Floats) -> Floats:
        return self.inverse(values) - self.log_offset

    def sentence(self, facts: Facts) -> str:
        added = f", after adding {self.log_offset:.10g}" if self.log_offset else ""
        return f"Values were transformed to {self.formula}{added}."

    def script(self, facts: Facts) -> list[str] | None:
        x = f"features + {self.log_offset!r}" if self.log_offset else "features"
        return [f"features = {self.code.format(x=x)}"] if self.code else None


class Logarithm(Transform):
    parameters = (Parameter("log_offset", "Add before the logarithm", float, 0),)


class CentredLogRatio(Logarithm):
    mixes_columns = True
    # Every row ends with the sum 0.
    idle_dimensions = 1
    can_be_undone = False

    def apply(self, batch: Batch) -> Batch:
        logs = super().apply(batch).values
        logs -= np.nanmean(logs, axis=0) if np.isnan(logs).any() else logs.mean(axis=0)
        return batch


class Hellinger(DividesByTotal, Transform):
    mixes_columns = True
    can_be_undone = False

    def apply(self, batch: Batch) -> Batch:
        totals, roots = self.totals(batch.values), super().apply(batch).values
        # A row with nothing in it stays at 0, as in vegan.
        roots /= np.sqrt(totals).clip(np.finfo(float).tiny)
        return batch


# Functions with names, unlike lambdas, let a fitted model be pickled.
def _log2p1(values: Floats) -> Floats:
    return np.asarray(np.log1p(values) / np.log(2))


def _exp2m1(values: Floats) -> Floats:
    return np.asarray(np.expm1(values * np.log(2)))


def _square(values: Floats) -> Floats:
    """A reconstruction can fall below 0, and must not come back up."""
    return np.asarray(np.square(values.clip(0)))


CELL_TRANSFORMS: dict[str, Transform] = {
    "log": Logarithm(
        title="log(x)",
        help="The natural logarithm.",
        function=np.log,
        inverse=np.exp,
        floor=0,
        formula="ln(x)",
        code="np.log({x})",
        for_zeros="log1p",
    ),
    "log1p": Transform(
        title="log(1+x)",
        help="The natural logarithm, for data with zeros.",
        function=np.log1p,
        inverse=np.expm1,
        floor=-1,
        formula="ln(1 + x)",
        code="np.log1p({x})",
    ),
    "log10": Logarithm(
        title="log10(x)",
        help="Orders of magnitude: a step of 1 is ten times as much.",
        function=np.log10,
        inverse=partial(np.power, 10.0),
        floor=0,
        formula="log10(x)",
        code="np.log10({x})",
        for_zeros="log1p",
    ),
    "log2": Logarithm(
        title="log2(x)",
        help="Fold changes: a step of 1 is twice as much.",
        function=np.log2,
        inverse=np.exp2,
        floor=0,
        formula="log2(x)",
        code="np.log2({x})",
        for_zeros="log2p1",
    ),
    "log2p1": Transform(
        title="log2(1+x)",
        help="Fold changes, for counts with zeros.",
        function=_log2p1,
        inverse=_exp2m1,
        floor=-1,
        formula="log2(1 + x)",
        code="np.log2(1 + {x})",
    ),
    "sqrt": Transform(
        title="Square root",
        help="Milder than a logarithm, and it allows zeros.",
        function=np.sqrt,
        inverse=_square,
        floor=0,
        takes_floor=True,
        formula="their square root",
        code="np.sqrt({x})",
    ),
}
TRANSFORMS: dict[str, Step] = {
    "none": NoStep(),
    **CELL_TRANSFORMS,
    "clr": CentredLogRatio(
        title="Centred log-ratio",
        help="For parts of a whole: the logarithm minus the row's mean logarithm.",
        function=np.log,
        inverse=np.exp,
        floor=0,
        formula="centred log-ratios, ln(x) less its mean in the row",
    ),
    "hellinger": Hellinger(
        title="Hellinger",
        help="For species by sites: the square root of each value's share of its row.",
        function=np.sqrt,
        inverse=_square,
        floor=0,
        takes_floor=True,
        formula="the square root of their share of the row's total (the Hellinger transform)",
    ),
}
