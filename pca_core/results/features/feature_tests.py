"""Which features differ between the groups? One test for each, adjusted for their number."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.deferred import special
from pca_core.base.errors import DataError
from pca_core.base.stopping import checkpoint
from pca_core.fitting.adjusted import removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.linear_model import rank_of
from pca_core.results.features.linear_model import linear_test
from pca_core.results.features.measured_values import measured_values
from pca_core.results.features.units import Units
from pca_core.results.features.welch import GroupMoments, welch_test
from pca_core.results.groups.compared_rows import ComparedRows, rows_to_test
from pca_core.results.groups.dependence import AUTO, Dependence, dependence_of
from pca_core.results.groups.group_columns import confounded
from pca_core.results.resampling import on_random_sample

_BLOCK_CELLS = 2**19
NO_NUMBERS = "Only numeric features are tested one by one, and these are all categorical."


@dataclass(frozen=True, eq=False)
class FeatureTests:
    """The `table` of `compare_features`, and what it rests on."""

    column: str
    table: pd.DataFrame
    compared: ComparedRows
    dependence: Dependence
    units: Units
    is_weighted: bool
    missing_cells: int


def compare_features(
    analysis: Analysis,
    column: str | None = None,
    *,
    unit: str | None = AUTO,
    leave_out: Collection[object] = (),
    keep_controls: bool = False,
    use_weights: bool = True,
) -> pd.DataFrame:
    """Test each numeric feature for a difference between groups, by Welch's t test or ANOVA.

    The values are taken after any normalisation and transform, and before scaling. Missing cells
    are left out. Columns that `adjust` removes are in the model. The arguments
    are those of `compare_groups`.

    Returns:
        One row for each feature, in their order: `mean_<group>`, for two groups the `difference`
        (the second less the first), `effect_size` (Cohen's d, or past two groups eta²), `n`, `f`,
        `df_between`, `df_within`, `p_value`, and Benjamini and Hochberg's `p_adjusted`.

    Raises:
        DataError: `column` holds no groups, is a feature, or was made from the data.

    Example:
        >>> from pca_core import fit, load_demo
        >>> compare_features(fit(load_demo("wine").frame), "class")["effect_size"].idxmax()
        'flavanoids'
    """
    return feature_tests(analysis, column, unit, leave_out, keep_controls, use_weights).table


@on_random_sample
def why_confounded(analysis: Analysis, compared: ComparedRows) -> str:
    """Say why a removed effect leaves these rows' groups beyond comparing, or nothing."""
    if not analysis.encoder.adjustment:
        return ""
    design, groups = removed_design(analysis)[compared.places], np.eye(len(compared.levels))
    if rank_of(design, groups[compared.codes]) == rank_of(design) + len(groups) - 1:
        return ""
    return confounded(analysis, compared.column)


@on_random_sample
def feature_tests(
    analysis: Analysis,
    column: str | None,
    unit: str | None,
    leave_out: Collection[object],
    keep_controls: bool,
    use_weights: bool,
) -> FeatureTests:
    """Run the tests of `compare_features`."""
    compared = rows_to_test(analysis, column, leave_out, keep_controls)
    if reason := why_confounded(analysis, compared) if analysis.n_numbers else NO_NUMBERS:
        raise DataError(reason)
    column, places, levels = compared.column, compared.places, compared.levels
    weights = analysis.row_weights[places] if use_weights else np.ones(len(places))
    dependence = dependence_of(analysis, unit).against(column)
    subjects = None if dependence.subjects is None else dependence.subjects[places]
    units = Units.of(compared.codes, subjects, weights / weights.mean())
    values, design = measured_values(analysis, places), removed_design(analysis)[places].T

    width = len(design) + len(levels) if len(design) or units.paired else 1
    size = max(_BLOCK_CELLS // (width * max(len(places), width**2)), 1)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        blocks = [
            _tested(values[start : start + size], design, units, levels)
            for start in range(0, len(values), size)
        ]
    found = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    if dependence.in_time:
        untested = np.full(len(values), np.nan)
        found |= dict.fromkeys(("f", "df_between", "df_within", "p_value"), untested)
    found |= {"n": found["n"].astype(int), "p_adjusted": benjamini_hochberg(found["p_value"])}
    table = pd.DataFrame(found, pd.Index(analysis.features[: analysis.n_numbers], name="feature"))
    gaps = int(np.isnan(values).sum())
    return FeatureTests(column, table, compared, dependence, units, bool(np.ptp(weights)), gaps)


def benjamini_hochberg(p_values: Floats) -> Floats:
    """Adjust for the false discovery rate. NaN is no test, and does not count."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))][::-1]
    adjusted = np.full(len(p_values), np.nan)
    ranks = np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum.accumulate(p_values[order] * len(order) / ranks)
    return adjusted


def _tested(rows: Floats, design: Floats, units: Units, levels: list[str]) -> dict[str, Floats]:
    checkpoint()
    known = ~np.isnan(rows)
    known = known[:1] if known.all() else known
    values, weights, test = units.means(rows, known), units.weights_where(known), None
    if len(design) or units.paired:
        covariates = units.means(design[np.newaxis], known[:, np.newaxis])
        test, values = linear_test(values, weights, covariates, units)
    groups = GroupMoments.of(values, weights, units.codes, len(levels))
    test = test or welch_test(groups)
    means = np.where(groups.counts > 0, groups.means, np.nan)
    columns = {f"mean_{level}": means[:, code] for code, level in enumerate(levels)}
    if len(levels) == 2:
        columns["difference"] = means[:, 1] - means[:, 0]
        effect = columns["difference"] / np.sqrt(groups.pooled_variance)
    else:
        effect = np.where((groups.counts > 0).sum(axis=1) > 1, groups.eta_squared, np.nan)
    is_tested = np.isfinite(test.f)
    figures = {name: np.where(is_tested, x, np.nan) for name, x in test._asdict().items()}
    return {
        **columns,
        "effect_size": np.where(np.isfinite(effect), effect, np.nan),
        "n": groups.counts.sum(axis=1),
        **figures,
        "p_value": special.fdtrc(figures["df_between"], figures["df_within"], figures["f"]),
    }
