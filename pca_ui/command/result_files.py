"""What `fit --out` writes."""

import argparse
from dataclasses import replace
from functools import partial

from pca_core.base.notes import Notes
from pca_core.exporting.doubts import doubt_file
from pca_core.exporting.files import Files, write_files
from pca_core.exporting.saved.manifest import Original, Saved
from pca_core.exporting.saved.writer import to_bytes
from pca_core.exporting.script.parts import CLEANED_FILE
from pca_core.exporting.script.writer import build_script
from pca_core.exporting.tables import result_sheets
from pca_core.suggesting.review import Review
from pca_ui.command.source import (
    input_paths,
)
from pca_ui.report import build_report, build_word_report
from pca_ui.state import further
from pca_ui.state.study import Study

_WRITTEN_TABLES = ("variance", "eigenvectors", "scores")
_OF_A_ROTATION = ("variables", "rotated_components", "score_weights")


def write_results(review: Review, study: Study, given: argparse.Namespace) -> Notes:
    analysis, table, name = review.analysis, review.table, given.file.name
    script = build_script(analysis, study.kept, review.data, table.options, further.requests(study))
    original = Original(name, review.data, review.options).if_only(table)
    saved = Saved(analysis, study.kept, table.options, name, table.notes, {}, original)
    files = result_files(study, saved, include_data=not given.no_data, word=given.word)
    write_files(given.out, {**files, **script.files()}, input_paths(given))
    if script.cleaned is None:
        return ()
    return (f"The script cannot start from this file, so it takes {CLEANED_FILE}.",)


def result_files(study: Study, saved: Saved, *, include_data: bool, word: bool = False) -> Files:
    """The tables, the report, and `saved` with the study's further results as analysis.pca."""
    analysis, findings = study.analysis, further.exported(study).values()
    sheets = result_sheets(analysis, study.kept)
    asked = {"further", "exported", "level", "applied", "dismissed"}
    saved = replace(saved, view=study.view.model_dump(mode="json", include=asked))
    written = (*_WRITTEN_TABLES, *(_OF_A_ROTATION if analysis.recipe.rotation else ()))
    files = {f"{name}.csv": sheets[name].csv for name in written if name in sheets}
    files |= {f"{name}.csv": x.csv for found in findings for name, x in found.sheets().items()}
    files["report.html"] = partial(build_report, study)
    if word:
        files["report.docx"] = partial(build_word_report, study)
    files["analysis.pca"] = partial(to_bytes, saved, include_data=include_data)
    return {**files, **doubt_file(analysis)}
