"""Rules about which table a file holds, and which of its rows are data."""

import re
from collections.abc import Iterator

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.columns import ANNOTATIONS, label_of, numeric_names, row_titles
from pca_core.base.notes import counted, joined, named, quoted
from pca_core.preparing.roles import column_kinds, likely_id
from pca_core.reading.extra_headers import numbers_of_a_header
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.matrices import covariance_matrix
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting.suggestion import Suggestion, Weight

_GUESS_THE_LAYOUT = dict.fromkeys(("skip_lines", "header_rows", "footer_rows"))
_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 1000, 200
_FEWEST_VARIABLES = 3
# How far below zero rounding to two decimals can take a correlation matrix's eigenvalue.
_ROUNDED_EIGENVALUE = 0.05
_MOST_ANNOTATION_ROWS = 10
_ANNOTATION_NAME = re.compile(
    r"(day|week|month|year|time|time.?point|hour|age|dose|batch|class|group|label|replicate|rep|sex"
    r"|gender|run|order|run.?order|injection.?order|plate|subject|patient|visit|condition|treatment"
    r"|genotype|diet|bmi|temperature|stage|cohort|block|site|cage|passage|phenotype|status|factor)"
    r"s?([ _.]?(id|no|number|\d|[(\[].*))?",
    re.IGNORECASE,
)


def several_tables(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    titles = table.signs.tables
    if not titles or given.table_number:
        return

    def name(number: int) -> str:
        title = titles[number - 1]
        return f"table {number} ({quoted(title)})" if title else f"table {number}"

    main = table.signs.main_table
    now = "Now they are read as one" if table.options.table_number is None else "Check which it is"
    yield Suggestion(
        Weight.CORRECTION,
        f"The file holds {len(titles)} tables, one under the other, and only one can be the data.",
        f"They are {joined(map(name, range(1, len(titles) + 1)))}. {now}. Reading options has the "
        "others.",
        f"Use table {main} alone",
        _GUESS_THE_LAYOUT | {"table_number": main},
        reshapes=True,
    )


def known_export(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    if (name := table.signs.export) and not given.export:
        export = EXPORTS[name]
        turn = {"transpose": True, "annotation_columns": None} if export.samples_in_columns else {}
        yield Suggestion(
            Weight.CORRECTION,
            f"This is a {export.title}, which holds the program's bookkeeping besides the data.",
            export.effect,
            f"Read it as a {export.title}",
            {"export": name} | turn,
            reshapes=True,
            certain=True,
        )


def square_matrix(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    if (matrix := covariance_matrix(table.frame)) is not None:
        kind = "correlation" if np.allclose(np.diagonal(matrix), 1) else "covariance"
        yield Suggestion(
            Weight.CORRECTION,
            f"This is a {kind} matrix, not a table of samples.",
            f"It is square and symmetric, with {len(matrix):,} variables. It can be decomposed "
            "as it is, but it has no rows to give scores.",
            "Decompose the matrix",
            recipe={"matrix": True},
            reshapes=True,
            certain=_is_surely_covariances(matrix.to_numpy()),
        )


def _is_surely_covariances(matrix: Floats) -> bool:
    """Look for a second sign, as distances and counts of pairs can fill a triangle too."""
    if (matrix % 1 == 0).all() or len(matrix) < _FEWEST_VARIABLES:
        return False
    sd = np.sqrt(np.diagonal(matrix))
    return bool(np.linalg.eigvalsh(matrix / sd / sd[:, np.newaxis])[0] > -_ROUNDED_EIGENVALUE)


def samples_in_columns(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    if evidence := table.signs.samples_in_columns:
        yield Suggestion(
            Weight.CORRECTION,
            "The samples seem to be in the columns, so the table should be transposed.",
            evidence.text,
            "Transpose",
            {"transpose": True},
            reshapes=True,
            certain=evidence.certain,
        )


def annotation_rows(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Once a table is transposed: its first numeric rows may describe the samples."""
    frame, headers = table.frame, table.options.header_rows
    if not given.transpose or headers is None:
        return
    start = len(frame.attrs.get(ANNOTATIONS, ()))
    first, later = np.split(frame.columns[start:][:_COLUMNS_LOOKED_AT], [_MOST_ANNOTATION_ROWS])
    numeric = set(numeric_names(frame))
    features = frame[[name for name in (*first[1:], *later) if name in numeric]].to_numpy(float)
    continuous = features.size > 0 and np.mean((features % 1 > 0).any(axis=0)) > 0.8

    def describes(name: str) -> bool:
        if name not in numeric or _ANNOTATION_NAME.fullmatch(name):
            return True
        values = frame[name].dropna()
        levels = values.value_counts()
        in_groups = len(levels) > 1 and levels.min() > 1 and bool((values % 1 == 0).all())
        return continuous and in_groups

    count = next((i for i, name in enumerate(first) if not describes(name)), len(first))
    rows = [name for name in first[:count] if name in numeric]
    if rows and frame.shape[1] - start > 2 * count:
        yield Suggestion(
            Weight.CORRECTION,
            f"{named(rows)} seems to describe the samples, and is no measurement.",
            "It is at the top of the file, with the sample names.",
            "Use it as a label",
            {"header_rows": headers + count},
        )


def summary_rows(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    frame, count, footer = table.frame, table.signs.closing_summaries, table.options.footer_rows
    if table.signs.starts_with_total:
        yield Suggestion(
            Weight.CORRECTION,
            "The first row is the total of the others, not a sample.",
            f"It is {_titles(table, range(1))}.",
            "Leave it out",
            recipe={"excluded_rows": (0,)},
        )
    if count:
        rows = range(len(frame) - count, len(frame))
        is_footer = footer is not None and not given.transpose
        yield Suggestion(
            Weight.CORRECTION,
            "Averages or totals stand below the data, and count as samples.",
            f"They are in {counted(count, 'row')}: {_titles(table, rows)}.",
            "Leave them out",
            {"footer_rows": (footer or 0) + count} if is_footer else {},
            {} if is_footer else {"excluded_rows": tuple(rows)},
        )


def _titles(table: Table, rows: range) -> str:
    first_column = table.frame.iloc[-_ROWS_LOOKED_AT:, :1]
    id_column = likely_id(first_column, column_kinds(first_column))
    return named(row_titles(table.frame, id_column, np.array(rows)))


def numeric_header(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """A header row of years, wavelengths or limits, which would make all of PC1."""
    headers = table.options.header_rows
    reshaped = given.transpose or given.pivot or table.signs.starts_with_total
    if headers and not reshaped and (row := numbers_of_a_header(table.frame)) is not None:
        shown = joined((label_of(x) for x in row if np.isfinite(x)), 4)
        yield Suggestion(
            Weight.CORRECTION,
            "The first row of numbers seems to be one more header row, not a sample.",
            f"It holds {shown}, unlike any row below.",
            "Read it as a header",
            {"header_rows": headers + 1},
        )
