"""Check new rows against a fitted Encoder, and say how they differ from the fitted ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.columns import as_categories, numeric_names, with_text_names
from pca_core.errors import DataError
from pca_core.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.preparing.derive import YEAR, derive, require_columns
from pca_core.preparing.encoding import MISSING_LEVEL, EncodedRows, Encoder
from pca_core.preparing.rows import Gaps


@dataclass(frozen=True, eq=False)
class NewRows:
    frame: pd.DataFrame
    encoded: EncodedRows
    notes: Notes


def encode_new_rows(encoder: Encoder, new: pd.DataFrame, start_year: int | None = None) -> NewRows:
    """Row filters and exclusions chose what to fit, so they do not apply to new rows."""
    frame, notes = with_text_names(new)
    categorical = [category.column for category in encoder.categories]
    needed = (*encoder.numeric, *categorical)
    frame = _derived(frame, encoder, start_year)
    require_columns(frame, needed)
    numeric = set(numeric_names(frame))
    texts = [name for name in encoder.numeric if name not in numeric]
    if wrong := [name for name in texts if frame[name].notna().any()]:
        raise DataError(f"{named(wrong)} held numbers when fitted, but the new rows have text.")
    frame = frame.assign(**dict.fromkeys(texts, np.nan))

    gaps = Gaps(frame, encoder.numeric, categorical)
    rows, gap_notes = gaps.usable_rows(np.ones(len(frame), dtype=bool), encoder.recipe.missing)
    notes += tuple(map(Caution, gap_notes))
    if not len(rows):
        raise DataError(" ".join(["There is no new row that can be scored.", *gap_notes]))
    missing = gaps.counts(rows)
    if filled := [name for name in encoder.numeric if name in missing]:
        notes += (
            Caution(
                f"Filled {counted(sum(missing[name] for name in filled), 'missing cell')} with "
                f"the fitted {encoder.recipe.missing}, in {named(filled)}."
            ),
        )
    unseen = []
    for category in encoder.categories:
        codes, labels = as_categories(frame[category.column])
        present = [[*labels, MISSING_LEVEL][code] for code in np.unique(codes[rows])]
        if levels := [level for level in present if level not in category.levels]:
            unseen.append(f"{named(levels)} in {quoted(category.column)}")
    if unseen:
        notes += (
            Caution(f"Unseen levels count as the average of the fitted ones: {joined(unseen)}."),
        )
    return NewRows(frame, EncodedRows(encoder, frame, rows, has_gaps=bool(missing)), notes)


def needs_start_year(encoder: Encoder, new: pd.DataFrame) -> bool:
    used = YEAR in encoder.numeric or YEAR in encoder.sources
    return encoder.recipe.start_year is not None and used and YEAR not in new


def _derived(frame: pd.DataFrame, encoder: Encoder, start_year: int | None) -> pd.DataFrame:
    recipe = encoder.recipe
    lacks_year = needs_start_year(encoder, frame)
    if lacks_year and start_year is None:
        raise DataError(
            f"The analysis derived {quoted(YEAR)} from the order of the months. Give the new rows "
            f"their own {quoted(YEAR)} column, or give their start year."
        )
    months = tuple(name for name in recipe.month_columns if name in frame or lacks_year)
    steps = recipe.replace(month_columns=months, start_year=start_year if lacks_year else None)
    return derive(frame, steps)[0]
