"""A column of labels that was made from a result, and is frozen by the rows' positions."""

import base64
import binascii
import zlib
from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from pca_core.base.arrays import Ints
from pca_core.base.columns import clean_text
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.base.settings import Settings

# A row's code is one signed byte.
MOST_LEVELS = 127
NOT_SELECTED = "not selected"


class AddedColumn(Settings):
    """One label or none for each of the table's `rows`. A later fit does not change them."""

    name: str = Field(min_length=1)
    kind: Literal["clusters", "selection"]
    # It follows "holds", in the notes and the methods paragraph.
    origin: str
    levels: tuple[str, ...] = Field(min_length=1, max_length=MOST_LEVELS)
    rows: PositiveInt
    # The `codes`, a byte each, compressed by zlib and written in base64.
    packed: str = Field(repr=False)

    @classmethod
    def of(
        cls, name: str, kind: str, origin: str, levels: Sequence[str], codes: Ints
    ) -> "AddedColumn":
        """With `codes`: for each row of the table, its place in `levels`, or -1 for no label."""
        packed = base64.b64encode(zlib.compress(codes.astype(np.int8).tobytes())).decode()
        return cls(
            name=name, kind=kind, origin=origin, levels=levels, rows=len(codes), packed=packed
        )

    def with_codes(self, codes: Ints) -> "AddedColumn":
        """The same column, for a table whose rows have these `codes`."""
        return self.of(self.name, self.kind, self.origin, self.levels, codes)

    def codes(self) -> Ints:
        """For each row, its place in `levels`, or -1. Raises DataError if they are damaged."""
        try:
            # Never more than is needed to tell that there are too many.
            data = zlib.decompressobj().decompress(base64.b64decode(self.packed), self.rows + 1)
        except (binascii.Error, ValueError, zlib.error):
            data = b""
        codes = np.frombuffer(data, np.int8)
        if len(codes) != self.rows or codes.min() < -1 or codes.max() >= len(self.levels):
            raise DataError(
                f"The labels of the added column {quoted(self.name)} are damaged. Remove it from "
                "added_columns."
            )
        return codes

    @model_validator(mode="after")
    def _has_plain_levels(self) -> Self:
        if len({clean_text(level) for level in self.levels} - {""}) < len(self.levels):
            raise DataError(f"Each level of {quoted(self.name)} needs a name of its own.")
        return self


def with_selection(
    column: AddedColumn | None, name: str, rows: int, level: str, positions: Ints
) -> AddedColumn:
    """The selection `column` in which the rows at `positions` have `level`, whatever they had.

    Args:
        column: None starts one, with this `name`, for a table of so many `rows`.
        name: Of a new column.
        rows: Of the table.
        level: A new name, or an earlier one to add the rows to.
        positions: In the table.
    """
    if not (level := clean_text(level)):
        raise DataError("A selection needs a name. Type one first.")
    codes = np.zeros(rows, np.int8) if column is None else column.codes().copy()
    levels = list(dict.fromkeys((*(column.levels if column else [NOT_SELECTED]), level)))
    if len(levels) > MOST_LEVELS:
        raise DataError(
            f"A column holds at most {MOST_LEVELS - 1} selections. Use an earlier name."
        )
    codes[positions] = levels.index(level)
    origin = "rows that were selected by hand on a plot of the scores"
    return AddedColumn.of(column.name if column else name, "selection", origin, levels, codes)
