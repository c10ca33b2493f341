"""A table of results and its CSV, in which users' text stays text and numbers stay numbers."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow
import pyarrow.csv

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
# Writing a cell takes microseconds, so a sheet far below Excel's limits can still take minutes.
SHEET_CELLS = 5_000_000
# Text that already starts with apostrophes gets one more, so that the change can be undone.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
GUARD = f"^'(?={_FORMULA.pattern})"
_NEGATIVE_NUMBER = re.compile(r"-[0-9]*[.,]?[0-9]+(e[-+]?[0-9]+)?", re.IGNORECASE)
_HARMLESS = rf"^(\w|{_NEGATIVE_NUMBER.pattern}$)"


@dataclass(frozen=True)
class Sheet:
    """A table that is built only when it is asked for."""

    title: str
    meaning: str
    shape: tuple[int, int]
    build: Callable[[], pd.DataFrame]

    @classmethod
    def of(cls, title: str, meaning: str, table: pd.DataFrame) -> "Sheet":
        """Wrap a `table` that is already built."""
        return cls(title, meaning, table.shape, table.copy)

    def csv(self) -> bytes:
        return to_csv(self.build())

    @property
    def fits_a_sheet(self) -> bool:
        rows, columns = self.shape
        return rows < SHEET_ROWS and columns <= SHEET_COLUMNS and rows * columns <= SHEET_CELLS


def inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def as_typed(text: str) -> str:
    """Undo `inert`."""
    return re.sub(GUARD, "", text)


def to_csv(table: pd.DataFrame) -> bytes:
    """Write UTF-8, without the index, with every digit that a float holds.

    Excel needs a byte-order mark to show accents. ASCII gets none, as some readers trip on it.
    """
    is_float = np.array([dtype.kind == "f" for dtype in table.dtypes], bool)
    floats, others = _csv_floats(table.iloc[:, is_float]), _csv_others(table.iloc[:, ~is_float])
    columns = [next(floats if x else others) for x in is_float]
    names = [inert(str(name)) for name in table.columns]
    csv.writer(headings := io.StringIO(), lineterminator="\n").writerow(names)
    (out := io.BytesIO()).write(headings.getvalue().encode())
    options = pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), out, options)
    text = out.getvalue()
    return text if text.isascii() else codecs.BOM_UTF8 + text


def _csv_floats(table: pd.DataFrame) -> Iterator[pa.Array]:
    numbers = table.to_numpy(float, na_value=np.nan).T
    # Arrow would write a long whole number, such as an id, with an exponent.
    are_whole = ((np.abs(numbers) <= 2**53) & (numbers == np.round(numbers))).all(axis=1)
    for column, is_whole in zip(numbers, are_whole, strict=True):
        yield pa.array(column.astype(np.int64) if is_whole else column, from_pandas=True)


def _csv_others(table: pd.DataFrame) -> Iterator[pa.Array]:
    for _, column in table.items():
        if column.dtype.kind in "iu":
            yield pa.array(column)
        elif column.dtype == "str" and _are_harmless(texts := pa.array(column.array)):
            yield texts
        else:
            codes, values = pd.factorize(column)
            texts = pa.array([inert(str(value)) for value in values.tolist()], pa.large_string())
            yield texts.take(pa.array(codes, mask=codes < 0))


def _are_harmless(texts: pa.Array) -> bool:
    """Tell quickly that `inert` would change none of them."""
    return bool(arrow.all(arrow.match_substring_regex(texts, _HARMLESS)).as_py())
