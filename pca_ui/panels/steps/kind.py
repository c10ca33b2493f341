"""What Prepare knows about one kind of step: its line in the list, and its controls."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import pca_core as pc
from pca_core.fitting.needs import Need
from pca_core.preparing.roles import Kind
from pca_core.results.optional import only_with
from pca_core.suggesting.practice.practices import kind_of_table
from pca_ui.state.differences import value_in_words
from pca_ui.state.dormant.choices import DEFAULTS
from pca_ui.state.study import Study


class Group(StrEnum):
    """The headings under "Add a step", in their order."""

    PRACTICE = "All at once"
    ROWS = "Rows"
    ROLES = "Roles of columns"
    FEATURES = "Choose features"
    NUMBERS = "Change the numbers"
    CLEANING = "Clean up"
    METHOD = "Method"


def always(study: Study) -> bool:
    return True


@only_with(Need.ROWS)
def _kind_of_table(study: Study) -> str | None:
    return study.remember("kind of table", lambda: kind_of_table(study.analysis))


def for_tables_of(*practices: str) -> Callable[[Study], bool]:
    """Make a `suits` for the tables that one of these `practices` recognises."""

    def suits(study: Study) -> bool:
        return study.has_result and _kind_of_table(study) in practices

    return suits


def with_column_of(*kinds: Kind) -> Callable[[Study], bool]:
    """Make a `suits` for the tables that have such a column, other than the label."""
    return lambda study: any(
        x in kinds for name, x in study.kinds.items() if name != study.recipe.label
    )


@dataclass(frozen=True, kw_only=True)
class StepKind:
    """It is in force where one of its Recipe `fields` is set. Its `settings` only tune it."""

    title: str
    group: Group
    help: str
    fields: tuple[str, ...]
    settings: tuple[str, ...] = ()
    # For the search, beyond its title and help.
    keywords: str = ""
    # None for a switch, which is on once it is added.
    controls: Callable[[Study], object] | None = None
    # Most steps mean nothing for a matrix, which has no rows.
    needs: tuple[Need, ...] = (Need.ROWS,)
    # Whether it is among the few that "Add a step" shows before any search.
    suits: Callable[[Study], bool] = lambda study: False
    # Whether it can be added to this table at all.
    is_offered: Callable[[Study], bool] = lambda study: True
    # Whether it runs even at its default, so that it is listed and cannot be removed.
    bears: Callable[[Study], bool] = lambda study: False
    # Whether its controls show without a click.
    is_pinned: bool = False
    # Where the fields' own values will not do for its line, or their defaults for its removal.
    in_words: Callable[[pc.Recipe], str] | None = None
    without: Callable[[Study], Study] | None = None

    @property
    def name(self) -> str:
        """It keys the widgets."""
        return self.fields[0] if self.fields else self.group.name.lower()

    def is_set(self, recipe: pc.Recipe) -> bool:
        return bool(self._set_fields(recipe))

    def is_in_force(self, study: Study) -> bool:
        return self.is_set(study.recipe) or self.always_runs(study)

    def always_runs(self, study: Study) -> bool:
        return not study.lacks(*self.needs) and self.bears(study)

    def can_be_added(self, study: Study) -> bool:
        return not study.lacks(*self.needs) and self.is_offered(study)

    def summary(self, recipe: pc.Recipe) -> str:
        """What follows the title on its line, while it is in force."""
        if self.in_words:
            return self.in_words(recipe)
        fields = (self._set_fields(recipe) or self.fields[:1]) if self.controls else ()
        return "; ".join(value_in_words(name, getattr(recipe, name)) for name in fields)

    def added(self, study: Study) -> Study:
        """Only a switch changes anything before its controls are used."""
        return study if self.controls else study.with_choices(**{self.name: True})

    def removed(self, study: Study) -> Study:
        if not self.is_set(study.recipe):
            return study
        if self.without:
            return self.without(study)
        names = (*self.fields, *self.settings)
        return study.with_roles(**{name: getattr(DEFAULTS, name) for name in names})

    def _set_fields(self, recipe: pc.Recipe) -> tuple[str, ...]:
        return tuple(x for x in self.fields if getattr(recipe, x) != getattr(DEFAULTS, x))
