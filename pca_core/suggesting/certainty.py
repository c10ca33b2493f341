"""Which corrections may be made with no click."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from pca_core.preparing.recipe import Recipe
from pca_core.reading.options import ReadOptions
from pca_core.suggesting.suggestion import Suggestion


@dataclass(frozen=True)
class Given:
    """The user's own choices, which no correction overrules unasked."""

    options: ReadOptions
    recipe: Recipe
    # Fields that were given, though at their defaults.
    named: Collection[str] = ()

    def allowed(self, questions: Iterable[Suggestion]) -> Iterator[Suggestion]:
        """Yield the certain ones among the open `questions`, each as it may be applied."""
        for number, one in enumerate(questions):
            # Another table would hide the questions before it, on which it may depend.
            waits = one.reshapes and number > 0
            if one.certain and one.action and not (waits or self._rules_out(one)):
                yield one if self.recipe.features is None else replace(one, new_features=())

    def _rules_out(self, one: Suggestion) -> bool:
        for settings, changes in ((self.options, one.reading), (self.recipe, one.recipe)):
            chosen = {*self.named, *settings.model_dump(exclude_defaults=True)}
            for name in chosen.intersection(changes):
                own = getattr(settings, name)
                only_adds = own and isinstance(changes[name], tuple) and not one.replaces
                if own != changes[name] and not only_adds:
                    return True
        recipe, new = self.recipe, set(one.new_features)
        if new & {*recipe.outside_columns, recipe.id_column}:
            return True
        if recipe.features is None:
            return False
        is_elsewhere = bool(new) and new.isdisjoint(recipe.features)
        return is_elsewhere or not set(one.former_features).isdisjoint(recipe.features)


def named_in(settings: ReadOptions | Recipe | None) -> set[str]:
    """Find the fields that `settings` was made with. A copy has them all, which tells nothing."""
    if settings is None or len(settings.model_fields_set) == len(type(settings).model_fields):
        return set()
    return settings.model_fields_set
