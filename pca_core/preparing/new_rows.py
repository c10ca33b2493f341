"""Check new rows against the fitted steps, and say how they differ from the fitted ones."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints
from pca_core.base.columns import as_categories, numeric_names, require_columns, with_text_names
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.encoding import MISSING_LEVEL


def prepare_new_rows(
    pipeline: Pipeline, encoder: Encoder, new: pd.DataFrame, start_year: int | None
) -> Rows:
    """The rows of `new` that can be scored. Row steps chose what to fit, and are skipped."""
    frame, notes = with_text_names(new)
    needed = (*encoder.numeric, *encoder.categorical)
    for fitted in pipeline.table_steps:
        if step := fitted.for_new_rows(frame, set(needed), start_year):
            step.apply(frame)
    require_columns(frame, needed)
    frame = _with_numeric(frame, encoder.numeric)

    numeric = list(encoder.numeric)
    if not pipeline.gappy_rows.needs_complete_rows:
        # A feature that the fit went on to leave out still counted as a measurement there.
        numeric = list(dict.fromkeys((*numeric, *pipeline.split_features(frame)[0])))
    gaps = Gaps(frame, [n for n in numeric if n not in encoder.categorical], encoder.categorical)
    positions, lost = pipeline.gappy_rows.usable(gaps, np.ones(len(frame), dtype=bool))
    notes += tuple(map(Caution, lost))
    if not len(positions):
        raise DataError(" ".join(["There is no new row that can be scored.", *lost]))
    missing = gaps.counts(positions)
    if (fill := encoder.fill) and (filled := [n for n in encoder.numeric if n in missing]):
        how = fill.source.replace("the column's", "the fitted")
        notes += (
            Caution(
                f"Filled {counted(sum(missing[name] for name in filled), 'missing cell')} "
                f"{how}, in {named(filled)}."
            ),
        )
    notes += _unseen_levels(frame, positions, encoder)
    return Rows(frame, positions, encoder, bool(missing), notes)


def _with_numeric(frame: pd.DataFrame, names: tuple[str, ...]) -> pd.DataFrame:
    """An empty column may come with any type."""
    numeric = set(numeric_names(frame))
    texts = [name for name in names if name not in numeric]
    if wrong := [name for name in texts if frame[name].notna().any()]:
        raise DataError(f"{named(wrong)} held numbers when fitted, but the new rows have text.")
    return frame.assign(**dict.fromkeys(texts, np.nan))


def _unseen_levels(frame: pd.DataFrame, positions: Ints, encoder: Encoder) -> Notes:
    unseen = []
    for category in encoder.encoding.categories:
        codes, labels = as_categories(frame[category.column])
        present = [[*labels, MISSING_LEVEL][code] for code in np.unique(codes[positions])]
        if levels := [level for level in present if level not in category.levels]:
            unseen.append(f"{named(levels)} in {quoted(category.column)}")
    if not unseen:
        return ()
    return (Caution(f"Unseen levels count as the average of the fitted ones: {joined(unseen)}."),)
