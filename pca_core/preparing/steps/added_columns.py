"""The step that puts clusters and named selections into the table."""

from dataclasses import dataclass

import pandas as pd

from pca_core.base.columns import categorical
from pca_core.base.errors import DataError
from pca_core.base.notes import Notes, counted, quoted
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.steps.step import Facts, TableStep


@dataclass(frozen=True, eq=False)
class AddColumn(TableStep):
    """New rows get nothing from it: its labels belong to the rows of one table."""

    unmergeable = "Clusters and selections name rows by their place in one table"
    field = "added_columns"
    column: AddedColumn

    @property
    def adds(self) -> tuple[str, ...]:
        return (self.column.name,)

    def apply(self, frame: pd.DataFrame) -> Notes:
        column, name = self.column, quoted(self.column.name)
        if len(frame) != column.rows:
            raise DataError(
                f"The added column {name} labels {counted(column.rows, 'row')} by their "
                f"positions, and this table has {len(frame):,}. Use the table that it was made "
                "for, or remove it from added_columns."
            )
        if column.name in frame:
            raise DataError(
                f"The table already has a column {name}. Rename or remove the added one."
            )
        frame[column.name] = categorical(column.codes(), column.levels)
        return (f"Added {name}, by the rows' positions. It holds {column.origin}.",)

    def for_new_rows(self, new: pd.DataFrame, needed: set[str], start_year: int | None) -> None:
        return None

    def sentence(self, facts: Facts) -> str:
        return (
            f"The added column {quoted(self.column.name)} holds {self.column.origin}. It was "
            "fixed when it was made, and was neither a feature nor tested."
        )
