"""Files with one sample in each column."""

import re

import numpy as np
import pyarrow as pa

from pca_core.base.columns import (
    column_names,
    columns_matching,
    run_one_way,
    unique_names,
)
from pca_core.base.errors import DataError
from pca_core.base.limits import check_columns
from pca_core.base.notes import named, quoted
from pca_core.reading.bookkeeping import sample_columns
from pca_core.reading.draft import Draft
from pca_core.reading.grid import RawColumn, cell_texts, is_numbers, numbers_of, plain_numbers
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.numbers import MISSING_AMONG_NUMBERS, parse_either
from pca_core.reading.sample_block import (
    find_block,
    may_have_a_block,
    replicates_among,
    rows_to_look_at,
)

SAMPLE = "sample"
# Numeric columns that describe a gene or a peak, as counting and peak-picking programs name them.
ANNOTATION_NAME = re.compile(
    r"((gene|effective|transcript)[ _.]?)?length|start|end|chr|chromosome|entrez.*|gene[ _.]?id"
    r"|(row )?(m/?z|rt|retention[ _.]time)(med|min|max|[ _]?[(\[].*)?"
    r"|mass|mol(ecular|\.)? ?weight.*",
    re.IGNORECASE,
)


def put_names_first(draft: Draft) -> None:
    """Where the first column holds data, put one that names or numbers the features before it."""
    first, title = draft.columns[0], draft.names[0]
    if draft.options.format_version == 1 or draft.options.export:
        return
    if not is_numbers(first):
        if _distinct_texts(first) > 1 or first[0].as_py():
            return
        first = np.full(len(first), np.nan)
    names_nothing = title in replicates_among(draft.names) or np.isnan(first).all()
    in_no_order = (first[1:] > first[:-1]).any() and (first[1:] < first[:-1]).any()
    is_result = in_no_order and (first > np.floor(first)).any()
    if not names_nothing and (not is_result or ANNOTATION_NAME.fullmatch(title)):
        return
    naming = (
        i
        for i, x in enumerate(draft.columns)
        if _distinct_texts(x) > len(first) / 2 and not _mostly_numbers(x)
    )
    place = next(naming, None)
    if place is not None:
        draft.notes += (f"The features are named by {quoted(draft.names[place])}.",)
        draft.put_first(place)
    elif names_nothing:
        draft.notes += ("No column names the features, so they are numbered.",)
        draft.columns.insert(0, pa.array([f"feature {i + 1}" for i in range(len(first))]))
        draft.names = [unique_names([*draft.names, "feature"])[0][-1], *draft.names]
        draft.other_headers = [["", *row] for row in draft.other_headers]


def transpose(draft: Draft) -> None:
    """Turn `draft` round. Its first column names the features, and other header rows are labels."""
    left_out = draft.options.annotation_columns
    if left_out is None or draft.options.sample_columns:
        left_out = _not_samples(draft)
        draft.options = draft.options.replace(annotation_columns=left_out)
    if naming := _better_names(draft, left_out):
        draft.columns[0] = draft.columns[draft.names.index(naming)]
        draft.notes += (
            f"The features are named by {quoted(naming)}: the first column is constant.",
        )
    draft.names, draft.columns = _turned(draft, left_out)
    draft.number_repeated_names()
    draft.annotations = tuple(draft.names[: 1 + len(draft.other_headers)])
    draft.declared_text = set()
    if left_out:
        draft.notes += (f"Left out as not being samples: {named(left_out)}.",)


def _better_names(draft: Draft, left_out: tuple[str, ...]) -> str | None:
    """Where every row starts alike, as with one country: the first text that tells them apart."""
    if _distinct_texts(draft.columns[0]) != 1 or (rows := len(draft.columns[0])) < 2:
        return None
    columns = zip(draft.names, draft.columns, strict=True)
    return next((n for n, x in columns if n in left_out and _distinct_texts(x) > rows / 2), None)


def _distinct_texts(column: RawColumn) -> int:
    return 0 if is_numbers(column) else len(column.unique())


