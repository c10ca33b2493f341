"""`fit_files`: the exact fit of files that are never in memory together."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from pca_core.base.columns import ANNOTATIONS, DECLARED_WEIGHTS, require_columns
from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_SMALLER_SIDE
from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis, analysis_of, settled
from pca_core.fitting.covariances import final_moments
from pca_core.fitting.full_data import FullDataSummary, NeedsTheFilesError
from pca_core.fitting.measured import Counts, Measured, measure
from pca_core.fitting.model import Model
from pca_core.fitting.requirements import require_solvable
from pca_core.preparing import pairwise
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.time_steps import DateRows
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.folder_contents import Paths
from pca_core.streaming import score_files
from pca_core.streaming.census import Census, looks_at_columns, with_columns_chosen
from pca_core.streaming.cluster import Cluster, Report, Where, connected
from pca_core.streaming.dask_workers import ClusterError
from pca_core.streaming.file_rows import FileRows, summed
from pca_core.streaming.files import Files, open_files
from pca_core.streaming.first_pass import Look, first_rows, look_through
from pca_core.streaming.late_text import with_late_text
from pca_core.streaming.random_sample import with_sample


@dataclass(frozen=True, eq=False, repr=False)
class FilesModel(Model):
    """The result of `fit_files`. It holds no fitted row, but knows where they are."""

    files: Files
    # The same fit with its moments. Its table only shows what the columns are like.
    _fit: Analysis
    # Chooses the fitted rows in each piece.
    _work: Pipeline
    _where: Where
    _progress: Report | None

    def refit(self, recipe: Recipe | None = None, **changes: Any) -> "FilesModel":
        """What `fit_files` gives. A new scaling or fewer columns mostly reads no file.

        Args:
            recipe: None means our own.
            **changes: Recipe fields to change.
        """
        recipe = (recipe or self.recipe).for_fit(**changes)
        if recipe == self.recipe:
            return self
        require_mergeable(recipe)
        try:
            fit = self._fit.refit(recipe)
        except NeedsTheFilesError:
            return fit_opened(self.files, recipe, self._where, self._progress)
        return replace(self, **vars(fit.bare()), _fit=fit)

    def sampled(self, components: int | None = None) -> Analysis:
        """One more pass, for an Analysis with this model and a seeded sample of the rows.

        Args:
            components: The worst outliers, which it keeps, are judged with so many. None means 2.
        """
        usual = self.components.rotated or min(2, self.rank)
        count = usual if components is None else self.checked_count(components)
        with connected(self._where, self._progress) as cluster:
            return with_sample(self._fit, self._work, self.files, count, cluster)

    def write_scores(self, folder: str | PathLike[str], components: int | None = None) -> int:
        """One more pass, which writes every fitted row's scores, T² and Q as Parquet files.

        Args:
            folder: It is replaced whole or not at all, and may hold only earlier scores.
            components: How many, from the first. None means all.

        Returns:
            The number of rows written.
        """
        count = self.checked_count(components)
        choose = partial(score_files.fitted_rows, self.bare(), self._work)
        with (
            score_files.whole_or_nothing(folder, self.files) as drafts,
            connected(self._where, self._progress) as cluster,
        ):
            return score_files.write_scores(self, choose, self.files, drafts, count, cluster).scored


def fit_files(
    paths: Paths,
    recipe: Recipe | None = None,
    client: Where = None,
    *,
    options: ReadOptions | None = None,
    progress: Report | None = None,
    **changes: Any,
) -> FilesModel:
    """Principal component analysis of Parquet or CSV files of any size, as if they were one table.

    Args:
        paths: A folder, a pattern such as "runs/*.csv" or a file; or a list of them.
        recipe: None means the suggested one.
        client: A `distributed.Client`, or a scheduler's address. None means threads here.
        options: How to read them. What is not given is guessed once, from their start.
        progress: Called with what a pass is doing, and the share of it that is done.
        **changes: Recipe fields to change, such as `scaling="minmax"`.

    Raises:
        DataError: A step cannot be merged from parts, or a file is damaged or unlike the first.
    """
    recipe = (recipe or Recipe()).for_fit(**changes)
    require_mergeable(recipe)
    return fit_opened(open_files(paths, options or ReadOptions()), recipe, client, progress)


def require_mergeable(recipe: Recipe) -> None:
    """Raise DataError if `recipe` has a step that needs the whole table at once."""
    recipe = recipe.as_asked
    reasons = [step.unmergeable for step in Pipeline.of(recipe).steps if step.unmergeable]
    others = {
        "A difference needs the row before, which may lie in another part": (
            recipe.differences != "none"
        ),
        "Scaling by the interquartile range needs the quartiles of whole columns. Choose another": (
            recipe.scaling == "robust"
        ),
        "Supplementary rows are named by their place in one table. Use a filter": (
            recipe.supplementary_rows
        ),
        "Smoothing needs the gaps filled first, so they cannot be skipped. Fill with the mean": (
            recipe.smoothing and recipe.missing in ("pairwise", "em")
        ),
        "A matrix is one small table": recipe.matrix,
    }
    if reasons := reasons or [reason for reason, applies in others.items() if applies]:
        raise DataError(
            f"This cannot be done exactly on files that are read in parts. {reasons[0]}."
        )


def fit_opened(files: Files, recipe: Recipe, where: Where, progress: Report | None) -> FilesModel:
    """As `fit_files`, once the reading is guessed and the `recipe` is known to merge."""
    _require_width(len(recipe.features or files.reading.numbers), recipe.as_asked.missing)
    with connected(where, progress) as cluster:
        try:
            look, trusted = _first_pass(files, recipe, cluster)
        except DataError as error:
            if not files.reading.untyped or isinstance(error, ClusterError):
                raise
            files = with_late_text(files, cluster)
            look, trusted = _first_pass(files, recipe, cluster)
        files, source = files.counted_as(look.rows), _described(look.frame, files)
        if look.has_late_halving:
            options = files.reading.options.replace(has_halved_cells=True)
            files = replace(files, reading=replace(files.reading, options=options))
        pipeline = Pipeline.of(settled(source, recipe)[0])
        work = _on_parts(pipeline.recipe)
        frame, notes = work.derive(source)
        require_columns(frame, (name for step in pipeline.steps for name in step.columns))
        require_solvable(frame, pipeline)
        work, left_out = with_columns_chosen(work, frame, files, cluster)
        census = look.census if trusted and trusted.recipe == pipeline.recipe else None
        census = census or summed(
            cluster, files, "Counting", lambda piece: Census.of(work, piece.frame), Census.merge
        )
        if census is None:
            raise DataError("The files changed while they were being read.")
        notes = (*files.notes, *look.notes, *notes, *left_out, *census.notes(work))
        measured = _measure(pipeline, work, frame, census, files, cluster, notes)
    fit = analysis_of(source, measured, pipeline)
    return FilesModel(
        **vars(fit.bare()), files=files, _fit=fit, _work=work, _where=where, _progress=progress
    )


def _require_width(width: int, missing: str) -> None:
    most = pairwise.MOST_FEATURES if missing == "pairwise" else MAX_SMALLER_SIDE
    if width > most:
        condition = " where they have gaps" if missing == "pairwise" else ""
        raise DataError(
            f"Files that are read in parts may have at most {most:,} features{condition}, and "
            f"there are {width:,}. Choose fewer."
        )


def _first_pass(files: Files, recipe: Recipe, cluster: Cluster) -> tuple[Look, Pipeline | None]:
    """Look through the files, with the pipeline that the first rows suggest, if it can be tried."""
    first, likely = _described(first_rows(files), files), None
    with suppress(DataError):
        likely = _on_parts(settled(first, recipe)[0])
    trusted = None if likely is None or looks_at_columns(likely) else likely
    return look_through(files, first, trusted, cluster), trusted


def _described(frame: pd.DataFrame, files: Files) -> pd.DataFrame:
    frame = frame.reset_index(drop=True)
    frame.attrs[ANNOTATIONS] = files.head.frame.attrs.get(ANNOTATIONS, ())
    if weights := files.head.frame.attrs.get(DECLARED_WEIGHTS):
        frame.attrs[DECLARED_WEIGHTS] = weights
    return frame


def _on_parts(recipe: Recipe) -> Pipeline:
    """The order of the rows changes nothing in a fit, so their dates need not be read."""
    pipeline = Pipeline.of(recipe)
    steps = tuple(step for step in pipeline.table_steps if not isinstance(step, DateRows))
    return replace(pipeline, table_steps=steps)


def _measure(
    pipeline: Pipeline,
    work: Pipeline,
    frame: pd.DataFrame,
    census: Census,
    files: Files,
    cluster: Cluster,
    notes: Notes,
) -> Measured:
    numeric, categorical = work.split_features(frame)
    gaps = {name: census.missing[name] for name in (*numeric, *categorical) if census.missing[name]}
    if work.recipe.is_automatic and gaps.keys() & set(numeric):
        # Nothing is read in vain where the method that they call for cannot be had.
        _require_width(len(numeric), "pairwise")
        require_mergeable(work.recipe.replace(missing="em"))
    # No row of `frame` counts: it is there for its columns.
    about = (frame, np.arange(0))
    rows = partial(FileRows, *about, count=census.rows, pipeline=work, files=files, cluster=cluster)
    found = (numeric, census.categories(), gaps, census.lost_to_gaps(work), notes)
    with np.errstate(over="ignore", invalid="ignore"):
        measured = measure(
            work,
            Counts(census.rows, files.rows, *found, rows),
            lambda rows: census.moments or final_moments(rows, always_cross=True),
        )
    aside = census.supplementary_rows(work)
    return replace(
        measured,
        pipeline=Pipeline.of(measured.with_method(pipeline.recipe)),
        rows=Rows(*about, measured.rows.encoder, measured.rows.has_gaps),
        whole=FullDataSummary(len(files.paths), files.rows, census.effective_rows, aside),
    )
