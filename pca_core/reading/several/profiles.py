"""Files that are one sample each: spectra on a shared axis, and counts under shared ids."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import label_of, run_one_way
from pca_core.base.errors import DataError
from pca_core.base.limits import check_bytes, check_columns
from pca_core.base.notes import Caution, Notes, counted, named, quoted
from pca_core.reading.draft import Draft
from pca_core.reading.format_options import Combination
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.bundle import TOGETHER
from pca_core.reading.several.members import Drafts, cells_in, numbers_in

# The first columns of salmon, kallisto, RSEM and featureCounts, and the place of the counts.
_COUNT_FILES = {
    ("Name", "Length", "EffectiveLength", "TPM", "NumReads"): 4,
    ("target_id", "length", "eff_length", "est_counts", "tpm"): 3,
    ("gene_id", "transcript_id(s)", "length", "effective_length", "expected_count"): 4,
    ("Geneid", "Chr", "Start", "End", "Strand", "Length"): 6,
}
_TALLY = re.compile("|".join(EXPORTS[name].tally_rows for name in ("star", "htseq")))
_STAR_COLUMNS = ("unstranded", "first-strand", "second-strand")
# Of a stranded library's reads, at least this share are on one strand.
_STRANDED = 0.8
_LEAST_POINTS = 3
# Of the usual axis: how much another must cover, and how far it may reach past it.
_LEAST_OVERLAP = 0.9


@dataclass(frozen=True)
class Profile:
    """`keys` are ids or points on an axis. `values` has one row, or STAR's three."""

    keys: pd.Index
    values: Floats
    is_axis: bool = False
    note: str = ""


def profiles_in(drafts: Drafts) -> dict[str, Profile]:
    """Find the files that have one number for each of much the same keys."""
    found = {name: one for name, draft in drafts.items() if (one := _profile(draft))}
    if not found:
        return {}
    shapes = Counter((x.is_axis, len(x.keys)) for x in found.values())
    usual = max(found.values(), key=lambda x: (shapes[x.is_axis, len(x.keys)], len(x.keys)))
    # One stray file of the usual length must not set the keys for all.
    peers = [
        x for x in found.values() if (x.is_axis, len(x.keys)) == (usual.is_axis, len(usual.keys))
    ]
    groups = ({n: x for n, x in found.items() if _shares_keys(x, one)} for one in peers[:3])
    return max(groups, key=len)


def _profile(draft: Draft) -> Profile | None:
    names, note = draft.names, ""
    is_star = len(names) == 4 and any(map(_TALLY.fullmatch, cells_in(draft.columns[0][:4])))
    places = [1] if len(names) == 2 else [1, 2, 3] if is_star else []
    for start, place in _COUNT_FILES.items():
        # featureCounts may have counted several samples into one file.
        if tuple(names[: len(start)]) == start and place < len(names) <= 7:
            places = [place]
            note = f"Took the counts in {quoted(names[place])}." if place < len(start) else ""
    values = [x for place in places if (x := numbers_in(draft, place)) is not None]
    if not values or len(values) < len(places) or len(values[0]) < _LEAST_POINTS:
        return None
    axis = numbers_in(draft, 0) if len(names) == 2 else None
    if axis is not None and run_one_way(np.diff(axis)):
        # Genes may be numbered, and there is nothing between two of them.
        steps = np.abs(np.diff(axis))
        if (axis % 1).any() or steps.max() <= 10 * steps.min():
            return Profile(pd.Index(axis), np.array(values), is_axis=True)
    elif axis is not None and ((axis % 1 != 0).any() or len(axis) < 1000):
        return None  # Two measurements.
    ids = pd.Index(cells_in(draft.columns[0]), dtype=object)
    is_tally = np.array([bool(_TALLY.fullmatch(x)) for x in ids])
    if is_tally.any():
        note = "Left out the tallies of unassigned reads."
    ids = ids[~is_tally]
    is_keyed = len(ids) and ids.is_unique and "" not in ids
    return Profile(ids, np.array(values)[:, ~is_tally], note=note) if is_keyed else None


def _shares_keys(one: Profile, usual: Profile) -> bool:
    if (one.is_axis, len(one.values)) != (usual.is_axis, len(usual.values)):
        return False
    if one.keys.equals(usual.keys):
        return True
    if not one.is_axis:
        return 2 * int(one.keys.isin(usual.keys).sum()) > min(len(one.keys), len(usual.keys))
    lows, highs = zip(*map(_ends, (one, usual)), strict=True)
    return bool(min(highs) - max(lows) >= _LEAST_OVERLAP * (max(highs) - min(lows)))


