"""Adding clusters and named selections to a study as columns, and taking them out."""

from collections.abc import Iterable
from dataclasses import replace

from pca_core.base.arrays import Ints
from pca_core.base.columns import unique_names
from pca_core.base.notes import quoted
from pca_core.preparing.added_column import AddedColumn, with_selection
from pca_ui.state.named_columns import steps_within
from pca_ui.state.study import Study


def with_column(study: Study, column: AddedColumn) -> Study:
    """With `column`, in place of any added one of its name. It colours the rows."""
    columns = {one.name: one for one in (*study.recipe.added_columns, column)}
    changed = study.with_choices(added_columns=tuple(columns.values()))
    notice = f"The column {quoted(column.name)} now colours the rows. Prepare can filter by it."
    return replace(changed.with_view(colour=column.name, gradient=None), notice=notice)


def with_named_selection(study: Study, name: str, positions: Ints) -> Study:
    """With the table's rows at `positions` under `name` in the column of selections."""
    earlier = next((x for x in study.recipe.added_columns if x.kind == "selection"), None)
    heading = unique_names([*study.frame.columns.tolist(), "selection"])[0][-1]
    column = with_selection(earlier, heading, len(study.frame), name, positions)
    return with_column(study, column).without_selection()


def without_columns(study: Study, names: Iterable[str]) -> Study:
    """Without these added columns, and so without the filters and roles that they had."""
    recipe, gone, lost = study.recipe, set(names), list[str]()
    staying = [column for column in recipe.added_columns if column.name not in gone]
    table = {*study.dataset.frame.columns.tolist(), *(column.name for column in staying)}
    changes = steps_within(recipe, table, lost)
    changes |= {role: None for role in ("label", "id_column") if getattr(recipe, role) in gone}
    changes["categorical"] = [name for name in recipe.categorical if name not in gone]
    notice = f"What went with it: {'; '.join(lost)}. Undo takes this back." if lost else ""
    return replace(study, notice=notice).with_choices(**changes, added_columns=staying)
