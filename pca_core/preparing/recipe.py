"""The Recipe: every choice that turns a table into an analysis."""

from collections import Counter
from typing import Any, Self, get_args

from pandas.api.types import is_list_like
from pydantic import (
    ValidationInfo,
    field_validator,
    model_validator,
)

from pca_core.base.columns import clean_text
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.recipe_fields import PresentationFields, Role
from pca_core.preparing.recipe_parts import (
    Adjust,
    ColumnTransform,
)
from pca_core.preparing.repairs import CellEdit

LONGEST_COMPONENT_NAME = 60
# A column with one of these roles is not analysed, unless it is named among the features too.
OUTSIDE_ROLES = (
    "label",
    "weights",
    "date_column",
    "series_column",
    "subject_column",
    "supplementary",
)


class Recipe(PresentationFields):
    """A frozen value. `replace` gives a changed copy; `to_json` and `from_json` store it.

    Equal Recipes fit a table alike. After the roles, the fields stand in the order in which their
    steps run; docs/reference/preparing.md describes each.

    >>> Recipe(scaling="none", transform="log", label="class").suggest
    ('id_column', 'categorical', 'weights')
    """

    def replace(self, **changes: Any) -> Self:
        """A checked copy with `changes`, by field name. Naming the features settles every role."""
        still_open = () if changes.get("features") is not None else self._open_after(changes)
        by_hand = {"chosen_missing": None} if "missing" in changes else {}
        return super().replace(**{"suggest": still_open} | by_hand | changes)

    @property
    def is_automatic(self) -> bool:
        """Say whether the treatment of gaps is left to the fit."""
        return self.missing in ("auto", self.chosen_missing)

    def having_chosen(self, missing: str) -> Self:
        return self.replace(missing=missing, chosen_missing=missing)

    @property
    def as_asked(self) -> Self:
        """Return it with "auto" in place of the method that was chosen."""
        return self.replace(missing="auto") if self.missing == self.chosen_missing else self

    def for_fit(self, **changes: Any) -> Self:
        """As `replace`, but as keywords of a fit are meant.

        A column that gets another role stops being a feature, and naming the features leaves the
        other roles open.
        """
        if self.features and "features" not in changes and (taken := _named_in(changes)):
            changes["features"] = [name for name in self.features if name not in taken]
        return self.replace(**{"suggest": self._open_after(changes)} | changes)

    @property
    def outside_columns(self) -> set[str]:
        """List the columns that were given a role other than feature or row name."""
        return _named_in(dict(self))

    def _open_after(self, changes: dict[str, Any]) -> tuple[Role, ...]:
        return tuple(role for role in self.suggest if role not in changes)

    @model_validator(mode="before")
    @classmethod
    def _with_open_roles(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("features") is None:
            return {"suggest": [role for role in get_args(Role) if role not in given]} | given
        return given

    @field_validator(*CHOICES, "convention")
    @classmethod
    def _is_registered(cls, value: str, info: ValidationInfo) -> str:
        choice = CHOICES.get(str(info.field_name))
        options = choice.options if choice else CONVENTIONS
        if value not in options:
            raise ValueError(f"Choose one of {', '.join(options)}")
        return value

    @field_validator("step_version")
    @classmethod
    def _old_only_where_it_matters(cls, version: int, info: ValidationInfo) -> int:
        get = info.data.get
        differs = get("missing") == "knn" or get("scaling") == "robust" or get("smoothing")
        return version if differs or get("row_normalisation") == "total" else 2

    @field_validator("component_names")
    @classmethod
    def _as_clean_lines(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        cleaned = list(map(clean_text, names))
        if max(map(len, cleaned), default=0) > LONGEST_COMPONENT_NAME:
            raise ValueError(f"A name may have at most {LONGEST_COMPONENT_NAME} characters")
        return tuple(cleaned[: max((i + 1 for i, name in enumerate(cleaned) if name), default=0)])

    @field_validator("reversed_components")
    @classmethod
    def _ascending(cls, positions: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(positions)))

    @field_validator("features")
    @classmethod
    def _without_repeats(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if names is None else tuple(dict.fromkeys(names))

    @field_validator("cell_edits")
    @classmethod
    def _last_for_a_cell(cls, edits: tuple[CellEdit, ...]) -> tuple[CellEdit, ...]:
        return tuple({(edit.row, edit.column): edit for edit in edits}.values())

    @field_validator("column_transforms")
    @classmethod
    def _one_for_a_column(cls, rules: tuple[ColumnTransform, ...]) -> tuple[ColumnTransform, ...]:
        counts = Counter(name for rule in rules for name in set(rule.columns))
        if twice := [name for name, count in counts.items() if count > 1]:
            raise DataError(f"{named(twice)} is given two transforms. Keep one.")
        return rules


def _named_in(fields: dict[str, Any]) -> set[str]:
    values = [fields.get(role) or () for role in OUTSIDE_ROLES]
    if isinstance(adjust := fields.get("adjust"), Adjust | dict):
        values += [names or () for names in dict(adjust).values()]
    return {str(x) for value in values for x in (value if is_list_like(value) else [value])}
