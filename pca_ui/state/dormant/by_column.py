"""Choices that name a column are in force while the table has it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pca_core as pc
from pca_core.base.fields import fields_of
from pca_core.base.notes import named
from pca_core.preparing.recipe_parts import Adjust, RelativeSd
from pca_core.preparing.repairs import CellEdit, Derived
from pca_ui.state.dormant.choices import DEFAULTS, Choice, Choices
from pca_ui.state.roles import columns_with_roles

_FIELDS = fields_of(pc.Recipe)
_NAMING = [field for field, about in _FIELDS.items() if about.columns and field != "features"]


@dataclass(frozen=True)
class Columns:
    """Those that a table has under some Recipe, in their order."""

    names: dict[str, None]
    numbers: frozenset[str]
    # Of the feature information.
    information: frozenset[str]

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Sort `names`, so that the order of the clicks cannot change a sign."""
        wanted = set(names)
        return [name for name in self.names if name in wanted]

    def without(self, names: Collection[str]) -> "Columns":
        return replace(self, names={name: None for name in self.names if name not in names})

    def for_field(self, field: str) -> Collection[str]:
        return self.information if _FIELDS[field].in_information else self.names


def steps_resting(
    choices: Choices, columns: Columns, reading: str = "", *, rows_of: str = ""
) -> Choices:
    """Make dormant what names an absent column, and the steps that follow it.

    All of it is tied to a `reading` that is given, and what goes by rows to that of `rows_of`.
    """
    for field in _NAMING:
        absent: list[str] = []
        left, gone = _split(getattr(choices.recipe, field), columns.for_field(field), absent)
        if not absent:
            continue
        reason = f"The table has no {named(dict.fromkeys(absent), 3)}."
        tied = reading or (rows_of if _FIELDS[field].rows else "")
        choices = choices.resting(Choice.of(field, gone, reason, reading=tied), left)
        for follower in (name for name, about in _FIELDS.items() if field in about.follows):
            if (value := getattr(choices.recipe, follower)) != getattr(DEFAULTS, follower):
                choices = choices.resting(Choice.of(follower, value, reason, reading=reading))
    return choices


def steps_waking(choices: Choices, columns: Columns, reading: str, *, is_new: bool) -> Choices:
    """Put in force what applies again. `is_new` says that the table has just changed."""
    # The table's own column is not the added one of its name, so nothing may pass over to it.
    away = {x.name for one in choices.dormant.in_fields(["added_columns"]) for x in one.value}
    columns = columns.without(away - {x.name for x in choices.recipe.added_columns})
    for field in (name for name, x in _FIELDS.items() if name != "features" and not x.rows):
        for choice in choices.dormant.in_fields([field]):
            is_due = choice.reading in ("", reading) and (is_new or not choice.waits_for_table)
            if is_due and not choices.dormant.in_fields(choice.about.follows):
                # It may clash with a later choice, such as another transform of its column.
                with suppress(pc.DataError):
                    choices = _woken(choices, choice, columns)
    return choices


def features_sorted(
    choices: Choices, before: pc.Recipe, was: Columns, columns: Columns, *, is_new: bool
) -> Choices:
    """Keep in force the features that are there, have no role, and have not turned into text.

    Args:
        choices: Where most of their features do not apply, a new table's are suggested.
        before: The Recipe that was in force.
        was: Its columns.
        columns: The columns now.
        is_new: Whether the table has just changed.
    """
    earlier = set(before.features or ())
    categories = {*choices.dormant.categories, *(earlier - was.numbers)}

    def applying(names: Iterable[str]) -> list[str]:
        return [
            x for x in names if x in columns.numbers or (x in categories and x in columns.names)
        ]

    def mostly_apply(names: tuple[str, ...]) -> bool:
        return 2 * len(applying(names)) >= len(names)

    if is_new:
        if (features := choices.recipe.features) and not mostly_apply(features):
            reason = "Most of them are not among this table's numbers."
            choices = choices.resting(Choice.of("features", features, reason, waits_for_table=True))
        for choice in choices.dormant.in_fields(["features"]):
            if choices.recipe.features is None and mostly_apply(choice.value):
                choices = choices.waking(choice, choice.value)
    recipe, waiting = choices.recipe, choices.dormant.features
    if recipe.features is not None:
        judged = [name for name in recipe.features if is_new or name in earlier]
        gone = set(judged).difference(applying(judged))
        back = set(applying(waiting)) - columns_with_roles(recipe) - set(recipe.features)
        left = [name for name in recipe.features if name not in gone]
        left = columns.in_order([*left, *back]) if back else left
        recipe = recipe.replace(features=left, suggest=recipe.suggest)
        waiting = (*waiting, *(name for name in judged if name in gone))
    dormant = choices.dormant.replace(features=waiting, categories=sorted(categories))
    return Choices(recipe, dormant)


