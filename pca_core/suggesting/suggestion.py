"""A Suggestion: a doubt or a piece of advice, with the change that settles it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from pca_core.preparing.recipe import Recipe
from pca_core.reading.options import ReadOptions
from pca_core.suggesting.applied import Applied


class Weight(Enum):
    # The table is not what it was read as. The result is in doubt until this is settled.
    CORRECTION = "correction"
    # The result has a trait that often comes from a misread table. It is said beside the picture.
    WARNING = "warning"
    # A field's usual practice, or another way to read the file.
    ADVICE = "advice"


class MethodsNote(str):
    """A note that the methods paragraph repeats, since no step or option tells of it."""

    __slots__ = ()


@dataclass(frozen=True)
class Suggestion:
    """`reason` says what seems to be so, `evidence` what shows it, and `action` the remedy.

    Only the evidence may quote a row, since the reason is kept in a file saved without data.
    """

    weight: Weight
    reason: str
    evidence: str = ""
    # Empty where there is nothing that one click could change.
    action: str = ""
    # New values of ReadOptions and Recipe fields. A tuple is added to what is there.
    reading: Mapping[str, Any] = field(default_factory=dict, hash=False)
    recipe: Mapping[str, Any] = field(default_factory=dict, hash=False)
    # Columns that become features, or stop being, where the features have been chosen.
    new_features: tuple[str, ...] = ()
    former_features: tuple[str, ...] = ()
    # Whether it makes another table of the file, so that later rules must wait for that.
    reshapes: bool = False
    # What accepting does, in running order, where that is more than `action` says.
    steps: tuple[str, ...] = ()
    # Whether a tuple in `recipe` takes the place of what is there.
    replaces: bool = False
    # Whether a format's own marker or two independent signs show it, so that it needs no click.
    certain: bool = False
    # Whether it was made with no click. It is then no doubt.
    applied: bool = field(default=False, compare=False)
    # Once it has been made, with a click or without: what that changed.
    record: Applied | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, record: Applied) -> "Suggestion":
        """Rebuild an applied correction from what a study stores of it."""
        return cls(
            Weight.CORRECTION,
            record.reason,
            action=record.action,
            former_features=record.former_features,
            reshapes=record.reshapes,
            certain=True,
            applied=True,
            record=record,
        )

    @property
    def note(self) -> str:
        """Say that this correction was made."""
        if self.former_features and not self.reshapes:
            return MethodsNote(f"Left out of the features: {self.reason}")
        return self.as_made()

    def as_made(self, basis: str = "") -> str:
        """Give the reason and what was done. `basis` says what it was judged by."""
        return f"{self.reason} Correction made{basis}: {self.action[:1].lower()}{self.action[1:]}."

    def __str__(self) -> str:
        steps = (f"  {number}. {step}" for number, step in enumerate(self.steps, 1))
        return "\n".join([f"{self.reason} {self.evidence}".strip(), *steps])

    def options_after(self, options: ReadOptions) -> ReadOptions:
        """`options`, with this suggestion accepted."""
        return options.replace(**_merged(options, self.reading))

    def recipe_after(self, recipe: Recipe) -> Recipe:
        """`recipe`, with this suggestion accepted. Roles that it leaves open stay open."""
        changes = dict(self.recipe) if self.replaces else _merged(recipe, self.recipe)
        if recipe.features is not None and (self.new_features or self.former_features):
            unwanted = {*self.former_features, recipe.label}
            features = (*recipe.features, *self.new_features)
            changes["features"] = [name for name in features if name not in unwanted]
        return recipe.for_fit(**changes)

    def accepted_in(self, asked: Recipe, with_features: Callable[[], Recipe]) -> Recipe:
        """Give the Recipe to fit next, in the library and the app alike.

        Args:
            asked: The user's own choices, with the other roles still open.
            with_features: Gives it with its features named, for when some must be taken out.
        """
        return self.recipe_after(with_features() if self.former_features else asked)


def corrections_in(found: Iterable[Suggestion]) -> tuple[Suggestion, ...]:
    return tuple(one for one in found if one.weight is Weight.CORRECTION)


def advice_in(found: Iterable[Suggestion]) -> tuple[Suggestion, ...]:
    """Pick the warnings and the advice, which put no result in doubt."""
    return tuple(one for one in found if one.weight is not Weight.CORRECTION)


def _merged(settings: ReadOptions | Recipe, changes: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(dict.fromkeys((*(getattr(settings, name) or ()), *value)))
        if isinstance(value, tuple)
        else value
        for name, value in changes.items()
    }
