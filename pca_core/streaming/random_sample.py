"""The rows that are saved with a fit of files: a random sample, rare groups, and the worst."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pca_core.base.arrays import Mask
from pca_core.base.columns import ANNOTATIONS, INPUT_FILES, as_categories
from pca_core.base.limits import MAX_LEVELS
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.full_data import ORIGIN
from pca_core.fitting.model import Model
from pca_core.fitting.restore import on_sample
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.roles import GROUPING, column_kinds
from pca_core.reading.several.bundle import InputFiles
from pca_core.results.outliers.distances import distances
from pca_core.streaming.cluster import Cluster
from pca_core.streaming.file_rows import Chosen, over_task
from pca_core.streaming.files import Files
from pca_core.streaming.first_pass import Lots, origins, sample_size, stacked, taken
from pca_core.streaming.part_reader import Piece, Reading
from pca_core.streaming.small_files import Task

ROWS_OF_A_GROUP = 20
# By T², and as many by Q.
WORST_ROWS = 25
# Some rows, and under the same keys each one's lot from 0 to 1, its T² and its Q.
_Candidates = tuple[pd.DataFrame, pd.DataFrame]


def with_sample(
    fit: Analysis, work: Pipeline, files: Files, components: int, cluster: Cluster
) -> Analysis:
    """The exact `fit` of the `files` on a seeded sample of its rows, which `work` chooses."""
    kinds, recipe = column_kinds(fit.source), fit.recipe
    groups = [
        name
        for name, kind in kinds.items()
        if kind in GROUPING or name in (recipe.label, *recipe.categorical)
        if fit.source[name].nunique() <= MAX_LEVELS
    ]
    share = sample_size(files) / fit.n_rows
    draw = partial(_draw, files.reading, work, fit.bare(), components, share, groups)
    by_lot, special = [], list[_Candidates]()
    for drawn in cluster.each("Sampling", draw, files.tasks):
        for rows, about in drawn:
            by_lot.append(rows[about["lot"] < share])
            special.append((rows, about))
        if len(special) > 8:
            special = [_narrowed(special, groups)]
    rows, about = _narrowed(special, groups)
    frame = stacked([*by_lot, rows])
    only_worst = about.index[(about["lot"] >= share) & ~_first_of_groups(rows, about, groups)]
    outliers = tuple(np.flatnonzero(frame.index.isin(only_worst)).tolist())
    frame.index = pd.Index(origins(frame, files), name=ORIGIN)
    frame.attrs[INPUT_FILES] = InputFiles(files.paths)
    if annotations := files.head.frame.attrs.get(ANNOTATIONS):
        frame.attrs[ANNOTATIONS] = annotations
    summary = fit.summary_of_files()
    return on_sample(fit, frame, replace(summary, whole=replace(summary.whole, outliers=outliers)))


def _draw(
    reading: Reading,
    work: Pipeline,
    model: Model,
    components: int,
    share: float,
    groups: list[str],
    task: Task,
) -> list[_Candidates]:
    lots = Lots(task)

    def of_piece(piece: Piece) -> _Candidates | None:
        if not len(rows := Chosen.of(work, piece.frame).under(model.encoder)):
            return None
        about = distances(model, rows, components).assign(lot=lots.of(piece, rows.positions))
        labels = piece.frame[groups].iloc[rows.positions]
        wanted = (about["lot"] < share) | _first_of_groups(labels, about, groups) | _worst(about)
        found = taken(piece, rows.positions[wanted])
        return found, about[wanted].set_axis(found.index)

    return list(filter(None, over_task(reading, of_piece, task)))


def _narrowed(candidates: list[_Candidates], groups: list[str]) -> _Candidates:
    """Keep the rows that are still drawn first in their group, or still among the worst."""
    rows, about = (pd.concat(tables) for tables in zip(*candidates, strict=True))
    wanted = _first_of_groups(rows, about, groups) | _worst(about)
    return rows[wanted], about[wanted]


def _first_of_groups(rows: pd.DataFrame, about: pd.DataFrame, groups: list[str]) -> Mask:
    first = np.zeros(len(rows), dtype=bool)
    for name in groups:
        codes = as_categories(rows[name])[0]
        first |= (about["lot"].groupby(codes).rank() <= ROWS_OF_A_GROUP).to_numpy()
    return first


def _worst(about: pd.DataFrame) -> Mask:
    worst = np.zeros(len(about), dtype=bool)
    for name in ("t2", "q"):
        worst[pd.Series(about[name].to_numpy()).nlargest(WORST_ROWS).index] = True
    return worst
