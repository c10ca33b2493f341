"""Numbers that stand for a missing value, such as -200 or 99. All arrays are columns by rows."""

import re
from collections.abc import Sequence

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.columns import label_of
from pca_core.base.notes import Caution, Notes, counted, named, quoted, rows_named
from pca_core.reading.numbers import parse_number
from pca_core.reading.typing_columns import ColumnTyper, Finding

_TYPICAL_CODE = re.compile(r"-?(9{2,}[78]?|8{2,}|7{2,})(\.9+)?|-9|-1|-[1-9]0{2,}|-32768")


def blank_out_codes(numbers: Floats, names: Sequence[str], typer: ColumnTyper) -> Notes:
    """Replace infinities and the user's codes by NaN, and point at values that look like codes."""
    if not numbers.size:
        return ()
    notes: list[str] = []
    for code in typer.options.missing_codes:
        decimal = typer.options.decimal or "."
        if value := parse_number(code, ".") or parse_number(code, decimal):
            hits = numbers == value[0]
            hits[[not typer.missing_codes(name) for name in names]] = False
            numbers[hits] = np.nan
            notes.append(f"Took {quoted(code)} as missing in {counted(hits.sum(), 'cell')}.")

    low, high = np.fmin.reduce(numbers, axis=1), np.fmax.reduce(numbers, axis=1)
    for i in np.flatnonzero(np.isinf(low) | np.isinf(high)).tolist():
        rows = np.flatnonzero(np.isinf(numbers[i]))
        numbers[i, rows] = np.nan
        typer.record(Finding.INFINITE, f"{quoted(names[i])}, {rows_named(rows, 4)}")

    suspects: dict[str, list[str]] = {}
    for ends in (low, high):
        for i in np.flatnonzero((ends <= -1) | (ends >= 77)).tolist():
            text = label_of(ends[i])
            if _TYPICAL_CODE.fullmatch(text) and _stands_apart(numbers[i], ends[i]):
                suspects.setdefault(text, []).append(names[i])
    notes += (
        Caution(
            f"{code} lies far from the other values in {named(columns)}. If it means missing, add "
            "it as a missing code; until then it is analysed as a number."
        )
        for code, columns in suspects.items()
        # Among thousands of short columns, a few end on 99 by chance.
        if len(columns) * 200 >= len(names)
    )
    return tuple(notes)


def _stands_apart(column: Floats, value: float) -> bool:
    rest = column[(column != value) & ~np.isnan(column)]
    if len(rest) < 3:
        return False
    low, high = rest.min(), rest.max()
    if value == -1:
        return bool(low >= 1)
    return bool(value < 0 <= low or max(low - value, value - high) > high - low)
