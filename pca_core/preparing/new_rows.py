"""New or supplementary rows under the fitted steps, and how they differ from the fitted ones."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints, Mask
from pca_core.base.columns import (
    as_categories,
    numeric_names,
    require_columns,
    with_booleans_as,
    with_text_names,
)
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.encoding import MISSING_LEVEL

_SINGLE_ROWS = "Single rows vary more than the fitted means."


class NothingToScoreError(DataError):
    """Every one of the new rows was left out."""


def prepare_new_rows(
    pipeline: Pipeline, encoder: Encoder, new: pd.DataFrame, start_year: int | None
) -> Rows:
    """The rows of `new` that can be scored. Row steps chose what to fit, and are skipped."""
    frame, notes = derived_like(pipeline, encoder, new, start_year)
    chosen = np.ones(len(frame), dtype=bool)
    if averaging := pipeline.averaging:
        if absent := [name for name in averaging.columns if name not in frame]:
            said = f"The new rows have no {named(absent)}, so they were not averaged."
            notes += (Caution(f"{said} {_SINGLE_ROWS}"),)
        else:
            recipe = averaging.recipe.replace(supplementary_filters=(), weights=None)
            frame, done = replace(averaging, recipe=recipe, earlier=(), controls=None).averaged(
                frame
            )
            chosen, notes = averaging.choose(frame, chosen)[0], notes + done
            if chosen.all():
                notes += (Caution(f"No new row has a replicate. {_SINGLE_ROWS}"),)
    if differences := pipeline.differences:
        notes += differences.apply(frame)
        chosen, first = differences.choose(frame, chosen)
        notes += tuple(map(Caution, first))
    rows = outside_rows(pipeline, encoder, frame, chosen)
    if not len(rows):
        raise NothingToScoreError(
            " ".join(["There is no new row that can be scored.", *notes, *rows.notes])
        )
    return replace(rows, notes=(*notes, *rows.notes))


def derived_like(
    pipeline: Pipeline, encoder: Encoder, new: pd.DataFrame, start_year: int | None
) -> tuple[pd.DataFrame, Notes]:
    """`new` after the table steps. Raises DataError if it lacks what the `encoder` reads."""
    frame, notes = with_text_names(new)
    needed = (*encoder.numeric, *encoder.categorical, *encoder.removed_columns)
    for fitted in pipeline.table_steps:
        if step := fitted.for_new_rows(frame, set(needed), start_year):
            said = step.run(frame)
            is_repair = step.field in ("recodes", "derived")
            notes += tuple(x for x in said if is_repair and isinstance(x, Caution))
    require_columns(frame, needed)
    return _with_numeric(frame, encoder.numeric), notes


def outside_rows(pipeline: Pipeline, encoder: Encoder, frame: pd.DataFrame, chosen: Mask) -> Rows:
    """Return the `chosen` rows of the derived `frame` that can be scored, though not fitted."""
    numeric = list(encoder.numeric)
    if not (pipeline.gappy_rows.needs_complete_rows or pipeline.column_steps):
        # A feature that the fit went on to leave out still counted as a measurement there.
        numeric = list(dict.fromkeys((*numeric, *pipeline.split_features(frame)[0])))
    numeric = [name for name in numeric if name not in encoder.categorical]
    gaps = pipeline.gaps_in(frame, numeric, encoder.categorical)
    positions, lost = pipeline.gappy_rows.usable(gaps, chosen)
    if encoder.adjustment:
        encoder.adjustment.require_known(frame, positions)
    notes: Notes = tuple(map(Caution, lost))
    missing = gaps.counts(positions)
    if (fill := encoder.fill) and (filled := [n for n in encoder.numeric if n in missing]):
        cells = counted(sum(missing[name] for name in filled), "missing cell")
        notes += (Caution(f"Filled {cells} {fill.source_for_others}, in {named(filled)}."),)
    notes += _unseen_levels(frame, positions, encoder)
    return Rows(frame, positions, encoder, bool(missing), notes, pipeline.zero_is_missing)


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
        labels = with_booleans_as(category.levels, labels)
        present = [[*labels, MISSING_LEVEL][code] for code in np.unique(codes[positions])]
        if levels := [level for level in present if level not in category.levels]:
            unseen.append(f"{named(levels)} in {quoted(category.column)}")
    if not unseen:
        return ()
    return (Caution(f"Unseen levels count as the average of the fitted ones: {joined(unseen)}."),)
