"""What a Study's Recipe gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.errors import RemediableError, Remedy
from pca_core.fitting.presentation import differ_only_in_presenting
from pca_core.results.comparison.component_names import KnownComponent, names_in
from pca_ui.state.memo import Memo

PARALLEL = "parallel"
VALIDATION = "validation"


@dataclass(frozen=True, eq=False)
class Results:
    """The analysis, and what has been worked out from it or picked in it. They go together."""

    # None only while the Recipe gives no result; `problem` then says why.
    analysis: pc.Analysis | None
    problem: str = ""
    # Each holds the whole Recipe that had the problem, with its own changes.
    remedies: tuple[Remedy, ...] = ()
    memo: Memo = field(default_factory=Memo)
    # Apart, so that cheap results never push a slow one out.
    slow_memo: Memo = field(default_factory=lambda: Memo(8))
    # The tests of how many to keep, whoever ran them. Variance shows those in `slow_memo`.
    tests: Memo = field(default_factory=Memo)
    findings: Memo = field(default_factory=lambda: Memo(12))
    # Places among the fitted rows: those in the lasso, and the one examined as an outlier.
    selection: Ints | None = None
    examined: int | None = None

    def under(self, recipe: pc.Recipe, fit: Callable[[pc.Recipe], pc.Analysis]) -> "Results":
        """Fit another `recipe`. `fit` fits our table, for when there is nothing to refit."""
        if recipe.features == ():
            return Results(None, "No column is chosen as a feature.")
        try:
            results = Results(self.analysis.refit(recipe) if self.analysis else fit(recipe))
        except pc.DataError as error:
            offered = error.remedies if isinstance(error, RemediableError) else ()
            whole = (Remedy(one.title, {**dict(recipe), **one.changes}) for one in offered)
            return Results(None, str(error), tuple(whole))
        if self.analysis and differ_only_in_presenting(recipe, self.analysis.recipe):
            # They test the principal axes, which are as they were.
            results.slow_memo.take(self.slow_memo, (PARALLEL, VALIDATION))
            results = replace(results, tests=self.tests, selection=self.selection)
        return results

    def naming(self, known: Sequence[KnownComponent]) -> "Results":
        """Give each of the `known` components that this fit has its name and its direction."""
        if not known or (analysis := self.analysis) is None:
            return self
        recipe = analysis.recipe.replace(**names_in(known, analysis))
        return self if recipe == analysis.recipe else self.under(recipe, analysis.refit)
