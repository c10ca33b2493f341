"""Scores, T² and Q of every row in files, as a folder of Parquet files."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from pca_core.base.columns import unique_names
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, quoted
from pca_core.exporting.files import explained, replacing, writing_in
from pca_core.fitting.model import Model
from pca_core.preparing.new_rows import NothingToScoreError, outside_rows
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.rows import Rows
from pca_core.results.imputed_cells import FILLED
from pca_core.results.outliers.distances import Limits, distances
from pca_core.results.outliers.new_outliers import beyond_limits
from pca_core.results.row_ids import beside_ids
from pca_core.streaming.cluster import Cluster
from pca_core.streaming.file_rows import Chosen, over_pieces
from pca_core.streaming.files import Files
from pca_core.streaming.part_reader import Piece, Reading
from pca_core.streaming.parts import Part

# Gives the rows of a piece that are scored, and any more columns for them.
Choose = Callable[[pd.DataFrame], tuple[Rows | None, dict[str, object]]]
_PART_NAME = "part-??????.parquet"
_MOST_NOTES = 6


@dataclass(frozen=True)
class Scored:
    """How many rows were read, scored and beyond a limit. The `notes` are the first few."""

    read: int = 0
    scored: int = 0
    flagged: int = 0
    notes: Notes = ()

    def __add__(self, other: "Scored") -> "Scored":
        counts = (self.read + other.read, self.scored + other.scored, self.flagged + other.flagged)
        return Scored(*counts, (*self.notes, *other.notes)[:_MOST_NOTES])


def fitted_rows(
    model: Model, work: Pipeline, source: pd.DataFrame
) -> tuple[Rows, dict[str, object]]:
    """A `Choose` for the files of the fit: the fitted rows, and any supplementary ones."""
    chosen = Chosen.of(work, source)
    if not model.recipe.supplementary_filters:
        return chosen.under(model.encoder), {}
    aside = outside_rows(work, model.encoder, chosen.frame, work.supplementary_in(chosen.frame))
    positions = np.union1d(chosen.positions, aside.positions)
    rows = Rows(chosen.frame, positions, model.encoder, True, (), work.zero_is_missing)
    return rows, {"supplementary": np.isin(positions, aside.positions)}


def new_rows(model: Model, source: pd.DataFrame) -> tuple[Rows | None, dict[str, object]]:
    """A `Choose` for other files."""
    if model.recipe.average_by:
        raise DataError(
            "This analysis averages replicates, so it cannot score files in parts. Score each "
            "file whole."
        )
    with suppress(NothingToScoreError):
        return model.new_rows(source), {}
    return None, {}


@contextmanager
def whole_or_nothing(folder: str | PathLike[str], files: Files) -> Iterator[Path]:
    """Yield a place to write scores in, which replaces `folder` if all goes well."""
    with writing_in(folder) as target:
        if any(Path(path).resolve().is_relative_to(target) for path in files.paths):
            raise DataError(f"{quoted(folder, 200)} holds the input. Write somewhere else.")
        if target.exists() and not all(file.match(_PART_NAME) for file in target.iterdir()):
            raise DataError(f"{quoted(folder, 200)} holds other files. Give a new folder.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target.parent, [target.name]) as drafts:
            (new := drafts / target.name).mkdir()
            yield new


def write_scores(
    model: Model,
    choose: Choose,
    files: Files,
    folder: Path,
    components: int,
    cluster: Cluster,
    limits: Limits | None = None,
) -> Scored:
    """One file in `folder` for each part. With `limits`, each row is flagged or not."""
    if files.needs_counting:
        count = partial(_count_rows, files.reading)
        files = files.counted_as(list(cluster.each("Counting", count, files.parts)))
    work = partial(_write_part, files.reading, model.bare(), choose, folder, components, limits)
    scored = sum(cluster.each("Scoring", work, files.parts), Scored())
    for unfinished in folder.glob(".*"):
        unfinished.unlink()  # A worker died while it wrote this.
    return scored


def _count_rows(reading: Reading, part: Part) -> int:
    return sum(len(piece.frame) for piece in reading.pieces(part))


def _write_part(
    reading: Reading,
    model: Model,
    choose: Choose,
    folder: Path,
    components: int,
    limits: Limits | None,
    part: Part,
) -> Scored:
    """Under a name of its own, so that a second attempt replaces the first."""
    tables = []

    def of_piece(piece: Piece) -> Scored:
        rows, more = choose(piece.frame)
        if not rows:
            return Scored(len(piece.frame))
        table = pd.DataFrame(model.project(rows, range(components)))
        table = table.set_axis(model.components.names[:components], axis=1)
        table[["t2", "q"]] = distances(model, rows, components)
        flags = beyond_limits(model, rows, table, limits) if limits else np.zeros(0)
        more |= {"flagged": flags.astype(int)} if limits else {}
        table = table.assign(**more, **{FILLED: rows.filled_counts()})  # type: ignore[arg-type]
        table = beside_ids(table, rows.frame, rows.positions, model.recipe)
        table.isetitem(0, rows.positions + part.rows_before + piece.first + 1)
        table.insert(0, unique_names([*table.columns, "file"])[0][-1], part.name)
        tables.append(_with_plain_texts(table))
        said = (Caution(f"{reading.place(part, piece.first)} {note}") for note in rows.notes)
        return Scored(len(piece.frame), len(rows), int(flags.sum()), tuple(said))

    scored = sum(over_pieces(reading, of_piece, part), Scored())
    if tables:
        draft = folder / f".{secrets.token_hex(8)}"
        try:
            pyarrow.parquet.write_table(pa.concat_tables(tables), draft)
            draft.replace(folder / f"part-{part.number:06}.parquet")
        except OSError as error:
            raise DataError(f"A worker cannot write the scores: {explained(error)}") from None
    return scored


def _with_plain_texts(table: pd.DataFrame) -> pa.Table:
    """So that every file has the same types, whichever labels it holds."""
    texts = dict.fromkeys(table.select_dtypes("category"), "str")
    return pa.Table.from_pandas(table.astype(texts), preserve_index=False).replace_schema_metadata()
