"""Sequencing counts: reads of each gene or taxon in each sample."""

import re
from functools import partial

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.notes import counted
from pca_core.preparing.recipe_parts import LowCounts
from pca_core.suggesting.practice.metabolites import pooled_controls
from pca_core.suggesting.practice.numbers import Numbers, highest, is_fraction
from pca_core.suggesting.practice.plan import Plan, Practice

_FEWEST_FEATURES, _FEWEST_IF_SPARSE = 15, 50
# Genotypes, ratings and small pictures are whole numbers too, but stay below these.
_HIGH_COUNT, _HIGH_IF_SPARSE = 100, 20
_SPARSE = 0.3
# Intensities may be whole as well, and 0 where nothing was found, but hardly any other is small.
_SMALL_COUNT, _FEWEST_SMALL = 10, 0.02
# Where the rarest genes were filtered out.
_LOW_COUNT, _FEWEST_LOW, _MOST_ABSENT = 100, 0.15, 0.01
_GENE_ID = re.compile(r"ENS[A-Z]*[GT]\d+|FBgn\d+|WBGene\d+|AT\dG\d+")
# Past this share of fractions, only their noise can show that these are estimated counts.
_MOST_FRACTIONS = 0.6
_FEWEST_RARE = 10
_MOST_VARIABLE = 500
# Size factors are medians over the features that no sample lacks.
_FEWEST_WITHOUT_ZEROS = 20


def _recognises(table: Numbers) -> bool:
    values, width = table.sample, len(table.names)
    if width < _FEWEST_FEATURES or not values.min() >= 0:
        return False
    if not (counts := values[values > 0]).size or not _reach_down(table, counts):
        return False
    low = counts[counts < _LOW_COUNT]
    fractions = max(is_fraction(x).mean() for x in (low, counts) if x.size)
    if fractions > _MOST_FRACTIONS and not _have_counting_noise(values):
        return False
    high = highest(values)
    wide = width >= 2 * len(table.fitted) and high.max() >= _HIGH_COUNT
    sparse = width >= _FEWEST_IF_SPARSE and (values == 0).mean() >= _SPARSE
    if not (wide or (sparse and high.max() >= _HIGH_IF_SPARSE)):
        return False
    # Pixels and percentages share a ceiling. Some genes are read far more often than others.
    uneven = high.max() >= 2 * np.median(high)
    return bool(uneven and not pooled_controls(table))


def _reach_down(table: Numbers, counts: Floats) -> bool:
    """Say whether the values thin out towards 0. Intensities stop at a limit of detection."""
    absent = 1 - counts.size / table.sample.size
    if (counts <= _SMALL_COUNT).mean() >= max(_FEWEST_SMALL, absent / 5):
        return True
    if np.mean([bool(_GENE_ID.match(name)) for name in table.names[:100]]) > 0.5:
        return True
    return bool(absent <= _MOST_ABSENT and (counts < _LOW_COUNT).mean() >= _FEWEST_LOW)


def _have_counting_noise(values: Floats) -> bool:
    """Say whether rare features vary as Poisson counts do, and more than abundant ones."""
    totals = values.sum(axis=0)
    if not totals.all():
        return False
    values = values * (totals.mean() / totals)
    means, variances = values.mean(axis=1), values.var(axis=1, ddof=1)
    rare, abundant = (means > 0.2) & (means < 3), means > _LOW_COUNT
    if min(rare.sum(), abundant.sum()) < _FEWEST_RARE or not (values[rare] == 0).any():
        return False
    noisy, steady = (np.median(variances[x] / means[x] ** 2) for x in (rare, abundant))
    return bool(np.median(variances[rare] / means[rare]) >= 0.6 and noisy >= 1.3 * steady)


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
    why="Without their usual steps, PC1 often shows each sample's sequencing depth.",
    recognises=_recognises,
    plan=_plan,
)
