"""A Draft's columns, typed and put together as a DataFrame."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Mask
from pca_core.base.columns import ANNOTATIONS
from pca_core.base.errors import DataError
from pca_core.base.notes import Hint, counted, named
from pca_core.base.stopping import checkpoint
from pca_core.reading.column_types import ColumnTyper, Finding
from pca_core.reading.draft import Draft
from pca_core.reading.grid import as_matrix
from pca_core.reading.missing_codes import blank_out_codes, find_suspects
from pca_core.reading.summary_rows import (
    TOTAL_LEFT_OUT,
    count_closing_summaries,
    ends_with_sums,
    summary_row_notes,
)


def typed_frame(draft: Draft, *, guess_footer: bool) -> tuple[pd.DataFrame, dict[str, Mask]]:
    """The table, and for each column the rows that are below a limit which they do not state.

    `draft` gains the notes and the signs, and gives up its columns.
    """
    declared = draft.declared_text - {*draft.options.number_columns, *draft.options.scored_columns}
    typer = ColumnTyper(
        draft.options.replace(text_columns=(*draft.options.text_columns, *declared))
    )
    numbers, texts, empty = {}, {}, []
    for name, raw in zip(draft.names, draft.columns, strict=True):
        checkpoint()
        column = typer.typed(name, raw)
        if isinstance(column, np.ndarray):
            numbers[name] = column
        elif len(column.categories):
            texts[name] = column
        elif name.startswith(("unnamed ", "column ")):
            empty.append(name)
        else:
            # A named column stays, so that the table has the same columns as its siblings.
            numbers[name] = np.full(len(column), np.nan)
    if not numbers and not texts:
        raise DataError("Every cell below the header is empty, so there is nothing to analyse.")
    names = list(numbers)
    matrix = as_matrix(list(numbers.values()), draft.rows)
    draft.columns.clear()
    numbers.clear()

    draft.notes += blank_out_codes(matrix, names, typer)
    draft.signs.suspects = find_suspects(matrix, names, typer)
    typer.signs.below_limit = typer.findings.get(Finding.BELOW, [])
    draft.signs.cells = typer.signs
    if draft.options.below_limit == "half":
        halved = Finding.HALVED in typer.findings or bool(typer.undetected)
        draft.options = draft.options.replace(has_halved_cells=halved)
    draft.notes += tuple(stand_in.describe() for stand_in in draft.options.stand_ins)
    draft.notes += (*(suspect.note for suspect in draft.signs.suspects), *typer.notes())
    starts_blank = np.flatnonzero(np.isnan(matrix[:, 0])).tolist()
    blank = [names[i] for i in starts_blank if np.isnan(matrix[i]).all()] + empty
    # A column that is asked for by name, as a model's are in new rows, is filled and not dropped.
    asked_for = {*draft.options.number_columns, *draft.options.text_columns}
    if blank := [name for name in blank if name not in asked_for]:
        draft.notes += (
            f"Dropped {counted(len(blank), 'empty column')} from the analysis: {named(blank)}.",
        )
    footer = draft.options.footer_rows
    if (
        guess_footer
        and footer is not None
        and not draft.options.transpose
        and ends_with_sums(matrix)
    ):
        matrix = matrix[:, :-1]
        texts = {name: cells[:-1].remove_unused_categories() for name, cells in texts.items()}
        draft.options = draft.options.replace(footer_rows=footer + 1)
        draft.notes += (TOTAL_LEFT_OUT,)
    if not draft.options.pivot:
        _look_for_summaries(draft, matrix, texts)

    frame = pd.DataFrame(matrix.T, columns=names, copy=False)
    frame = pd.concat([frame, pd.DataFrame(texts, index=frame.index)], axis=1)
    present = {*names, *texts}
    if (order := [name for name in draft.names if name in present]) != [*names, *texts]:
        frame = frame[order]
    if draft.annotations:
        frame.attrs[ANNOTATIONS] = draft.annotations
    return frame, {name: rows[: len(frame)] for name, rows in typer.undetected.items()}


def _look_for_summaries(draft: Draft, matrix: Floats, texts: dict[str, pd.Categorical]) -> None:
    signs = draft.signs
    signs.starts_with_total = ends_with_sums(matrix[:, ::-1])
    signs.closing_summaries = count_closing_summaries(matrix, next(iter(texts.values()), None))
    if draft.options.transpose and ends_with_sums(matrix):
        signs.closing_summaries = max(signs.closing_summaries, 1)
    if signs.starts_with_total:
        draft.notes += (Hint("Row 1 is the total of the others. If it is no sample, exclude it."),)
    if count := signs.closing_summaries:
        rows = (
            "row is an average or total" if count == 1 else f"{count} rows are averages or totals"
        )
        draft.notes += (Hint(f"The last {rows} of the others. Leave out what is no sample."),)
    elif not signs.starts_with_total:
        draft.notes += summary_row_notes(texts)
