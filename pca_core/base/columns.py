"""What a column holds: numbers or categories, read from a DataFrame without copying."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_LEVELS, check_bytes
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted

# `frame.attrs` key for the columns that describe samples rather than measure them.
ANNOTATIONS = "annotations"
# And for the paths of the files that it was read from, which no export may replace.
INPUT_FILES = "input_files"
# And for the information on its columns, as JSON.
FEATURE_INFORMATION = "feature_information"
# And for the column that the file itself weights its rows by.
DECLARED_WEIGHTS = "declared_weights"
# As Python, Arrow and R write false and true.
BOOLEAN_SPELLINGS = (("False", "True"), ("false", "true"), ("FALSE", "TRUE"))
_CELLS_IN_ONE_CALL = 4_000_000
_NUMBER_IN_A_NAME = re.compile(r"(?:(?<![^\W_])-)?\d+(?:[.,]\d+)?")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}-(0\d|1[0-2])|\d{1,2}:\d\d(:\d\d(\.\d+)?)?"
    rf"|(\d{{1,2}}[ -])?{_MONTH}[ -](\d{{1,2}},? )?\d{{2,4}})([ T].*)?",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)")
_CLEAN_ASCII = r"[!-~]+( [!-~]+)*"
_DECIMAL = re.compile(r"[-+]?[0-9.]+(e[-+]?[0-9]+)?")


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def clean_text(text: str) -> str:
    """One spelling for texts that differ only in spaces or Unicode form."""
    if not text.isprintable():
        text = text.replace("\0", "").replace("\u200b", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(text.split()))


def label_of(value: object) -> str:
    """A cell as a label. 3 and 3.0 are the same label."""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    return clean_text(str(value))


def number_label(text: str) -> str:
    """The label of the number that `text` spells, so that 5.0 finds 5. Other text stays."""
    with suppress(ValueError):
        if text[-1:].isdigit() and "_" not in text:
            return label_of(int(text) if text.isdigit() else float(text))
    return text


def with_booleans_as(levels: Collection[str], labels: Iterable[str]) -> list[str]:
    """Respell each true or false among `labels` that `levels` has only in another case."""
    respelled = {
        spelling: known
        for spellings in zip(*BOOLEAN_SPELLINGS, strict=True)
        for known in spellings
        if known in levels
        for spelling in spellings
        if spelling not in levels
    }
    return [respelled.get(label, label) for label in labels]


def column_names(names: Iterable[str]) -> list[str]:
    """Tidied, with a number for each that is empty."""
    return [clean_text(name) or f"unnamed {i}" for i, name in enumerate(names, start=1)]


def unique_names(names: Iterable[str]) -> tuple[list[str], Notes]:
    """Number the repeats: x, x becomes x, x (2)."""
    result = list(names)
    taken = set(result)
    if len(taken) == len(result):
        return result, ()
    last_number: dict[str, int] = {}
    renamed = []
    for position, name in enumerate(result):
        number = last_number.get(name, 0) + 1
        if number > 1:
            while f"{name} ({number})" in taken:
                number += 1
            result[position] = f"{name} ({number})"
            taken.add(result[position])
            renamed.append(f"{quoted(name)} to {quoted(result[position])}")
        last_number[name] = number
    return result, (Caution(f"Renamed repeated column names: {joined(renamed)}."),)


def dense(data: Any) -> Any:
    """Fill in the zeros of a SciPy sparse matrix, as centring would. Anything else stays."""
    if isinstance(data, pd.DataFrame) or not hasattr(data, "toarray"):
        return data
    check_bytes(8 * prod(data.shape), "With its zeros filled in, the sparse matrix")
    return data.toarray()


def with_text_names(data: Any) -> tuple[pd.DataFrame, Notes]:
    """A caller's table as a DataFrame with unique text names, apart from later edits to it."""
    data = dense(data)
    frame = data.copy(deep=False) if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    if frame.columns.inferred_type == "string" and frame.columns.is_unique:
        return frame.infer_objects(), ()
    names, notes = unique_names(map(str, frame.columns))
    return frame.set_axis(names, axis=1).infer_objects(), notes


