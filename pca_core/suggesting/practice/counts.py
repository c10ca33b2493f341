"""Sequencing counts: reads of each gene or taxon in each sample."""

from functools import partial

import numpy as np

from pca_core.base.arrays import Mask
from pca_core.base.notes import counted
from pca_core.preparing.recipe import LowCounts
from pca_core.suggesting.practice.metabolites import pooled_controls
from pca_core.suggesting.practice.numbers import Numbers, highest, is_fraction
from pca_core.suggesting.practice.plan import Plan, Practice

_FEWEST_FEATURES, _FEWEST_IF_SPARSE = 15, 50
# Genotypes, ratings and small pictures are whole numbers too, but stay below these.
_HIGH_COUNT, _HIGH_IF_SPARSE = 100, 20
_SPARSE = 0.3
# Peak areas may be whole as well, and 0 where nothing was found, but hardly any other is so small.
_LOW_COUNT, _FEWEST_LOW = 100, 0.005
# An estimated count is a fraction only where reads were shared between genes.
_MOST_FRACTIONS = 0.6
_MOST_VARIABLE = 500
# Size factors are medians over the features that no sample lacks.
_FEWEST_WITHOUT_ZEROS = 20


def _recognises(table: Numbers) -> bool:
    values, width = table.sample, len(table.names)
    if width < _FEWEST_FEATURES or not values.min() >= 0:
        return False
    counts = values[values > 0]
    low = counts[counts < _LOW_COUNT]
    if len(low) <= _FEWEST_LOW * len(counts):
        return False
    if max(is_fraction(low).mean(), is_fraction(counts).mean()) > _MOST_FRACTIONS:
        return False
    high = highest(values)
    wide = width >= 2 * len(table.fitted) and high.max() >= _HIGH_COUNT
    sparse = width >= _FEWEST_IF_SPARSE and (values == 0).mean() >= _SPARSE
    if not (wide or (sparse and high.max() >= _HIGH_IF_SPARSE)):
        return False
    # Pixels and percentages share a ceiling. Some genes are read far more often than others.
    uneven = high.max() >= 2 * np.median(high)
    return bool(uneven and not pooled_controls(table))


def _plan(table: Numbers) -> Plan:
    table.refuse_negative("Counts")
    plan = Plan(table)
    plan.analyse_only(np.ones(len(table.names), dtype=bool), "counts")
    kept, rule = _well_counted(table)
    empty = table.rows_with_nothing(kept)
    plan.leave_out(empty, "next to nothing was counted")
    if rule:
        plan.add(
            f"Keep the features with a count of {rule.count:g} or more in at least "
            f"{counted(rule.rows, 'sample')}.",
            low_counts=rule,
        )
    rows = np.setdiff1d(table.scored, empty, assume_unique=True)
    everywhere = kept & (table.count(lambda x: x > 0, rows) == len(rows))
    if everywhere.sum() >= _FEWEST_WITHOUT_ZEROS and not table.gaps[kept].any():
        plan.add(
            "Divide each sample by its size factor, as DESeq2 does.",
            row_normalisation="size_factors",
        )
    else:
        # Near the real depth, so that the 1 in the logarithm is still about one read.
        depth = max(float(np.median(np.nansum(table.sample[kept], axis=0))), 100)
        total = float(10 ** round(np.log10(depth)))
        plan.add(
            f"Scale each sample to a total of {total:,.0f}.",
            row_normalisation="total",
            row_total=total,
        )
    plan.add("Take log2(1 + x).", transform="log2p1")
    if kept.sum() > _MOST_VARIABLE:
        plan.add(f"Keep the {_MOST_VARIABLE} most variable features.", most_variable=_MOST_VARIABLE)
    plan.centre_only("so that features which hardly change stay small")
    return plan


def _well_counted(table: Numbers) -> tuple[Mask, LowCounts | None]:
    """The strictest filter that leaves a fair part of the features, unless it would leave all."""
    rows = int(np.clip(len(table.fitted) // 2, 1, 3))
    for count in (10, 1):
        kept = table.count(partial(np.less_equal, count), table.fitted) >= rows
        if kept.sum() >= max(len(kept) / 5, min(len(kept) / 2, 50), 3):
            return kept, None if kept.all() else LowCounts(count=count, rows=rows)
    return np.ones(len(table.names), dtype=bool), None


COUNTS = Practice(
    title="Sequencing counts",
    help="Reads of each gene or taxon, with a sample in each row.",
    looks_like="counts, such as sequencing gives",
    prepared_as="counts",
    why="Without their usual steps, PC1 often shows how deeply each sample was read.",
    recognises=_recognises,
    plan=_plan,
)
