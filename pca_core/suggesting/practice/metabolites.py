"""Metabolite tables: amounts over several orders of magnitude, often with pooled controls."""

import re

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import as_categories
from pca_core.base.notes import counted
from pca_core.preparing.observed import observed_mean
from pca_core.preparing.recipe_parts import RelativeSd, RowFilter
from pca_core.results.groups.compared_rows import (
    FEWEST_CONTROLS,
    FEWEST_METABOLITES,
    MOST_LEVELS_SEARCHED,
    POOLED_CONTROL,
)
from pca_core.suggesting.practice.numbers import Numbers
from pca_core.suggesting.practice.plan import Plan, Practice

_LARGEST_RELATIVE_SD = 30
# The first limit on a column's share of gaps that leaves enough columns.
_GAP_LIMITS = (0.2, 0.5)
_NAMES_LOOKED_AT = 200
_METABOLITE_NAME = re.compile(
    r"m\d+(t\d+.*)?|(hmdb|metab|met[ _]?\d|peak|compound|lipid|m/?z).*|.*m/z.*|c\d{5}"
    r"|\d+\.\d+[_@/]\d+\.\d+.*|.*\d\d:\d.*|.*(ine|ate|ose|itol|erol|ic acid)",
    re.IGNORECASE,
)


def pooled_controls(table: Numbers) -> tuple[RowFilter, Ints] | None:
    """The rule that picks the rows marked like "QC", and their positions, if there are enough."""
    found = []
    for name in table.text_columns:
        column = table.frame[name]
        is_coded = isinstance(column.dtype, pd.CategoricalDtype)
        if len(column.cat.categories if is_coded else column) > MOST_LEVELS_SEARCHED:
            continue
        codes, levels = as_categories(column)
        if marks := [code for code, level in enumerate(levels) if POOLED_CONTROL.fullmatch(level)]:
            rows = table.scored[np.isin(codes[table.scored], marks)]
            if FEWEST_CONTROLS <= len(rows) <= len(table.scored) / 2:
                found.append((RowFilter(name, [levels[code] for code in marks]), rows))
    return min(found, key=lambda controls: len(controls[0].values), default=None)


def _recognises(table: Numbers) -> bool:
    if len(table.names) < FEWEST_METABOLITES or (table.sample < 0).any():
        return False
    step = 1 + len(table.names) // _NAMES_LOOKED_AT
    values = table.sample[::step]
    means = observed_mean(values)
    # Amounts differ widely between compounds, and trail off upwards. Their logarithms do neither.
    spread = np.quantile(means, 0.9) >= 5 * np.quantile(means, 0.1)
    below, above = ((test(values.T, means)).sum() for test in (np.less, np.greater))
    if not (spread and below > above):
        return False
    named_so = np.mean([bool(_METABOLITE_NAME.fullmatch(name)) for name in table.names[::step]])
    return bool(named_so >= 0.5 or pooled_controls(table))


def _plan(table: Numbers) -> Plan:
    table.refuse_negative("Amounts")
    plan, recipe = Plan(table), table.analysis.recipe
    kept = np.ones(len(table.names), dtype=bool)
    plan.analyse_only(kept, "amounts")
    fitted, controls = table.fitted, pooled_controls(table)
    if controls:
        rule, rows = controls
        fitted = np.setdiff1d(fitted, rows, assume_unique=True)
        if len(fitted) < len(table.fitted):
            plan.add(
                f"Make the {counted(len(rows), 'pooled control')} supplementary: the rows where "
                f"{rule.describe()}.",
                supplementary_filters=(*recipe.supplementary_filters, rule),
            )
    if (table.low == 0).any():
        plan.add("Treat zero as missing: too low to detect.", zero_is_missing=True)
    if controls and _enough(steady := _relative_sd(table.at(rows)) < _LARGEST_RELATIVE_SD):
        kept = steady
        plan.add(
            f"Keep the features whose relative SD in the controls is within "
            f"{_LARGEST_RELATIVE_SD}%.",
            relative_sd=RelativeSd(rows=rule, percent=_LARGEST_RELATIVE_SD),
        )
    if (table.low == 0).any() or table.gaps.any():
        missing = 1 - table.count(lambda x: x > 0, fitted) / max(len(fitted), 1)
        if limit := next((x for x in _GAP_LIMITS if _enough(kept & (missing < x))), None):
            plan.add(
                f"Leave out any feature with more than {limit:.0%} missing.",
                most_missing_in_column=limit,
            )
        plan.add(
            "Fill each missing value with half its feature's lowest value.", missing="half_minimum"
        )
    plan.add("Divide each sample by its dilution (PQN).", row_normalisation="pqn")
    plan.add("Take log10(x).", transform="log10")
    plan.add(
        "Use Pareto scaling: divide by the square root of the standard deviation.", scaling="pareto"
    )
    return plan


def _relative_sd(values: Floats) -> Floats:
    """In percent, of each column. NaN where fewer than two amounts were detected."""
    amounts = pd.DataFrame(np.where(values > 0, values, np.nan).T)
    return np.asarray(100 * amounts.std() / amounts.mean())


def _enough(kept: Mask) -> bool:
    return bool(kept.sum() >= max(len(kept) / 10, 3))


METABOLITES = Practice(
    title="Metabolites",
    help="Concentrations or peak areas from NMR or mass spectrometry, with any pooled controls.",
    looks_like="amounts of metabolites",
    prepared_as="metabolites",
    why="Without their usual steps, PC1 often shows how dilute each sample was.",
    recognises=_recognises,
    plan=_plan,
)
