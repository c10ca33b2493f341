"""Adding clusters and named selections to a study as columns, and taking them out."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pca_core.base.arrays import Ints
from pca_core.base.columns import unique_names
from pca_core.base.notes import quoted
from pca_core.preparing.added_column import AddedColumn, with_selection
from pca_core.preparing.steps.averaging import with_replicates
from pca_ui.state.study import Study


def with_column(study: Study, column: AddedColumn) -> Study:
    """With `column`, in place of any added one of its name. It colours the rows."""
    columns = {one.name: one for one in (*study.recipe.added_columns, column)}
    changed = study.with_choices(added_columns=tuple(columns.values()))
    notice = f"The column {quoted(column.name)} now colours the rows. Prepare can filter by it."
    return replace(changed.with_view(colour=column.name, gradient=None), notice=notice)


def with_named_selection(study: Study, name: str, positions: Ints) -> Study:
    """With the table's rows at `positions`, and their replicates, selected under `name`."""
    earlier = next((x for x in study.recipe.added_columns if x.kind == "selection"), None)
    heading = unique_names([*study.frame.columns.tolist(), "selection"])[0][-1]
    rows = with_replicates(study.frame, study.recipe.average_by, positions.tolist())
    column = with_selection(earlier, heading, len(study.frame), name, np.array(rows, int))
    return with_column(study, column).without_selection()


def without_columns(study: Study, names: Iterable[str]) -> Study:
    """Remove these added columns. Their filters and roles are then dormant."""
    gone = set(names)
    staying = [column for column in study.recipe.added_columns if column.name not in gone]
    return study.with_choices(added_columns=staying)
