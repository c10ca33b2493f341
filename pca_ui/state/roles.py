"""The roles that keep a column out of the features while it has them."""

from typing import Any

import pca_core as pc

# Recipe fields, each with what the table of columns calls its role.
ROLE_NAMES = {
    "id_column": "row name",
    "label": "label",
    "weights": "weights",
    "date_column": "date",
    "series_column": "series",
    "subject_column": "subjects",
    "supplementary": "supplementary",
}
# A column has to lose one of these before it can be a feature.
EXCLUSIVE_ROLES = ("weights", "date_column", "series_column")


def columns_in(value: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """List the columns that the value of a role's field names."""
    return [value] if isinstance(value, str) else list(value or ())


def columns_with_roles(recipe: pc.Recipe, **changes: Any) -> set[str]:
    """Find the columns that have a role in `recipe`, once it has the `changes`."""
    fields = dict(recipe) | changes
    adjusted = fields["adjust"].columns if fields["adjust"] else ()
    return {*adjusted, *(name for role in ROLE_NAMES for name in columns_in(fields[role]))}
