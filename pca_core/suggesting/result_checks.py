"""The net under the guessing: traits of a result that any misread table may give."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories, label_of, numeric_names, row_titles
from pca_core.base.notes import counted, joined, named, quoted, rows_named
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.repairs import CellEdit
from pca_core.reading.matrices import is_distance_matrix
from pca_core.reading.missing_codes import is_typical_code
from pca_core.results.variables.loadings import feature_positions
from pca_core.suggesting.practice.axes import lie_on_an_axis
from pca_core.suggesting.redundancy import COPY, MOST_COMPARED, find_copies, sample_of
from pca_core.suggesting.suggestion import Suggestion, Weight

_FEWEST_ROWS = 6
# One row can hold at most (n - 1) / n of a component. This is the share of that.
_NEARLY_ALL = 0.85
_BLOCK_SHARE = 0.97
_MOST_BLOCK_ROWS_EXCLUDED = 1000
_MOST_COPIES = 10
_LARGEST_RESIDUE = 1e-11
_MOST_STRAYS, _FEWEST_OTHERS = 3, 15
# Strays lie this many of the others' ranges away, and that range is at most so many IQRs.
_STRAY_RANGES, _COMPACT = 50, 10


def single_feature(analysis: Analysis) -> Iterator[Suggestion]:
    columns = (*analysis.numeric_columns, *(category.column for category in analysis.categories))
    if len(columns) == 1:
        hint = " If the file has more, check the separator." if analysis.frame.shape[1] == 1 else ""
        yield Suggestion(
            Weight.WARNING,
            f"Only a single column is analysed, {quoted(columns[0])}, so the picture shows that "
            f"column and nothing else.{hint}",
        )


def distances(analysis: Analysis) -> Iterator[Suggestion]:
    if is_distance_matrix(analysis.source):
        yield Suggestion(
            Weight.WARNING,
            "This is a matrix of distances: square, symmetric and 0 on its diagonal. PCA takes "
            "measurements. Distances need principal coordinates analysis, which this is not.",
        )


def dominant_rows(analysis: Analysis) -> Iterator[Suggestion]:
    n = analysis.n_rows
    if n < _FEWEST_ROWS or analysis.n_features < 2:
        return
    scores = analysis.unrotated.score_columns([0])[:, 0]
    total, farthest = scores @ scores, int(np.abs(scores).argmax())
    if scores[farthest] ** 2 >= _NEARLY_ALL * total * (n - 1) / n:
        row = analysis.rows[[farthest]]
        yield Suggestion(
            Weight.WARNING,
            f"One row, row {row[0] + 1}, makes nearly all of PC1. It may be a header, a total or a "
            "mistake.",
            f"{named(row_titles(analysis.frame, analysis.recipe.id_column, row))} holds "
            f"{scores[farthest] ** 2 / total:.0%} of it.",
            "Leave it out",
            recipe={"excluded_rows": tuple(row.tolist())},
        )
    elif len(block := _block_apart(scores)) and not _is_a_group(analysis, block):
        rows = analysis.rows[block]
        few = len(rows) <= _MOST_BLOCK_ROWS_EXCLUDED
        which = (
            f"{rows[0] + 1:,} to {rows[-1] + 1:,}" if _is_a_run(block) else f"{len(rows):,} in all"
        )
        yield Suggestion(
            Weight.WARNING,
            f"One {'block' if _is_a_run(block) else 'set'} of rows, {which}, makes nearly all of "
            "PC1. It may be another table, or in another unit.",
            "PC1 mainly separates those rows from the rest.",
            "Leave them out" if few else "",
            recipe={"excluded_rows": tuple(rows.tolist())} if few else {},
        )


def _is_a_run(places: Ints) -> bool:
    return bool(places[-1] - places[0] == len(places) - 1)


def _block_apart(scores: Floats) -> Ints:
    """Find the rows that nearly all of the scores' variance lies in or sets apart.

    Two halves that lie apart are usually two real groups, unless each is a run of rows.
    """
    n, total = len(scores), scores @ scores
    far = np.abs(scores - np.median(scores)) > np.ptp(scores) / 10
    for side in (scores > 0, scores < 0, far):
        places = np.flatnonzero(side)
        if 1 < len(places) <= n / 2 and (len(places) <= n / 4 or _is_a_run(places)):
            rest = scores[~side]
            # Scattered rows must lie together, or any long tail would pass.
            is_tight = not _is_a_run(places) or (side is not far and len(places) > n / 4)
            inside = scores[side].var() * len(places) if is_tight else 0
            if inside + rest.var() * len(rest) <= (1 - _BLOCK_SHARE) * total:
                return places
    return np.arange(0)


def _is_a_group(analysis: Analysis, block: Ints) -> bool:
    """Whether the label accounts for the `block`. With few rows, a clean split is no rarity."""
    if analysis.recipe.label is None:
        return analysis.n_rows < 2 * _FEWEST_ROWS
    codes = as_categories(analysis.frame[analysis.recipe.label])[0][analysis.rows]
    return not np.isin(np.delete(codes, block), codes[block]).any() and codes[block].min() >= 0


def stray_values(analysis: Analysis) -> Iterator[Suggestion]:
    """Find the few cells that dwarf their column, or their rows if they do so in several."""
    moments, count = analysis.moments, analysis.n_numbers
    if count > MOST_COMPARED:
        return
    # Strays hold nearly all of their feature's variance, so most features need no look.
    reach = (moments.high - moments.low) ** 2 / moments.variance(0)
    features = set(analysis.encoder.names[:count])
    names = [name for name in numeric_names(analysis.frame) if name in features]
    found = {}
    for name in compress(analysis.encoder.names[:count], reach > analysis.n_rows / 5):
        if name in names:
            values = _fitted_values(analysis, name)
            # A code such as -999 has its own question.
            if len(places := _strays(values)) and not any(map(is_typical_code, values[places])):
                found[name] = analysis.rows[places], values[places], np.delete(values, places)
    if not found or any(dominant_rows(analysis)):
        return
    suspects = np.concatenate([rows for rows, *_ in found.values()])
    whole_rows = _far_in_several(analysis, suspects, names)
    for row, far in whole_rows.items() if len(whole_rows) <= _MOST_STRAYS else ():
        yield Suggestion(
            Weight.WARNING,
            f"Row {row + 1} is far out in {len(far)} features. It may be in another unit, a total "
            "or a mistake.",
            f"It lies over {_STRAY_RANGES} interquartile ranges from the median of {named(far)}.",
            "Leave it out",
            recipe={"excluded_rows": (row,)},
        )
    found = {name: x for name, x in found.items() if not whole_rows.keys() >= set(x[0].tolist())}
    for name, (rows, strays, others) in found.items() if len(found) <= _MOST_STRAYS else ():
        edits = tuple(CellEdit(row=row, column=name, value=None) for row in rows)
        yield Suggestion(
            Weight.WARNING,
            f"{quoted(name)} has {counted(len(rows), 'value')} so far out that its other values "
            "count for almost nothing. That may be a mistake, such as a lost decimal mark.",
            f"It has {joined(map(label_of, strays))} in {rows_named(rows)}. The others run from "
            f"{np.nanmin(others):g} to {np.nanmax(others):g}.",
            f"Treat {'it' if len(rows) == 1 else 'them'} as missing",
            recipe={"cell_edits": edits},
        )


def _fitted_values(analysis: Analysis, name: str) -> Floats:
    return np.asarray(analysis.frame[name].to_numpy(float, na_value=np.nan)[analysis.rows])


def _far_in_several(analysis: Analysis, rows: Ints, names: list[str]) -> dict[int, list[str]]:
    """Give the features in which each of the `rows` is far out, if they are more than one."""
    far = defaultdict(list)
    for name in names:
        values = _fitted_values(analysis, name)
        first, median, third = np.nanpercentile(values, [25, 50, 75])
        is_far = (np.abs(values - median) > _STRAY_RANGES * (third - first)) & (first < third)
        for row in np.intersect1d(analysis.rows[is_far], rows).tolist():
            far[row].append(name)
    return {row: features for row, features in far.items() if len(features) > 1}


def _strays(values: Floats) -> Ints:
    distance = np.abs(values - np.nanmedian(values))
    order = np.argsort(-distance)[: np.isfinite(distance).sum()]
    for count in range(1, min(_MOST_STRAYS, len(order) - _FEWEST_OTHERS) + 1):
        low, first, third, high = np.percentile(values[order[count:]], [0, 25, 75, 100])
        # In a column with a long tail, far values are ordinary.
        is_compact = 0 < high - low <= _COMPACT * (third - first)
        if is_compact and distance[order[count - 1]] > _STRAY_RANGES * (high - low):
            return np.sort(order[:count])
    return order[:0]


def rounding_residue(analysis: Analysis) -> Iterator[Suggestion]:
    moments, count = analysis.moments, analysis.n_numbers
    low, high = moments.low[:count], moments.high[:count]
    size = np.maximum(np.abs(low), np.abs(high))
    around_a_constant = high - low <= _LARGEST_RESIDUE * size
    ordinary = count > 1 and np.median(size) > 1e-4
    around_zero = ordinary & (size < _LARGEST_RESIDUE / 10) & (low <= 0) & (high >= 0)
    # Unscaled, such a feature counts for nothing and does no harm.
    counts = analysis.variances[:count] > 1e-6 * analysis.variances.max()
    residues = np.flatnonzero((around_a_constant | around_zero) & counts)
    if names := tuple(np.take(analysis.encoder.names, residues).tolist()):
        yield Suggestion(
            Weight.WARNING,
            f"{named(names)} varies only by rounding, and the scaling blows that residue up to the "
            "size of a real feature.",
            f"Its values differ by at most {(high - low)[residues].max():.1g}.",
            "Leave it out",
            former_features=names,
        )


def copies(analysis: Analysis) -> Iterator[Suggestion]:
    names = list(analysis.encoder.names[: analysis.n_numbers])
    if len(names) > MOST_COMPARED or not set(names) <= set(analysis.frame.columns.tolist()):
        return
    found = find_copies(sample_of(analysis.frame, analysis.rows, names))
    # Where most columns are alike, none is a copy. Along an axis, neighbours are so by nature.
    if not 0 < len(found) <= min(len(names) / 2, _MOST_COPIES) or lie_on_an_axis(names):
        return
    if feature_positions(analysis) is None:
        pairs = joined(
            f"{quoted(copy)} of {quoted(found[copy])}" for copy in names if copy in found
        )
        yield Suggestion(
            Weight.WARNING,
            f"A feature is a near-copy of another, and so counts twice: {pairs}.",
            f"They correlate by {COPY} or more, as one measurement in two units does.",
            f"Leave the {'copy' if len(found) == 1 else 'copies'} out",
            former_features=tuple(name for name in names if name in found),
        )