def _ends(profile: Profile) -> tuple[float, float]:
    return float(profile.keys.min()), float(profile.keys.max())


def side_by_side(profiles: dict[str, Profile], given: ReadOptions) -> Draft:
    """Make a table with a row for each file, and a column for each key."""
    first = next(iter(profiles.values()))
    place, chosen = _strand(list(profiles.values()))
    done = Combination(files=len(profiles))
    if first.is_axis:
        names, rows, notes, done = _on_one_axis(profiles, given)
    else:
        names, rows, notes = _by_id(profiles, place)
    keys = f"{counted(len(names), 'point')} of their axis" if first.is_axis else "their ids"
    several = f"Read {len(profiles):,} files as one sample each, joined by {keys}."
    read = several if len(profiles) > 1 else "Read the file as one sample."
    own = dict.fromkeys(x.note for x in profiles.values() if x.note)
    columns = list(np.array(rows).T.copy())
    options = given.replace(decimal=".", combination=done)
    return Draft(names, columns, options, (read, *own, *chosen, *notes))


def _strand(profiles: list[Profile]) -> tuple[int, Notes]:
    """Choose among STAR's columns, by where the reads of all the files are."""
    if len(profiles[0].values) == 1:
        return 0, ()
    strands = np.sum([np.nansum(x.values[1:], axis=1) for x in profiles], axis=0)
    share = strands.max() / max(strands.sum(), 1)
    place = 1 + int(strands.argmax()) if share >= _STRANDED else 0
    why = f"{share:.0%} of the stranded counts are on one strand"
    return place, (f"Took STAR's {_STAR_COLUMNS[place]} counts: {why}.",)


def _by_id(profiles: dict[str, Profile], place: int) -> tuple[list[str], list[Floats], Notes]:
    ids = next(iter(profiles.values())).keys
    for one in profiles.values():
        ids = ids if one.keys.equals(ids) else ids.append(one.keys[~one.keys.isin(ids)])
    _check_size(len(profiles), len(ids))
    rows = [pd.Series(x.values[place], x.keys).reindex(ids).to_numpy() for x in profiles.values()]
    notes: Notes = ()
    if short := [name for name, x in profiles.items() if len(x.keys) < len(ids)]:
        notes = (Caution(f"Some ids are not in {named(short)}. Those cells are missing, not 0."),)
    return ids.tolist(), rows, notes


def _on_one_axis(
    profiles: dict[str, Profile], given: ReadOptions
) -> tuple[list[str], list[Floats], Notes, Combination]:
    axes = [x.keys.to_numpy() for x in profiles.values()]
    usual = np.frombuffer(Counter(x.tobytes() for x in axes).most_common(1)[0][0])
    low, high = max(x.min() for x in axes), min(x.max() for x in axes)
    axis = usual[(usual >= low) & (usual <= high)]
    names, lost = list(map(label_of, axis.tolist())), len(usual) - len(axis)
    # New rows ask for the fitted columns by name, and so for the fitted axis.
    if given.several_files and len(given.number_columns) >= _LEAST_POINTS:
        with suppress(ValueError):
            axis, names, lost = np.array(given.number_columns, float), [*given.number_columns], 0
    if not len(axis):
        raise DataError("The files' axes have no point in common.")
    _check_size(len(axes), len(axis))
    rows, moved = [], []
    for (name, one), own in zip(profiles.items(), axes, strict=True):
        order = np.argsort(own)
        row = np.interp(axis, own[order], one.values[0][order])
        step = np.ptp(own) / (len(own) - 1)
        row[(axis < own.min() - step) | (axis > own.max() + step)] = np.nan
        rows.append(row)
        moved += [] if np.isin(axis, own).all() else [name]
    notes: Notes = ()
    if moved:
        span = f"{len(axis):,} points from {names[0]} to {names[-1]}"
        notes += (Caution(f"The axes differ. Interpolated {named(moved)} linearly to {span}."),)
    if lost:
        notes += (
            Caution(f"Left out {counted(lost, 'point')} that not every file's axis reaches."),
        )
    done = Combination(
        files=len(axes), by_axis=True, interpolated_files=len(moved), lost_points=lost
    )
    return names, rows, notes, done


def _check_size(rows: int, columns: int) -> None:
    check_columns(columns)
    check_bytes(8 * rows * columns, TOGETHER)
