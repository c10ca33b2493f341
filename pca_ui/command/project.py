"""`pca-workbench project`: score new rows with a saved analysis."""

import argparse
import sys
from dataclasses import replace

import pandas as pd

import pca_core as pc
from pca_core.base.columns import row_titles
from pca_core.base.notes import Caution, Notes, counted, quoted
from pca_core.exporting.doubts import doubt_notes
from pca_core.exporting.saved.manifest import Saved
from pca_core.fitting.model import Model
from pca_core.fitting.new_files import read_new_rows
from pca_core.preparing.rows import Rows
from pca_core.reading.several.bundle import opened
from pca_core.results.outliers.distances import Limits
from pca_core.results.outliers.new_outliers import failing, judged
from pca_core.results.outliers.outlier_wording import (
    NO_LIMITS,
    limit_cautions,
    new_rows_count,
)
from pca_core.results.row_ids import beside_ids
from pca_core.results.sheet import to_csv
from pca_ui.command.flags import reading_options
from pca_ui.command.output import check_output, listed
from pca_ui.command.source import data_files, data_paths

_MOST_LISTED = 10


def project(given: argparse.Namespace) -> None:
    check_output([given.analysis, *data_files(given)])
    saved = pc.load_analysis(given.analysis)
    model = saved.model
    data, files = opened(data_paths(given))
    table = read_new_rows(data, model, saved.options, reading_options(given), files.shared_path)
    rows = model.new_rows(table.frame, given.start_year)
    scores = model.scores_of(
        rows, saved.components if given.components is None else given.components
    )
    try:
        limits = limits_in(saved, scores.shape[1])
    except pc.DataError as error:
        if given.limits:
            raise
        verdict: Notes = (str(error),)
    else:
        checked = judged(model, rows, limits)
        verdict = _verdict(model, rows, checked, limits)
        if given.limits:
            scores = pd.concat([scores.reset_index(drop=True), checked], axis=1)
    print(
        listed((*table.notes, *rows.notes, *verdict, *doubt_notes(model))), end="", file=sys.stderr
    )
    print(to_csv(beside_ids(scores, rows.frame, rows.positions, model.recipe)).decode(), end="")


def limits_in(saved: Saved, components: int) -> Limits:
    """Raises DataError where the file has none for that many `components`."""
    limits = replace(saved, components=components).limits
    if limits is None:
        raise pc.DataError(NO_LIMITS)
    if limits.components != components:
        raise pc.DataError(
            f"The saved limits are for {counted(limits.components, 'component')}. Leave out "
            "--components to judge the new rows."
        )
    return limits


def _verdict(model: Model, rows: Rows, checked: pd.DataFrame, limits: Limits) -> Notes:
    places = failing(checked, limits)
    worst = checked.iloc[places[:_MOST_LISTED]]
    names = row_titles(rows.frame, model.recipe.id_column, rows.positions[places[:_MOST_LISTED]])
    lines = (
        Caution(f"{quoted(name)} is at {excess:,.2f} times its limit ({' '.join(causes.split())}).")
        for name, excess, causes in zip(names, limits.excess(worst), worst["causes"], strict=True)
    )
    more = " --limits flags them all." if len(places) > _MOST_LISTED else ""
    count = f"{counted(len(rows), 'new row')}. {new_rows_count(checked, limits)}{more}"
    return (*limit_cautions(model, limits, checked), count, *lines)
