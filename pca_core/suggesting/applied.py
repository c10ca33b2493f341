"""What a correction changed when it was made, so that it can be taken back."""

from typing import Any, TypeVar

from pca_core.base.settings import Settings
from pca_core.preparing.recipe import Recipe
from pca_core.reading.options import ReadOptions

S = TypeVar("S", ReadOptions, Recipe)
# Each changed field's value before and after, as JSON.
Changes = dict[str, tuple[Any, Any]]


class Applied(Settings):
    """It is stored with a study. It has no evidence, since that may quote a row."""

    reason: str
    action: str
    reshapes: bool = False
    reading: Changes = {}  # noqa: RUF012 (pydantic copies a default)
    recipe: Changes = {}  # noqa: RUF012
    former_features: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash(self.reason)

    def holds(self, options: ReadOptions, recipe: Recipe) -> bool:
        """Tell whether it is still in force. The user may have set a field back by hand."""
        is_back = recipe.features is None or set(self.former_features) <= set(recipe.features)
        if self.former_features and is_back:
            return False
        steps = {name: x for name, x in self.recipe.items() if name not in ("features", "suggest")}
        return _has(options, self.reading) and _has(recipe, steps)

    def options_without(self, options: ReadOptions) -> ReadOptions:
        return options.replace(**_reverted(options, self.reading))

    def recipe_without(self, recipe: Recipe) -> Recipe:
        """Take it out of `recipe`, and keep whatever was chosen since."""
        changes = {"suggest": recipe.suggest} | _reverted(recipe, self.recipe)
        if features := changes.get("features", recipe.features):
            back = (name for name in self.former_features if name not in recipe.outside_columns)
            changes["features"] = [*features, *back]
        return recipe.replace(**changes)


def changes_between(before: S, after: S) -> Changes:
    old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
    return {name: (old[name], new[name]) for name in new if old[name] != new[name]}


def _has(settings: S, changes: Changes) -> bool:
    now = settings.model_dump(mode="json", include=set(changes))
    return all(
        all(item in (now[name] or ()) for item in after if item not in (before or ()))
        if isinstance(after, list)
        # None asks for a guess, which may have been filled in since.
        else after in (None, now[name])
        for name, (before, after) in changes.items()
    )


def _reverted(settings: S, changes: Changes) -> dict[str, Any]:
    now, reverted = settings.model_dump(mode="json", include=set(changes)), {}
    for name, (before, after) in changes.items():
        if now[name] == after:
            reverted[name] = before
        elif all(isinstance(value, list) for value in (before, after, now[name])):
            reverted[name] = [item for item in now[name] if item in before or item not in after]
    return reverted
