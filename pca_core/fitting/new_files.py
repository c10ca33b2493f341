"""Read a file of new rows so that its cells mean what the fitted file's did."""

from contextlib import suppress

from pca_core.base.columns import label_of
from pca_core.base.errors import DataError
from pca_core.fitting.model import Model
from pca_core.preparing.steps.deriving import YEAR
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.reading.numbers import MISSING_AMONG_TEXT, parse_number
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table, read_table


def read_new_rows(data: bytes, model: Model, fitted: ReadOptions) -> Table:
    """The layout is guessed afresh, since another program may have written this file.

    The fitted file's layout is the second choice, for rows too few to guess from.
    """
    categories = model.categories
    needed = {*model.numeric_columns, *(category.column for category in categories)}
    levels = {level for category in categories for level in category.levels}
    meaning = ReadOptions(
        missing_codes=fitted.missing_codes,
        missing_code_columns=fitted.missing_code_columns,
        literal_cells=tuple(level for level in levels if level.lower() in MISSING_AMONG_TEXT),
        text_columns=tuple(c.column for c in categories if not all(map(_is_number, c.levels))),
        number_columns=tuple(set(model.numeric_columns) - set(model.recipe.month_columns)),
        # A total does no harm among rows that are scored one by one, and a lost row would.
        footer_rows=0,
        transpose=fitted.transpose,
    )
    layout = {name: getattr(fitted, name) for name in ("separator", "skip_lines", "header_rows")}
    choices = [meaning, meaning.replace(**layout), meaning.replace(transpose=not fitted.transpose)]
    for options in choices:
        with suppress(DataError):
            table = read_table(data, options)
            if needed - {YEAR} <= set(table.frame.columns.tolist()):
                settled = table.decimal_in_doubt and table.options.separator == fitted.separator
                return read_table(data, options, decimal=fitted.decimal) if settled else table
    # Its error, or the missing columns' names later, tell the user what is wrong.
    return read_table(data, meaning)


def _is_number(level: str) -> bool:
    """Whether reading the level as a number gives the same label back."""
    number = parse_number(level, ".")
    return level == MISSING_LEVEL or (number is not None and label_of(number[0]) == level)
