"""Files with one sample in each column."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.base.columns import clean_text, label_of, numeric_names
from pca_core.base.errors import DataError
from pca_core.base.limits import check_columns
from pca_core.base.notes import named
from pca_core.reading.grid import RawColumn, Row, is_numbers, quick_numbers
from pca_core.reading.numbers import MISSING_AMONG_NUMBERS, parse_either

SAMPLE = "sample"
# Numeric columns that describe a gene or a peak, as counting and peak-picking programs name them.
_ANNOTATION_NAME = re.compile(
    r"((gene|effective|transcript)[ _.]?)?length|start|end|chr|chromosome|entrez.*|gene[ _.]?id"
    r"|m/?z|rt|retention[ _.]time",
    re.IGNORECASE,
)
_FEATURE_NAME = re.compile(
    r"gene|^ens|probe.?(id|set)|protein|transcript|metabolite|compound|^otu|^asv|feature"
    r"|wavelength|wavenumber|id_ref",
    re.IGNORECASE,
)


def guess_annotation_columns(names: list[str], columns: list[RawColumn]) -> tuple[str, ...]:
    """After the first column, which names the features: text columns, and the likes of `length`."""
    return tuple(
        name
        for name, column in zip(names[1:], columns[1:], strict=True)
        if _ANNOTATION_NAME.fullmatch(name) or not _mostly_numbers(column)
    )


def transposed(
    names: list[str],
    columns: list[RawColumn],
    annotation_rows: list[Row],
    left_out: tuple[str, ...],
    decimal: str,
) -> tuple[list[str], list[RawColumn]]:
    """New names and columns: the samples' names, the annotation rows, then the features."""
    check_columns(len(columns[0]) + len(annotation_rows) + 1)
    if unknown := [name for name in left_out if name not in names]:
        raise DataError(f"The file has no column {named(unknown)} to leave out.")
    samples = [i for i, name in enumerate(names) if i and name not in set(left_out)]
    if not samples:
        raise DataError("No sample column is left. Leave out fewer columns, or do not transpose.")
    labels = [SAMPLE, *(row[0] for row in annotation_rows), *_texts(columns[0], ".").to_pylist()]
    labels = [clean_text(label) or f"unnamed {i}" for i, label in enumerate(labels, start=1)]
    turned: list[RawColumn] = [
        pa.array([row[i] for i in samples], pa.string()) for row in (names, *annotation_rows)
    ]
    if all(is_numbers(columns[i]) for i in samples):
        return labels, turned + list(np.column_stack([columns[i] for i in samples]))
    cells = pa.concat_arrays([_texts(columns[i], decimal) for i in samples])
    n = len(columns[0])
    return labels, turned + [quick_numbers(cells[row::n], decimal) for row in range(n)]


def seems_transposed(frame: pd.DataFrame, other_headers: list[Row]) -> bool:
    numeric = numeric_names(frame)
    if len(numeric) < max(3, frame.shape[1] / 2):
        return False
    first = str(frame.columns[0])
    # An annotation row names itself, then puts the samples into a few groups.
    if any(row[0] and 1 < len(set(row[-len(numeric) :])) < len(numeric) for row in other_headers):
        return True
    stems = {re.sub(r"[\d_. -]+", "", name) for name in numeric}
    named_as_samples = any(stem.lower() in ("sample", "s", "srr", "gsm") for stem in stems)
    if len(frame) < 2 * len(numeric) or not frame[first].head(1000).is_unique:
        return False
    many_ids = first not in numeric and len(frame) >= 1000 and len(stems) <= len(numeric) / 3
    return (
        bool(_FEATURE_NAME.search(first)) or (first not in numeric and named_as_samples) or many_ids
    )


def _texts(column: RawColumn, decimal: str) -> pa.Array:
    if not is_numbers(column):
        return column.cast(pa.large_string())
    texts = ["" if np.isnan(value) else label_of(value).replace(".", decimal) for value in column]
    return pa.array(texts, pa.large_string())


def _mostly_numbers(column: RawColumn) -> bool:
    if is_numbers(column):
        return bool(np.isfinite(column).any())
    cells = [cell.strip() for cell in column[:: 1 + len(column) // 200].to_pylist()]
    cells = [cell for cell in cells if cell.lower() not in MISSING_AMONG_NUMBERS]
    numbers = sum(bool(parse_either(cell)) for cell in cells)
    return numbers > 0 and numbers * 3 >= len(cells)
