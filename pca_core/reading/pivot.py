"""A long table, with one row for each sample and variable, as one row for each sample."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints
from pca_core.base.columns import (
    ANNOTATIONS,
    as_categories,
    as_numbers,
    categorical,
    label_of,
    numeric_names,
    recode,
    require_columns,
    unique_names,
)
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes, check_columns
from pca_core.base.notes import Caution, Hint, Notes, counted, named, quoted, rows_named
from pca_core.reading.draft import Draft
from pca_core.reading.options import Pivot
from pca_core.reading.transpose import SAMPLE
from pca_core.reading.units import find_unit_column, in_one_unit, mixed_variables


def pivot_draft(draft: Draft, long: pd.DataFrame, pivot: Pivot) -> pd.DataFrame:
    """Pivot the chosen rows of `long`, in one unit for each variable. `draft` gains the notes."""
    options = draft.options
    require_columns(long, (*pivot.samples, pivot.variable, pivot.value))
    if len({*pivot.samples, pivot.variable, pivot.value}) < len(pivot.samples) + 2:
        raise DataError("The sample, the variable and the value must be in different columns.")
    if options.pivot_rows:
        count, long = len(long), only_rows(long, options.pivot_rows)
        others = counted(count - len(long), "other row")
        draft.notes += (f"Used the rows with {named(options.pivot_rows)}, and left out {others}.",)
    if options.unit_column:
        long, units, notes = in_one_unit(long, pivot, options.unit_column, options.variable_units)
        if options.unit_column not in (*pivot.samples, pivot.variable, pivot.value):
            long = long.drop(columns=options.unit_column)
        draft.options, draft.notes = options.replace(variable_units=units), draft.notes + notes
    elif (column := find_unit_column(long, pivot)) and (
        mixed := mixed_variables(long, pivot, column)
    ):
        draft.signs.mixed_units = column
        draft.notes += (Hint(f"{quoted(column)} gives several units for {named(mixed)}."),)
    frame, notes = pivoted(long, pivot)
    draft.notes += notes
    return frame


def only_rows(long: pd.DataFrame, conditions: tuple[str, ...]) -> pd.DataFrame:
    """Keep the rows that meet all `conditions`, such as "Sex=Total". "Sex=" is an empty cell."""
    for condition in conditions:
        name = max((x for x in long.columns if condition.startswith(f"{x}=")), key=len, default="")
        if not name:
            raise DataError(f"{quoted(condition)} must be a column's name, then =, then a value.")
        codes, levels = pd.factorize(long[name])
        labels = np.array([*map(label_of, levels), ""])
        long = long[(labels == condition[len(name) + 1 :])[codes]]
        if long.empty:
            raise DataError(f"No row has {quoted(condition)}. Choose other rows to pivot.")
    return long.reset_index(drop=True)


def pivoted(long: pd.DataFrame, pivot: Pivot) -> tuple[pd.DataFrame, Notes]:
    """Samples and variables stand in the order in which `long` first has them."""
    keys = [*pivot.samples, pivot.variable]
    notes: list[str] = []
    if len(unnamed := np.flatnonzero(long[keys].isna().any(axis=1))):
        notes.append(Caution(f"Left out {rows_named(unnamed)}: no sample or no variable is named."))
        long = long.drop(index=long.index[unnamed])
    if long.empty:
        raise DataError("No row names both its sample and its variable. Choose other columns.")

    samples = combined_codes(long, list(pivot.samples))
    variables, labels = pd.factorize(long[pivot.variable])
    check_columns(len(labels))
    check_bytes(8 * len(labels) * (int(samples.max()) + 1), "Pivoted, the table")
    values, repeat_notes = _values(long, pivot, samples, variables)
    about, lost = _describing(long, pivot, samples)
    names, renamed = unique_names([*about.columns, *map(label_of, labels)])
    frame = pd.concat([about, values], axis=1).set_axis(names, axis=1)
    frame.attrs[ANNOTATIONS] = tuple(about.columns)
    done = (
        f"Pivoted {counted(len(long), 'row')} to {counted(len(frame), 'sample')} by "
        f"{counted(len(labels), 'variable')}, with the values of {quoted(pivot.value)}."
    )
    if lost:
        notes.append(f"Left out, because they differ within a sample: {named(lost)}.")
    return frame, (done, *repeat_notes, *notes, *renamed)


def combined_codes(frame: pd.DataFrame, names: list[str]) -> Ints:
    """A number for each row's combination of values in the columns `names`, in order of meeting."""
    codes = np.zeros(len(frame), dtype=np.intp)
    for name in names:
        own, values = pd.factorize(frame[name], use_na_sentinel=False)
        codes = pd.factorize(codes * len(values) + own)[0]
    return codes


def follows(column: pd.Series, groups: Ints) -> bool:
    """Whether `column` has one value, gaps aside, within each of the `groups`."""
    codes = pd.factorize(column)[0]
    known, value = codes >= 0, np.empty(groups.max() + 1, dtype=codes.dtype)
    value[groups[known]] = codes[known]
    return bool((value[groups[known]] == codes[known]).all())


def _values(
    long: pd.DataFrame, pivot: Pivot, samples: Ints, variables: Ints
) -> tuple[pd.DataFrame, Notes]:
    is_numeric = pivot.value in numeric_names(long)
    if is_numeric:
        values, how = as_numbers(long[pivot.value]), pivot.repeats
    else:
        codes, levels = as_categories(long[pivot.value])
        values, how = np.where(codes < 0, np.nan, codes), "first"
    width, known = int(variables.max()) + 1, ~np.isnan(values)
    cells = pd.Series(values[known]).groupby((samples * width + variables)[known])
    combined = cells.agg(how)
    matrix = np.full((samples.max() + 1, width), np.nan)
    matrix.flat[combined.index.to_numpy()] = combined.to_numpy()
    table = pd.DataFrame(matrix)
    if not is_numeric:
        table = pd.DataFrame(
            {i: categorical(table[i].fillna(-1).to_numpy(int), levels) for i in range(width)}
        )
    if not (repeated := int((cells.size() > 1).sum())):
        return table, ()
    return table, (
        Caution(
            f"A sample has several values for one variable in {counted(repeated, 'case')}. Each "
            f"became their {'first' if how == 'first' else how}. If they are different samples, "
            "add the column that tells them apart to the sample's."
        ),
    )


def _describing(long: pd.DataFrame, pivot: Pivot, samples: Ints) -> tuple[pd.DataFrame, list[str]]:
    """One row for each sample, of the columns that describe it; and the columns that do not."""
    others = [n for n in long.columns if n not in (*pivot.samples, pivot.variable, pivot.value)]
    describing = [name for name in others if follows(long[name], samples)]
    about = long[[*pivot.samples, *describing]].groupby(samples).first().reset_index(drop=True)
    if len(pivot.samples) > 1:
        ids = [" ".join(map(label_of, row)) for row in about[list(pivot.samples)].to_numpy(object)]
        name = unique_names([*about.columns, SAMPLE])[0][-1]
        about.insert(0, name, pd.Series(categorical(*recode(np.arange(len(ids)), ids))))
    return about, [name for name in others if name not in describing]
