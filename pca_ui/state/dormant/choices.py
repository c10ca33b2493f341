"""What a study keeps of the choices that are not in force."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter

import pca_core as pc
from pca_core.base.fields import About, fields_of
from pca_core.base.settings import Settings
from pca_core.results.comparison.component_names import KnownComponent

ROLES = ("features", "label", "id_column", "categorical")
# The one field of the View that goes by the rows' positions.
LABELLED_ROWS = "labelled_rows"
DEFAULTS = pc.Recipe()


class Choice(Settings):
    """A value of a Recipe field or a reading option. Of a list, it holds the dormant part."""

    field: str
    stored: str
    reason: str
    is_reading_option: bool = False
    # Where it belongs to one reading of a file: what tells that reading.
    reading: str = ""
    # Whether only another table could bring it back, as when it gave no result.
    waits_for_table: bool = False

    @classmethod
    def of(cls, field: str, value: Any, reason: str, **about: Any) -> Self:
        adapter = _adapter(field, about.get("is_reading_option", False))
        return cls(field=field, stored=adapter.dump_json(value).decode(), reason=reason, **about)

    @property
    def value(self) -> Any:
        return _adapter(self.field, self.is_reading_option).validate_json(self.stored)

    @property
    def about(self) -> About:
        kind = pc.ReadOptions if self.is_reading_option else pc.Recipe
        return fields_of(kind).get(self.field, About("Labelled rows", rows=True))


class Dormant(Settings):
    choices: tuple[Choice, ...] = ()
    # Features that are absent, have a role, or have turned into text.
    features: tuple[str, ...] = ()
    # Features that were chosen as categories, and so may be text again.
    categories: tuple[str, ...] = ()
    # Every component that was named or reversed, whether or not this fit has it.
    components: tuple[KnownComponent, ...] = ()

    def adding(self, *choices: Choice) -> Self:
        return self.replace(choices=(*self.choices, *choices)) if choices else self

    def without(self, *gone: Choice | KnownComponent | str) -> Self:
        """Forget these choices, components, and features by name."""
        unwanted = set(gone)
        fields = ("choices", "components", "features")
        return self.replace(
            **{x: [y for y in getattr(self, x) if y not in unwanted] for x in fields}
        )

    def in_fields(self, fields: Collection[str]) -> list[Choice]:
        """List the choices in these Recipe `fields`, the latest first."""
        return [x for x in reversed(self.choices) if x.field in fields and not x.is_reading_option]


@dataclass(frozen=True)
class Choices:
    """The Recipe in force and the dormant choices, while choices pass between them."""

    recipe: pc.Recipe
    dormant: Dormant

    def resting(self, choice: Choice, left: Any = None) -> "Choices":
        """Make `choice` dormant. Its field keeps what is `left`, or a role is suggested again."""
        field = choice.field
        changes = {field: left or getattr(DEFAULTS, field), "suggest": self.recipe.suggest}
        if field in ROLES[1:] and not left:
            changes["suggest"] = (*self.recipe.suggest, field)
        return Choices(self.recipe.replace(**changes), self.dormant.adding(choice))

    def waking(self, choice: Choice, value: Any) -> "Choices":
        """Forget `choice`, and give its field this `value`."""
        still_open = [role for role in self.recipe.suggest if role != choice.field]
        recipe = self.recipe.replace(**{choice.field: value, "suggest": still_open})
        return Choices(recipe, self.dormant.without(choice))


@cache
def _adapter(field: str, is_reading_option: bool) -> TypeAdapter[Any]:
    kind = pc.ReadOptions if is_reading_option else pc.Recipe
    name = "excluded_rows" if field == LABELLED_ROWS else field
    return TypeAdapter(kind.model_fields[name].annotation or Any)
