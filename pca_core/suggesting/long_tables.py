"""The rule for a long table: one row for each sample and variable, and one column of values."""

import re
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from pca_core.base.columns import numeric_names
from pca_core.base.errors import DataError
from pca_core.base.notes import named, quoted
from pca_core.reading.options import Pivot, ReadOptions
from pca_core.reading.pivot import combined_codes, follows
from pca_core.reading.table import Table
from pca_core.suggesting.suggestion import Suggestion, Weight

_MOST_COLUMNS = 40
_MOST_KEYS = 10
_ROWS_LOOKED_AT = 200_000
_FEWEST_SAMPLES = 3
# The share of the sample-by-variable grid that must be there.
_FULL_GRID, _FULL_GRID_IF_NAMED = 0.7, 0.3
_VALUE_NAME = re.compile(
    r"(.*[ _.])?(values?|obs.?value|result|measurement|reading)([ _.]?[(\[].*)?|resultmeasurevalue",
    re.IGNORECASE,
)
_FREQUENCY_NAME = re.compile("freq|frequency|n", re.IGNORECASE)
_VARIABLE_NAME = re.compile(
    r"(?<![a-z])(variable|indicator|measure|metric|parameter|analyte|feature|attribute|series|gene"
    r"|protein|metabolite|compound|element|item|question|trait|marker|characteristic|pollutant|test"
    r"|ticker|symbol|wavelength|key|otu|taxon)s?(?![a-z])|^(characteristic|parameter|indicator)name$",
    re.IGNORECASE,
)
_SAMPLE_NAME = re.compile(
    r"(?<![a-z])(id|sample|subject|patient|respondent|participant|country|site|station|date)",
    re.IGNORECASE,
)


def long_table(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    if given.pivot or given.transpose or not (pivot := likely_pivot(table.frame)):
        return
    variables = table.frame[pivot.variable].dropna().unique()
    yield Suggestion(
        Weight.CORRECTION,
        "This seems to be a long table, with one row for each sample and variable. It should be "
        "pivoted to one row for each sample.",
        f"{named(pivot.samples)} names the sample, {quoted(pivot.variable)} the variable "
        f"({named(variables, 4)}), and {quoted(pivot.value)} holds the values.",
        "Pivot",
        {"pivot": pivot},
        reshapes=True,
        certain=bool(_VARIABLE_NAME.search(pivot.variable) and _VALUE_NAME.fullmatch(pivot.value))
        and table.frame.shape[1] == 3
        and not table.frame.duplicated([*pivot.samples, pivot.variable]).any(),
    )


def first_pivot(frame: pd.DataFrame) -> Pivot:
    """The likely pivot of a table that the user says is long, or else one to start from."""
    if pivot := likely_pivot(frame):
        return pivot
    value = (numeric_names(frame) or frame.columns.tolist())[-1]
    if len(others := frame.columns.drop(value).tolist()) < 2:
        raise DataError("A long table needs three columns: the sample, the variable and the value.")
    variable = min(others[1:], key=lambda name: (frame[name].nunique() < 2, frame[name].nunique()))
    return Pivot(samples=(others[0],), variable=variable, value=value)


def likely_pivot(frame: pd.DataFrame) -> Pivot | None:
    """The pivot that `frame` seems to need, if any."""
    if not 3 <= frame.shape[1] <= _MOST_COLUMNS or (value := _value_column(frame)) is None:
        return None
    frame = frame.head(_ROWS_LOOKED_AT)
    sizes = {name: int(frame[name].nunique()) for name in frame.columns if name != value}
    repeated = [name for name, size in sizes.items() if 1 < size <= len(frame) / 2]
    numeric = set(numeric_names(frame))
    candidates = [name for name in repeated if name not in numeric or _VARIABLE_NAME.search(name)]
    candidates.sort(
        key=lambda name: (
            not _VARIABLE_NAME.search(name),
            bool(_SAMPLE_NAME.search(name)),
            -round(_sets_the_size(frame[str(name)], frame[value]), 1),
            sizes[name],
        )
    )
    for variable in candidates[:3]:
        codes = combined_codes(frame, [variable])
        # A unit or an indicator's code goes with the variable, and cannot name a sample.
        own = {
            name for name in sizes if sizes[name] <= sizes[variable] and follows(frame[name], codes)
        }
        keys = [name for name in repeated if name not in own and _can_be_a_key(frame[name])]
        keys.sort(key=lambda name: (not _SAMPLE_NAME.search(name), name in numeric))
        named_so = bool(_VARIABLE_NAME.search(variable))
        if not (samples := _sample_columns(frame, variable, keys[:_MOST_KEYS], named=named_so)):
            continue
        groups = combined_codes(frame, samples)
        others = numeric - {value, variable, *samples, *own}
        measured = [n for n in others if not (follows(frame[n], groups) or _counts_rows(frame[n]))]
        # Frequencies by two or three factors are a contingency table, not samples.
        if _FREQUENCY_NAME.fullmatch(value) and not named_so:
            continue
        if not measured or (named_so and _VALUE_NAME.fullmatch(value)):
            return Pivot(samples=tuple(samples), variable=variable, value=value)
    return None


def _value_column(frame: pd.DataFrame) -> str | None:
    """The one that is named so; else the numeric column that varies most, among a few."""
    numeric = numeric_names(frame)
    if len(named_so := [name for name in numeric if _VALUE_NAME.fullmatch(name)]) == 1:
        return named_so[0]
    head = frame.head(_ROWS_LOOKED_AT)
    varied = [name for name in numeric if not _counts_rows(head[name])]
    if not 0 < len(varied) <= 4:
        return None
    return max(varied, key=lambda name: (np.count_nonzero(head[name].diff()), varied.index(name)))


def _counts_rows(column: pd.Series) -> bool:
    return bool((column.diff().iloc[1:] == 1).all())


def _can_be_a_key(column: pd.Series) -> bool:
    is_whole = column.dtype.kind != "f" or bool((column.dropna() % 1 == 0).all())
    return is_whole and bool(column.notna().mean() > 0.9)


def _sets_the_size(column: pd.Series, values: pd.Series) -> float:
    """The share of the values' order that `column` accounts for, as variables' units do."""
    ranks = values.rank()
    total = ranks.var()
    return (
        float(ranks.groupby(column, observed=True).transform("mean").var() / total) if total else 0
    )


def _sample_columns(
    frame: pd.DataFrame, variable: str, keys: list[str], *, named: bool
) -> list[str]:
    """The fewest of `keys` that, with the `variable`, tell the rows apart and fill most of a grid.

    Where the variable is `named` as one, repeats are allowed, and the best single key will do.
    """
    variables, with_repeats = frame[variable].nunique(), list[tuple[int, list[str]]]()
    for size in (1, 2, 3) if named else (1, 2):
        fitting = []
        for columns in map(list, combinations(keys, size)):
            samples = int(combined_codes(frame, columns).max()) + 1
            cells = int(combined_codes(frame, [*columns, variable]).max()) + 1
            full = cells / (samples * variables) >= (_FULL_GRID_IF_NAMED if named else _FULL_GRID)
            if samples >= _FEWEST_SAMPLES and cells >= 1.5 * samples and full:
                fitting.append((cells, columns))
        cells, best = max(fitting, key=lambda found: found[0], default=(0, []))
        if cells >= 0.9 * len(frame) and (named or variables > 2):
            return best
        with_repeats += [(cells, best)] if size == 1 and named else []
    return (
        with_repeats[0][1]
        if with_repeats and _SAMPLE_NAME.search("".join(with_repeats[0][1]))
        else []
    )
