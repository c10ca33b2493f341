"""The fitted steps that turn a table's rows into unscaled features."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import unique_names
from pca_core.preparing.steps.adjustment import RemoveEffects
from pca_core.preparing.steps.correlations import Correlation
from pca_core.preparing.steps.encoding import Encoding
from pca_core.preparing.steps.feature_selection import Selection
from pca_core.preparing.steps.step import Fill, NumberStep


@dataclass(frozen=True, eq=False)
class Encoder:
    """The `numeric` columns pass through the `steps`. The encoding's indicators follow them.

    There may be more such columns than numeric features, since a row's normalisation depends on
    columns that a later step leaves out.
    """

    numeric: tuple[str, ...]
    steps: tuple[NumberStep, ...]
    encoding: Encoding

    @cached_property
    def numbers(self) -> list[str]:
        """The names of the numeric features."""
        names = list(self.numeric)
        for step in self.steps:
            if isinstance(step, Selection):
                names = [names[i] for i in step.positions.tolist()]
        return names

    @cached_property
    def sources(self) -> list[str]:
        """The column that each feature comes from."""
        return self.numbers + self.encoding.sources

    @cached_property
    def names(self) -> list[str]:
        """List the features' names, all different."""
        return unique_names(self.numbers + self.encoding.names)[0]

    @property
    def categorical(self) -> list[str]:
        """The columns that the indicators come from."""
        return [category.column for category in self.encoding.categories]

    @cached_property
    def category_spans(self) -> list[slice]:
        """Where each category's indicators lie among the features."""
        ends = accumulate(self.encoding.widths, initial=len(self.numbers))
        return [slice(*span) for span in pairwise(ends)]

    @property
    def fill(self) -> Fill | None:
        return next((step for step in self.steps if isinstance(step, Fill)), None)

    @property
    def adjustment(self) -> RemoveEffects | None:
        return next((step for step in self.steps if isinstance(step, RemoveEffects)), None)

    @property
    def adjustment_of_features(self) -> RemoveEffects:
        """Narrow the `adjustment`, which there must be, to the features that later steps keep."""
        step = self.adjustment
        assert step is not None
        for later in self.steps[self.steps.index(step) :]:
            step = step.take(later.positions) if isinstance(later, Selection) else step
        return step

    @property
    def removed_columns(self) -> tuple[str, ...]:
        """Name the columns whose effects are removed. New rows must have them."""
        return self.adjustment.asked.remove if self.adjustment else ()

    def keeping_nothing(self) -> "Encoder":
        """Give it with any effects removed whole, as if no column were kept."""
        steps = (x.keeping_nothing() if isinstance(x, RemoveEffects) else x for x in self.steps)
        return replace(self, steps=tuple(steps)) if self.adjustment else self

    @property
    def is_latent(self) -> bool:
        """Whether the correlations are to be those of variables behind the answers."""
        return any(isinstance(step, Correlation) and step.is_latent for step in self.steps)

    @property
    def idle_dimensions(self) -> int:
        """Count the eigenvalues that are zero by design."""
        return self.encoding.idle_dimensions + sum(step.idle_dimensions for step in self.steps)

    @property
    def slow_steps(self) -> tuple[NumberStep, ...]:
        """The steps up to the last slow one."""
        return self.steps[: max((i + 1 for i, s in enumerate(self.steps) if s.is_slow), default=0)]

    def before(self, step: NumberStep) -> "Encoder":
        """For the numbers as they reach one of our steps."""
        return replace(self.numbers_only(), steps=self.steps[: self.steps.index(step)])

    def without(self, step: NumberStep) -> "Encoder":
        """With one of our steps left out."""
        return replace(self, steps=tuple(other for other in self.steps if other is not step))

    def then(self, step: NumberStep) -> "Encoder":
        """With one more fitted `step`."""
        if isinstance(step, Selection):
            return self.take(np.r_[step.positions, len(self.numbers) : len(self.sources)])
        return replace(self, steps=(*self.steps, step))

    def take(self, features: Ints) -> "Encoder":
        """For the `features` at these ascending positions. A category goes whole or not at all.

        The others are dropped as early as the steps allow, so that new rows need not have them.
        """
        if len(features) == len(self.sources):
            return self
        positions = features[features < len(self.numbers)]
        encoding = self.encoding.take({self.sources[i] for i in features[len(positions) :]})
        earlier, later = list(self.steps), list[NumberStep]()
        while earlier and not earlier[-1].mixes_columns:
            if isinstance(step := earlier.pop(), Selection):
                positions = step.positions[positions]
            else:
                later.insert(0, step.take(positions))
        if earlier:
            return Encoder(self.numeric, (*earlier, Selection.of(positions), *later), encoding)
        return Encoder(tuple(self.numeric[i] for i in positions.tolist()), tuple(later), encoding)

    def numbers_only(self) -> "Encoder":
        """Without the indicators."""
        return replace(self, encoding=self.encoding.fitted_to(()))

    def undo(self, values: Floats) -> Floats:
        """Take `values`, features by rows, back through the steps, in place."""
        numbers = values[: len(self.numbers)]
        positions: Ints | None = None
        for step in reversed(self.steps):
            if isinstance(step, Selection):
                positions = step.positions if positions is None else step.positions[positions]
            elif not step.only_fills:
                numbers[:] = (step if positions is None else step.take(positions)).undo(numbers)
        return values