def _not_samples(draft: Draft) -> tuple[str, ...]:
    """By the pattern or the export; else text, the likes of `length`, and what the numbers show."""
    options, names = draft.options, draft.names[1:]
    samples = set(sample_columns(EXPORTS[options.export], names) if options.export else ())
    if options.sample_columns:
        samples = set(columns_matching(names, options.sample_columns))
    if not samples:
        columns = {
            name: column
            for name, column in zip(names, draft.columns[1:], strict=True)
            if not ANNOTATION_NAME.fullmatch(name) and _mostly_numbers(column)
        }
        samples = set(columns)
        count = draft.rows
        if columns and may_have_a_block(count, len(draft.names)) and not is_axis(draft.columns[0]):
            rows = np.arange(count)[rows_to_look_at(count)]
            values = [numbers_of(x.take(rows), options.decimal or ".") for x in columns.values()]
            samples = set(find_block(list(columns), np.array(values).T).samples)
    return tuple(name for name in names if name not in samples)


def is_axis(column: RawColumn) -> bool:
    """Tell whether `column` runs in even steps and is no row number. Spectra need not be alike."""
    if not is_numbers(column) or len(column) < 3 or not np.isfinite(column).all():
        return False
    steps = np.diff(column[:1000])
    # An instrument's steps are even, or change slowly, as wavelengths turned to wavenumbers do.
    even = np.median(np.abs(np.diff(steps))) <= 0.15 * np.abs(np.median(steps))
    counts_rows = column[0] in (0, 1) and np.median(steps) == 1
    return bool(even and not counts_rows and run_one_way(steps))


def _turned(draft: Draft, left_out: tuple[str, ...]) -> tuple[list[str], list[RawColumn]]:
    """New names and columns: the samples' names, the annotation rows, then the features."""
    names, columns, annotation_rows = draft.names, draft.columns, draft.other_headers
    check_columns(draft.rows + len(annotation_rows) + 1)
    if unknown := [name for name in left_out if name not in names]:
        raise DataError(f"The file has no column {named(unknown)} to leave out.")
    others = set(left_out)
    samples = [i for i, name in enumerate(names) if i and name not in others]
    if not samples:
        raise DataError("No sample column is left. Leave out fewer columns, or do not transpose.")
    labels = [SAMPLE, *(row[0] for row in annotation_rows), *cell_texts(columns[0])]
    turned: list[RawColumn] = [
        pa.array([row[i] for i in samples], pa.string()) for row in (names, *annotation_rows)
    ]
    turned += _features([columns[i] for i in samples], draft.options.decimal or ".")
    return column_names(labels), turned


def _features(samples: list[RawColumn], decimal: str) -> list[RawColumn]:
    """Only a feature with a cell that is no plain number becomes text."""
    matrix, plain = np.empty((len(samples), len(samples[0]))), np.ones(len(samples[0]), dtype=bool)
    for place, column in enumerate(samples):
        if not is_numbers(column):
            column, own = plain_numbers(column.cast(pa.large_string()), decimal)
            plain &= own
        matrix[place] = column
    features: list[RawColumn] = list(matrix.T.copy())
    if len(odd := np.flatnonzero(~plain)):
        cells = pa.concat_arrays([_texts(column.take(odd), decimal) for column in samples])
        for place, feature in enumerate(odd.tolist()):
            features[feature] = cells[place :: len(odd)]
    return features


def _texts(column: RawColumn, decimal: str) -> pa.Array:
    if not is_numbers(column):
        return column.cast(pa.large_string())
    return pa.array(cell_texts(column, decimal), pa.large_string())


def _mostly_numbers(column: RawColumn) -> bool:
    if is_numbers(column):
        return bool(np.isfinite(column).any())
    cells = [cell.strip() for cell in column[:: 1 + len(column) // 200].to_pylist()]
    cells = [cell for cell in cells if cell.lower() not in MISSING_AMONG_NUMBERS]
    numbers = sum(bool(parse_either(cell)) for cell in cells)
    return numbers > 0 and numbers * 3 >= len(cells)
