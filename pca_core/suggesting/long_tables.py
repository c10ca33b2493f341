"""The rule for a long table: one row for each sample and variable, and one column of values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pca_core.base.columns import is_date, label_of, numeric_names
from pca_core.base.errors import DataError
from pca_core.base.notes import joined, named, quoted
from pca_core.reading.options import Pivot, ReadOptions
from pca_core.reading.pivot import combined_codes, follows, only_rows
from pca_core.reading.summary_rows import SUMMARY
from pca_core.reading.table import Table
from pca_core.reading.units import factor, find_unit_column, mixed_variables
from pca_core.suggesting.suggestion import Suggestion, Weight

_MOST_COLUMNS = 40
_MOST_KEYS = 10
_ROWS_LOOKED_AT = 200_000
_FEWEST_SAMPLES = 3
# The share of the sample-by-variable grid that must be there.
_FULL_GRID, _FULL_GRID_IF_NAMED = 0.7, 0.3
_MOST_SUBGROUPS = 30
_VALUE_NAME = re.compile(
    r"(?![pq][ _.-])(.*[ _.])?(values?|obs.?value|result|measurement|reading|(mess)?wert|ergebnis"
    r"|valeur|résultat|valore?|resultado|waarde)([ _.]?[(\[].*)?|resultmeasurevalue",
    re.IGNORECASE,
)
# These count only beside a column that is named as a variable.
_AMOUNT_NAME = re.compile(
    r"(.*[ _.])?(quantity|intensity|abundance|(c|k)on[cz]entration|conc|expression|area|(max)?lfq"
    r"|tpm|counts?)([ _.]?[(\[].*)?",
    re.IGNORECASE,
)
_OVERALL = re.compile("all|all .+|both( sexes)?|overall|_t|tot|insgesamt|ensemble", re.IGNORECASE)
_CONVERTING = (
    "Each variable is converted to its most common unit. Values that cannot be converted are kept "
    "separate."
)
_FREQUENCY_NAME = re.compile("freq|frequency|n", re.IGNORECASE)
_VARIABLE_NAME = re.compile(
    r"(?<![a-z])(variable|indicator|measure|metric|parameter|analyte|feature|attribute|series|gene"
    r"|protein|metabolite|compound|element|item|question|trait|marker|characteristic|pollutant|test"
    r"|ticker|symbol|wavelength|key|otu|taxon|peptide|precursor|lipid|analyt|merkmal|indi[ck]at(or|eur)"
    r"|indicador|param[eè]tre|par[aáâ]metro)s?(?![a-z])|^(characteristic|parameter|indicator)name$",
    re.IGNORECASE,
)
_SAMPLE_NAME = re.compile(
    r"(?<![a-z])(id|sample|subject|patient|respondent|participant|country|site|station|date"
    r"|run(?![a-z])|file.?name)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LongTable:
    """How a table seems to be long.

    Attributes:
        pivot: Its columns.
        rows: The overall rows, where others are subgroups.
        side_numbers: Numeric columns that vary as the value does, and that the pivot drops.
    """

    pivot: Pivot
    rows: tuple[str, ...] = ()
    side_numbers: tuple[str, ...] = ()


def long_table(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    if given.pivot or given.transpose or not (long := likely_long_table(table.frame)):
        return
    frame, pivot = table.frame, long.pivot
    variables = frame[pivot.variable].dropna().unique()
    evidence = [
        f"{named(pivot.samples)} names the sample, {quoted(pivot.variable)} the variable "
        f"({named(variables, 4)}), and {quoted(pivot.value)} holds the values."
    ]
    reading: dict[str, Any] = {"pivot": pivot}
    certain = _is_plain(frame, long)
    if long.rows:
        reading["pivot_rows"] = long.rows
        evidence.append(f"Only rows with {named(long.rows)} are used: the others are subgroups.")
    if long.side_numbers:
        evidence.append(f"The numbers in {named(long.side_numbers)} are left out.")
    if column := find_unit_column(frame, pivot):
        reading["unit_column"] = column
        if mixed := mixed_variables(frame, pivot, column):
            shown = joined((f"{quoted(x)} ({joined(own)})" for x, own in mixed.items()), 3)
            evidence.append(f"Units are mixed in {shown}. {_CONVERTING}")
            certain &= all(factor(unit, own[0]) for own in mixed.values() for unit in own)
    yield Suggestion(
        Weight.CORRECTION,
        "This seems to be a long table, with one row for each sample and variable. It should be "
        "pivoted to one row for each sample.",
        " ".join(evidence),
        "Pivot",
        reading,
        reshapes=True,
        certain=certain,
    )


def mixed_units(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Offer to convert the units of a table that the user pivoted."""
    if column := table.signs.mixed_units:
        yield Suggestion(
            Weight.CORRECTION,
            "A variable's values are in several units, so they cannot be compared.",
            f"{quoted(column)} gives the units. {_CONVERTING}",
            "Convert them",
            {"unit_column": column},
            reshapes=True,
        )


