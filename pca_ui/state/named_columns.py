"""Take the columns that a table lacks out of the Recipe fields that name them."""

from collections.abc import Collection
from typing import Any

import pca_core as pc
from pca_core.base.fields import fields_of
from pca_core.base.notes import named
from pca_core.preparing.recipe_parts import RelativeSd
from pca_core.preparing.steps.derived_columns import YEAR
from pca_ui.state.setup import ROLES


def steps_within(recipe: pc.Recipe, table: set[str], lost: list[str]) -> dict[str, Any]:
    """Give the changes to the steps that name columns, for those that are not in `table`."""
    start_year = recipe.start_year if table.intersection(recipe.month_columns) else None
    changes = fields_within(recipe, table if start_year is None else {*table, YEAR}, lost)
    order = ("date_column", "series_column")
    # From another previous row, they would be other numbers under the same name.
    if recipe.differences != "none" and any(changes[x] != getattr(recipe, x) for x in order):
        lost.append("the differences that followed them")
        changes["differences"] = "none"
    return changes | {"start_year": start_year}


def fields_within(
    recipe: pc.Recipe, columns: Collection[str], lost: list[str], *, in_information: bool = False
) -> dict[str, Any]:
    """Give the fields that name columns, with only these. The roles are suggested again instead."""
    changes = {}
    for field, about in fields_of(pc.Recipe).items():
        if about.columns and about.in_information == in_information and field not in ROLES:
            absent: list[str] = []
            changes[field] = _within(getattr(recipe, field), columns, absent)
            if absent:
                lost.append(f"{about.columns} {named(dict.fromkeys(absent))}")
    return changes


def _within(value: Any, columns: Collection[str], absent: list[str]) -> Any:
    """Return what is left of `value`, or None. The names that it loses are added to `absent`."""
    match value:
        case None:
            return None
        case str():
            absent += [] if value in columns else [value]
            return value if value in columns else None
        case tuple():
            return tuple(filter(None, (_within(one, columns, absent) for one in value)))
        case pc.RowFilter(column=name) | RelativeSd(rows=pc.RowFilter(column=name)):
            return _within(name, columns, absent) and value
    names = _within(value.columns, columns, absent)
    return value.replace(columns=names) if names else None