def require_columns(frame: pd.DataFrame, names: Iterable[str]) -> None:
    """Raise DataError, naming those of `names` that `frame` lacks."""
    present = set(frame.columns.tolist())
    if absent := [name for name in names if name not in present]:
        raise DataError(
            f"The table lacks {counted(len(absent), 'column')} that the analysis needs: "
            f"{named(absent)}. Columns are matched by name."
        )


def columns_matching(names: Sequence[str], pattern: str) -> list[str]:
    """Names that fit `first:last`, a wildcard such as `gene_*`, or several joined by commas."""
    position = {name: index for index, name in enumerate(names)}
    chosen: set[str] = set()
    for part in [pattern] if pattern in position else map(str.strip, pattern.split(",")):
        first, _, last = map(str.strip, part.partition(":"))
        if part in position:
            chosen.add(part)
        elif first in position and last in position:
            start, stop = sorted((position[first], position[last]))
            chosen.update(names[start : stop + 1])
        elif found := [name for name in names if fnmatchcase(name.lower(), part.lower())]:
            chosen.update(found)
        elif part or not chosen:
            raise DataError(f"No column matches {quoted(part)}.")
    return [name for name in names if name in chosen]


def axis_numbers(names: Iterable[str]) -> Floats:
    """The one number in each name, as in "1100 nm". NaN where it has none, or several."""
    found = (_NUMBER_IN_A_NAME.findall(re.sub(r"cm\^?-1", "", name)) for name in names)
    return np.array([float(x[0].replace(",", ".")) if len(x) == 1 else np.nan for x in found])


def run_one_way(steps: Floats) -> bool:
    """Tell whether the `steps` along an axis all rise or all fall."""
    return bool((steps > 0).all() or (steps < 0).all())


def numeric_names(frame: pd.DataFrame) -> list[str]:
    names, dtypes = frame.columns.tolist(), frame.dtypes.tolist()
    return [name for name, dtype in zip(names, dtypes, strict=True) if dtype.kind in "iuf"]


def text_names(frame: pd.DataFrame) -> list[str]:
    """List the columns that are not numeric."""
    names, dtypes = frame.columns.tolist(), frame.dtypes.tolist()
    return [name for name, dtype in zip(names, dtypes, strict=True) if dtype.kind not in "iuf"]


def number_strips(frame: pd.DataFrame, names: Sequence[str]) -> list[Floats]:
    """The named columns as 2-D strips, columns by rows, which stack into the whole.

    Long columns are taken one at a time, as views. Shorter ones are taken in one call,
    because a pandas call for each would cost more than the copy.
    """
    if len(frame) < 20 * len(names) or 0 < len(frame) * len(names) <= _CELLS_IN_ONE_CALL:
        # A dict finds thousands of names several times faster than the Index does.
        positions = {name: position for position, name in enumerate(frame.columns.tolist())}
        chosen = frame.take(np.array([positions[name] for name in names]), axis=1)
        return [chosen.to_numpy(dtype=np.float64, na_value=np.nan).T]
    columns = (frame[name] for name in names)
    return [
        (c.to_numpy() if isinstance(c.dtype, np.dtype) else as_numbers(c))[np.newaxis]
        for c in columns
    ]


def as_numbers(column: pd.Series) -> Floats:
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def as_categories(column: pd.Series) -> tuple[Ints, list[str]]:
    """Each row's code (-1 if missing) and the cleaned levels, sorted. Some may be unused."""
    if isinstance(cells := column.array, pd.Categorical):
        codes, values = np.asarray(cells.codes), cells.categories
    else:
        codes, values = pd.factorize(column, sort=column.dtype.kind in "iuf")
    if _are_levels_already(values):
        return codes, values.tolist()
    return recode(codes, [label_of(value) for value in values.tolist()])


