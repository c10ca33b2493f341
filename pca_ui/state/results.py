"""What a Study's Recipe gives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.errors import RemediableError, Remedy
from pca_core.base.notes import joined
from pca_core.fitting.presentation import differ_only_in_presenting
from pca_core.results.comparison.component_names import names_carried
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
            results = replace(results, selection=self.selection)
        return results

    def with_names_of(self, before: pc.Analysis | None) -> tuple["Results", str]:
        """With each name and reversal of `before` on the component that it was given to.

        Returns:
            Those Results, and a notice of any that has no such component now.
        """
        if before is None or (after := self.analysis) is None:
            return self, ""
        old, new = (
            (x.recipe.component_names, x.recipe.reversed_components) for x in (before, after)
        )
        if old != new or not any(old):
            return self, ""
        changes, lost = names_carried(before, after)
        recipe = after.recipe.replace(**changes)
        notice = (
            f"No component is now close to {joined(lost)}, so the name or reversal was dropped. "
            "Undo takes this back."
        )
        results = self if recipe == after.recipe else self.under(recipe, after.refit)
        return results, notice if lost else ""