def _is_plain(frame: pd.DataFrame, long: LongTable) -> bool:
    """Tell whether a pivot loses nothing, and two signs besides the grid show which is which."""
    pivot = long.pivot
    keys = [*pivot.samples, pivot.variable]
    if long.rows or long.side_numbers or frame.duplicated(keys).any():
        return False
    frame = frame.head(_ROWS_LOOKED_AT)
    by_size = _sets_the_size(frame[pivot.variable], frame[pivot.value])
    is_named, has_values = _names_variables(pivot.variable), _VALUE_NAME.fullmatch(pivot.value)
    if is_named:
        return bool(has_values or _AMOUNT_NAME.fullmatch(pivot.value) or by_size >= 0.7)
    # Countries set the size of their yearly figures too, and are no variables.
    labels = [label_of(frame[name].iloc[0]) for name in keys]
    timed = any(is_date(label) or label.isdigit() for label in labels)
    fewer = frame[pivot.variable].nunique() <= combined_codes(frame, list(pivot.samples)).max()
    return by_size >= 0.8 and fewer and not timed and not _SAMPLE_NAME.search(pivot.variable)


def _names_variables(name: str) -> bool:
    """Words may be run together, as in ProteinAccessions."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    return bool(_VARIABLE_NAME.search(name) or _VARIABLE_NAME.search(spaced))


def first_pivot(frame: pd.DataFrame) -> Pivot:
    """The likely pivot of a table that the user says is long, or else one to start from."""
    if long := likely_long_table(frame):
        return long.pivot
    value = (numeric_names(frame) or frame.columns.tolist())[-1]
    if len(others := frame.columns.drop(value).tolist()) < 2:
        raise DataError("A long table needs three columns: the sample, the variable and the value.")
    variable = min(others[1:], key=lambda name: (frame[name].nunique() < 2, frame[name].nunique()))
    return Pivot(samples=(others[0],), variable=variable, value=value)


def likely_long_table(frame: pd.DataFrame) -> LongTable | None:
    """Find the pivot that `frame` seems to need, if any."""
    if not 3 <= frame.shape[1] <= _MOST_COLUMNS or (value := _value_column(frame)) is None:
        return None
    frame = frame.head(_ROWS_LOOKED_AT)
    sizes = {name: int(frame[name].nunique()) for name in frame.columns if name != value}
    repeated = [name for name, size in sizes.items() if 1 < size <= len(frame) / 2]
    numeric = set(numeric_names(frame))
    candidates = [name for name in repeated if name not in numeric or _VARIABLE_NAME.search(name)]
    candidates.sort(
        key=lambda name: (
            not _names_variables(name),
            bool(_SAMPLE_NAME.search(name)),
            -round(_sets_the_size(frame[str(name)], frame[value]), 1),
            bool(frame[name].isna().any()),
            # Two proteins may share a description, but not an accession.
            -sizes[name] if _names_variables(name) else sizes[name],
        )
    )
    for variable in candidates[:3]:
        codes = combined_codes(frame, [variable])
        # A unit or an indicator's code goes with the variable, and cannot name a sample.
        own = {
            name for name in sizes if sizes[name] <= sizes[variable] and follows(frame[name], codes)
        }
        others = [name for name in repeated if name not in own]
        keys = [name for name in others if _can_be_a_key(frame[name])]
        keys.sort(key=lambda name: (not _SAMPLE_NAME.search(name), name in numeric))
        named_so = _names_variables(variable)
        breakdowns = [x for x in sizes if x not in own | numeric and sizes[x] <= _MOST_SUBGROUPS]
        rows, samples = _overall_rows(frame, variable, keys, breakdowns)
        samples = samples or _sample_columns(frame, variable, keys, named=named_so)
        # Frequencies by two or three factors are a contingency table, not samples.
        if not samples or (_FREQUENCY_NAME.fullmatch(value) and not named_so):
            continue
        groups = combined_codes(frame, samples)
        side_numbers = tuple(
            name
            for name in sizes
            if name in numeric - {variable, *samples, *own}
            and not (follows(frame[name], groups) or _counts_rows(frame[name]))
        )
        has_values = _VALUE_NAME.fullmatch(value) or _AMOUNT_NAME.fullmatch(value)
        if not side_numbers or (named_so and has_values):
            pivot = Pivot(samples=tuple(samples), variable=variable, value=value)
            return LongTable(pivot, rows, side_numbers)
    return None


def _overall_rows(
    frame: pd.DataFrame, variable: str, keys: list[str], breakdowns: list[str]
) -> tuple[tuple[str, ...], list[str]]:
    """Find the rows that the others only break down by subgroup, and their samples' columns."""
    levels = {x: _overall_level(frame[x], frame[variable]) for x in breakdowns}
    # A total among the countries is one more sample, and the others are no subgroups.
    found = {
        x: f"{x}={own}"
        for x, own in levels.items()
        if own is not None and not _SAMPLE_NAME.search(x)
    }
    for names in dict.fromkeys(filter(None, (tuple(found), *((name,) for name in found)))):
        rows = tuple(found[name] for name in names)
        try:
            overall = only_rows(frame, rows)
        except DataError:
            continue
        rest = [key for key in keys if key not in names]
        if samples := _sample_columns(overall, variable, rest, named=_names_variables(variable)):
            # A flag such as "estimated" marks other cells, and not the same ones again.
            cells = [combined_codes(x, [*samples, variable]).max() + 1 for x in (overall, frame)]
            if cells[1] - cells[0] <= 0.05 * (len(frame) - len(overall)):
                return rows, samples
    return (), []