def _are_levels_already(values: pd.Index) -> bool:
    """Tell quickly that many ids are clean and sorted, as the reader leaves them."""
    return (
        len(values) > MAX_LEVELS
        and values.dtype == "str"
        and not _is_number(values[0])
        and values.is_monotonic_increasing
        and bool(values.str.fullmatch(_CLEAN_ASCII).all())
    )


def _is_number(text: str) -> bool:
    with suppress(ValueError):
        float(text)
        return True
    return False


def sorted_levels(labels: Iterable[str]) -> list[str]:
    """Sort by the numbers in them, so that 2 comes before 10, and 6h before 24h."""
    levels = indicator_order(labels)
    # More are ids, whose order nobody reads.
    if len(levels) > MAX_LEVELS or all(map(_DECIMAL.fullmatch, levels)):
        return levels
    return sorted(levels, key=_natural_key)


def indicator_order(labels: Iterable[str]) -> list[str]:
    """Sort as text, unless all are numbers. Dummy coding drops the first, so it is fixed."""
    levels = sorted(labels)
    with suppress(ValueError):
        return sorted(levels, key=float)
    return levels


def _natural_key(label: str) -> list[str | float]:
    parts = _DIGITS.split(label)
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]


def recode(
    codes: Ints, labels: Sequence[str], levels: Sequence[str] | None = None
) -> tuple[Ints, list[str]]:
    """Renumber codes from `labels` to `levels` (the sorted labels unless given).

    Equal labels merge. An empty label, or one that is not a level, becomes missing.
    """
    levels = sorted_levels(set(labels) - {""}) if levels is None else list(levels)
    if levels == list(labels):
        return codes, levels
    position = {level: code for code, level in enumerate(levels)}
    lookup = [*(position.get(label, -1) for label in labels), -1]
    return np.array(lookup, dtype=np.min_scalar_type(-len(levels) - 2)).take(codes), levels


def categorical(codes: Ints, levels: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str"), validate=False)  # type: ignore[arg-type]


def row_names(frame: pd.DataFrame, id_column: str | None, positions: Ints) -> list[str]:
    """The `row_ids`, each with its row's number where another row of `frame` has the same."""
    names = row_ids(frame, id_column, positions)
    ids = _ids(frame, id_column)
    if ids is None:
        return names
    alike = ids[ids.isin(ids[positions])]
    repeated = ids[positions].isin(alike[alike.duplicated()].dropna()).tolist()
    return [
        f"{name} (row {position + 1})" if twice else name
        for name, position, twice in zip(names, positions.tolist(), repeated, strict=True)
    ]


def has_row_names(frame: pd.DataFrame, id_column: str | None) -> bool:
    """Whether `row_ids` gives more than the rows' numbers."""
    return _ids(frame, id_column) is not None


def _ids(frame: pd.DataFrame, id_column: str | None) -> pd.Index | None:
    if id_column is not None and id_column in frame:
        ids: pd.Index = pd.Index(frame[id_column])
        only_counts = ids.dtype.kind in "iuf" and ids.equals(pd.RangeIndex(1, len(ids) + 1))
        return None if only_counts else ids
    return None if frame.index.dtype.kind in "iu" else frame.index.to_flat_index()


def row_ids(frame: pd.DataFrame, id_column: str | None, positions: Ints) -> list[str]:
    """A row's id; else its index label, where that is text; else its number from 1."""
    if (ids := _ids(frame, id_column)) is None:
        return [f"row {position + 1}" for position in positions.tolist()]
    # As text, a date loses its midnight.
    chosen = ids[positions].astype(str) if ids.dtype.kind == "M" else ids[positions]
    return [
        f"row {position + 1}" if pd.isna(name) else label_of(name)
        for position, name in zip(positions.tolist(), chosen.tolist(), strict=True)
    ]


def row_titles(frame: pd.DataFrame, id_column: str | None, positions: Ints) -> list[str]:
    """Names that stand alone: an id may be repeated, or be a number that is not the row's."""
    numbers = [f"row {position + 1}" for position in positions.tolist()]
    names = row_ids(frame, id_column, positions)
    return [n if n == row else f"{n} ({row})" for n, row in zip(names, numbers, strict=True)]
