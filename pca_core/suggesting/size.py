"""Refuse a table that is too large to fit, from the ends of its file, before it is parsed."""

import io
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_SMALLER_SIDE, check_matrix
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.suggested_recipe import suggest_recipe
from pca_core.reading.draft import ROWS_AT_EACH_END
from pca_core.reading.formats.archives import unpack
from pca_core.reading.formats.dispatch import read_draft
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table, read_table, table_of

_STATE_THEIR_SHAPE = ("parquet", "SPSS", "Stata")
# Every other field may leave fewer rows or features.
_KEEPS_THE_SHAPE = {
    *("encoding", "separator", "decimal", "skip_lines", "header_rows", "footer_rows"),
    *("scaling", "convention", "rotation", "transform", "row_normalisation", "suggest"),
}


def read_to_fit(data: bytes, options: ReadOptions, recipe: Recipe) -> Table:
    """As `read_table`, but TooLargeError comes at once where `recipe` could only meet it later."""
    inner, kind, notes = unpack(data)
    chosen = {name for x in (options, recipe) for name in x.model_dump(exclude_defaults=True)}
    table = None
    if kind == "text" and chosen <= _KEEPS_THE_SHAPE:
        check_matrix(*_least_shape(inner, options))
    elif kind in _STATE_THEIR_SHAPE and chosen <= _KEEPS_THE_SHAPE:
        table = _whole_if_small(inner, options)
    table = table or read_table(inner, options)
    return replace(table, notes=notes + table.notes)


def _whole_if_small(data: bytes, options: ReadOptions) -> Table | None:
    """Read a file that states its shape. A large one is only checked, by its ends."""
    draft = read_draft(data, options, MAX_SMALLER_SIDE)
    if draft.unread_rows is None:
        return table_of(draft, options)
    check_matrix(*_shape_by_ends(lambda: table_of(draft, options), draft.unread_rows))
    return None


def _least_shape(text: bytes, options: ReadOptions) -> tuple[int, int]:
    """So many rows and features at least. The ends hold whatever lines are no rows."""
    stream = io.BytesIO(text)
    head = list(islice(stream, ROWS_AT_EACH_END))
    most_cells = max(map(len, head)) // 2
    if most_cells < MAX_SMALLER_SIDE or len(text) < MAX_SMALLER_SIDE**2:
        return 0, 0
    tail: list[bytes] = []
    between = like_the_first = 0
    for line in stream:
        tail.append(line)
        if len(tail) > ROWS_AT_EACH_END and _is_a_row(line := tail.pop(0)):
            between += 1
            like_the_first += line == head[0]
    if between + 2 * ROWS_AT_EACH_END <= MAX_SMALLER_SIDE:
        return 0, 0
    return _shape_by_ends(
        lambda: read_table(b"".join(head + tail), options), between, like_the_first
    )


def _shape_by_ends(
    read: Callable[[], Table], between: int, like_the_first: int = 0
) -> tuple[int, int]:
    try:
        ends = read()
        features = suggest_recipe(ends.frame).features or ()
    except DataError:
        # The whole file will be refused too, and with the right line's number.
        return 0, 0
    headers = like_the_first if ends.options.header_rows else 0
    return len(ends.frame) + between - headers - ends.signs.closing_summaries, len(features)


def _is_a_row(line: bytes) -> bool:
    """Not empty, a comment, or the rest of a quoted cell."""
    is_whole = len(line) > MAX_SMALLER_SIDE and not line.startswith(b"#")
    return is_whole and bool(line.strip(b" \t,;|\r\n"))