def _overall_level(column: pd.Series, variables: pd.Series) -> str | None:
    """Find the level that is named as a total, or that alone has every variable."""
    counts = variables.groupby(column, observed=True, dropna=False).nunique().sort_values()
    labels = ["" if pd.isna(level) else label_of(level) for level in counts.index]
    if len(labels) < 3:
        return None
    if len(totals := [x for x in labels if SUMMARY.fullmatch(x) or _OVERALL.fullmatch(x)]) == 1:
        return totals[0]
    alone = counts.iloc[-1] == variables.nunique() and counts.iloc[-2] <= 0.8 * counts.iloc[-1]
    return labels[-1] if alone and not is_date(labels[-1]) else None


def _value_column(frame: pd.DataFrame) -> str | None:
    """Pick the one that is named so; else the numeric column that varies most, among a few."""
    numeric = numeric_names(frame)
    if len(named_so := [name for name in numeric if _VALUE_NAME.fullmatch(name)]) == 1:
        return named_so[0]
    head = frame.head(_ROWS_LOOKED_AT)
    varied = [name for name in numeric if not _counts_rows(head[name])]
    if any(map(_names_variables, frame.columns.difference(numeric))):
        varied = [name for name in varied if _AMOUNT_NAME.fullmatch(name)] or varied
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
    variables, with_repeats = frame[variable].nunique(), list[str]()
    for size in (1, 2, 3) if named else (1, 2):
        fitting = []
        for columns in map(list, combinations(keys[:_MOST_KEYS], size)):
            samples = int(combined_codes(frame, columns).max()) + 1
            cells = int(combined_codes(frame, [*columns, variable]).max()) + 1
            full = cells / (samples * variables) >= (_FULL_GRID_IF_NAMED if named else _FULL_GRID)
            if samples >= _FEWEST_SAMPLES and cells >= 1.5 * samples and full:
                fitting.append((cells, columns))
        cells, best = max(fitting, key=lambda found: found[0], default=(0, []))
        if cells >= 0.9 * len(frame) and (named or variables > 2):
            return best
        if size == 1 and named and _SAMPLE_NAME.search("".join(best)):
            with_repeats = best
    return with_repeats
