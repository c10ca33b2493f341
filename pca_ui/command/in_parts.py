"""`fit` and `project` on files that are too large to hold."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pca_core as pc
from pca_core.base.notes import counted
from pca_core.exporting.doubts import doubt_notes
from pca_core.exporting.files import write_files
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.script.writer import build_script
from pca_core.fitting.new_files import read_new_rows
from pca_core.preparing.new_rows import NothingToScoreError
from pca_core.reading.several.file_errors import blamed_on
from pca_core.results.phrases import SAMPLE_OF_FILES
from pca_core.streaming import score_files
from pca_core.streaming.cluster import Cluster, connected
from pca_core.streaming.files import Files, files_of, survey
from pca_core.streaming.fit_files import FilesModel, fit_opened, require_mergeable
from pca_core.suggesting.review import Review, marked
from pca_ui.command import fit
from pca_ui.command.flags import presenting_changes, reading_options
from pca_ui.command.output import check_output, listed
from pca_ui.command.project import limits_in
from pca_ui.command.result_files import result_files
from pca_ui.command.source import (
    data_paths,
    require_outside,
)
from pca_ui.state import further
from pca_ui.state.study import Study

_SECONDS_BETWEEN_LINES = 10


def fit_in_parts(given: argparse.Namespace) -> None:
    if given.samples or "feature_information" in given or "feature_sheet" in given:
        raise pc.DataError("Nothing can be joined to files that are read in parts.")
    if given.scores and not given.out:
        raise pc.DataError("--scores needs --out, the folder to write them in.")
    require_mergeable(fit.asked_recipe(given))
    asked = reading_options(given)
    found = survey(data_paths(given), asked)
    inputs = [*(Path(file.path) for file in found.files), *filter(None, [given.recipe])]
    check_output(inputs)
    with blamed_on(found.head.name):
        review, numbers = fit.review_of(given, found.head.data, footer_rows=0, encoding=None)
    options = review.options.replace(footer_rows=asked.footer_rows, encoding=asked.encoding)
    try:
        require_mergeable(review.recipe)
        files = files_of(found, options)
    except pc.DataError as error:
        causes = (
            f"{one.reason} Give it as one file, or --dismiss {numbers[one.reason]} to leave it so."
            for one in review.applied
        )
        raise pc.DataError(" ".join([str(error), *causes])) from None
    with _cluster(given) as cluster:
        model = fit_opened(files, review.recipe, cluster.client, cluster.progress)
        kept = fit.kept_count(given, model)
        model = model.refit(**presenting_changes(given, model.recipe, kept))
        if given.out or given.also or model.recipe.rotation:
            _go_on_with_rows(model, kept, review, given, inputs)
        else:
            fit.print_model(model, kept, model.notes)
    fit.print_made(review, numbers, ", by the first rows")
    for doubt in _doubts(review):
        print(f"Check: This result is in doubt. {doubt}")


def _go_on_with_rows(
    model: FilesModel, kept: int, review: Review, given: argparse.Namespace, inputs: list[Path]
) -> None:
    analysis = replace(marked(model.sampled(kept), (), review.applied), doubts=_doubts(review))
    options, name = model.files.reading.options, given.file.name
    view = fit.view_of(review, kept, given)
    study = Study.detached(name, pc.Table(analysis.source, options, ()), analysis, view)
    study = further.requiring(study, dict(given.also))
    if given.out:
        saved = Saved(analysis, kept, options, name)
        results = result_files(study, saved, include_data=not given.no_data, word=given.word)
        script = build_script(analysis, kept, None, options, {})
        with ExitStack() as stack:
            if given.scores:
                place = score_files.whole_or_nothing(given.out / "scores", model.files)
                model.write_scores(stack.enter_context(place), kept)
            # Under that name, the sample's scores would pass for those of every row.
            write_files(given.out, {**results, **script.files(), "scores.csv": None}, inputs)
    notes = (note for note in analysis.notes if note not in {x.note for x in review.applied})
    fit.print_result(study, (*notes, *filter(None, [SAMPLE_OF_FILES(analysis)])))


def _doubts(review: Review) -> tuple[str, ...]:
    """The head's last rows are not the table's, so what they seem to sum up means nothing."""
    found = (x for x in review.questions if "footer_rows" not in x.reading)
    return tuple(correction.reason for correction in found)


def project_in_parts(given: argparse.Namespace) -> None:
    if not given.out:
        raise pc.DataError("Give --out, a folder for the scores of files that are read in parts.")
    require_outside(given)
    saved = pc.load_analysis(given.analysis)
    model = saved.model
    count = model.checked_count(saved.components if given.components is None else given.components)
    limits = limits_in(saved, count) if given.limits else None
    files = _new_files(given, saved)
    if model.pipeline.differences or model.needs_start_year(files.head.frame):
        raise pc.DataError(
            "This analysis takes differences, or derives the year, from the order of all the rows. "
            "So it cannot score files in parts."
        )
    with blamed_on(files.parts[0].name), suppress(NothingToScoreError):
        model.new_rows(files.head.frame)
    choose = partial(score_files.new_rows, model.bare())
    with score_files.whole_or_nothing(given.out, files) as drafts, _cluster(given) as cluster:
        done = score_files.write_scores(model, choose, files, drafts, count, cluster, limits)
        if not done.scored:
            raise pc.DataError("There is no new row that can be scored.")
    print(listed((*files.notes, *done.notes, *doubt_notes(model))), end="", file=sys.stderr)
    beyond = f" Beyond a {limits.level:.0%} limit: {done.flagged:,}." if limits else ""
    print(f"Scored {done.scored:,} of {counted(done.read, 'row')}.{beyond}")


def _new_files(given: argparse.Namespace, saved: Saved) -> Files:
    model, options = saved.model, reading_options(given)
    # An older encoding can only be guessed at, so the fitted file's comes first.
    if not (options.encoding or (saved.options.encoding or "utf").startswith(("ascii", "utf"))):
        options = options.replace(encoding=saved.options.encoding)
    files = files_of(
        survey(data_paths(given), options),
        options,
        lambda data, options: read_new_rows(data, model, saved.options, options),
    )
    return files.with_texts(files.reading.untyped - set(model.measured_columns))


@contextmanager
def _cluster(given: argparse.Namespace) -> Iterator[Cluster]:
    """With progress on standard error: one line that changes on a terminal, or a few in a log."""
    last = 0.0

    def show(doing: str, share: float) -> None:
        nonlocal last
        if sys.stderr.isatty():
            print(f"\r{doing}: {share:.0%}".ljust(30), end="", file=sys.stderr, flush=True)
        elif share == 1 or time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            print(f"{doing}: {share:.0%}", file=sys.stderr, flush=True)
            last = time.monotonic()

    try:
        with connected(given.scheduler, show) as cluster:
            yield cluster
    finally:
        if sys.stderr.isatty():
            print("\r".ljust(30), end="\r", file=sys.stderr)
