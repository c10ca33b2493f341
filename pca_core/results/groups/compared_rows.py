"""Which fitted rows a test of groups takes: not pooled controls, nor groups that are left out."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Ints, Mask
from pca_core.base.columns import label_of
from pca_core.base.errors import DataError
from pca_core.base.notes import counted, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.results.groups.dependence import describing_columns, leading_scores
from pca_core.results.groups.group_codes import group_rows
from pca_core.results.groups.group_columns import column_in_force, why_not
from pca_core.results.resampling import on_random_sample

POOLED_CONTROL = re.compile(
    r"((pooled|pool)[ _-]?)?(qc|pool|pooled|quality[ _]control)s?([ _-]?(pool|sample))?[ _-]?\d*",
    re.IGNORECASE,
)
FEWEST_METABOLITES, FEWEST_CONTROLS, MOST_LEVELS_SEARCHED = 15, 3, 20_000


@dataclass(frozen=True, eq=False)
class ComparedRows:
    """The `places` of the rows, and their `codes` among the `levels` of `column`."""

    column: str
    places: Ints
    codes: Ints
    levels: list[str]
    # Every group of the fitted rows, and those of them that have only pooled controls.
    offered: list[str]
    control_groups: list[str]
    # What was left out: groups by choice, pooled controls, and rows with no group.
    unticked: list[str]
    controls: int
    unlabelled: int

    @property
    def obstacle(self) -> str:
        if len(self.levels) < 2 or len(self.levels) == len(self.places):
            return f"Too few groups of {quoted(self.column)} are left to compare. Leave out fewer."
        return ""

    def left_out(self, opening: str = "Left out") -> list[str]:
        """Write a sentence on each kind of row that takes no part."""
        parts = (
            (self.unlabelled, f"{counted(self.unlabelled, 'row')} with no group"),
            (self.controls, counted(self.controls, "pooled quality control")),
            (self.unticked, f"{counted(len(self.unticked), 'group')}: {named(self.unticked)}"),
        )
        return [f"{opening} {what}." for there, what in parts if there]


def rows_to_test(
    analysis: Analysis, column: str | None, leave_out: Collection[object], keep_controls: bool
) -> ComparedRows:
    """As `compared_rows`, from a caller's arguments. Raise DataError if they allow no test."""
    analysis.require(Need.ROWS)
    column = column_in_force(analysis, column, to_test=True)
    if reason := why_not(analysis, column, to_test=True):
        raise DataError(reason)
    unwanted = list(map(label_of, [leave_out] if isinstance(leave_out, str) else leave_out))
    compared = compared_rows(analysis, str(column), unwanted, keep_controls)
    if unknown := [name for name in unwanted if name not in compared.offered]:
        raise DataError(f"The fitted rows have no group {named(unknown)} in {quoted(column)}.")
    if compared.obstacle:
        raise DataError(compared.obstacle)
    return compared


@on_random_sample
def compared_rows(
    analysis: Analysis, column: str, leave_out: Collection[str], keep_controls: bool
) -> ComparedRows:
    grouping = group_rows(analysis, column)
    codes, labelled = grouping.codes, grouping.codes < grouping.named

    def groups_in(rows: Mask) -> list[str]:
        return [grouping.levels[code] for code in np.flatnonzero(np.bincount(codes[rows]))]

    offered, is_control = groups_in(labelled), pooled_control_rows(analysis)[1] & labelled
    # A column that only tells the controls from the samples asks about the controls.
    if len(samples := groups_in(labelled & ~is_control)) < 2:
        is_control, samples = np.zeros_like(labelled), offered
    dropped = is_control & (not keep_controls)
    unticked = [x for x in groups_in(labelled & ~dropped) if x in leave_out]
    taken = labelled & ~dropped & ~np.isin(codes, [grouping.levels.index(x) for x in unticked])
    return ComparedRows(
        column=column,
        places=np.flatnonzero(taken),
        codes=np.unique(codes[taken], return_inverse=True)[1],
        levels=groups_in(taken),
        offered=offered,
        control_groups=[x for x in offered if x not in samples],
        unticked=unticked,
        controls=int(dropped.sum()),
        unlabelled=int((~labelled).sum()),
    )


def pooled_control_rows(analysis: Analysis) -> tuple[str | None, Mask]:
    """Find the column that marks some fitted rows like "QC", and those rows.

    A pool may be a habitat, and QC a province. So the table must be as wide as one of metabolites,
    or the rows much more alike than the others.
    """
    for name in describing_columns(analysis):
        if (column := analysis.frame[name]).dtype.kind != "O":
            continue
        codes, levels = pd.factorize(column.iloc[analysis.rows])
        if len(levels) > MOST_LEVELS_SEARCHED:
            continue
        marks = [i for i, x in enumerate(levels.tolist()) if POOLED_CONTROL.fullmatch(str(x))]
        rows = np.isin(codes, marks)
        if FEWEST_CONTROLS <= rows.sum() <= len(rows) / 2:
            scores = leading_scores(analysis)
            own, others = (scores[x].var(axis=0, ddof=1).sum() for x in (rows, ~rows))
            if len(analysis.numeric_columns) >= FEWEST_METABOLITES or own < others / 5:
                return name, rows
    return None, np.zeros(len(analysis.rows), dtype=bool)
