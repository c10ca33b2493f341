"""Read a file of new rows so that its cells mean what the fitted file's did."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import count

from pca_core.base.columns import label_of
from pca_core.base.errors import DataError
from pca_core.base.notes import counted
from pca_core.fitting.model import Model
from pca_core.preparing.steps.derived_columns import YEAR
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.reading.extra_headers import numbers_of_a_header, words_before_dates
from pca_core.reading.numbers import MISSING_AMONG_TEXT, parse_number
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.combine import read_files
from pca_core.reading.table import Table, table_of

# How the fitted file's shape was meant. New rows mean the same.
_MEANING = (
    *("export", "fill_down", "transpose", "sample_columns"),
    *("pivot", "pivot_rows", "unit_column", "variable_units"),
    *("hidden", "file_weights", "several_files", "combination", "format_version"),
)
_LAYOUT = ("separator", "table_number", "skip_lines", "header_rows")
_ROWS_LOOKED_AT = 400


def read_new_rows(
    data: bytes, model: Model, fitted: ReadOptions, given: ReadOptions | None = None, name: str = ""
) -> Table:
    """The file `data`, read for `model`, whose own file was read with the options `fitted`.

    The layout is guessed afresh, since another program may have written this file. The fitted
    file's is the second choice, for rows too few to guess from. What is `given` overrules both.
    Columns that were made from the fitted files' names are made from `name`, a name or a path.
    """
    categories = model.categories
    needed = {*model.numeric_columns, *(category.column for category in categories)}
    needed = {*needed, *model.encoder.removed_columns} - {YEAR}
    levels = {level for category in categories for level in category.levels}
    meaning = ReadOptions(
        **fitted.cells_in_new_rows(),
        **{x: getattr(fitted, x) for x in _MEANING},
        literal_cells=(
            *(level for level in levels if level.lower() in MISSING_AMONG_TEXT),
            *(label for label in fitted.literal_cells if label.lower() not in MISSING_AMONG_TEXT),
        ),
        text_columns=tuple(c.column for c in categories if not all(map(_is_number, c.levels))),
        number_columns=model.measured_columns,
        # A total does no harm among rows that are scored one by one, and a lost row would.
        footer_rows=0,
    )
    layout = meaning.replace(**{x: getattr(fitted, x) for x in _LAYOUT})
    plain = meaning.replace(export=None, fill_down=(), sample_columns=None, pivot=None)
    # A long table of new rows need not have subgroups, or state its units.
    whole = meaning.replace(pivot_rows=())
    long = (whole, meaning.replace(unit_column=None), whole.replace(unit_column=None))
    turned = (plain.replace(transpose=False), plain.replace(transpose=True))
    choices = (
        meaning,
        layout,
        *long,
        *turned,
        meaning.replace(format_version=fitted.format_version),
    )
    overrules = (given or ReadOptions()).model_dump(exclude_defaults=True)
    for options in dict.fromkeys(choice.replace(**overrules) for choice in choices):
        with suppress(DataError):
            table = _as_the_fitted_file(data, name, options, fitted)
            if needed <= set(table.frame.columns.tolist()):
                return _without_extra_rows(table, model, fitted, overrules)
    # Its error, or the missing columns' names later, tell the user what is wrong.
    return _as_the_fitted_file(data, name, meaning.replace(**overrules), fitted)


def _without_extra_rows(
    table: Table, model: Model, fitted: ReadOptions, given: Collection[str]
) -> Table:
    """Leave out rows such as "Transform:", where the fitted file lost as many in that place."""
    if table.options.transpose or table.options.pivot:
        return table
    frame, headers = table.frame, table.options.header_rows or 0
    above = below = 0
    if "header_rows" not in given:
        spare = max((fitted.header_rows or 0) - headers, 0)
        excluded = next(i for i in count() if i not in model.recipe.excluded_rows)
        above = words_before_dates(frame.iloc[:_ROWS_LOOKED_AT, 0].tolist())
        above = above if above <= spare + excluded else 0
        while above < spare and numbers_of_a_header(frame[above:]) is not None:
            above += 1
    if "footer_rows" not in given:
        below = words_before_dates(frame.iloc[above:, 0][::-1][:_ROWS_LOOKED_AT].tolist())
        below = below if below <= (fitted.footer_rows or 0) else 0
    if not (above or below):
        return table
    lost = counted(above + below, "row")
    note = f"Left out {lost} of codes or headings, as was done in the fitted file."
    return replace(
        table,
        frame=frame[above : len(frame) - below].reset_index(drop=True),
        options=table.options.replace(header_rows=headers + above, footer_rows=below),
        notes=(*table.notes, note),
    )


def _as_the_fitted_file(data: bytes, path: str, options: ReadOptions, fitted: ReadOptions) -> Table:
    """With the fitted sheet, table, encoding and decimal mark, where this file leaves them open."""
    if fitted.sheet and not options.sheet:
        # A workbook without that sheet is read as any other.
        with suppress(DataError):
            return _as_the_fitted_file(data, path, options.replace(sheet=fitted.sheet), fitted)
    table = table_of(read_files(data, options, path), options)
    found = table.options
    open_here = {
        "table_number": bool(table.signs.tables),
        "encoding": _is_older(found.encoding) and _is_older(fitted.encoding),
        "decimal": table.decimal_in_doubt and found.separator == fitted.separator,
    }
    changes = {
        name: getattr(fitted, name)
        for name, is_open in open_here.items()
        if is_open
        and getattr(options, name) is None
        and getattr(fitted, name) != getattr(found, name)
    }
    options = options.replace(**changes)
    return table_of(read_files(data, options, path), options) if changes else table


def _is_older(encoding: str | None) -> bool:
    """Unicode shows itself, but the older encodings can only be guessed at."""
    return encoding is not None and not encoding.lower().startswith(("ascii", "utf"))


def _is_number(level: str) -> bool:
    """Whether reading the level as a number gives the same label back."""
    number = parse_number(level, ".")
    return level == MISSING_LEVEL or (number is not None and label_of(number[0]) == level)
