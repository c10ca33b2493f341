"""Rules that find rows which are no samples, from the table's structure."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import numeric_names
from pca_core.base.notes import counted, named, quoted
from pca_core.reading.extra_headers import is_word, words_before_dates
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting.suggestion import Suggestion, Weight

_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 400, 200
_FEWEST_ROWS = 8
# Averages of groups lie nearer the mean than samples do, in the samples' standard deviations.
_NEAR_THE_MEAN = 0.6


def words_among_dates(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Find first or last rows with a word where all others have a date."""
    if not _is_as_in_the_file(table, given):
        return
    frame, options = table.frame, table.options
    ends = (
        ("header_rows", options.header_rows, frame.iloc[:_ROWS_LOOKED_AT], "above"),
        ("footer_rows", options.footer_rows, frame.iloc[: -_ROWS_LOOKED_AT - 1 : -1], "below"),
    )
    for option, now, rows, where in ends:
        cells = rows.iloc[:, 0].tolist()
        count = words_before_dates(cells)
        if now is None or not 0 < count <= len(rows) - _FEWEST_ROWS:
            continue
        if np.isfinite((values := _numbers(rows))[:count]).any():
            # As a header, a row that is more varied than the names would replace them.
            names = sum(not name.startswith("unnamed ") for name in frame.columns)
            stays = where == "above" and rows[:count].nunique(axis=1).max() > names
            yield Suggestion(
                Weight.CORRECTION,
                f"A row {where} the data has a word in place of a date, and is no observation.",
                f"{quoted(frame.columns[0])} says {named(cells[:count])}.",
                "Leave it out" if count == 1 else "Leave them out",
                {} if stays else {option: now + count},
                {"excluded_rows": tuple(range(count))} if stays else {},
                reshapes=not stays,
                certain=all(_is_foreign(row, values[count:]) for row in values[:count]),
            )


def rows_under_a_heading(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Find regions and other aggregates, which reports list under headings after the samples."""
    if not _is_as_in_the_file(table, given) or (footer := table.options.footer_rows) is None:
        return
    rows = table.frame.iloc[-_ROWS_LOOKED_AT:, :_COLUMNS_LOOKED_AT]
    filled, values = rows.notna().to_numpy(), _numbers(rows)
    has_numbers = np.asarray(np.isfinite(values).any(axis=1))
    alone = np.flatnonzero((filled.sum(axis=1) == 1) & ~has_numbers).tolist()
    titles = {row: rows.iloc[row].dropna().iloc[0] for row in alone}
    headings = [row for row in alone if is_word(titles[row]) and has_numbers[row + 1 :][:1].any()]
    for start, end in zip(headings, [*headings[1:], len(rows)], strict=False):
        if start < max(_FEWEST_ROWS, 0.6 * len(rows)) or values.shape[1] < 2:
            continue
        above, section = np.flatnonzero(has_numbers[:start]), np.arange(start + 1, end)
        section = section[has_numbers[section]]
        if len(above) < _FEWEST_ROWS or len(section) < 2:
            continue
        # A rank or a code, which only real samples have.
        lacks_a_column = (filled[above].all(axis=0) & ~filled[section].any(axis=0)).any()
        only_here = start == headings[0] and len(headings) > 1 and start > 3 * (end - start)
        if lacks_a_column or only_here or _are_aggregates(values[section], values[above]):
            yield Suggestion(
                Weight.CORRECTION,
                "The last rows stand under a heading of their own. They seem to sum up groups of "
                "the samples.",
                f"They are the {counted(int(has_numbers[start:].sum()), 'row')} under "
                f"{named(titles[row] for row in headings if row >= start)}.",
                "Leave them out",
                {"footer_rows": footer + len(rows) - start},
                reshapes=True,
            )
            return


def _is_as_in_the_file(table: Table, given: ReadOptions) -> bool:
    return not (given.transpose or given.pivot) and len(table.frame) > _FEWEST_ROWS


def _numbers(rows: pd.DataFrame) -> Floats:
    rows = rows.iloc[:, :_COLUMNS_LOOKED_AT]
    return np.asarray(rows[numeric_names(rows)].to_numpy(float, na_value=np.nan))


def _is_foreign(row: Floats, others: Floats) -> bool:
    """Tell whether `row` mostly lies outside its columns, or holds codes among decimals."""
    stated = np.isfinite(row) & np.isfinite(others).any(axis=0)
    row, others = row[stated], others[:, stated]
    outside = (row < np.nanmin(others, axis=0)) | (row > np.nanmax(others, axis=0))
    decimals = np.mean(others % 1 > 0, axis=0) > 0.5
    codes = (row % 1 == 0).all() and decimals.sum() >= 3
    return bool(codes or outside.sum() > 0.8 * len(row) > 1)


def _are_aggregates(section: Floats, above: Floats) -> bool:
    """Tell whether the rows of `section` look like means or sums of those `above`."""
    samples = pd.DataFrame(above)
    distances = ((pd.DataFrame(section) - samples.mean()) / samples.std()).abs()
    larger = np.mean(section > samples.quantile(0.9).to_numpy())
    typical = np.sqrt((distances**2).mean().median())
    return bool(typical < _NEAR_THE_MEAN or larger > 0.8)