def features_noted(choices: Choices, before: pc.Recipe, columns: Columns) -> Choices:
    """Once the roles are filled in, let a feature wait that one of them has taken."""
    recipe, dormant = choices.recipe, choices.dormant
    features = set(recipe.features or ())
    held = columns_with_roles(recipe) - columns_with_roles(before)
    waiting = (*dormant.features, *(name for name in before.features or () if name in held))
    waiting = tuple(name for name in dict.fromkeys(waiting) if name not in features)
    lists = (name for choice in dormant.in_fields(["features"]) for name in choice.value)
    chosen = {*(features & columns.numbers), *waiting, *lists}
    categories = [name for name in dormant.categories if name in chosen]
    return Choices(recipe, dormant.replace(features=waiting, categories=categories))


def _woken(choices: Choices, choice: Choice, columns: Columns) -> Choices:
    field, value, now = choice.field, choice.value, getattr(choices.recipe, choice.field)
    back, gone = _split(value, columns.for_field(field), []) if field in _NAMING else (value, None)
    if isinstance(value, tuple) and field in _NAMING and back:
        choices = choices.waking(choice, _joined(now or (), back))
    elif not gone and now == getattr(DEFAULTS, field):
        choices = choices.waking(choice, back)
    else:
        return choices
    rest = [choice.replace(stored=Choice.of(field, gone, "").stored)] if gone else []
    return replace(choices, dormant=choices.dormant.adding(*rest))


def _split(value: Any, columns: Collection[str], absent: list[str]) -> tuple[Any, Any]:
    """Give the part of `value` whose columns are there, and the rest, named in `absent`."""
    match value:
        case None:
            return None, None
        case tuple():
            parts = [_split(one, columns, absent) for one in value]
            left, gone = (tuple(part[side] for part in parts if part[side]) for side in (0, 1))
            return left, gone
        case Derived(columns=inputs) | Adjust(columns=inputs):
            absent += (lacking := [name for name in inputs if name not in columns])
            return (None, value) if lacking else (value, None)
        case (
            str(name)
            | CellEdit(column=name)
            | pc.RowFilter(column=name)
            | RelativeSd(rows=pc.RowFilter(column=name))
        ):
            absent += [] if name in columns else [name]
            return (value, None) if name in columns else (None, value)
    left, gone = (x and value.replace(columns=x) for x in _split(value.columns, columns, absent))
    return left, gone


def _joined(now: tuple[Any, ...], back: tuple[Any, ...]) -> tuple[Any, ...]:
    """Add the rules that are `back`. One that `_split` cut in two is whole again."""
    rules = list(now)
    for rule in (rule for rule in back if rule not in now):
        columns = None if isinstance(rule, Derived) else getattr(rule, "columns", None)
        halves = (i for i, x in enumerate(now) if columns and x.replace(columns=columns) == rule)
        if columns and (place := next(halves, None)) is not None:
            whole = dict.fromkeys((*rules[place].columns, *columns))
            rules[place] = rule.replace(columns=tuple(whole))
        else:
            rules.append(rule)
    return tuple(rules)
