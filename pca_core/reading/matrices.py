"""A square table of correlations or covariances, whole or as one triangle."""

import re
from typing import cast

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import label_of, numeric_names
from pca_core.reading.grid import Row
from pca_core.reading.numbers import parse_either

_FEWEST_VARIABLES = 3
_MOST_TITLE_ROWS = 10
# Beside the matrix's own: means, deviations and the like.
_MOST_OTHER_COLUMNS = 500
# "3. Anxiety" or "(3) Anxiety", as journals number the rows.
_NUMBERED = re.compile(r"\(?(\d+)[.)]?\s+(.+)")
# Two halves that were rounded apart to two decimals.
_ROUNDING = 0.011
_CORNER = 20


def as_plain_matrix(head: list[Row]) -> list[Row] | None:
    """A printed matrix as regular rows under a header of its names, or None if `head` has none.

    A journal numbers the columns, stars the values, leaves one half empty and puts a dash on the
    diagonal.
    """
    rows = [row for row in head if any(row)]
    for place, header in enumerate(rows[:_MOST_TITLE_ROWS]):
        below = rows[place + 1 :]
        if len(header) >= _FEWEST_VARIABLES and (columns := _named_columns(header, below)):
            return _tidied(below[: len(columns)], columns)
    return None


def _key(name: str) -> str:
    return re.sub(r"\W", "", name).casefold()


def _named_columns(header: Row, below: list[Row]) -> list[int]:
    """For each leading row of `below`, the place of its own column. Empty if they have none."""
    if len(header) > len(below) + _MOST_OTHER_COLUMNS:
        return []
    if below and _key(header[0]) and _key(header[0]) == _key(below[0][0]):
        header = ["", *header]
    places = {_key(name): place for place, name in enumerate(header) if place and name}
    columns: list[int] = []
    last = max(places.values(), default=0)
    for row in below:
        if parse_either(row[0]) and not (row[0].isdigit() and int(row[0]) - len(columns) in (0, 1)):
            break  # A value, not a name.
        numbered = _NUMBERED.fullmatch(row[0])
        keys = [_key(name) for name in (row[0], *(numbered.groups() if numbered else ()))]
        place = next((places[key] for key in keys if key in places), None)
        if (
            place is None
            and numbered
            and columns[-1:] == [last]
            and int(numbered[1]) > len(columns)
        ):
            # The last variable's column would hold only its diagonal, and is often left out.
            place = last + 1
        if place is None or (columns and place != columns[-1] + 1):
            break
        columns.append(place)
    reaches_the_end = bool(columns) and columns[-1] >= last
    return columns if len(columns) >= _FEWEST_VARIABLES and reaches_the_end else []


def _tidied(rows: list[Row], columns: list[int]) -> list[Row] | None:
    names = [m[2] if (m := _NUMBERED.fullmatch(row[0])) else row[0] for row in rows]
    cells = [[row[i].rstrip("*†‡ ") if i < len(row) else "" for i in columns] for row in rows]
    parsed = [[(parse_either(cell) or (np.nan,))[0] for cell in row] for row in cells]
    values = np.array(parsed)
    off_diagonal = ~np.eye(len(rows), dtype=bool)
    if np.all(~(np.abs(values[off_diagonal]) > 1)):
        for i, row in enumerate(cells):
            # A dash, nothing, or the scale's reliability in brackets.
            if row[i].startswith("(") or np.isnan(values[i, i]):
                row[i], values[i, i] = "1", 1
    if _covariances(values) is None:
        return None
    return [["variable", *names], *([name, *row] for name, row in zip(names, cells, strict=True))]


def square_part(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The columns that `frame`'s rows are named after; or all, if there are as many as rows."""
    if len(frame) > frame.shape[1] or len(frame) < 2:
        return None
    numeric = numeric_names(frame)
    if len(numeric) > len(frame) + _MOST_OTHER_COLUMNS:
        return None
    by_key = {_key(name): name for name in numeric}
    for labels in (frame.iloc[:, 0], frame.index):
        names = [by_key.get(_key(label_of(label)), "") for label in labels]
        if all(names) and len(set(names)) == len(names):
            return frame[names]
    return frame[numeric] if len(numeric) == len(frame) >= _FEWEST_VARIABLES else None


def covariance_matrix(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The whole, symmetric matrix that `frame` holds, under its names; or None if it is no such."""
    if (square := square_part(frame)) is None:
        return None
    # A corner rules out an ordinary table, which the full test would copy several times.
    corner = square.iloc[:_CORNER, :_CORNER].to_numpy(dtype=float, na_value=np.nan)
    if np.isfinite(corner).all() and _covariances(corner) is None:
        return None
    values = _covariances(square.to_numpy(dtype=float, na_value=np.nan))
    return None if values is None else pd.DataFrame(values, square.columns, square.columns)


def is_distance_matrix(frame: pd.DataFrame) -> bool:
    """Whether `frame` is square and symmetric, with a diagonal of zeros."""
    if (square := square_part(frame)) is None:
        return False
    if np.nan_to_num(np.diagonal(values := square.to_numpy(dtype=float, na_value=np.nan))).any():
        return False
    values = _mirrored(values)
    return np.allclose(values, values.T, equal_nan=True)


def _mirrored(values: Floats) -> Floats:
    """An empty half, or one of zeros, is filled from the other."""
    values = values.copy()
    for half in (np.triu_indices_from(values, 1), np.tril_indices_from(values, -1)):
        if not np.nan_to_num(values[half]).any():
            values[half] = values.T[half]
    return cast(Floats, np.where(np.isnan(values), values.T, values))


def _covariances(values: Floats) -> Floats | None:
    values = _mirrored(values)
    if np.isnan(np.diagonal(values)).all():
        np.fill_diagonal(values, 1)
    if not (np.isfinite(values).all() and (np.diagonal(values) > 0).all()):
        return None
    sd = np.sqrt(np.diagonal(values))
    correlations = values / sd / sd[:, np.newaxis]
    symmetric = np.abs(correlations - correlations.T).max() <= _ROUNDING
    return (values + values.T) / 2 if symmetric and np.abs(correlations).max() <= 1.001 else None
