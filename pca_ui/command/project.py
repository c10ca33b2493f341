"""`pca-workbench project`: score new rows with a saved analysis."""

import argparse
import sys

import pca_core as pc
from pca_core.base.notes import Caution
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import beside_ids
from pca_core.fitting.new_files import read_new_rows
from pca_core.reading.table import file_bytes
from pca_ui.command.flags import reading_options
from pca_ui.command.printing import check_output, listed


def project(given: argparse.Namespace) -> None:
    check_output([given.analysis, given.file])
    saved = pc.load_analysis(given.analysis)
    model = saved.model
    table = read_new_rows(file_bytes(given.file), model, saved.options, reading_options(given))
    rows = model.new_rows(table.frame, given.start_year)
    scores = model.scores_of(
        rows, saved.components if given.components is None else given.components
    )
    doubts = [Caution(doubt_sentence(model))] if model.doubts else []
    print(listed((*table.notes, *rows.notes, *doubts)), end="", file=sys.stderr)
    print(to_csv(beside_ids(scores, rows.frame, rows.positions, model.recipe)).decode(), end="")
