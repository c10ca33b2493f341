"""Run as a script: an SPSS or Stata file on standard input, and its pickled contents out.

Some damaged files crash pyreadstat's C code, which must not take the app down with it. The script
imports nothing of ours, so that it starts quickly.
"""

import io
import json
import pickle
import sys
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pyreadstat

# The exit status where the text is not in the encoding.
BAD_ENCODING = 65


def load(
    data: bytes, program: str, most_cells: int, most_side: int | None, end_rows: int, **options: Any
) -> tuple[dict[str, Any], Any, int | None]:
    """The columns, and what the file says about them. No columns if it has too many cells.

    Past `most_side` both ways, only the rows at its ends, with the number of those between.
    """
    reader: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    read = partial(reader, user_missing=True, output_format="dict", **options)
    _, about = read(io.BytesIO(data), metadataonly=True)
    if not all(about.column_names):
        raise ValueError("A column has lost its name.")
    most_rows = most_cells // max(about.number_columns, 1)
    if (about.number_rows or 0) > most_rows:
        return {}, about, None
    rows, unread = about.number_rows or 0, None
    columns: dict[str, Any]
    if most_side is not None and min(rows, about.number_columns) > max(most_side, 2 * end_rows):
        first, about = read(io.BytesIO(data), row_limit=end_rows)
        last, _ = read(io.BytesIO(data), row_offset=rows - end_rows)
        columns, unread = {x: [*first[x], *last[x]] for x in first}, rows - 2 * end_rows
    else:
        # Some writers do not record the number of rows, so stop just past the limit.
        columns, about = read(io.BytesIO(data), row_limit=0 if rows else most_rows + 1)
    for name, kind in about.readstat_variable_types.items():
        if kind != "string":
            with suppress(TypeError, ValueError):  # Dates, and Stata's missing letters.
                columns[name] = np.array(columns[name], dtype=float)
    return columns, about, unread


if __name__ == "__main__":
    try:
        pickle.dump(load(sys.stdin.buffer.read(), **json.loads(sys.argv[1])), sys.stdout.buffer)
    except (UnicodeError, pyreadstat.ReadstatError) as error:
        is_text = isinstance(error, UnicodeError) or "encoding" in str(error)
        sys.exit(BAD_ENCODING if is_text or "character set" in str(error) else 1)
