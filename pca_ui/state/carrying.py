"""Which choices survive when the same file is read or joined differently."""

from contextlib import suppress

import pca_core as pc
from pca_core.base.columns import numeric_names
from pca_ui.state.dataset import Dataset

# A change in one of these makes another table of the file.
_WHICH_TABLE = ("sheet", "table_number", "export", "transpose", "pivot")
_METHOD = ("scaling", "convention", "encoding", "missing")
# While these stay, a position names the same row. A footer changes only the end.
_ROW_LAYOUT = ("separator", "skip_lines", "header_rows", "annotation_columns")


def carry_over(
    old: Dataset, recipe: pc.Recipe, suggested: pc.Recipe | None, new: Dataset
) -> tuple[pc.Analysis, pc.Recipe, str]:
    """The analysis of `new`, the Recipe suggested for it, and a sentence on what was lost."""
    fresh = pc.suggest_recipe(new.frame, **{name: getattr(recipe, name) for name in _METHOD})
    if _same_options(old, new, _WHICH_TABLE):
        carried = _carried(old, recipe, suggested, new, fresh)
        with suppress(pc.DataError):
            lost = carried.excluded_rows != recipe.excluded_rows
            notice = "The rows changed, so check the exclusions: some no longer apply."
            return pc.fit(new.frame, carried), fresh, notice if lost else ""
    edited = not suggested or any(
        getattr(recipe, name) != getattr(suggested, name)
        for name in pc.Recipe.model_fields.keys() - _METHOD
    )
    notice = "This is another table, so its columns, rows and steps were suggested afresh."
    return pc.fit(new.frame, fresh), fresh, notice if edited else ""


def _carried(
    old: Dataset, recipe: pc.Recipe, suggested: pc.Recipe | None, new: Dataset, fresh: pc.Recipe
) -> pc.Recipe:
    """Roles that the user never touched are suggested again."""
    frame = new.frame

    def role(name: str) -> object:
        own = getattr(recipe, name)
        untouched = suggested is not None and own == getattr(suggested, name)
        absent = name in ("label", "id_column") and own not in frame
        return getattr(fresh, name) if untouched or absent else own

    roles = {name: role(name) for name in ("features", "label", "id_column", "categorical")}
    if roles["features"] is recipe.features:
        # A feature that turned into text would come back as a category, unasked.
        texts = set(numeric_names(old.frame)) & set(frame.columns) - set(numeric_names(frame))
        roles["features"] = [name for name in recipe.features or () if name not in texts]
    same_rows = _same_options(old, new, _ROW_LAYOUT)
    return recipe.replace(
        **roles,
        row_filters=[rule for rule in recipe.row_filters if rule.column in frame],
        excluded_rows=[row for row in recipe.excluded_rows if same_rows and row < len(frame)],
    )


def _same_options(old: Dataset, new: Dataset, names: tuple[str, ...]) -> bool:
    before, after = old.table.options, new.table.options
    return all(getattr(before, name) == getattr(after, name) for name in names)
