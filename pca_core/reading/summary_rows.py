"""Rows that sum up the others. All arrays are columns by rows."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Mask
from pca_core.base.notes import Caution, Notes, quoted, rows_named

SUMMARY = re.compile(
    r"((grand|sub|overall|column) ?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|mean"
    r"|average|avg|median|mittelwert|moyenne|promedio|std\.? ?dev\.?|standard deviation"
    r"|итого|合计|合計)( ?\(.*\))? ?:?",
    re.IGNORECASE,
)
TOTAL_LEFT_OUT = Caution("Left out the last row: it is the total of the others.")
# "OECD average", "Mean of controls".
_SUMMARY_PHRASE = re.compile(r"(?<![a-z])(mean|average|avg|median|total)(?![a-z])", re.IGNORECASE)
_MOST_SUMMARY_ROWS = 8
_FEWEST_ROWS = 4
_COLUMNS_LOOKED_AT = 30
_ROWS_FOR_A_ROUGH_MEAN = 2000
_STATISTICS: tuple[Callable[[Floats], float], ...] = (
    np.mean,
    lambda values: values.std(ddof=1),
    np.std,
    lambda values: values.std(ddof=1) / np.sqrt(len(values)),
    np.min,
    np.max,
    np.sum,
    len,
    np.median,
)


def ends_with_sums(numbers: Floats) -> bool:
    """Whether the last row sums the others, in `numbers`, which is columns by rows."""
    if numbers.shape[1] < 4:
        return False
    last = numbers[:, -1]
    stated = np.flatnonzero(np.isfinite(last) & (last != 0)).tolist()

    def matches(column: int) -> bool:
        above = numbers[column, :-1]
        with np.errstate(over="ignore", invalid="ignore"):
            is_sum = abs(np.nansum(above) - last[column]) <= 2e-3 * abs(last[column])
        return bool(is_sum and np.count_nonzero(np.nan_to_num(above)) > 1)

    # An id or a ratio may not add up, so most is enough. The first few settle the usual case.
    if len(stated) < 2 or not any(map(matches, stated[:3])):
        return False
    return sum(map(matches, stated)) >= max(2, 0.6 * len(stated))


def count_closing_summaries(numbers: Floats, labels: pd.Categorical | None) -> int:
    """How many last rows are averages of those above, by their numbers or by their `labels`."""
    n = numbers.shape[1]
    named = 0
    if labels is not None:
        last = labels[-_MOST_SUMMARY_ROWS - 1 :].tolist()[::-1]
        named = next((i for i, x in enumerate(last) if not _SUMMARY_PHRASE.search(str(x))), 0)
        above = labels[: n - named][-1000:].dropna().unique().tolist()
        named = 0 if any(_SUMMARY_PHRASE.search(str(x)) for x in above) else named
    for count in range(min(_MOST_SUMMARY_ROWS, n - _FEWEST_ROWS), 0, -1):
        if _sum_up(numbers[:_COLUMNS_LOOKED_AT], count):
            return max(count, named)
    return named if n - named >= _FEWEST_ROWS else 0


def _sum_up(numbers: Floats, count: int) -> bool:
    """Whether one of the last `count` rows is the mean, and each is some statistic, of the rest."""
    rows, above = numbers[:, -count:].T, numbers[:, :-count]
    pairs = list(zip(rows, _far_from_the_mean(rows, above), strict=True))
    return any(_states(row, np.mean, above, far) for row, far in pairs) and all(
        any(
            _states(row, statistic, above, far & (statistic is np.mean))
            for statistic in _STATISTICS
        )
        for row, far in pairs
    )


def _far_from_the_mean(rows: Floats, above: Floats) -> Mask:
    """A rough look at long columns spares reading them, as nearly every row is no summary."""
    rough = np.array(above[:, :: 1 + above.shape[1] // _ROWS_FOR_A_ROUGH_MEAN])
    known = np.isfinite(rough)
    count = known.sum(axis=1)
    with np.errstate(over="ignore", invalid="ignore"):
        mean = rough.sum(axis=1, where=known) / count
        sd = np.sqrt(np.square(rough - mean[:, np.newaxis]).sum(axis=1, where=known) / count)
        is_near = np.abs(rows - mean) <= 0.2 * sd
    return np.asarray(~(is_near & (count >= _FEWEST_ROWS) & (sd > 0) & (sd < np.inf)))


def _states(row: Floats, statistic: Callable[[Floats], float], above: Floats, far: Mask) -> bool:
    """An id or a code may not be summed up, so most columns are enough. Those `far` are not."""
    stated = np.isfinite(row)
    spare = stated.sum() // 5 - (stated & far).sum()
    for column in np.flatnonzero(stated & ~far).tolist():
        if spare < 0:
            break
        spare -= not _is_near(row[column], statistic, above[column])
    return bool(spare >= 0 and stated.sum() >= 2)


def _is_near(stated: float, statistic: Callable[[Floats], float], values: Floats) -> bool:
    """Within a hundredth of a standard deviation, or the rounding of the `stated` number."""
    values = values[np.isfinite(values)]
    if len(values) < _FEWEST_ROWS:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        sd, gap = values.std(), abs(statistic(values) - stated)
    decimals = len(repr(float(stated)).removesuffix(".0").partition(".")[2])
    rounding = 0.5 * 10.0**-decimals
    return bool(0 < sd < np.inf and gap <= max(0.01 * sd, rounding if rounding < 0.1 * sd else 0))


def summary_row_notes(texts: dict[str, pd.Categorical]) -> Notes:
    """Point at totals inside the table, which may be real rows and so are not removed."""
    for name, cells in list(texts.items())[:3]:
        levels = [i for i, level in enumerate(cells.categories[:5000]) if SUMMARY.fullmatch(level)]
        rows = np.flatnonzero(np.isin(cells.codes, levels)) if levels else np.arange(0)
        if 0 < len(rows) <= len(cells) / 4:
            return (
                Caution(
                    f"{quoted(name)} says {quoted(cells[rows[0]])} in {rows_named(rows)}. If that "
                    "sums up other rows, exclude it."
                ),
            )
    return ()
