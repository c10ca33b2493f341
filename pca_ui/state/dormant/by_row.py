"""Choices that go by the rows' positions are in force in the reading that they were made in."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.fields import fields_of
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.repairs import CellEdit
from pca_ui.state.dormant.choices import LABELLED_ROWS, Choice, Dormant

ROW_FIELDS = [field for field, about in fields_of(pc.Recipe).items() if about.rows]
_REASON = "Those rows are not in the table as it is now read."
_TAKEN = "The file has a column of that name."
# The fields that go by rows, with their values.
Picks = dict[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Move:
    """From one table's rows to another's. Each `reading` tells a table from any other."""

    # For each earlier row, its position now, or -1.
    positions: Ints
    reading_before: str
    reading: str
    n_rows: int
    # The table's own, which no added column may be named as.
    columns: frozenset[str]
    # Corrections whose cells now hold something else, which they must not overwrite.
    outdated: frozenset[CellEdit] = frozenset()


def rows_moved(picks: Picks, dormant: Dormant, move: Move) -> tuple[Picks, Dormant]:
    """Take the `picks` to the new table, with the dormant ones that were made in it."""
    returning = [
        x for x in dormant.in_fields([*ROW_FIELDS, LABELLED_ROWS]) if x.reading == move.reading
    ]
    dormant = dormant.without(*returning)
    in_place = replace(
        move, positions=np.arange(move.n_rows), reading_before=move.reading, outdated=frozenset()
    )
    parts = [(field, value, move) for field, value in picks.items()]
    parts += [(choice.field, choice.value, in_place) for choice in reversed(returning)]
    after: Picks = dict.fromkeys(picks, ())
    for field, value, how in parts:
        pairs = [_moved(one, how) for one in value]
        here, away = ([x[side] for x in pairs if x[side] is not None] for side in (0, 1))
        after[field], clashing = _together(after[field], here)
        if away := [*away, *clashing]:
            is_taken = any(getattr(one, "name", None) in move.columns for one in away)
            choice = Choice.of(
                field, tuple(away), _TAKEN if is_taken else _REASON, reading=how.reading_before
            )
            dormant = dormant.adding(choice)
    return after, dormant


def _moved(pick: int | CellEdit | AddedColumn, move: Move) -> tuple[Any, Any]:
    """Give what of `pick` is in the new table, and what is not. Either may be None."""
    if isinstance(pick, int):
        found = pick < len(move.positions) and move.positions[pick] >= 0
        return (int(move.positions[pick]), None) if found else (None, pick)
    if isinstance(pick, CellEdit):
        row = None if pick in move.outdated else _moved(pick.row, move)[0]
        return (None, pick) if row is None else (pick.replace(row=row), None)
    if pick.name in move.columns:
        return None, pick
    codes, positions = pick.codes(), np.full(pick.rows, -1)
    positions[: len(move.positions)] = move.positions[: pick.rows]
    here = np.full(move.n_rows, -1)
    here[positions[positions >= 0]] = codes[positions >= 0]
    away = np.where(positions < 0, codes, -1)
    left, gone = (pick.with_codes(x) if x.max(initial=-1) >= 0 else None for x in (here, away))
    return left, gone


def _together(now: tuple[Any, ...], more: list[Any]) -> tuple[tuple[Any, ...], list[Any]]:
    """Add `more` picks. The labels of one column come together; another of its name must wait."""
    picks, clashing = {getattr(one, "name", one): one for one in now}, []
    for one in more:
        if not isinstance(one, AddedColumn):
            picks[one] = one
            continue
        other = picks.setdefault(one.name, one)
        if (other.origin, other.levels) == (one.origin, one.levels):
            codes = other.codes()
            picks[one.name] = other.with_codes(np.where(codes < 0, one.codes(), codes))
        else:
            clashing.append(one)
    return tuple(picks.values()), clashing
