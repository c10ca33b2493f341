"""A field's practice, and the plan that it makes for one table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pca_core.base.arrays import Ints, Mask
from pca_core.base.notes import named, rows_named
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.suggesting.practice.numbers import Numbers


@dataclass(eq=False)
class Plan:
    """A change and its sentence are added together, so that the list is what accepting does."""

    table: Numbers
    steps: list[str] = field(default_factory=list)
    # New values of Recipe fields.
    changes: dict[str, Any] = field(default_factory=dict)
    # The features that become supplementary columns.
    aside: tuple[str, ...] = ()

    def add(self, sentence: str, **changes: Any) -> None:
        self.steps.append(sentence)
        self.changes |= changes

    def analyse_only(self, columns: Mask, what: str) -> None:
        """The other features, categories among them, become supplementary. `what` names ours."""
        analysis = self.table.analysis
        self.aside = (*self.table.names_of(~columns), *(c.column for c in analysis.categories))
        if self.aside:
            self.add(
                f"Analyse only the {what}, and make {named(self.aside, 4)} supplementary.",
                supplementary=(
                    *supplementary_columns(analysis.frame, analysis.recipe),
                    *self.aside,
                ),
            )

    def leave_out(self, rows: Ints, because: str) -> None:
        if len(rows):
            self.add(
                f"Leave out {rows_named(rows.tolist())}, where {because}.",
                excluded_rows=(*self.table.analysis.recipe.excluded_rows, *rows.tolist()),
            )

    def centre_only(self, because: str) -> None:
        self.add(f"Centre only, {because}.", scaling="none")


@dataclass(frozen=True)
class Practice:
    """What one field usually does. `help` says for which tables, and `why` what it is good for."""

    title: str
    help: str
    # These complete "These look like…" and "Prepare them as…".
    looks_like: str
    prepared_as: str
    why: str
    # From a sample of the rows, so that it is cheap on any table.
    recognises: Callable[[Numbers], bool]
    # For any table that it can apply to, recognised or not. Otherwise raises DataError.
    plan: Callable[[Numbers], Plan]

    @property
    def action(self) -> str:
        return f"Prepare them as {self.prepared_as}"
