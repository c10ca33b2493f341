"""The first pass: rows from all over the files to guess the roles from, and a census on trust."""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories, as_numbers, categorical
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution, Notes, prefixed, quoted
from pca_core.base.random_rows import row_draws
from pca_core.preparing.pipeline import Pipeline
from pca_core.streaming.census import Census
from pca_core.streaming.cluster import Cluster
from pca_core.streaming.files import Files
from pca_core.streaming.part_reader import LATE_HALVING, Piece, Reading
from pca_core.streaming.parts import Part
from pca_core.streaming.small_files import Task

SEED = 0
SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 4_000_000
_FEWEST_SAMPLE_ROWS = 1_000
# A running index is told by its first rows.
_FIRST_ROWS = 1_000
_MOST_NOTES = 6
# A row is known by its part's number times this, plus its place in the part.
_PART = 2**40


@dataclass(frozen=True, eq=False)
class Look:
    """`frame` has the first rows, a sample, and the ends of each column that may be misjudged."""

    frame: pd.DataFrame
    # Of each part.
    rows: list[int]
    notes: Notes
    # Under the pipeline that was given, unless there was none or it failed.
    census: Census | None
    # Whether a cell such as <0.8 was halved, where the head had none.
    has_late_halving: bool


def sample_size(files: Files) -> int:
    return min(SAMPLE_ROWS, max(_SAMPLE_CELLS // len(files.reading.columns), _FEWEST_SAMPLE_ROWS))


class Lots:
    """A number from 0 to 1 for each row. It depends on the row's part, and not on its task."""

    def __init__(self, task: Task):
        self._draws = {part: row_draws(SEED, part.number) for part in task.parts}

    def of(self, piece: Piece, positions: Ints) -> Floats:
        """Draw them for the rows at the ascending `positions` of the task's next `piece`."""
        counts = np.diff(np.searchsorted(positions, np.cumsum([0, *piece.rows.values()])))
        pairs = zip(piece.rows, counts.tolist(), strict=True)
        return np.concatenate([self._draws[part].random(count) for part, count in pairs])


def taken(piece: Piece, positions: Ints) -> pd.DataFrame:
    """Some rows of a piece, under keys that sort as the files do, and with only their own texts."""
    starts = np.cumsum([0, *piece.rows.values()])
    offsets = np.array([part.number for part in piece.rows]) * _PART + piece.first - starts[:-1]
    keys = offsets[np.searchsorted(starts, positions, "right") - 1] + positions
    rows = piece.frame.take(positions).set_axis(keys)
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].astype(object)
    # A copy has its numbers in one block, which is quicker to send and to stack.
    return rows.copy()


def stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """What was `taken`, as one table in the files' order, with each row once."""
    frame = pd.concat(frames)
    frame = frame[~frame.index.duplicated()].sort_index()
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = categorical(*as_categories(frame[name]))
    return frame


def origins(frame: pd.DataFrame, files: Files) -> list[str]:
    """Where each of the rows that were `taken` is, once the `files` have been counted."""
    places = ((files.parts[key // _PART], key % _PART) for key in frame.index.tolist())
    return [f"{part.name}:{part.rows_before + row + 1}" for part, row in places]


def first_rows(files: Files) -> pd.DataFrame:
    """Read here, and not on the cluster."""
    frames, lacking = [], _FIRST_ROWS
    with closing(x for task in files.tasks for x in task.pieces(files.reading)) as pieces:
        for piece in pieces:
            frames.append(taken(piece, np.arange(min(lacking, len(piece.frame)))))
            if not (lacking := lacking - len(frames[-1])):
                break
    # Or the buffers of that reading would stay with this thread, which reads nothing more.
    pa.default_memory_pool().release_unused()
    if not frames:
        raise DataError("The files have no rows of data, so there is nothing to analyse.")
    return stacked(frames)


def look_through(
    files: Files, first: pd.DataFrame, likely: Pipeline | None, cluster: Cluster
) -> Look:
    """`likely` is the pipeline as the `first` rows would have it."""
    sure = set(likely.recipe.features or ()) if likely else set()
    doubtful = [name for name in first.columns.tolist() if name not in sure]
    share = sample_size(files) / max(files.rows, 1)
    work = partial(_look_at, files.reading, share, doubtful, likely)
    frames, ends, rows, notes = [first], list[pd.DataFrame](), [], Notes()
    census, trusted, halved = None, likely is not None, False
    for drawn, own_ends, counts, said, own in cluster.each("Reading", work, files.tasks):
        frames += drawn
        ends += own_ends
        if len(ends) > 100:
            ends = [(some := stacked(ends)).iloc[_ends_of(some, doubtful)]]
        rows += counts
        halved |= any(note.endswith(LATE_HALVING) for note in said)
        notes = tuple(sorted(dict.fromkeys(notes + said), key=_is_plain))[:_MOST_NOTES]
        trusted &= own is not None or not any(counts)
        if own:
            census = census.merge(own) if census else own
    return Look(stacked(frames + ends), rows, notes, census if trusted else None, halved)


def _is_plain(note: str) -> bool:
    return not isinstance(note, Caution)


def _look_at(
    reading: Reading, share: float, doubtful: list[str], likely: Pipeline | None, task: Task
) -> tuple[list[pd.DataFrame], list[pd.DataFrame], list[int], Notes, Census | None]:
    lots, rows = Lots(task), Counter[Part]()
    drawn, ends, notes, censuses = [], [], Notes(), list[Census]()
    for piece in task.pieces(reading):
        frame, where = piece.frame, quoted(piece.part.name, 200)
        lot = np.flatnonzero(lots.of(piece, np.arange(len(frame))) < share)
        extremes = _ends_of(frame, doubtful)
        both = taken(piece, np.r_[lot, extremes])
        drawn += [both[: len(lot)]] if len(lot) else []
        ends += [both[len(lot) :]] if len(extremes) else []
        rows.update(piece.rows)
        notes += prefixed(f"In {where}: ", piece.notes)
        trying, likely = likely, None
        # If the roles stand, a pass of its own will meet the same refusal, and say where.
        with suppress(DataError):
            if trying:
                censuses = [reduce(Census.merge, [*censuses, Census.of(trying, frame)])]
                likely = trying
    counts = [rows[part] for part in task.parts]
    return drawn, ends, counts, notes, censuses[0] if likely and censuses else None


def _ends_of(frame: pd.DataFrame, columns: list[str]) -> Ints:
    """The rows with each column's lowest and highest value, which show whether it varies."""
    found = set[int]()
    for name in columns:
        column = frame[name]
        if isinstance(column.dtype, pd.CategoricalDtype):
            values = np.where((codes := column.cat.codes.to_numpy()) < 0, np.nan, codes)
        else:
            values = as_numbers(column)
        if not np.isnan(values).all():
            found |= {int(np.nanargmin(values)), int(np.nanargmax(values))}
    return np.array(sorted(found), dtype=np.intp)
